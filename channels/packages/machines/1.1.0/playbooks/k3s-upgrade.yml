# k3s moves its own components when the new program starts, so an upgrade is a join that finds its files in place.
- name: Check the k3s hosts
  hosts: k3s
  any_errors_fatal: true
  vars_files: [vars.yml]
  tasks:
    - name: Read the host's state
      ansible.builtin.import_tasks: tasks-mark.yml

    - name: Check that k3s is installed
      ansible.builtin.fail:
        msg: The host has not joined this cluster, so it cannot be upgraded.
      when: not is_installed

    - name: Check that the host suits the new version
      ansible.builtin.import_tasks: tasks-suitable.yml

- name: Upgrade servers, and then agents
  ansible.builtin.import_playbook: k3s-join.yml
