- name: Prepare k3s servers for leaving
  hosts: k3s
  vars_files: [vars.yml, k3s-vars.yml]
  tasks:
    - name: Go on only with this cluster's hosts
      ansible.builtin.import_tasks: tasks-ours.yml

    - name: Check that another server stays
      ansible.builtin.fail:
        msg: No other master is up, and this one may hold the only copy of the cluster's data.
      any_errors_fatal: true
      when: role == 'master' and operation != 'delete' and is_installed and not separate_etcd and not groups.control

    # It has to run while its member is removed, for the quorum. It then exits, and a restart would join etcd again.
    - name: Keep a server from restarting
      ansible.builtin.import_tasks: tasks-files.yml
      vars:
        host_files:
          - { path: /run/systemd/system/k3s.service.d/leaving.conf, content: "[Service]\nRestart=no\n" }
      when: role == 'master'

    - name: Tell systemd so
      ansible.builtin.systemd:
        daemon_reload: true
      when: role == 'master'

# A play of the targets, so that one which has failed above is left out. A dead one that is to be removed has not.
- name: Take k3s servers out of etcd
  hosts: k3s
  vars_files: [vars.yml, k3s-vars.yml]
  tasks:
    - name: Remove the server's member
      ansible.builtin.import_tasks: k3s-tasks-member.yml
      when: role == 'master' and operation != 'delete' and not separate_etcd and groups.control | length > 0

- name: Remove k3s
  hosts: k3s
  vars_files: [vars.yml, k3s-vars.yml]
  environment: { PATH: "{{ program_folders | join(':') }}" }
  tasks:
    - name: Go on only with this cluster's hosts
      ansible.builtin.import_tasks: tasks-ours.yml

    - name: Look for the service of k3s
      ansible.builtin.stat:
        path: "{{ k3s_unit }}"
      register: k3s_unit_file

    - name: Stop k3s
      ansible.builtin.systemd:
        name: "{{ k3s_service }}"
        enabled: false
        state: stopped
      when: k3s_unit_file.stat.exists

    # Either fails if it finds nothing to end.
    - name: End the containers, and their shims
      ansible.builtin.command:
        argv: "{{ item }}"
      loop:
        - [systemctl, stop, kubepods.slice]
        - [systemctl, kill, --signal=SIGKILL, "{{ k3s_service }}"]
      register: ended
      changed_when: ended.rc == 0
      failed_when: false

    - name: Delete what k3s left
      ansible.builtin.import_tasks: tasks-wipe.yml
      vars:
        links: [cni0, flannel.1]
        leftovers:
          - /run/k3s
          - /run/flannel
          - /run/systemd/system/k3s.service.d
          - /var/lib/kubelet
          - /var/lib/cni
          - "{{ k3s_data }}"
          - /etc/rancher/k3s
          - "{{ k3s_unit }}"
          - "{{ k3s }}"

    # While its Node exists, the servers take a host of this name only with the password that it first showed.
    - name: Delete the node's password
      ansible.builtin.file:
        path: /etc/rancher/node
        state: absent
      when: operation != 'rejoin'

    - name: Finish the removal
      ansible.builtin.import_tasks: tasks-release.yml
