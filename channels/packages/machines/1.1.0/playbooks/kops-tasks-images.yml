# Stores the instance groups, each with an image. Given none, kops takes its channel's newest at each update, and
# replaces every machine. An annotation holds "VERSION TYPE IMAGE": the image stays while the first two do.
- name: List the instance groups that are stored
  ansible.builtin.command:
    argv: "{{ kops + ['get', 'instancegroups', '--name=' ~ kops_name, '--output=json'] }}"
  changed_when: false
  register: earlier_groups
  failed_when: earlier_groups.rc != 0 and 'no InstanceGroup objects found' not in earlier_groups.stderr

- name: Keep the images that were chosen before
  ansible.builtin.set_fact:
    kops_images: "{{ kops_images | default({}) | combine({item.metadata.name: note[2]}) }}"
  vars:
    note: "{{ (item.metadata.annotations[image_annotation] | default('')).split() }}"
    group: "{{ groups_without_image | selectattr('metadata.name', 'eq', item.metadata.name) | first | default({}) }}"
  loop: "{{ [earlier_groups.stdout | default('[]', true) | from_json] | flatten }}"
  loop_control: { label: "{{ item.metadata.name }}" }
  when:
    - note | length == 3 and group | length > 0
    - note[:2] == [kops_cluster.spec.kubernetesVersion, group.spec.machineType | default('default', true)]

- name: Note whether a group is left with no image
  ansible.builtin.set_fact:
    image_is_missing: "{{ kops_images | default({}) | length < groups_without_image | length }}"

- name: Store the instance groups
  ansible.builtin.import_tasks: kops-tasks-groups.yml

- name: Choose the images that are missing
  when: image_is_missing | bool
  block:
    # With the version that is stored already, this changes only images, and only in the state store.
    - name: Run kops upgrade
      ansible.builtin.command:
        argv: "{{ kops + ['upgrade', 'cluster', kops_name, '--kubernetes-version=' ~ version, '--yes'] }}"
      vars:
        version: "{{ kops_cluster.spec.kubernetesVersion }}"
      changed_when: true

    - name: Read the images that kops chose
      ansible.builtin.command:
        argv: "{{ kops + ['get', 'instancegroups', '--name=' ~ kops_name, '--output=json'] }}"
      changed_when: false
      register: upgraded_groups

    - name: Take them for the groups that had none
      ansible.builtin.set_fact:
        kops_images: "{{ {item.metadata.name: item.spec.image | default('')} | combine(kops_images | default({})) }}"
      loop: "{{ [upgraded_groups.stdout | from_json] | flatten }}"
      loop_control: { label: "{{ item.metadata.name }}" }

    # kops has also moved the other groups to its newest image, which this undoes.
    - name: Store the instance groups with their images
      ansible.builtin.import_tasks: kops-tasks-groups.yml
