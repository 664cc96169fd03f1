# For a cluster that exists, and is not this resource's. An owner is NAMESPACE/NAME/UID.
- name: Check that the cluster is no other resource's
  ansible.builtin.fail:
    msg: >-
      {{ kops_name }} belongs to the resource {{ found_owner | dirname }}. If that is gone, remove the annotation
      {{ owner_annotation }} with kops edit cluster, and set spec.adopt.
  when: found_owner != '' and found_owner | dirname != kops_owner | dirname

- name: Check that the cluster may be adopted
  ansible.builtin.fail:
    msg: >-
      {{ kops_name }} exists in {{ kops_state }}, and this resource did not create it. With spec.adopt, the resource
      replaces its configuration, and deletes it when it is deleted itself.
  when: not kops_adopt

- name: Check that the cluster can move to kubeVersion
  vars:
    runs: "{{ kops_found.spec.kubernetesVersion.lstrip('v') }}"
    wanted: "{{ kops_cluster.spec.kubernetesVersion }}"
  ansible.builtin.fail:
    msg: The cluster runs {{ runs }}, so {{ wanted }} is a downgrade or skips a minor version.
  when: wanted is version(runs, '<') or wanted.split('.')[1] | int > runs.split('.')[1] | int + 1

# kops itself would take these changes, and the cluster would not survive them.
- name: Check that the cluster keeps its etcd and its network
  vars:
    fixed: [networkCIDR, networkID, nonMasqueradeCIDR, podCIDR, serviceClusterIPRange, subnets, topology, project]
    differing: >-
      {%- for field in fixed if kops_found.spec.get(field) != kops_cluster.spec.get(field) %}{{ field }} {% endfor -%}
      {%- if kops_found.spec.networking | list != kops_cluster.spec.networking | list %}networking {% endif -%}
      {%- if kops_found.spec.etcdClusters | map(attribute='etcdMembers') | list
      != kops_cluster.spec.etcdClusters | map(attribute='etcdMembers') | list %}etcdClusters {% endif -%}
  ansible.builtin.fail:
    msg: "The cluster differs in {{ differing.split() | join(', ') }}: copy from kops get cluster into spec.kops.cluster."
  when: differing | default('', true) | trim != ''
