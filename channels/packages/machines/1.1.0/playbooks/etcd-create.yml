- name: Start a separate etcd
  hosts: etcd
  any_errors_fatal: true
  vars_files: [vars.yml]
  vars:
    release: "{{ download_prefix }}github.com/etcd-io/etcd/releases/download/v{{ etcd_version }}"
    build: etcd-v{{ etcd_version }}-linux-{{ arch }}
  tasks:
    - name: Claim the host
      ansible.builtin.import_tasks: tasks-claim.yml

    - name: Install the programs that unpack etcd
      ansible.builtin.import_tasks: tasks-programs.yml
      vars: { needed: [tar, gzip] }

    - name: Download etcd
      ansible.builtin.get_url:
        url: "{{ release }}/{{ build }}.tar.gz"
        checksum: sha256:{{ release }}/SHA256SUMS
        dest: "{{ download_folder }}/{{ build }}.tar.gz"
        mode: "0600"
        timeout: 60

    - name: Make etcd's folder
      ansible.builtin.file:
        path: "{{ etcd_folder }}"
        state: directory
        mode: "0755"

    - name: Unpack etcd
      ansible.builtin.unarchive:
        src: "{{ download_folder }}/{{ build }}.tar.gz"
        remote_src: true
        dest: "{{ etcd_folder }}"
        include: ["{{ build }}/etcd", "{{ build }}/etcdctl"]
        owner: root
        group: root

    - name: Write etcd's settings and certificates
      ansible.builtin.import_tasks: tasks-files.yml
      vars:
        host_files: "{{ etcd_files }}"

    - name: Write etcd's service
      ansible.builtin.copy:
        dest: /etc/systemd/system/chandler-etcd.service
        content: |
          [Unit]
          Description=etcd, installed by chandler
          Wants=network-online.target
          After=network-online.target

          [Service]
          ExecStart={{ etcd_folder }}/{{ build }}/etcd --config-file=/etc/chandler/etcd/config.yaml
          Restart=always
          RestartSec=5
          LimitNOFILE=65536
          OOMScoreAdjust=-999

          [Install]
          WantedBy=multi-user.target
        mode: "0644"

    # A member that runs is left running: it reads its certificate for each connection.
    - name: Start etcd
      ansible.builtin.systemd:
        name: chandler-etcd
        daemon_reload: true
        enabled: true
        state: started

    - name: Wait for etcd's quorum (members reach each other on port 2380)
      ansible.builtin.command:
        argv:
          - "{{ etcd_folder }}/{{ build }}/etcdctl"
          - --endpoints=https://{{ inventory_hostname }}:2379
          - --cacert=/etc/chandler/etcd/ca.crt
          - --cert=/etc/chandler/etcd/tls.crt
          - --key=/etc/chandler/etcd/tls.key
          - endpoint
          - health
      changed_when: false
      register: health
      until: health is succeeded
      retries: 20
      delay: 3
