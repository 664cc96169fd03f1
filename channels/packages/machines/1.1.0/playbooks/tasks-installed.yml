# Last in each create, join and upgrade. It records `installed_version`, which by default is `kube_version`.
- name: Record the installed version
  ansible.builtin.copy:
    dest: "{{ version_file }}"
    content: "{{ installed_version | default(kube_version) }}\n"
    mode: "0600"
