- name: Sort the k3s hosts
  hosts: k3s
  tasks:
    - name: Tell servers from agents
      ansible.builtin.group_by:
        key: k3s_{{ role }}
      changed_when: false

# etcd takes one new member at a time.
- name: Join k3s servers
  hosts: k3s:&k3s_master
  serial: 1
  vars_files: [vars.yml, k3s-vars.yml]
  tasks:
    - name: Install k3s
      ansible.builtin.import_tasks: k3s-tasks-install.yml

- name: Join k3s agents
  hosts: k3s:!k3s_master
  vars_files: [vars.yml, k3s-vars.yml]
  tasks:
    - name: Install k3s
      ansible.builtin.import_tasks: k3s-tasks-install.yml
