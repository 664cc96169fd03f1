- name: Look for an earlier attempt
  ansible.builtin.find:
    paths: /etc/kubernetes
    patterns: ["*.conf", "*.yaml", "*.crt"]
    recurse: true
  register: leftovers

# kubeadm cannot go on from the middle of a join.
- name: Undo an earlier attempt
  when: leftovers.matched > 0
  block:
    - name: Check that another master is up
      ansible.builtin.fail:
        msg: No other master is up, so this one may hold the cluster's only data. It is not reset.
      when: role == 'master' and groups.control | length == 0

    - name: Take the master out of etcd
      ansible.builtin.import_tasks: tasks-kubeadm-etcd.yml

    - name: Stop the kubelet
      ansible.builtin.systemd:
        name: kubelet
        state: stopped

    - name: Wait until the Node is not Ready, since kubeadm would refuse its name
      ansible.builtin.command:
        argv:
          - kubectl
          - --kubeconfig=/etc/kubernetes/kubelet.conf
          - --request-timeout=10s
          - get
          - node/{{ node_name }}
          - --output=jsonpath={.status.conditions[?(@.type=="Ready")].status}
      changed_when: false
      failed_when: false
      register: ready
      until: ready.stdout != 'True'
      retries: 36
      delay: 5

    - name: Reset the host
      ansible.builtin.import_tasks: tasks-kubeadm-reset.yml

    # The reset has deleted /etc/cni/net.d, which containerd watches. 1.x would never see the pod network, and 2.x exits.
    - name: Restart containerd
      ansible.builtin.systemd:
        name: containerd
        state: restarted

- name: Write the cluster's settings
  ansible.builtin.import_tasks: tasks-files.yml

- name: Run kubeadm join
  ansible.builtin.command:
    argv: [kubeadm, join, --config=/etc/chandler/kubeadm.yaml]
  changed_when: true

# The API server's pods run beside the Job's, and take the same route.
- name: Check that the control plane reaches the kubelet
  ansible.builtin.wait_for:
    host: "{{ inventory_hostname }}"
    port: 10250
    timeout: "{{ reach_seconds }}"
    msg: >-
      Pods of the cluster that runs the control plane cannot reach {{ inventory_hostname }}:10250, so logs, exec and
      port-forward would fail. Open that route and port.
  delegate_to: localhost
  when: hosted

- name: Finish
  ansible.builtin.import_tasks: tasks-installed.yml
