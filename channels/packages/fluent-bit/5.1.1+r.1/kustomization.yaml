apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kube-system
resources:
  - rbac.yaml
  - daemonset.yaml
images:
  - name: ghcr.io/fluent/fluent-bit
    newTag: 5.1.1
configMapGenerator:
  - name: fluent-bit
    files: [fluent-bit.yaml]
    options:
      disableNameSuffixHash: true
