# Installs `programs` of Kubernetes. get_url deletes its target if a checksum is wrong, so it writes elsewhere.
- name: Download Kubernetes' programs
  vars:
    url: "{{ download_prefix }}dl.k8s.io/release/v{{ kube_version }}/bin/linux/{{ arch }}/{{ item }}"
  ansible.builtin.get_url:
    url: "{{ url }}"
    checksum: sha256:{{ url }}.sha256
    dest: "{{ download_folder }}/{{ item }}"
    mode: "0600"
    timeout: 60
  loop: "{{ programs }}"

- name: Put Kubernetes' programs in place
  ansible.builtin.copy:
    src: "{{ download_folder }}/{{ item }}"
    remote_src: true
    dest: /usr/local/bin/{{ item }}
    mode: "0755"
  loop: "{{ programs }}"
