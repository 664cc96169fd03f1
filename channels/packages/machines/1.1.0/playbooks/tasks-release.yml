# Last in each play that removes something. A member of a separate etcd keeps its mark until `etcd_removed` is set.
- name: Forget the installed version
  ansible.builtin.file:
    path: "{{ version_file }}"
    state: absent

- name: Release the host
  when: not is_etcd or etcd_removed | default(false)
  block:
    - name: List chandler's files
      ansible.builtin.find:
        paths: "{{ mark_file | dirname }}"
        file_type: any
        excludes: "{{ mark_file | basename }}"
      register: own_files

    - name: Delete chandler's files, and the mark last
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: "{{ own_files.files | map(attribute='path') | list + [download_folder, mark_file | dirname] }}"
