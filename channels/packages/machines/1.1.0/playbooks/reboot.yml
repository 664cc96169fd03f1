- name: Reboot the nodes
  hosts: targets
  vars_files: [vars.yml]
  tasks:
    - name: Check the host
      ansible.builtin.import_tasks: tasks-member.yml

    - name: Reboot, and wait for the host
      ansible.builtin.reboot:
        msg: chandler reboots this node because it is not Ready
        reboot_timeout: 900
