# First in each play that installs something.
- name: Read the host's state
  ansible.builtin.import_tasks: tasks-mark.yml

- name: Check that the host is in no other cluster
  ansible.builtin.fail:
    msg: The host belongs to another cluster, which {{ mark_file }} names.
  when: is_foreign

- name: Learn the host's system
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", platform, pkg_mgr]

- name: Make chandler's folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0700"
  loop: ["{{ mark_file | dirname }}", "{{ download_folder }}"]

- name: Mark the host as this cluster's
  ansible.builtin.copy:
    dest: "{{ mark_file }}"
    content: "{{ (cluster_id ~ '\n') | string }}"
    mode: "0600"
  when: not is_ours
