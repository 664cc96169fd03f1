# First in each play that removes something. It changes nothing, and only this cluster's hosts get past it.
- name: Leave a host that an earlier play has left unfinished
  ansible.builtin.meta: end_host
  when: reached_to_delete | default({}) is unreachable

- name: Reach the host that is to join again
  ansible.builtin.ping:
  any_errors_fatal: true
  when: operation == 'rejoin'

- name: Reach the host, or pass it over
  ansible.builtin.ping:
  ignore_unreachable: true
  register: reached_to_remove
  when: operation == 'remove'

# Ansible would start no further playbook after an error that is not ignored.
- name: Reach the host
  ansible.builtin.ping:
  ignore_unreachable: true
  tags: [deferred]
  register: reached_to_delete
  when: operation == 'delete'

- name: Leave a host that does not answer
  ansible.builtin.meta: end_host
  when: reached_to_remove is unreachable or reached_to_delete is unreachable

- name: Read the host's state
  ansible.builtin.import_tasks: tasks-mark.yml

- name: Leave a host that is not this cluster's
  ansible.builtin.meta: end_host
  when: not is_ours
