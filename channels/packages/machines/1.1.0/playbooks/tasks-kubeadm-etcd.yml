# Takes a master's member out of a stacked etcd. It runs on another master, so the host itself may be dead.
- name: Remove the master's etcd member
  when: role == 'master' and not separate_etcd and groups.control | length > 0
  delegate_to: "{{ groups.control | first | default(inventory_hostname) }}"
  vars:
    etcdctl:
      - /usr/local/bin/kubectl
      - --kubeconfig=/etc/kubernetes/admin.conf
      # The load balancer may still lead to the master that leaves.
      - --server=https://{{ groups.control[0] }}:6443
      - --namespace=kube-system
      - exec
      - etcd-{{ hostvars[groups.control[0]].node_name }}
      - --
      - etcdctl
      - --cacert=/etc/kubernetes/pki/etcd/ca.crt
      - --cert=/etc/kubernetes/pki/etcd/healthcheck-client.crt
      - --key=/etc/kubernetes/pki/etcd/healthcheck-client.key
  block:
    - name: List etcd's members
      ansible.builtin.command:
        argv: "{{ etcdctl + ['member', 'list'] }}"
      changed_when: false
      register: members

    # A member that never started has no name, so it is known by its address. etcd refuses to lose its quorum, and
    # also any change within seconds of the last.
    - name: Remove the member from etcd
      ansible.builtin.command:
        argv: "{{ etcdctl + ['member', 'remove', item.split(',')[0]] }}"
      loop: "{{ members.stdout_lines | default([]) | select('contains', '//' ~ inventory_hostname ~ ':2380') | list }}"
      changed_when: true
      throttle: 1
      register: removal
      until: removal is succeeded or 'unhealthy cluster' not in removal.stderr | default('')
      retries: 6
      delay: 5
