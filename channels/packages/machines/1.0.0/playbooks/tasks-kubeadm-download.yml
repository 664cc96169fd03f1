# Puts `programs` of Kubernetes in place. Each is checked first, and replaces the old one in one step.
- name: Download Kubernetes' programs
  vars:
    url: "{{ download_prefix }}dl.k8s.io/release/v{{ kube_version }}/bin/linux/{{ arch }}/{{ item }}"
  ansible.builtin.get_url:
    url: "{{ url }}"
    checksum: sha256:{{ url }}.sha256
    dest: /usr/local/bin/{{ item }}
    mode: "0755"
    timeout: 60
  loop: "{{ programs }}"
