- name: Start the first master
  hosts: kubeadm
  vars_files: [vars.yml]
  environment:
    PATH: "{{ program_folders | join(':') }}"
  tasks:
    - name: Claim the host
      ansible.builtin.import_tasks: tasks-claim.yml

    - name: Leave a master that is up
      ansible.builtin.meta: end_host
      when: is_installed

    - name: Install the programs
      ansible.builtin.import_tasks: tasks-kubeadm-install.yml

    - name: Write the cluster's settings and authorities
      ansible.builtin.import_tasks: tasks-files.yml

    - name: Look for an earlier attempt
      ansible.builtin.find:
        paths: /etc/kubernetes/manifests
        patterns: "*.yaml"
      register: manifests

    # kubeadm refuses a certificate that lacks a name which has been added since.
    - name: Delete an earlier attempt's certificate
      ansible.builtin.file:
        path: /etc/kubernetes/pki/apiserver.{{ item }}
        state: absent
      loop: [crt, key]
      when: manifests.matched > 0

    # An earlier attempt may hold data, so it is finished and never reset. Only the preflight would mind its files.
    - name: Run kubeadm init
      ansible.builtin.command:
        argv:
          - kubeadm
          - init
          - --config=/etc/chandler/kubeadm.yaml
          - --skip-token-print
          - --skip-phases={{ 'preflight,' if manifests.matched else '' }}{{ kubeadm_addons }}
      changed_when: true

    - name: Finish
      ansible.builtin.import_tasks: tasks-installed.yml
