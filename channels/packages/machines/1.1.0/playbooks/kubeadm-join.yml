- name: Ready the hosts that join
  hosts: kubeadm
  vars_files: [vars.yml]
  tasks:
    - name: Claim the host
      ansible.builtin.import_tasks: tasks-claim.yml

    - name: Leave a host that has joined
      ansible.builtin.meta: end_host
      when: is_installed

    - name: Install the programs
      ansible.builtin.import_tasks: tasks-kubeadm-install.yml

    - name: Sort the hosts by role
      ansible.builtin.group_by:
        key: joining_{{ role }}
      changed_when: false

# etcd takes one new member at a time.
- name: Join the masters
  hosts: joining_master
  serial: 1
  vars_files: [vars.yml]
  environment:
    PATH: "{{ program_folders | join(':') }}"
  tasks:
    - name: Join
      ansible.builtin.import_tasks: tasks-kubeadm-join.yml

- name: Join the nodes
  hosts: joining_node
  vars_files: [vars.yml]
  environment:
    PATH: "{{ program_folders | join(':') }}"
  tasks:
    - name: Join
      ansible.builtin.import_tasks: tasks-kubeadm-join.yml
