# Deletes the network `links` and the paths `leftovers` of a node whose containers have ended.
- name: List the mounts
  ansible.builtin.command:
    argv: [findmnt, --json, --list, --output=TARGET]
  changed_when: false
  register: mounts

# A volume that stayed mounted would be emptied with its folder, so an error here ends the removal.
- name: Unmount the pods' volumes
  ansible.builtin.command:
    argv: [umount, --lazy, "{{ item }}"]
  vars:
    below: "^(({{ leftovers | map('regex_escape') | join('|') }})/|/run/netns/cni-)"
  loop: "{{ (mounts.stdout | from_json).filesystems | map(attribute='target') | select('match', below) | sort(reverse=true) }}"
  changed_when: true

- name: Delete the pods' network devices
  ansible.builtin.command:
    argv: [ip, link, delete, "{{ item }}"]
    removes: /sys/class/net/{{ item }}
  loop: "{{ links }}"

# A folder that is a disk of its own is emptied, and stays.
- name: Delete the node's files
  ansible.builtin.command:
    argv: "{{ ['find', item, '-xdev', '-mindepth', '1' if is_disk else '0', '-delete'] }}"
    removes: "{{ item }}"
  vars:
    is_disk: "{{ item in (mounts.stdout | from_json).filesystems | map(attribute='target') }}"
  loop: "{{ leftovers }}"

- name: Let systemd forget the service
  ansible.builtin.systemd:
    daemon_reload: true
