apiVersion: v1
kind: Namespace
metadata:
  name: submariner-k8s-broker
---
apiVersion: submariner.io/v1alpha1
kind: Broker
metadata:
  name: submariner-broker
spec:
  components: [connectivity]
---
# Members add their own keys to these two.
apiVersion: v1
kind: ConfigMap
metadata:
  name: submariner-globalnet-info
  labels: { component: submariner-globalnet }
data:
  globalnetEnabled: "false"
---
# subctl cannot join without this one.
apiVersion: v1
kind: ConfigMap
metadata:
  name: submariner-clustersetip-info
data:
  clustersetIPEnabled: "false"
  clustersetIPCidrRange: '"243.0.0.0/8"'
  clustersetIPClusterSize: "0"
