# Whether the host can run Kubernetes `kube_version`. It changes nothing. An upgrade asks again, since what a kubelet
# needs grows with its version, and one that cannot start would take its node down.
- name: Read the kernel's release
  ansible.builtin.command:
    argv: [uname, -sr]
  changed_when: false
  register: uname

# Only kubeadm 1.32 and 1.33 refuse the 4.18 of RHEL 8. Later ones warn.
- name: Check the kernel
  vars:
    is_strict: "{{ installer == 'kubeadm' and kube_version is match('1[.]3[23][.]') }}"
    least: "{{ [4, 19] if is_strict else [4, 18] }}"
  ansible.builtin.fail:
    msg: >-
      The kernel is {{ uname.stdout }}; Linux {{ least | join('.') }} or later is
      needed{{ ' by kubeadm ' ~ kube_version if is_strict else '' }}.
  when: uname.stdout is not match('Linux ') or (uname.stdout | regex_findall('[0-9]+'))[:2] | map('int') | list < least

- name: List the controllers of cgroups v2
  ansible.builtin.command:
    argv: [cat, /sys/fs/cgroup/cgroup.controllers]
  changed_when: false
  failed_when: false
  register: cgroups

- name: Check the cgroups
  ansible.builtin.fail:
    msg: Kubernetes {{ kube_version }} needs cgroups v2, and the host has v1.
  when: role in ['master', 'node'] and kube_version is version('1.35', '>=') and cgroups.rc != 0

# Raspberry Pi OS starts without it.
- name: Check the memory cgroup
  ansible.builtin.fail:
    msg: The memory cgroup is off. Add cgroup_enable=memory to the kernel's command line, and reboot.
  when: role != 'etcd' and cgroups.rc == 0 and 'memory' not in cgroups.stdout.split()

# k3s brings its own.
- name: Check containerd
  ansible.builtin.import_tasks: tasks-containerd-version.yml
  when: installer in ['kubeadm', 'kubeedge']
