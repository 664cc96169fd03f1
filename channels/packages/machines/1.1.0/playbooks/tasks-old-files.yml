- name: List the API server's files
  ansible.builtin.find:
    paths: /etc/chandler/apiserver
  register: api_files
  when: role == 'master'

- name: Delete the API server's old files
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ api_files.files | default([]) | map(attribute='path') | difference(files | map(attribute='path')) }}"
