- name: Write the instance groups
  ansible.builtin.copy:
    dest: "{{ kops_folder }}/groups.yaml"
    content: |
      {% for group in kops_groups %}
      {% set image = '' if group.spec.get('image') else (kops_images | default({})).get(group.metadata.name) %}
      {% set note = [kops_cluster.spec.kubernetesVersion, group.spec.get('machineType') or 'default', image] | join(' ') %}
      {% set chosen = {'metadata': {'annotations': {image_annotation: note} }, 'spec': {'image': image} } %}
      {{ group | combine(chosen if image else {}, recursive=true) | to_json(ensure_ascii=false) }}
      {% if not loop.last %}
      ---
      {% endif %}
      {% endfor %}
    mode: "0600"
  changed_when: false

- name: Store the instance groups
  ansible.builtin.command:
    argv: "{{ kops + ['replace', '--force', '--filename=' ~ kops_folder ~ '/groups.yaml'] }}"
  changed_when: true
