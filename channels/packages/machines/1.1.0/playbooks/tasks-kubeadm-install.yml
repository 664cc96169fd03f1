# All that a host needs before kubeadm runs, but for the cluster's files.
- name: Ready the host for pods
  ansible.builtin.import_tasks: tasks-runtime.yml

- name: Install Kubernetes' programs
  ansible.builtin.import_tasks: tasks-kubeadm-download.yml
  vars:
    programs: [kubeadm, kubelet, kubectl]

- name: Write the kubelet's service
  ansible.builtin.copy:
    dest: /etc/systemd/system/kubelet.service
    content: |
      [Unit]
      Description=The kubelet, installed by chandler
      Wants=network-online.target containerd.service
      After=network-online.target containerd.service
      StartLimitIntervalSec=0

      [Service]
      # kubeadm writes the first. The second is for your own KUBELET_EXTRA_ARGS.
      EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
      EnvironmentFile=-/etc/default/kubelet
      ExecStart=/usr/local/bin/kubelet --config=/var/lib/kubelet/config.yaml \
        --kubeconfig=/etc/kubernetes/kubelet.conf --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \
        $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
      Restart=always
      RestartSec=10

      [Install]
      WantedBy=multi-user.target
    mode: "0644"

# kubeadm starts it.
- name: Enable the kubelet
  ansible.builtin.systemd:
    name: kubelet
    daemon_reload: true
    enabled: true
