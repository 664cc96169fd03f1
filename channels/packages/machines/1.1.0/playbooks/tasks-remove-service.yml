# Stops and deletes the unit `service`, if it is there.
- name: Look for the service's file
  ansible.builtin.stat:
    path: /etc/systemd/system/{{ service }}.service
  register: unit

- name: Remove the service
  when: unit.stat.exists
  block:
    - name: Stop the service
      ansible.builtin.systemd:
        name: "{{ service }}"
        enabled: false
        state: stopped

    - name: Delete the service's file
      ansible.builtin.file:
        path: "{{ unit.stat.path }}"
        state: absent

    - name: Have systemd forget the service
      ansible.builtin.systemd:
        daemon_reload: true
