- name: Install the programs that unpack keadm
  ansible.builtin.import_tasks: tasks-programs.yml
  vars: { needed: [tar, gzip] }

- name: Download keadm
  ansible.builtin.get_url:
    url: "{{ keadm_release }}/{{ keadm_name }}.tar.gz"
    checksum: sha512:{{ keadm_release }}/checksum_{{ keadm_name }}.tar.gz.txt
    dest: "{{ download_folder }}/{{ keadm_name }}.tar.gz"
    mode: "0600"
    timeout: 60

- name: Unpack keadm
  ansible.builtin.unarchive:
    src: "{{ download_folder }}/{{ keadm_name }}.tar.gz"
    remote_src: true
    dest: "{{ download_folder }}"
    extra_opts: [--no-same-owner]

- name: Install keadm
  ansible.builtin.copy:
    src: "{{ download_folder }}/{{ keadm_name }}/keadm/keadm"
    remote_src: true
    dest: "{{ keadm }}"
    mode: "0755"
