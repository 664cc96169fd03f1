apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - job.yaml
# The Job that deletes a cluster runs after its objects have gone, so these stay until the cluster removes them.
commonAnnotations:
  addons.x-k8s.io/prune: disabled
configMapGenerator:
  - name: machines
    options: { disableNameSuffixHash: true }
    files:
      # For every installer
      - playbooks/ansible.cfg
      - playbooks/report.py
      - playbooks/vars.yml
      - playbooks/tasks-mark.yml
      - playbooks/tasks-claim.yml
      - playbooks/tasks-files.yml
      - playbooks/tasks-programs.yml
      - playbooks/tasks-runtime.yml
      - playbooks/tasks-suitable.yml
      - playbooks/tasks-containerd-version.yml
      - playbooks/tasks-installed.yml
      - playbooks/tasks-ours.yml
      - playbooks/tasks-release.yml
      - playbooks/tasks-member.yml
      - playbooks/tasks-remove-service.yml
      - playbooks/precheck.yml
      - playbooks/tasks-survey.yml
      - playbooks/tasks-checks.yml
      - playbooks/tasks-kubelet-health.yml
      - playbooks/tasks-old-files.yml
      - playbooks/restart.yml
      - playbooks/reboot.yml
      # kubeadm, and a separate etcd
      - playbooks/kubeadm-create.yml
      - playbooks/kubeadm-join.yml
      - playbooks/kubeadm-upgrade.yml
      - playbooks/kubeadm-configure.yml
      - playbooks/kubeadm-remove.yml
      - playbooks/tasks-kubeadm-download.yml
      - playbooks/tasks-kubeadm-install.yml
      - playbooks/tasks-kubeadm-join.yml
      - playbooks/tasks-kubeadm-etcd.yml
      - playbooks/tasks-kubeadm-reset.yml
      - playbooks/etcd-create.yml
      - playbooks/etcd-remove.yml

      # k3s
      - playbooks/k3s-configure.yml
      - playbooks/k3s-create.yml
      - playbooks/k3s-join.yml
      - playbooks/k3s-remove.yml
      - playbooks/k3s-tasks-install.yml
      - playbooks/k3s-tasks-member.yml
      - playbooks/k3s-tasks-old-settings.yml
      - playbooks/k3s-upgrade.yml
      - playbooks/k3s-vars.yml
      - playbooks/tasks-wipe.yml

      # Certificates and snapshots
      - playbooks/inspect.yml
      - playbooks/renew.yml
      - playbooks/snapshot.yml
      - playbooks/certificate-vars.yml
      - playbooks/tasks-certificates.yml
      - playbooks/tasks-kubeadm-renew.yml
      - playbooks/tasks-snapshot-etcd.yml
      - playbooks/k3s-tasks-renew.yml
      - playbooks/k3s-tasks-snapshot.yml
      - playbooks/read_certificates.py
      - playbooks/restart_static_pods.py
      - playbooks/store_snapshot.py

      # KubeEdge
      - playbooks/kubeedge-cloud.yml
      - playbooks/kubeedge-join.yml
      - playbooks/kubeedge-remove.yml
      - playbooks/kubeedge-tasks-keadm.yml
      - playbooks/kubeedge-tasks-reset.yml
      - playbooks/kubeedge-upgrade.yml
      - playbooks/kubeedge-vars.yml

      # kops
      - playbooks/kops-apply.yml
      - playbooks/kops-delete.yml
      - playbooks/kops-renew.yml
      - playbooks/kops-tasks-adopt.yml
      - playbooks/kops-tasks-export.yml
      - playbooks/kops-tasks-find.yml
      - playbooks/kops-tasks-groups.yml
      - playbooks/kops-tasks-images.yml
      - playbooks/kops-vars.yml
