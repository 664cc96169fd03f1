# Changes nothing, and passes a host that has no containerd yet.
- name: Read containerd's version
  ansible.builtin.command:
    argv: [containerd, --version]
  environment: { PATH: "{{ program_folders | join(':') }}" }
  changed_when: false
  failed_when: false
  register: containerd_version

# A kubelet speaks CRI v1, which came with 1.6. From Kubernetes 1.38 it also needs the call RuntimeConfig, of 2.0.
- name: Check containerd's version
  vars:
    versions: "{{ containerd_version.stdout | default('') | regex_findall(' v?([0-9]+[.][0-9]+[.][0-9]+)') }}"
    least: "{{ '2.0.0' if installer == 'kubeadm' and kube_version is version('1.38', '>=') else '1.6.0' }}"
  ansible.builtin.fail:
    msg: The host has containerd {{ versions[0] }}, and its kubelet needs {{ least }} or later. Install that first.
  when: versions | length > 0 and versions[0] is version(least, '<')
