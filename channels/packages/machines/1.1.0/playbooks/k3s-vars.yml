k3s: /usr/local/bin/k3s
k3s_service: "{{ 'k3s' if role == 'master' else 'k3s-agent' }}"
k3s_unit: /etc/systemd/system/{{ k3s_service }}.service
k3s_data: /var/lib/rancher/k3s
k3s_release: "{{ download_prefix }}github.com/k3s-io/k3s/releases/download/v{{ kube_version }}%2Bk3s1"
