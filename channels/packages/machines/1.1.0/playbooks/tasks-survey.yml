# What tasks-checks.yml judges.
- name: Look for a running systemd
  ansible.builtin.stat:
    path: /run/systemd/system
  register: systemd_folder

- name: Look for iproute2
  ansible.builtin.find:
    paths: "{{ program_folders }}"
    patterns: [ip, ss]
    file_type: any
  register: iproute

- name: Check for iproute2
  ansible.builtin.fail:
    msg: The host lacks the programs ip and ss. Install iproute2, which RHEL calls iproute.
  when: iproute.files | map(attribute='path') | map('basename') | unique | list | length < 2

- name: List the host's addresses
  ansible.builtin.command:
    argv: [ip, -oneline, "-4", address]
  changed_when: false
  register: addresses

- name: Read the machine's identity
  ansible.builtin.command:
    argv: [cat, /sys/class/dmi/id/product_uuid]
  changed_when: false
  failed_when: false
  register: product

# It prints the Job's time too, which is taken just before it runs.
- name: Read the host's clock
  ansible.builtin.command:
    argv: [date, "+%s {{ now().timestamp() | int }}"]
  changed_when: false
  register: clocks

- name: Count the CPUs and the memory
  ansible.builtin.command:
    argv: [grep, -hE, "^(processor|MemTotal)", /proc/cpuinfo, /proc/meminfo]
  changed_when: false
  register: hardware
  when: role == 'master'

- name: List the ports in use
  ansible.builtin.command:
    argv: [ss, --no-header, --listening, --tcp, --numeric]
  changed_when: false
  register: listeners
  when: not mark.stat.exists

- name: Look for another installation
  ansible.builtin.command:
    argv:
      - ls
      - -d
      - /usr/bin/kubelet
      - /usr/local/bin/kubelet
      - /etc/kubernetes/kubelet.conf
      - /etc/kubernetes/admin.conf
      - /var/lib/etcd/member
      - /var/lib/chandler-etcd
      - /usr/local/bin/k3s
      - /var/lib/rancher/k3s
      - /etc/kubeedge/config/edgecore.yaml
  changed_when: false
  failed_when: false
  register: traces
  when: not mark.stat.exists
