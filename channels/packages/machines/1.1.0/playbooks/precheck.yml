- name: Check the hosts, and change nothing
  hosts: targets
  vars_files: [vars.yml]
  vars:
    node: "{{ ansible_facts.nodename | lower }}"
    ports: >-
      {{ ([2379, 2380] if is_etcd or (role == 'master' and not separate_etcd) else [])
      + ([6443, 10257, 10259] if role == 'master' else [])
      + ([10250] if role in ['master', 'node'] else []) }}
  environment:
    PATH: "{{ program_folders | join(':') }}"
  tasks:
    # With an older Python, such as RHEL 8's own, every module ends in a SyntaxError. Ansible takes the newest of these.
    - name: Log in, become root and run Python
      ansible.builtin.raw: >-
        sh -c 'for v in 3.14 3.13 3.12 3.11 3.10 3.9 3; do python$v -V 2>/dev/null && break; done; true'
      changed_when: false
      register: python

    - name: Check Python
      vars:
        versions: "{{ python.stdout | regex_findall('Python ([0-9]+[.][0-9]+[.][0-9]+)') }}"
      ansible.builtin.fail:
        msg: >-
          The host has {{ 'Python ' ~ versions[-1] if versions else 'no Python 3' }}, and Ansible needs 3.9 or later.
          Install a package such as python3.12.
      when: not versions or versions[-1] is version('3.9', '<')

    - name: Learn the host's system
      ansible.builtin.setup:
        gather_subset: ["!all", "!min", platform, user]

    - name: Check for root's rights
      ansible.builtin.fail:
        msg: The account {{ ansible_facts.user_id }} is not root.
      when: ansible_facts.effective_user_id != 0

    - name: Read the host's state
      ansible.builtin.import_tasks: tasks-mark.yml

    - name: Look at the host
      ansible.builtin.import_tasks: tasks-survey.yml

    # Each fault is reported, and not only a host's first.
    - name: Judge the host
      ansible.builtin.import_tasks: tasks-checks.yml
      ignore_errors: true # noqa: ignore-errors
      tags: [deferred]

    - name: Report the host's name and identity
      ansible.builtin.set_stats:
        per_host: true
        aggregate: false
        data:
          node: "{{ node | string }}"
          machine: "{{ ((product.stdout or ansible_facts.machine_id | default(inventory_hostname)) | hash('sha256'))[:12] }}"

    - name: Report the installed version
      when: is_installed
      block:
        - name: Read the installed version
          ansible.builtin.slurp:
            src: "{{ version_file }}"
          register: recorded

        - name: Give the installed version
          ansible.builtin.set_stats:
            per_host: true
            aggregate: false
            data:
              version: "{{ recorded.content | b64decode | trim }}"
