# First in each join and upgrade: cloudcore must not be older than an edge node.
- name: Check what KubeEdge needs
  hosts: kubeedge
  any_errors_fatal: true
  tasks:
    - name: Check that a master is up
      ansible.builtin.fail:
        msg: No master is up through which to reach cloudcore.
      when: not groups.control

    - name: Check the version of KubeEdge
      ansible.builtin.fail:
        msg: spec.kubeEdge.version must be 1.21.0 or later, since the keadm of {{ kubeedge_version }} takes other flags.
      when: kubeedge_version is version('1.21.0', '<')

- name: Run cloudcore
  hosts: control
  vars_files: [vars.yml, kubeedge-vars.yml]
  environment: { PATH: "{{ program_folders | join(':') }}" }
  vars:
    node_of_host: '{range .items[*]}{.status.addresses[?(@.type=="InternalIP")].address} {.metadata.labels.kubernetes\.io/hostname}{"\n"}{end}'
    candidates: "{{ nodes.stdout_lines | map('split') | select('contains', cloudcore_host) | map('last') | list }}"
    on_masters: [{ key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule }]
    wanted:
      addons.x-k8s.io/address: "{{ cloudcore_address }}"
      addons.x-k8s.io/release: v{{ kubeedge_version }} of {{ kubeedge_images }} on {{ candidates | first }}
    found: "{{ (deployment.stdout or '{}') | from_json }}"
    chart_values:
      cloudCore:
        annotations: "{{ wanted }}"
        # It listens on the host's own ports: so it must be on this host, and the old pod must go before the new.
        nodeSelector: { kubernetes.io/hostname: "{{ candidates | first }}" }
        strategy: { type: Recreate }
        tolerations: "{{ on_masters }}"
      # Beside each API server, it leads requests for an edge pod's logs to cloudcore.
      iptablesManager: { tolerations: "{{ on_masters }}" }
      mosquitto:
        image: { repository: "{{ docker_hub }}/library/eclipse-mosquitto" }
        tolerations: ["{{ edge_taint | combine({'operator': 'Exists'}) }}"]
  tasks:
    - name: List the nodes' addresses
      ansible.builtin.command:
        argv: "{{ kubectl + ['get', 'nodes', '--output=jsonpath=' ~ node_of_host] }}"
      changed_when: false
      register: nodes

    - name: Check that cloudcore has a node
      ansible.builtin.fail:
        msg: No node has the address {{ cloudcore_host }}, at which cloudcore is to run.
      when: not candidates

    - name: Look for cloudcore
      ansible.builtin.command:
        argv: "{{ kubectl + ['get', 'deployment', 'cloudcore', '--ignore-not-found', '--output=json'] }}"
      changed_when: false
      register: deployment

    # Its certificate is made once, and every edge node has the address in its configuration.
    - name: Check that cloudcore keeps its address
      vars:
        address: "{{ found.metadata.annotations['addons.x-k8s.io/address'] | default('') }}"
      ansible.builtin.fail:
        msg: >-
          {{ 'cloudcore cannot leave its address: set spec.kubeEdge.address to ' ~ address ~ '.' if address else
          'The namespace kubeedge has a cloudcore that this cluster did not install.' }}
      when: found | length > 0 and address != cloudcore_address

    - name: Install or upgrade cloudcore
      when: wanted.items() | reject('in', (found.metadata.annotations | default({})).items()) | list | length > 0
      block:
        - name: Claim the master
          ansible.builtin.import_tasks: tasks-claim.yml

        - name: Get keadm
          ansible.builtin.import_tasks: kubeedge-tasks-keadm.yml

        - name: Write the values of cloudcore's chart
          ansible.builtin.copy:
            dest: /etc/chandler/cloudcore.yaml
            content: "{{ chart_values | to_nice_yaml }}"
            mode: "0600"

        # A release whose install failed has no Deployment, and `init` would refuse it.
        - name: Look for cloudcore's release
          ansible.builtin.command:
            argv: "{{ kubectl + ['get', 'secrets', '--selector=owner=helm,name=cloudcore', '--output=name'] }}"
          changed_when: false
          register: release

        - name: Apply cloudcore's chart
          vars:
            flags:
              - --kubeedge-version=v{{ kubeedge_version }}
              - --kube-config={{ admin_kubeconfig }}
              - --advertise-address={{ cloudcore_address }}
              - --image-repository={{ kubeedge_images }}
              - --profile=/etc/chandler/cloudcore.yaml
              # Or it would wait for the pod itself, and give up after one minute.
              - --force
          ansible.builtin.command:
            argv: "{{ [keadm] + (['upgrade', 'cloud'] if release.stdout else ['init']) + flags }}"
          changed_when: true

    - name: Wait for cloudcore
      ansible.builtin.command:
        argv: "{{ kubectl + ['rollout', 'status', 'deployment/cloudcore', '--timeout=10m'] }}"
      changed_when: false
