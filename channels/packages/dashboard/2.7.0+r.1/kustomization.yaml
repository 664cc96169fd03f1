apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kube-system
resources:
  - rbac.yaml
  - state.yaml
  - dashboard.yaml
  - scraper.yaml
  - ingress.yaml
images:
  - name: docker.io/kubernetesui/dashboard
    newTag: v2.7.0
