apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kube-system
resources:
  - rbac.yaml
  - server.yaml
images:
  - name: quay.io/prometheus/prometheus
    newTag: v3.14.0
configMapGenerator:
  - name: prometheus
    files: [prometheus.yml]
    options:
      disableNameSuffixHash: true
