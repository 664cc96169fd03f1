- name: Export an admin's kubeconfig
  ansible.builtin.command:
    argv: "{{ kops + ['export', 'kubeconfig', kops_name, '--admin=' ~ kops_admin_hours ~ 'h'] }}"
  changed_when: false

- name: Read the kubeconfig
  ansible.builtin.slurp:
    src: "{{ kops_folder }}/kubeconfig"
  no_log: true
  register: exported

- name: Hand the kubeconfig to the operator
  ansible.builtin.set_stats:
    data: { kubeconfig: "{{ exported.content | b64decode | string }}" }
    per_host: true
    aggregate: false
  no_log: true
