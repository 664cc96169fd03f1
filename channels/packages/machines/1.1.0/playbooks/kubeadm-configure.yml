# A master is configured from its own file, since the API server may be what a revert has to mend.
- name: Change the host's settings
  hosts: kubeadm
  vars_files: [vars.yml]
  vars:
    config: --config=/etc/chandler/kubeadm.yaml
  environment:
    PATH: "{{ program_folders | join(':') }}"
  tasks:
    - name: Check the host
      ansible.builtin.import_tasks: tasks-member.yml

    - name: Write the settings
      ansible.builtin.import_tasks: tasks-files.yml

    - name: Have kubeadm check the settings
      ansible.builtin.command:
        argv: [kubeadm, config, validate, "{{ config }}"]
      changed_when: false
      when: role == 'master'

    # First, since the kubelet is what restarts the API server.
    - name: Change the kubelet
      when: "'kubelet' in changed_settings"
      block:
        - name: Write the settings of a master's kubelet, and restart it
          ansible.builtin.command:
            argv: [kubeadm, init, phase, kubelet-start, "{{ config }}"]
          changed_when: true
          when: role == 'master'

        - name: Fetch the settings of a node's kubelet
          ansible.builtin.command:
            argv: [kubeadm, upgrade, node, phase, kubelet-config]
          changed_when: true
          when: role != 'master'

        - name: Restart a node's kubelet
          ansible.builtin.systemd:
            name: kubelet
            state: restarted
          when: role != 'master'

        - name: Wait for the kubelet
          ansible.builtin.import_tasks: tasks-kubelet-health.yml

    - name: Change the API server
      when: "'apiServer' in changed_settings"
      block:
        # kubeadm keeps a certificate that exists, and a renewal keeps its names.
        - name: Delete the API server's certificate
          ansible.builtin.file:
            path: /etc/kubernetes/pki/apiserver.{{ item }}
            state: absent
          loop: [crt, key]

        - name: Make the API server's certificate
          ansible.builtin.command:
            argv: [kubeadm, init, phase, certs, apiserver, "{{ config }}"]
          changed_when: true

        # A change of a file alone would leave the manifest as it is, and the old process would answer as ready.
        - name: Stop the API server
          ansible.builtin.file:
            path: /etc/kubernetes/manifests/kube-apiserver.yaml
            state: absent

        - name: Wait until the API server has stopped
          ansible.builtin.wait_for:
            host: "{{ inventory_hostname }}"
            port: 6443
            state: stopped
            timeout: 180
      always:
        - name: Start the API server
          ansible.builtin.command:
            argv: [kubeadm, init, phase, control-plane, apiserver, "{{ config }}"]
          changed_when: true

    - name: Wait for the API server, whose log is in /var/log/containers
      ansible.builtin.command:
        argv:
          - kubectl
          - --kubeconfig=/etc/kubernetes/admin.conf
          - --server=https://{{ inventory_hostname }}:6443
          - --request-timeout=10s
          - get
          - --raw=/readyz
      changed_when: false
      register: api_ready
      until: api_ready is succeeded
      retries: "{{ health_retries | default(60) }}"
      delay: 5
      when: role == 'master'

    # Only now, so that joins and upgrades get no arguments that have never worked.
    - name: Store the settings in the cluster
      ansible.builtin.command:
        argv: [kubeadm, init, phase, upload-config, kubeadm, "{{ config }}"]
      changed_when: true
      register: uploaded
      # It goes through the load balancer, which may not have seen the API server return.
      until: uploaded is succeeded
      retries: 6
      delay: 5
      when: role == 'master' and uploads_settings

    - name: Delete the files that have left the settings
      ansible.builtin.import_tasks: tasks-old-files.yml
