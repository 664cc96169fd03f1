# Writes `host_files`, which by default is `files`. Afterwards, `written_files is changed` says whether any differed.
- name: Make the folders for the cluster's files
  ansible.builtin.file: # noqa: risky-file-permissions (a folder that exists keeps its mode)
    path: "{{ item }}"
    state: directory
  loop: "{{ host_files | default(files) | map(attribute='path') | map('dirname') | unique | list }}"

- name: Write the cluster's files
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content | string }}"
    owner: root
    mode: "0600"
  loop: "{{ host_files | default(files) }}"
  no_log: true
  register: written_files
