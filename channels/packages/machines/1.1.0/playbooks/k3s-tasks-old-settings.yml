- name: Delete the settings that are no longer given
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop:
    - /etc/rancher/k3s/config.yaml.d/settings.yaml
    - "{{ k3s_data }}/agent/etc/kubelet.conf.d/50-chandler.conf"
  when: item not in files | map(attribute='path')
