# Needs a trusted namespace, nodes, and a default storage class.
apiVersion: addons.x-k8s.io/v1alpha1
kind: KubernetesCluster
metadata:
  name: demo
  namespace: clusters
spec:
  provider: Hosted
  kubeVersion: "1.37.0"
  hosted:
    serviceType: LoadBalancer
    konnectivity: {}
  addons:
    - { kind: KubeProxy, name: proxy, spec: { clusterCidr: 10.244.0.0/16 } }
    - { kind: CoreDNS, name: dns }
