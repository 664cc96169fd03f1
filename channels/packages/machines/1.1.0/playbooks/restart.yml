- name: Restart the nodes' services
  hosts: targets
  vars_files: [vars.yml]
  vars:
    services:
      kubeadm: [containerd, kubelet]
      # Its runtime is part of it.
      k3s: ["{{ 'k3s' if role == 'master' else 'k3s-agent' }}"]
      kubeedge: [containerd, edgecore]
  tasks:
    - name: Check the host
      ansible.builtin.import_tasks: tasks-member.yml

    - name: Restart the services
      ansible.builtin.systemd:
        name: "{{ item }}"
        state: restarted
      loop: "{{ services[installer] }}"
