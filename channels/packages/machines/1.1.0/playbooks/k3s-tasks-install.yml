# Does the work of k3s's own script, which has no checksum. A start that failed can simply be repeated.
- name: Read the host's state
  ansible.builtin.import_tasks: tasks-mark.yml

- name: Look for another k3s
  ansible.builtin.stat:
    path: "{{ k3s_data }}"
  register: other_k3s
  when: not mark.stat.exists

- name: Check that the host has no other k3s
  ansible.builtin.fail:
    msg: The host has a k3s that this cluster did not install, in {{ k3s_data }}.
  when: not mark.stat.exists and other_k3s.stat.exists

- name: Claim the host
  ansible.builtin.import_tasks: tasks-claim.yml

- name: Install the programs that start and remove k3s
  ansible.builtin.import_tasks: tasks-programs.yml
  vars: { needed: [modprobe, findmnt, umount, find] }

# Not to its place: a download with a wrong checksum takes the old file with it.
- name: Download k3s
  ansible.builtin.get_url:
    url: "{{ k3s_release }}/k3s{{ '' if arch == 'amd64' else '-' ~ arch }}"
    checksum: sha256:{{ k3s_release }}/sha256sum-{{ arch }}.txt
    dest: "{{ download_folder }}/k3s"
    mode: "0600"
    timeout: 60

- name: Put k3s in place
  ansible.builtin.copy:
    src: "{{ download_folder }}/k3s"
    remote_src: true
    dest: "{{ k3s }}"
    mode: "0755"
  register: k3s_program

- name: Find the interface that has the host's address
  ansible.builtin.command:
    argv: [ip, -oneline, -4, address, show, to, "{{ inventory_hostname }}"]
  environment: { PATH: "{{ program_folders | join(':') }}" }
  changed_when: false
  register: own_address
  failed_when: own_address.stdout | default('') == ''

- name: Write the configuration of k3s
  ansible.builtin.import_tasks: tasks-files.yml
  vars:
    # Whatever node-ip says, flannel would take the interface of the default route.
    interface_file:
      path: /etc/rancher/k3s/config.yaml.d/interface.yaml
      content: "flannel-iface: {{ own_address.stdout.split()[1] | to_json }}\n"
    host_files: "{{ files + [interface_file] }}"

# They may be why an earlier attempt failed.
- name: Delete the settings that are no longer given
  ansible.builtin.import_tasks: k3s-tasks-old-settings.yml
  when: not is_installed

- name: Write the service of k3s
  ansible.builtin.copy:
    dest: "{{ k3s_unit }}"
    content: |
      [Unit]
      Description=k3s
      After=network-online.target
      Wants=network-online.target

      [Service]
      Type=notify
      EnvironmentFile=-/etc/default/%N
      ExecStartPre=-/sbin/modprobe --all overlay br_netfilter
      ExecStart={{ k3s }} {{ 'server' if role == 'master' else 'agent' }}
      TimeoutStartSec=10min
      Restart=always
      RestartSec=5
      # Containers outlive a restart.
      KillMode=process
      Delegate=yes
      TasksMax=infinity
      LimitNPROC=infinity
      LimitNOFILE=1048576

      [Install]
      WantedBy=multi-user.target
    mode: "0644"
  register: k3s_unit_file

- name: Start k3s
  vars:
    is_changed: "{{ k3s_program is changed or written_files is changed or k3s_unit_file is changed }}"
  ansible.builtin.systemd:
    name: "{{ k3s_service }}"
    daemon_reload: true
    enabled: true
    # A run may have ended between the download and the restart.
    state: "{{ 'started' if is_at_version and not is_changed else 'restarted' }}"
  register: k3s_start
  # A new server exits while etcd is still busy with the member before it.
  until: k3s_start is succeeded
  retries: 2
  delay: 5

- name: Wait for the API server of k3s
  ansible.builtin.command:
    argv: ["{{ k3s }}", kubectl, get, --raw=/readyz, --request-timeout=10s]
  changed_when: false
  register: k3s_ready
  until: k3s_ready is succeeded
  retries: 60
  delay: 5
  when: role == 'master'

- name: Finish the install
  ansible.builtin.import_tasks: tasks-installed.yml
