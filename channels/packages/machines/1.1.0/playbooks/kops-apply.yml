# For create, update and upgrade.
- name: Bring the cluster to its spec with kops
  hosts: localhost
  vars_files: [kops-vars.yml]
  vars:
    # `reconcile` replaces the control plane before any node gets a newer kubelet. An adopted cluster may be older too.
    reconciles: "{{ kops_exists and operation != 'update' }}"
    image_annotation: addons.x-k8s.io/image
    groups_without_image: >-
      {{ kops_groups | rejectattr('spec.image', 'defined') | list
      + kops_groups | selectattr('spec.image', 'defined') | rejectattr('spec.image') | list }}
  tasks:
    - name: Find the cluster
      ansible.builtin.import_tasks: kops-tasks-find.yml

    - name: Check that the cluster still exists
      ansible.builtin.fail:
        msg: "{{ kops_name }} is gone from {{ kops_state }}. Put its state back, or delete this resource."
      when: not kops_exists and operation != 'create'

    - name: Check a cluster that someone else made
      ansible.builtin.import_tasks: kops-tasks-adopt.yml
      when: kops_exists and not kops_is_ours

    - name: Write the cluster
      ansible.builtin.copy:
        dest: "{{ kops_folder }}/cluster.yaml"
        content: "{{ kops_cluster | to_json(ensure_ascii=false) | string }}"
        mode: "0600"
      changed_when: false

    # `create` fails if someone else has taken the name meanwhile.
    - name: Store the cluster
      ansible.builtin.command:
        argv: "{{ kops + ['replace' if kops_exists else 'create', '--filename=' ~ kops_folder ~ '/cluster.yaml'] }}"
      changed_when: true

    - name: Store the instance groups and their images
      ansible.builtin.import_tasks: kops-tasks-images.yml

    - name: Run kops reconcile
      ansible.builtin.command:
        argv: "{{ kops + ['reconcile', 'cluster', kops_name, '--yes'] }}"
      changed_when: true
      when: reconciles

    - name: Run kops update
      ansible.builtin.command:
        argv: "{{ kops + ['update', 'cluster', kops_name, '--yes', '--create-kube-config=false'] }}"
      changed_when: true
      when: not reconciles

    - name: Get a way in
      ansible.builtin.import_tasks: kops-tasks-export.yml

    - name: Run kops rolling-update
      ansible.builtin.command:
        argv: "{{ kops + ['rolling-update', 'cluster', kops_name, '--yes'] }}"
      changed_when: true
      when: operation == 'update'

    - name: Run kops validate
      ansible.builtin.command:
        argv: "{{ kops + ['validate', 'cluster', kops_name, '--wait=20m'] }}"
      changed_when: false

    - name: List the instance groups
      ansible.builtin.command:
        argv: "{{ kops + ['get', 'instancegroups', '--name=' ~ kops_name, '--output=json'] }}"
      changed_when: false
      register: stored_groups

    # Last, so that the groups which take their place are up.
    - name: Delete the instance groups that have left the spec
      ansible.builtin.command:
        argv: "{{ kops + ['delete', 'instancegroup', item.metadata.name, '--name=' ~ kops_name, '--yes'] }}"
      loop: "{{ [stored_groups.stdout | from_json] | flatten }}"
      loop_control: { label: "{{ item.metadata.name }}" }
      changed_when: true
      when:
        - item.metadata.annotations[owner_annotation] | default('') == kops_owner
        - item.metadata.name not in kops_groups | map(attribute='metadata.name')
        - item.spec.role not in ['Master', 'ControlPlane']
