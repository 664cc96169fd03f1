- name: Renew the admin's kubeconfig with kops
  hosts: localhost
  vars_files: [kops-vars.yml]
  tasks:
    - name: Find the cluster
      ansible.builtin.import_tasks: kops-tasks-find.yml

    - name: Check that the cluster is still this resource's
      ansible.builtin.fail:
        msg: "{{ kops_state }} has no cluster {{ kops_name }} that is this resource's."
      when: not kops_is_ours

    - name: Get a way in
      ansible.builtin.import_tasks: kops-tasks-export.yml
