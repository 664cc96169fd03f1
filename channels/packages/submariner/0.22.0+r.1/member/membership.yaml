apiVersion: v1
kind: Secret
metadata:
  name: submariner-broker-secret
---
apiVersion: v1
kind: Secret
metadata:
  name: submariner-ipsec-psk
---
apiVersion: submariner.io/v1alpha1
kind: Submariner
metadata:
  name: submariner
spec:
  broker: k8s
  brokerK8sApiServer: broker.invalid
  brokerK8sRemoteNamespace: submariner-k8s-broker
  brokerK8sSecret: submariner-broker-secret
  ceIPSecDebug: false
  ceIPSecPSKSecret: submariner-ipsec-psk
  clusterCIDR: ""
  clusterID: unnamed
  debug: false
  namespace: submariner-operator
  natEnabled: true
  repository: quay.io/submariner
  serviceCIDR: ""
  version: 0.22.0
---
# Only for a broker without connectivity. Otherwise submariner-operator derives it from the object above.
apiVersion: submariner.io/v1alpha1
kind: ServiceDiscovery
metadata:
  name: service-discovery
spec:
  brokerK8sApiServer: broker.invalid
  brokerK8sRemoteNamespace: submariner-k8s-broker
  brokerK8sSecret: submariner-broker-secret
  clusterID: unnamed
  debug: false
  namespace: submariner-operator
  repository: quay.io/submariner
  version: 0.22.0
