# kubeadm would try for minutes to leave an etcd that tasks-kubeadm-etcd.yml has already taken the host out of.
- name: Run kubeadm reset
  ansible.builtin.command:
    argv:
      - kubeadm
      - reset
      - --force
      - --cri-socket=unix:///run/containerd/containerd.sock
      - --skip-phases=remove-etcd-member
    removes: /usr/local/bin/kubeadm

# Not /var/lib/kubelet: kubeadm empties it, unless a volume is still mounted there.
- name: Delete what kubeadm leaves
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ ['/etc/kubernetes', '/etc/cni/net.d', '/var/lib/cni'] + (['/var/lib/etcd/member'] if role == 'master' else []) }}"

# They would keep the addresses of the old range of pods.
- name: Delete the pod network's interfaces
  ansible.builtin.command:
    argv: [ip, link, delete, "{{ item }}"]
    removes: /sys/class/net/{{ item }}
  loop: [cni0, flannel.1]
