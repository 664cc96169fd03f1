- name: Upgrade the hosts
  hosts: kubeadm
  vars_files: [vars.yml]
  environment:
    PATH: "{{ program_folders | join(':') }}"
  tasks:
    - name: Check the host
      ansible.builtin.import_tasks: tasks-member.yml

    - name: Leave a host that has this version
      ansible.builtin.meta: end_host
      when: is_installed and version_record.stat.checksum == (kube_version ~ '\n') | hash('sha1')

    # https://github.com/kubernetes/kubeadm/issues/1318
    - name: Check that kubeadm can leave the addons alone
      ansible.builtin.fail:
        msg: kubeadm {{ kube_version }} would replace CoreDNS and kube-proxy with its own. Upgrade to 1.32 instead.
      when: role == 'master' and kube_version is version('1.32', '<')

    - name: Check that the host suits the new version
      ansible.builtin.import_tasks: tasks-suitable.yml

    - name: Ready the host for downloads
      ansible.builtin.import_tasks: tasks-claim.yml

    - name: Install the new kubeadm
      ansible.builtin.import_tasks: tasks-kubeadm-download.yml
      vars:
        programs: [kubeadm]

    - name: Run kubeadm upgrade apply
      ansible.builtin.command:
        argv:
          - kubeadm
          - upgrade
          - apply
          - v{{ kube_version }}
          - --yes
          - --skip-phases={{ kubeadm_addons }}
          # These fail for a CoreDNS that is newer than kubeadm.
          - --ignore-preflight-errors=CoreDNSUnsupportedPlugins,CoreDNSMigration
          # Its pod finds no place if this master is drained and all other nodes have taints, as edge nodes do.
          - --ignore-preflight-errors=CreateJob
      changed_when: true
      when: upgrade_leader

    - name: Run kubeadm upgrade node
      ansible.builtin.command:
        argv: "{{ ['kubeadm', 'upgrade', 'node'] + (['--skip-phases=' ~ kubeadm_addons] if role == 'master' else []) }}"
      changed_when: true
      when: not upgrade_leader

    # Only now, since a kubelet that restarted by chance would be newer than the API server.
    - name: Install the new kubelet
      ansible.builtin.import_tasks: tasks-kubeadm-download.yml
      vars:
        programs: [kubelet, kubectl]

    - name: Restart the kubelet
      ansible.builtin.systemd:
        name: kubelet
        state: restarted

    - name: Finish
      ansible.builtin.import_tasks: tasks-installed.yml
