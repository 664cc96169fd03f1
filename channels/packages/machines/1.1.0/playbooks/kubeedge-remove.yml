# cloudcore stays, also after the last edge node has gone.
- name: Remove edge nodes
  hosts: kubeedge
  vars_files: [vars.yml, kubeedge-vars.yml]
  environment: { PATH: "{{ program_folders | join(':') }}" }
  tasks:
    - name: Go on only with this cluster's hosts
      ansible.builtin.import_tasks: tasks-ours.yml

    - name: Reset the host
      ansible.builtin.import_tasks: kubeedge-tasks-reset.yml

    - name: Delete the programs and the pods' network
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: [/etc/cni/net.d/10-edge.conflist, /usr/local/bin/edgecore, "{{ keadm }}"]

    - name: Finish the removal
      ansible.builtin.import_tasks: tasks-release.yml
