# What read_certificates.py looks at.
certificate_patterns:
  kubeadm:
    - /etc/kubernetes/pki/ca.crt
    - /etc/kubernetes/pki/apiserver*.crt
    - /etc/kubernetes/pki/front-proxy-*.crt
    - /etc/kubernetes/pki/etcd/*.crt
    - /etc/kubernetes/admin.conf
    - /etc/kubernetes/super-admin.conf
    - /etc/kubernetes/controller-manager.conf
    - /etc/kubernetes/scheduler.conf
    - /etc/kubernetes/kubelet.conf
    - /var/lib/kubelet/pki/kubelet-client-current.pem
  k3s:
    - /var/lib/rancher/k3s/agent/*.crt
    - /var/lib/rancher/k3s/server/tls/*.crt
    - /var/lib/rancher/k3s/server/tls/etcd/*.crt
    - /var/lib/rancher/k3s/server/tls/kube-*/*.crt
certificate_files: "{{ certificate_patterns.get(installer, []) + ['/etc/chandler/etcd/*.crt', '/etc/chandler/etcd-client/*.crt'] }}"

has_stacked_etcd: "{{ installer == 'kubeadm' and role == 'master' and not separate_etcd }}"
# kubeadm's kubelet serves a certificate of its own making, which nothing checks.
certificate_servers: >-
  {{ ([{'port': 6443}] if role == 'master' else [])
  + ([{'port': 10250}] if installer == 'k3s' else [])
  + ([{'port': 2379, 'login': '/etc/kubernetes/pki/etcd/healthcheck-client'}] if has_stacked_etcd else [])
  + ([{'port': 2379, 'login': '/etc/chandler/etcd/tls'}] if is_etcd else []) }}

# Holds the old expiry while new files may be on disk that the running programs have not read.
renewal_file: /etc/chandler/renewing
