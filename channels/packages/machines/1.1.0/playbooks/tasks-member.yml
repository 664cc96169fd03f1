# First in each play that tends a host of the cluster.
- name: Read the host's state
  ansible.builtin.import_tasks: tasks-mark.yml

- name: Check that the host is this cluster's
  ansible.builtin.fail:
    msg: The host is not part of this cluster, since {{ mark_file }} is missing or names another.
  when: not is_ours
