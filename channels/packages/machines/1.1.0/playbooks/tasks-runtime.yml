# Readies a host for a kubelet, after tasks-claim.yml. Until an install has finished, each setting is applied again,
# since a run may have ended between writing it and applying it.
- name: Install the programs that a node needs
  ansible.builtin.import_tasks: tasks-programs.yml
  vars:
    for_pods: [containerd, conntrack, iptables, ip, mount, umount, nsenter, losetup]
    needed: "{{ for_pods + ['tar', 'gzip', 'modprobe', 'sysctl', 'swapoff', 'findmnt', 'find'] }}"

- name: Check the distribution's containerd
  ansible.builtin.import_tasks: tasks-containerd-version.yml
  when: not is_installed

- name: Make the runtime's folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: [/etc/modules-load.d, /etc/sysctl.d, /etc/containerd, /opt/cni/bin]

- name: Keep the kernel's settings for the next start
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.lines | join('\n') }}\n"
    mode: "0644"
  loop:
    - path: /etc/modules-load.d/chandler.conf
      lines: [overlay, br_netfilter]
    - path: /etc/sysctl.d/99-zz-chandler.conf
      lines: [net.ipv4.ip_forward=1, net.bridge.bridge-nf-call-iptables=1, net.bridge.bridge-nf-call-ip6tables=1]
  register: kernel_settings

- name: Keep swap off at the next start
  ansible.builtin.systemd:
    name: swap.target
    masked: true

- name: Take swap out of fstab
  ansible.builtin.replace:
    path: /etc/fstab
    regexp: '^([ \t]*[^#\s]\S*[ \t]+\S+[ \t]+swap\b.*)$'
    replace: '# \1'
  register: fstab
  # 257 says that there is no such file.
  failed_when: fstab is failed and fstab.rc | default(0) != 257

- name: Apply the kernel's settings
  ansible.builtin.command:
    argv: "{{ item }}"
  loop:
    - [modprobe, --all, overlay, br_netfilter]
    - [sysctl, --load=/etc/sysctl.d/99-zz-chandler.conf]
    - [swapoff, --all]
  changed_when: true
  when: kernel_settings is changed or not is_installed

- name: Install the CNI plugins
  vars:
    archive: cni-plugins-linux-{{ arch }}-v{{ cni_version }}.tgz
    url: "{{ download_prefix }}github.com/containernetworking/plugins/releases/download/v{{ cni_version }}/{{ archive }}"
  when: not is_installed
  block:
    - name: Download the CNI plugins
      ansible.builtin.get_url:
        url: "{{ url }}"
        checksum: sha256:{{ url }}.sha256
        dest: "{{ download_folder }}/{{ archive }}"
        mode: "0600"
        timeout: 60

    - name: Unpack the CNI plugins
      ansible.builtin.unarchive:
        src: "{{ download_folder }}/{{ archive }}"
        remote_src: true
        dest: /opt/cni/bin
        extra_opts: [--no-same-owner]

# containerd 2 reads this older format too.
- name: Configure containerd
  ansible.builtin.copy:
    dest: /etc/containerd/config.toml
    content: |
      version = 2

      [plugins."io.containerd.grpc.v1.cri"]
      sandbox_image = {{ ((image_registry or 'registry.k8s.io') ~ '/pause:' ~ pause_version) | to_json }}

      [plugins."io.containerd.grpc.v1.cri".registry]
      config_path = "/etc/containerd/certs.d"

      [plugins."io.containerd.grpc.v1.cri".cni]
      bin_dir = "/opt/cni/bin"

      [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
      runtime_type = "io.containerd.runc.v2"

      [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
      SystemdCgroup = true
    mode: "0644"
    backup: true
  register: containerd_settings

- name: Start containerd
  ansible.builtin.systemd:
    name: containerd
    enabled: true
    state: "{{ 'restarted' if containerd_settings is changed or not is_installed else 'started' }}"
