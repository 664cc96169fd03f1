- name: Reach the hosts that are to join again
  hosts: kubeadm
  vars_files: [vars.yml]
  tasks:
    - name: Reach the host
      ansible.builtin.import_tasks: tasks-ours.yml
      when: operation == 'rejoin'

# Before a master stops, or a pair of members would lose its quorum.
- name: Take the masters out of etcd
  hosts: kubeadm
  vars_files: [vars.yml]
  tasks:
    - name: Take the master out of etcd
      ansible.builtin.import_tasks: tasks-kubeadm-etcd.yml

- name: Reset the hosts
  hosts: kubeadm
  vars_files: [vars.yml]
  environment:
    PATH: "{{ program_folders | join(':') }}"
  tasks:
    - name: Keep to this cluster's hosts
      ansible.builtin.import_tasks: tasks-ours.yml

    - name: Check that another master is up
      ansible.builtin.fail:
        msg: No other master is up, so the cluster would end with this one. It is not reset.
      when: role == 'master' and operation != 'delete' and is_installed and groups.control | length == 0

    # First, so that no join takes a half-removed host for a finished one.
    - name: Forget the installed version
      ansible.builtin.file:
        path: "{{ version_file }}"
        state: absent

    - name: Reset the host
      ansible.builtin.import_tasks: tasks-kubeadm-reset.yml

    - name: Remove the kubelet's service
      ansible.builtin.import_tasks: tasks-remove-service.yml
      vars:
        service: kubelet

    - name: Delete the programs and their settings
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop:
        - /usr/local/bin/kubeadm
        - /usr/local/bin/kubelet
        - /usr/local/bin/kubectl
        - /etc/chandler/kubeadm.yaml
        - /etc/chandler/etcd-client

    - name: Release the host
      ansible.builtin.import_tasks: tasks-release.yml
