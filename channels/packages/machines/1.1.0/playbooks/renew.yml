# Needs no API server. `await_health` is false while other members' certificates have expired too, since etcd may
# have no quorum until their turn.
- name: Renew a host's certificates
  hosts: targets
  serial: 1
  any_errors_fatal: true
  vars_files: [vars.yml, k3s-vars.yml, certificate-vars.yml]
  environment:
    PATH: "{{ program_folders | join(':') }}"
  tasks:
    - name: Check the host
      ansible.builtin.import_tasks: tasks-member.yml

    - name: Read the certificates
      ansible.builtin.import_tasks: tasks-certificates.yml

    - name: Leave a host that has been renewed since it was last read
      ansible.builtin.meta: end_host
      when: certificates.expires > valid_until

    - name: Record that a renewal has begun
      ansible.builtin.copy:
        dest: "{{ renewal_file }}"
        content: "{{ certificates.expires }}\n"
        mode: "0600"

    # A separate etcd needs no restart: it reads its certificate for each connection.
    - name: Write the certificates that chandler has signed
      ansible.builtin.import_tasks: tasks-files.yml

    - name: Renew kubeadm's certificates
      ansible.builtin.import_tasks: tasks-kubeadm-renew.yml
      when: installer == 'kubeadm'

    - name: Renew the certificates of k3s
      ansible.builtin.import_tasks: k3s-tasks-renew.yml
      when: installer == 'k3s'

    - name: Read the new certificates
      read_certificates:
        files: "{{ certificate_files }}"
        address: "{{ inventory_hostname }}"
        servers: "{{ certificate_servers if await_health else [] }}"
        must_serve: true
      register: renewed
      until: renewed.expires | default(0) > valid_until
      retries: "{{ reach_seconds | int }}"
      delay: 2
      ignore_errors: true

    - name: Check that the new certificates are in use
      ansible.builtin.fail:
        msg: "{{ renewed.first ~ ' is still due for renewal.' if renewed.first is defined else renewed.msg }}"
      when: renewed is failed

    - name: Record that the renewal has ended
      ansible.builtin.file:
        path: "{{ renewal_file }}"
        state: absent

    - name: Report when the new certificates expire
      ansible.builtin.set_stats:
        per_host: true
        aggregate: false
        data:
          expires: "{{ renewed.expires }}"
