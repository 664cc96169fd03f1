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

        - name: Look for the host's earlier Node
          ansible.builtin.command:
            argv: "{{ kubectl + ['get', 'nodes', '--selector=node-role.kubernetes.io/edge', by_name, '--output=name'] }}"
          vars:
            by_name: --field-selector=metadata.name={{ node_name }}
          delegate_to: "{{ groups.control[0] }}"
          changed_when: false
          register: earlier_node

        - name: Look for systemd-resolved
          ansible.builtin.stat:
            path: "{{ resolved_file }}"
          register: resolved

        - name: Run keadm join
          vars:
            flags:
              - --kubeedge-version=v{{ kubeedge_version }}
              - --cloudcore-ipport={{ cloudcore_address }}:10000
              - --token={{ token }}
              - --image-repository={{ kubeedge_images }}
              - --remote-runtime-endpoint=unix:///run/containerd/containerd.sock
              - --cgroupdriver=systemd
              - --set=modules.edgeStream.enable=true
              - --set={{ edged.ip }}={{ inventory_hostname }}
            as_new: ["--edgenode-name={{ node_name }}"]
            # keadm refuses a name that has a Node, whose labels and taints would be lost with it. --set is applied later.
            as_before: ["--edgenode-name=rejoining.invalid", "--set={{ edged.name }}={{ node_name }}"]
            tainted: ["--set={{ edged.key }}={{ edge_taint.key }}", "--set={{ edged.effect }}={{ edge_taint.effect }}"]
            resolving: ["--set={{ edged.resolver }}={{ resolved_file }}"]
            optional: "{{ (tainted if taint_edge else []) + (resolving if resolved.stat.exists else []) }}"
            # Up to 1.23, --set finds most of these only by their names in Go.
            go_names:
              ip: Modules.Edged.NodeIP
              name: Modules.Edged.HostnameOverride
              key: Modules.Edged.TailoredKubeletConfig.RegisterWithTaints[0].Key
              effect: Modules.Edged.TailoredKubeletConfig.RegisterWithTaints[0].Effect
              resolver: Modules.Edged.TailoredKubeletConfig.ResolverConfig
            yaml_names:
              ip: modules.edged.nodeIP
              name: modules.edged.hostnameOverride
              key: modules.edged.tailoredKubeletConfig.registerWithTaints[0].key
              effect: modules.edged.tailoredKubeletConfig.registerWithTaints[0].effect
              resolver: modules.edged.tailoredKubeletConfig.resolvConf
            edged: "{{ go_names if kubeedge_version is version('1.24.0', '<') else yaml_names }}"
          ansible.builtin.command:
            argv: "{{ [keadm, 'join'] + flags + optional + (as_before if earlier_node.stdout else as_new) }}"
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
