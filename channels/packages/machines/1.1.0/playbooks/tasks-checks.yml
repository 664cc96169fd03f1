- name: Check for systemd
  ansible.builtin.fail:
    msg: The host's services are not run by systemd.
  when: not systemd_folder.stat.exists

- name: Check that the host suits this Kubernetes
  ansible.builtin.import_tasks: tasks-suitable.yml

- name: Check the architecture
  ansible.builtin.fail:
    msg: The architecture is {{ ansible_facts.architecture }}; amd64 or arm64 is needed.
  when: ansible_facts.architecture not in architectures

# An edge node dials out, so it may be behind NAT.
- name: Check that the address is the host's own
  ansible.builtin.fail:
    msg: No interface of the host has {{ inventory_hostname }}. List the host by an address of its own, with no NAT.
  when: role != 'edge' and inventory_hostname not in addresses.stdout | regex_findall('inet ([0-9.]+)')

- name: Check a master's CPUs and memory
  vars:
    cpus: "{{ hardware.stdout_lines | select('match', 'processor') | list | length }}"
    megabytes: "{{ (hardware.stdout | regex_findall('MemTotal: *([0-9]+)'))[0] | int // 1024 }}"
  ansible.builtin.fail:
    msg: A master needs 2 CPUs and 1700 MB of memory; the host has {{ cpus }} and {{ megabytes }} MB.
  when: role == 'master' and (cpus | int < 2 or megabytes | int < 1700)

- name: Check that the host is in no other cluster
  ansible.builtin.fail:
    msg: The host belongs to another cluster, which {{ mark_file }} names.
  when: is_foreign

- name: Check that the host has no other installation
  ansible.builtin.fail:
    msg: The host has {{ traces.stdout_lines | join(', ') }} from another installation. Remove that first.
  when: traces is not skipped and traces.stdout != ''

- name: Check that the ports are free
  vars:
    taken: "{{ listeners.stdout | regex_findall(':([0-9]+) ') | map('int') | intersect(ports) | sort }}"
  ansible.builtin.fail:
    msg: Another program listens on port {{ taken | join(', ') }}.
  when: listeners is not skipped and taken | length > 0

- name: Check the host's name
  vars:
    label: "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
  ansible.builtin.fail:
    msg: >-
      The host name {{ node }} cannot name a Node. Give it one of its own, of at most 63 letters, digits, hyphens and dots.
  when:
    - role != 'etcd'
    - node is not match(label ~ '([.]' ~ label ~ ')*$') or node | length > 63 or node.split('.')[0] == 'localhost'

# Certificates are good from five minutes before they are made.
- name: Check the host's clock
  vars:
    skew: "{{ (clocks.stdout.split()[0] | int - clocks.stdout.split()[1] | int) | abs }}"
  ansible.builtin.fail:
    msg: The host's clock is {{ skew }} seconds off. Turn on NTP there.
  when: skew | int > 120

- name: Check that the host reaches the API server
  ansible.builtin.wait_for:
    host: "{{ api_host }}"
    port: "{{ api_port }}"
    timeout: "{{ reach_seconds }}"
    msg: The host cannot reach the API server at {{ api_host }}:{{ api_port }}.
  when: hosted
