# k3s reads its settings only when it starts. Containers outlive the restart.
- name: Change the host's settings
  hosts: k3s
  vars_files: [vars.yml, k3s-vars.yml]
  tasks:
    - name: Check the host
      ansible.builtin.import_tasks: tasks-member.yml

    - name: Write the settings
      ansible.builtin.import_tasks: tasks-files.yml

    - name: Delete the settings that are no longer given
      ansible.builtin.import_tasks: k3s-tasks-old-settings.yml

    - name: Restart k3s, whose log is in the journal
      ansible.builtin.systemd:
        name: "{{ k3s_service }}"
        state: restarted

    - name: Wait for the API server of k3s
      ansible.builtin.command:
        argv: ["{{ k3s }}", kubectl, get, --raw=/readyz, --request-timeout=10s]
      changed_when: false
      register: k3s_ready
      until: k3s_ready is succeeded
      retries: "{{ health_retries | default(60) }}"
      delay: 5
      when: role == 'master'

    - name: Wait for the kubelet
      ansible.builtin.import_tasks: tasks-kubelet-health.yml

    - name: Delete the files that have left the settings
      ansible.builtin.import_tasks: tasks-old-files.yml
