- name: Remove a separate etcd
  hosts: etcd
  vars_files: [vars.yml]
  tasks:
    - name: Keep to this cluster's hosts
      ansible.builtin.import_tasks: tasks-ours.yml

    - name: Remove etcd's service
      ansible.builtin.import_tasks: tasks-remove-service.yml
      vars:
        service: chandler-etcd

    - name: Delete etcd and its data
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: [/var/lib/chandler-etcd, "{{ etcd_folder }}"]

    - name: Release the host
      ansible.builtin.import_tasks: tasks-release.yml
      vars:
        etcd_removed: true
