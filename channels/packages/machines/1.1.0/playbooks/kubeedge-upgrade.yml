- name: Upgrade cloudcore
  ansible.builtin.import_playbook: kubeedge-cloud.yml

- name: Upgrade edge nodes
  hosts: kubeedge
  vars_files: [vars.yml, kubeedge-vars.yml]
  environment: { PATH: "{{ program_folders | join(':') }}" }
  tasks:
    - name: Read the host's state
      ansible.builtin.import_tasks: tasks-mark.yml

    - name: Check that edgecore is installed
      ansible.builtin.fail:
        msg: The host has not joined this cluster, so it cannot be upgraded.
      when: not is_installed

    - name: Leave a host that has this version
      ansible.builtin.meta: end_host
      when: is_at_version

    - name: Claim the host
      ansible.builtin.import_tasks: tasks-claim.yml

    - name: Get keadm
      ansible.builtin.import_tasks: kubeedge-tasks-keadm.yml

    - name: Look for systemd-resolved
      ansible.builtin.stat:
        path: "{{ resolved_file }}"
      register: resolved

    # For a host that joined with edgecore's default. The upgrade restarts edgecore.
    - name: Give pods the real name servers
      ansible.builtin.replace:
        path: /etc/kubeedge/config/edgecore.yaml
        regexp: "^( +resolvConf:) /etc/resolv[.]conf$"
        replace: '\1 {{ resolved_file }}'
      when: resolved.stat.exists

    - name: Run keadm upgrade
      ansible.builtin.command:
        argv:
          - "{{ keadm }}"
          - upgrade
          - edge
          - --toVersion=v{{ kubeedge_version }}
          - --image={{ kubeedge_images }}/installation-package
          - --force
      changed_when: true

    - name: Finish the upgrade
      ansible.builtin.import_tasks: tasks-installed.yml
