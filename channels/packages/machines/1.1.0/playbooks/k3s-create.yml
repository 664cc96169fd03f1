- name: Start the first k3s server
  hosts: k3s
  vars_files: [vars.yml, k3s-vars.yml]
  tasks:
    - name: Install k3s
      ansible.builtin.import_tasks: k3s-tasks-install.yml
