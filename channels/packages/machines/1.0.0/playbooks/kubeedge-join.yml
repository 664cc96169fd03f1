- name: Prepare the cluster for edge nodes
  ansible.builtin.import_playbook: kubeedge-cloud.yml

- name: Get a token for edge nodes
  hosts: control
  vars_files: [vars.yml, kubeedge-vars.yml]
  environment: { PATH: "{{ program_folders | join(':') }}" }
  tasks:
    # cloudcore writes it a moment after it starts.
    - name: Read cloudcore's token
      ansible.builtin.command:
        argv: "{{ kubectl + ['get', 'secret', 'tokensecret', '--output=jsonpath={.data.tokendata}'] }}"
      changed_when: false
      no_log: true
      register: edge_token
      until: edge_token is succeeded and edge_token.stdout != ''
      retries: 30
      delay: 4

- name: Join edge nodes
  hosts: kubeedge
  vars_files: [vars.yml, kubeedge-vars.yml]
  environment: { PATH: "{{ program_folders | join(':') }}" }
  vars:
    token: "{{ hostvars[groups.control[0]].edge_token.stdout | b64decode }}"
  tasks:
    - name: Read the host's state
      ansible.builtin.import_tasks: tasks-mark.yml

    - name: Look for another edgecore
      ansible.builtin.stat:
        path: /etc/kubeedge
      register: edge_folder

    - name: Check that the host has no other edgecore
      ansible.builtin.fail:
        msg: The host has a KubeEdge that this cluster did not install, in /etc/kubeedge.
      when: not mark.stat.exists and edge_folder.stat.exists

    - name: Check that the host reaches cloudcore
      ansible.builtin.wait_for:
        host: "{{ cloudcore_address }}"
        port: "{{ item }}"
        timeout: 60
      loop: [10000, 10002]

    # keadm calls it even as root.
    - name: Check that the host has sudo
      ansible.builtin.command:
        argv: [sudo, --version]
      changed_when: false

    - name: Claim the host
      ansible.builtin.import_tasks: tasks-claim.yml

    - name: Write the pods' network
      ansible.builtin.import_tasks: tasks-files.yml

    - name: Prepare the runtime
      ansible.builtin.import_tasks: tasks-runtime.yml

    - name: Join the host
      when: not is_installed
      block:
        - name: Get keadm
          ansible.builtin.import_tasks: kubeedge-tasks-keadm.yml

        - name: Undo a join that did not finish
          ansible.builtin.import_tasks: kubeedge-tasks-reset.yml
          when: edge_folder.stat.exists

        # keadm refuses a name that is taken, even by this host.
        - name: Delete the host's earlier Node
          ansible.builtin.command:
            argv: "{{ kubectl + ['delete', 'nodes', '--selector=node-role.kubernetes.io/edge', by_name] }}"
          vars:
            by_name: --field-selector=metadata.name={{ node_name }}
          delegate_to: "{{ groups.control[0] }}"
          register: earlier_node
          changed_when: "'deleted' in earlier_node.stdout | default('')"

        - name: Run keadm join
          ansible.builtin.command:
            argv:
              - "{{ keadm }}"
              - join
              - --kubeedge-version=v{{ kubeedge_version }}
              - --cloudcore-ipport={{ cloudcore_address }}:10000
              - --token={{ token }}
              - --edgenode-name={{ node_name }}
              - --image-repository={{ kubeedge_images }}
              - --remote-runtime-endpoint=unix:///run/containerd/containerd.sock
              - --cgroupdriver=systemd
              - --set=modules.edged.nodeIP={{ inventory_hostname }}
              - --set=modules.edgeStream.enable=true
          changed_when: true
          failed_when: false
          no_log: true
          register: joined

        - name: Check that keadm join succeeded
          ansible.builtin.fail:
            msg: "{{ (joined.stderr | default('') or joined.msg) | replace(token, '[token]') }}"
          when: joined.rc | default(1) != 0

        - name: Finish the install
          ansible.builtin.import_tasks: tasks-installed.yml
