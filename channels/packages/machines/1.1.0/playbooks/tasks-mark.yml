# Changes nothing. It gives is_ours, is_foreign and is_installed their values.
- name: Read the host's mark
  ansible.builtin.stat:
    path: "{{ mark_file }}"
    checksum_algorithm: sha256
    get_mime: false
    get_attributes: false
  register: mark

- name: Look for the record of a finished install
  ansible.builtin.stat:
    path: "{{ version_file }}"
    get_mime: false
    get_attributes: false
  register: version_record
  when: is_ours
