keadm: /usr/local/bin/keadm
keadm_name: keadm-v{{ kubeedge_version }}-linux-{{ arch }}
keadm_release: "{{ download_prefix }}github.com/kubeedge/kubeedge/releases/download/v{{ kubeedge_version }}"
docker_hub: "{{ image_registry.rstrip('/') or 'docker.io' }}"
kubeedge_images: "{{ docker_hub }}/kubeedge"
installed_version: "{{ kubeedge_version }}"

# The host's own resolv.conf then names 127.0.0.53, which no pod can reach.
resolved_file: /run/systemd/resolve/resolv.conf
edge_taint: { key: node-role.kubernetes.io/edge, effect: NoSchedule }

# For tasks on `control`.
on_k3s: "{{ hostvars[groups.control[0]].installer == 'k3s' }}"
admin_kubeconfig: "{{ '/etc/rancher/k3s/k3s.yaml' if on_k3s else '/etc/kubernetes/admin.conf' }}"
kubectl: "{{ (['k3s'] if on_k3s else []) + ['kubectl', '--kubeconfig=' ~ admin_kubeconfig, '--namespace=kubeedge'] }}"
