# Installs those of the programs `needed` that the host lacks, after tasks-claim.yml.
- name: Install the missing programs from the distribution
  vars:
    uses_apt: "{{ ansible_facts.pkg_mgr == 'apt' }}"
    # Where a package is not named after its program.
    apt_packages: { ip: iproute2, sysctl: procps, losetup: mount, swapoff: mount, umount: mount }
    dnf_packages:
      ip: iproute
      sysctl: procps-ng
      conntrack: conntrack-tools
      losetup: util-linux
      swapoff: util-linux
      mount: util-linux
      umount: util-linux
    other_packages:
      modprobe: kmod
      find: findutils
      findmnt: util-linux
      nsenter: util-linux
      update-ca-certificates: ca-certificates
      update-ca-trust: ca-certificates
    packages: "{{ other_packages | combine(apt_packages if uses_apt else dnf_packages) }}"
    # It stands for the CAs that a download is checked against.
    trust: "{{ ['update-ca-certificates' if uses_apt else 'update-ca-trust'] if download_prefix is match('https:') else [] }}"
    present: "{{ found_programs.files | map(attribute='path') | map('basename') | list }}"
    absent: "{{ (needed + trust) | reject('in', present) | list }}"
    missing: "{{ (absent | reject('in', packages) | list + absent | select('in', packages) | map('extract', packages) | list) | unique | list }}"
  environment:
    PATH: "{{ program_folders | join(':') }}"
    DEBIAN_FRONTEND: noninteractive
  # Ansible's own modules for packages need Python bindings that small systems lack.
  block:
    - name: Look for the programs that are needed
      ansible.builtin.find:
        paths: "{{ program_folders }}"
        patterns: "{{ needed + trust }}"
        file_type: any
      register: found_programs

    - name: Update the list of packages
      ansible.builtin.command:
        argv: [apt-get, update]
      changed_when: true
      register: listed
      # A host that has just started often holds apt's lock.
      until: "'Could not get lock' not in listed.stderr | default('')"
      retries: 30
      delay: 10
      when: uses_apt and missing | length > 0

    - name: Install packages with apt
      ansible.builtin.command:
        argv: "{{ ['apt-get', 'install', '--yes', '-o', 'DPkg::Lock::Timeout=300'] + missing }}"
      changed_when: true
      when: uses_apt and missing | length > 0

    - name: Install packages with dnf (if no repository has one, such as containerd, install it first)
      ansible.builtin.command:
        argv: "{{ ['dnf', 'install', '--assumeyes'] + missing }}"
      changed_when: true
      when: not uses_apt and missing | length > 0
