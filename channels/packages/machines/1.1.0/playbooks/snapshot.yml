# Each member stores a snapshot of its own, so there are as many copies as members, and none crosses the network.
- name: Take a snapshot of etcd
  hosts: targets
  vars_files: [vars.yml, k3s-vars.yml]
  vars:
    kind: "{{ 'separate' if is_etcd else installer }}"
    kinds:
      separate:
        data: /var/lib/chandler-etcd
        saves_in: "{{ download_folder }}"
      # The one folder of the host that etcd's pod may write data to.
      kubeadm:
        data: /var/lib/etcd
        saves_in: /var/lib/etcd
      k3s:
        data: "{{ k3s_data }}/server/db"
        saves_in: "{{ k3s_data }}/server/db/snapshots"
    saves_in: "{{ kinds[kind].saves_in }}"
  tasks:
    - name: Check the host
      ansible.builtin.import_tasks: tasks-member.yml

    - name: Take and store the snapshot
      block:
        - name: Have etcd save a snapshot
          ansible.builtin.import_tasks: tasks-snapshot-etcd.yml
          when: kind != 'k3s'

        - name: Have k3s save a snapshot
          ansible.builtin.import_tasks: k3s-tasks-snapshot.yml
          when: kind == 'k3s'

        # k3s ends with status 0 even if it has saved nothing.
        - name: Find the new snapshot
          ansible.builtin.find:
            paths: "{{ saves_in }}"
            patterns: chandler-{{ snapshot_name }}*
          register: saved

        - name: Check that there is a new snapshot
          ansible.builtin.fail:
            msg: No snapshot has been saved in {{ saves_in }}. The log of etcd, or of k3s, says why.
          when: saved.matched != 1

        - name: Store the snapshot, and delete the oldest
          store_snapshot:
            source: "{{ saved.files[0].path }}"
            folder: "{{ snapshot_folder }}/{{ inventory_hostname }}"
            name: "{{ snapshot_name }}"
            keep: "{{ snapshot_keep }}"
            etcd_data: "{{ kinds[kind].data }}"
          register: stored

        - name: Report the host's snapshots
          ansible.builtin.set_stats:
            per_host: true
            data:
              snapshots: "{{ stored.kept | join(' ') }}"
              same_disk: "{{ stored.same_disk }}"
              folder: "{{ snapshot_folder }}"
      always:
        - name: Delete what this run or an earlier one has left unfinished
          ansible.builtin.command:
            argv: [find, "{{ saves_in }}", -maxdepth, "1", -type, f, -name, "chandler-????????T??????Z*", -delete]
            removes: "{{ saves_in }}"
          changed_when: false
