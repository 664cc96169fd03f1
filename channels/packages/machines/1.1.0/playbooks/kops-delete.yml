- name: Delete the cluster with kops
  hosts: localhost
  vars_files: [kops-vars.yml]
  tasks:
    - name: Find the cluster
      ansible.builtin.import_tasks: kops-tasks-find.yml

    - name: Leave a cluster that is not this resource's
      ansible.builtin.debug:
        msg: This resource has neither created nor adopted {{ kops_name }}, so it stays.
      when: kops_exists and not kops_is_ours

    - name: Run kops delete
      ansible.builtin.command:
        argv: "{{ kops + ['delete', 'cluster', kops_name, '--yes'] }}"
      changed_when: true
      when: kops_is_ours
