apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: submariner-operator
commonAnnotations:
  addons.x-k8s.io/keep-namespace: "true"
  addons.x-k8s.io/submariner-part: member
resources:
  - definition.yaml
  - operator.yaml
  - operator-rbac.yaml
  - tunnel-rbac.yaml
  - lighthouse-rbac.yaml
  - membership.yaml
images:
  - name: quay.io/submariner/submariner-operator
    newTag: 0.22.0
