# First in each play of kops. It changes nothing outside the Job's own folder.
- name: Read the Job's environment
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", env]

- name: Make a folder for kops
  ansible.builtin.tempfile:
    state: directory
  changed_when: false
  register: kops_home

- name: Write the cloud's credentials
  ansible.builtin.copy:
    dest: "{{ kops_folder }}/credentials"
    content: "{{ kops_credentials | string }}"
    mode: "0600"
  changed_when: false
  no_log: true

# Any other error leaves open whether the cluster exists.
- name: Look for the cluster in the state store
  ansible.builtin.command:
    argv: "{{ kops + ['get', 'clusters', kops_name, '--output=json'] }}"
  changed_when: false
  register: kops_stored
  failed_when: kops_stored.rc != 0 and ('cluster not found "' ~ kops_name ~ '"') not in kops_stored.stderr
