apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kube-system
resources:
  - rbac.yaml
  - daemonset.yaml
images:
  - name: ghcr.io/flannel-io/flannel
    newTag: v0.28.9
  - name: ghcr.io/flannel-io/flannel-cni-plugin
    newTag: v1.9.1-flannel3
configMapGenerator:
  - name: flannel
    files: [cni-conf.json]
    # Text that starts with {" is still JSON after a parameter has changed it.
    literals:
      - 'net-conf.json={"Network":"10.244.0.0/16","Backend":{"Type":"vxlan"}}'
    options:
      disableNameSuffixHash: true
