apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: submariner-k8s-broker
commonAnnotations:
  addons.x-k8s.io/keep-namespace: "true"
  addons.x-k8s.io/submariner-part: broker
resources:
  - broker.yaml
  - rbac.yaml
