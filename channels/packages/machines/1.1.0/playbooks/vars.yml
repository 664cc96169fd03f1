# Every play reads this. Text from the request is never a template, but ansible-core before 2.19 turns text that looks
# like a list or a mapping into one unless it ends in `| string`, and expands $NAME and ~ in `argv`.
cni_version: 1.7.1
# The kubeadm of Kubernetes 1.34.3 refuses a separate etcd before 3.5.24.
etcd_version: 3.5.25
# The one that kubeadm lists, so that a mirror of its images is enough.
pause_version: "{{ '3.10.2' if kube_version is version('1.36', '>=') else '3.10.1' if kube_version is version('1.34', '>=') else '3.10' }}"

# How long a port has to answer.
reach_seconds: "{{ reach_timeout | default(30) }}"

# Goes before HOST/PATH.
download_prefix: "{{ mirror.rstrip('/') ~ '/' if mirror else 'https://' }}"
download_folder: /var/cache/chandler
architectures: { x86_64: amd64, aarch64: arm64 }
# From the facts that tasks-claim.yml gathers.
arch: "{{ architectures[ansible_facts.architecture] }}"
# sudo's own PATH lacks /usr/local/bin on some systems.
program_folders: [/usr/local/sbin, /usr/local/bin, /usr/sbin, /usr/bin, /sbin, /bin]

mark_file: /etc/chandler/cluster
version_file: /etc/chandler/version
# These are known after tasks-mark.yml, and tell how the host was found.
is_ours: "{{ mark.stat.exists and mark.stat.checksum == (cluster_id ~ '\n') | hash('sha256') }}"
is_foreign: "{{ mark.stat.exists and not is_ours }}"
is_installed: "{{ is_ours and version_record.stat.exists }}"
is_at_version: "{{ is_installed and version_record.stat.checksum == ((installed_version | default(kube_version)) ~ '\n') | hash('sha1') }}"

# chandler installs these itself.
kubeadm_addons: addon/coredns,addon/kube-proxy
etcd_folder: /opt/chandler-etcd
