# A kubelet rotates its own certificate, but cannot once that has expired, and kubeadm leaves it out.
- name: Point the kubelet at its new certificate
  ansible.builtin.file:
    path: /var/lib/kubelet/pki/kubelet-client-current.pem
    src: /var/lib/kubelet/pki/kubelet-client-chandler.pem
    state: link
    force: true
    follow: false

# It copies each certificate's names, and goes on with its defaults if the cluster does not answer.
- name: Run kubeadm certs renew
  ansible.builtin.command:
    argv: [kubeadm, certs, renew, all]
  changed_when: true
  when: role == 'master'

- name: Restart the kubelet
  ansible.builtin.systemd:
    name: kubelet
    state: restarted

# None of them reads a kubeconfig twice.
- name: Restart the control plane
  restart_static_pods:
    programs: "{{ (['etcd'] if has_stacked_etcd else []) + ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'] }}"
    wait: "{{ await_health }}"
  when: role == 'master'

- name: Wait for the control plane
  when: role == 'master' and await_health
  block:
    - name: Wait for this master's API server
      ansible.builtin.command:
        argv:
          - kubectl
          - --kubeconfig=/etc/kubernetes/admin.conf
          - --server=https://{{ inventory_hostname }}:6443
          - --request-timeout=10s
          - get
          - --raw=/readyz
      changed_when: false
      register: api_ready
      until: api_ready is succeeded
      retries: 72
      delay: 5

    # Each serves a certificate of its own making.
    - name: Wait for the controller manager and the scheduler
      ansible.builtin.uri:
        url: https://127.0.0.1:{{ item }}/healthz
        validate_certs: false
        use_proxy: false
      loop: [10257, 10259]
      register: component
      until: component is succeeded
      retries: 72
      delay: 5
