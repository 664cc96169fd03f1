# A member that is cut off would save its old data, which would then push good snapshots out.
- name: Check that the server has a quorum
  ansible.builtin.command:
    argv: ["{{ k3s }}", kubectl, get, --raw=/readyz/etcd, --request-timeout=10s]
  changed_when: false

# k3s adds the Node's name and the time. Only a plain snapshot ends with its checksum.
- name: Run k3s etcd-snapshot save
  ansible.builtin.command:
    argv: ["{{ k3s }}", etcd-snapshot, save, "--name=chandler-{{ snapshot_name }}", --etcd-snapshot-compress=false]
  changed_when: true
