# submariner-operator replaces these with its own as it starts, and the Submariner kind then leaves them to it.
# They keep any field, since members of other versions write objects of these kinds too.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: brokers.submariner.io
spec:
  group: submariner.io
  scope: Namespaced
  names: { kind: Broker, plural: brokers }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicediscoveries.submariner.io
  annotations: { addons.x-k8s.io/submariner-part: member }
spec:
  group: submariner.io
  scope: Namespaced
  names: { kind: ServiceDiscovery, plural: servicediscoveries }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.submariner.io
  annotations: { addons.x-k8s.io/submariner-part: broker }
spec:
  group: submariner.io
  scope: Namespaced
  names: { kind: Cluster, plural: clusters }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: endpoints.submariner.io
  annotations: { addons.x-k8s.io/submariner-part: broker }
spec:
  group: submariner.io
  scope: Namespaced
  names: { kind: Endpoint, plural: endpoints }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: serviceimports.multicluster.x-k8s.io
  annotations: { addons.x-k8s.io/submariner-part: broker }
spec:
  group: multicluster.x-k8s.io
  scope: Namespaced
  names: { kind: ServiceImport, plural: serviceimports }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
