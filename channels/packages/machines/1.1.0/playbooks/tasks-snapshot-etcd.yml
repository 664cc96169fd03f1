- name: Find the etcdctl of a separate etcd
  ansible.builtin.find:
    paths: "{{ etcd_folder }}"
    patterns: etcdctl
    recurse: true
  register: own_etcdctl
  failed_when: own_etcdctl.matched == 0
  when: is_etcd

- name: Ask this host's member
  vars:
    separate_options:
      - --endpoints=https://{{ inventory_hostname }}:2379
      - --cacert=/etc/chandler/etcd/ca.crt
      - --cert=/etc/chandler/etcd/tls.crt
      - --key=/etc/chandler/etcd/tls.key
    in_pod:
      - /usr/local/bin/kubectl
      - --kubeconfig=/etc/kubernetes/admin.conf
      - --server=https://{{ inventory_hostname }}:6443
      - --namespace=kube-system
      - exec
      - etcd-{{ node_name | default('') }}
      - --
      - etcdctl
      - --endpoints=https://{{ inventory_hostname }}:2379
      - --cacert=/etc/kubernetes/pki/etcd/ca.crt
      - --cert=/etc/kubernetes/pki/etcd/healthcheck-client.crt
      - --key=/etc/kubernetes/pki/etcd/healthcheck-client.key
    etcdctl: "{{ [own_etcdctl.files[0].path] + separate_options if is_etcd else in_pod }}"
  block:
    # A member that is cut off would save its old data, which would then push good snapshots out.
    - name: Check that the member has a quorum
      ansible.builtin.command:
        argv: "{{ etcdctl + ['get', 'health', '--keys-only'] }}"
      changed_when: false

    - name: Run etcdctl snapshot save
      ansible.builtin.command:
        argv: "{{ etcdctl + ['--command-timeout=15m', 'snapshot', 'save', saves_in ~ '/chandler-' ~ snapshot_name] }}"
      changed_when: true
