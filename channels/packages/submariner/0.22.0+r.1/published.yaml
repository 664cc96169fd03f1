# These go beside the resource, since members can read every Secret of the broker's namespace.
apiVersion: v1
kind: Secret
metadata:
  name: submariner-broker-info
  annotations: { addons.x-k8s.io/submariner-part: broker }
---
apiVersion: v1
kind: Secret
metadata:
  name: submariner-broker-key
  annotations: { addons.x-k8s.io/submariner-part: broker }
