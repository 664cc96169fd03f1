# Changes nothing.
- name: Read when the hosts' certificates expire
  hosts: targets
  vars_files: [vars.yml, certificate-vars.yml]
  tasks:
    - name: Check the host
      ansible.builtin.import_tasks: tasks-member.yml

    - name: Read the certificates
      ansible.builtin.import_tasks: tasks-certificates.yml
