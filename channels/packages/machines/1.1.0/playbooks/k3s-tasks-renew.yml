# A server's start renews only what has less than 90 or 120 days left, by its version. An agent asks for new
# certificates at each start. Pods keep running meanwhile.
- name: Renew the certificates
  block:
    - name: Stop k3s
      ansible.builtin.systemd:
        name: "{{ k3s_service }}"
        state: stopped

    - name: Run k3s certificate rotate
      ansible.builtin.command:
        argv: ["{{ k3s }}", certificate, rotate]
      changed_when: true
      when: role == 'master'
  always:
    - name: Start k3s
      ansible.builtin.systemd:
        name: "{{ k3s_service }}"
        state: started
        no_block: "{{ not await_health }}"

- name: Wait for the API server of k3s
  ansible.builtin.command:
    argv: ["{{ k3s }}", kubectl, get, --raw=/readyz, --request-timeout=10s]
  changed_when: false
  register: k3s_ready
  until: k3s_ready is succeeded
  retries: 60
  delay: 5
  when: role == 'master' and await_health
