apiVersion: v1
kind: ServiceAccount
metadata:
  name: submariner-lighthouse-agent
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: submariner-lighthouse-agent
rules:
  - { apiGroups: [""], resources: [endpoints, namespaces, services], verbs: [get, list, watch] }
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices, endpointslices/restricted]
    verbs: [get, list, watch, create, update, delete, deletecollection]
  - { apiGroups: [submariner.io], resources: [gateways, globalingressips], verbs: [get, list, watch] }
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports, serviceimports/status]
    verbs: [get, list, watch, create, update, delete]
  - { apiGroups: [multicluster.x-k8s.io], resources: [serviceexports], verbs: [get, list, watch] }
  - { apiGroups: [multicluster.x-k8s.io], resources: [serviceexports/status], verbs: [update] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: submariner-lighthouse-agent
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: submariner-lighthouse-agent }
subjects:
  - { kind: ServiceAccount, name: submariner-lighthouse-agent, namespace: submariner-operator }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: submariner-lighthouse-agent
rules:
  - { apiGroups: [""], resources: [configmaps], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: submariner-lighthouse-agent
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: submariner-lighthouse-agent }
subjects:
  - { kind: ServiceAccount, name: submariner-lighthouse-agent, namespace: submariner-operator }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: submariner-lighthouse-coredns
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: submariner-lighthouse-coredns
rules:
  - { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [get, list, watch] }
  - { apiGroups: [submariner.io], resources: [gateways, submariners], verbs: [get, list, watch] }
  - { apiGroups: [multicluster.x-k8s.io], resources: [serviceimports], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: submariner-lighthouse-coredns
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: submariner-lighthouse-coredns }
subjects:
  - { kind: ServiceAccount, name: submariner-lighthouse-coredns, namespace: submariner-operator }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: submariner-lighthouse-coredns
rules:
  - { apiGroups: [""], resources: [configmaps], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: submariner-lighthouse-coredns
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: submariner-lighthouse-coredns }
subjects:
  - { kind: ServiceAccount, name: submariner-lighthouse-coredns, namespace: submariner-operator }
