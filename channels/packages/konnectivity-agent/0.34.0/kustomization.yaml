# The API server's side names this namespace, the account, the token's audience and the server's user too.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kube-system
resources:
  - rbac.yaml
  - daemonset.yaml
images:
  - { name: registry.k8s.io/kas-network-proxy/proxy-agent, newTag: v0.34.0 }
