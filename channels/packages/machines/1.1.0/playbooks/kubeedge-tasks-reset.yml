- name: Look for the service of edgecore
  ansible.builtin.stat:
    path: /etc/systemd/system/edgecore.service
  register: edgecore_unit

- name: Stop edgecore
  ansible.builtin.systemd:
    name: edgecore
    state: stopped
  when: edgecore_unit.stat.exists

# keadm would delete this folder with the pods' volumes still mounted in it.
- name: Delete the pods' files
  ansible.builtin.import_tasks: tasks-wipe.yml
  vars: { leftovers: [/var/lib/kubelet], links: [edge0] }

- name: Run keadm reset
  ansible.builtin.command:
    argv: ["{{ keadm }}", reset, edge, --force]
    removes: "{{ keadm }}"

# keadm stops at the first of its folders that is missing.
- name: Delete the state of edgecore
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: [/etc/kubeedge, /var/lib/kubeedge]
