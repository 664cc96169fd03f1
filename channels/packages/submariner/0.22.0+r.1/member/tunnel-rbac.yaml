# submariner-operator runs pods under these accounts, but does not make them.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: submariner-gateway
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: submariner-gateway
rules:
  - { apiGroups: [""], resources: [nodes, pods, services], verbs: [get, list, watch] }
  - { apiGroups: [""], resources: [configmaps], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: submariner-gateway
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: submariner-gateway }
subjects:
  - { kind: ServiceAccount, name: submariner-gateway, namespace: submariner-operator }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: submariner-gateway
rules:
  - apiGroups: [submariner.io]
    resources: [clusters, endpoints, gateways]
    verbs: [get, list, watch, create, update, delete]
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update, delete] }
  - { apiGroups: [""], resources: [pods], verbs: [get, update, patch] }
  # Whatever the tunnels' keys are, it starts none until it can watch its certificate requests.
  - { apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update, delete, deletecollection] }
  - { apiGroups: [""], resources: [configmaps], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: submariner-gateway
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: submariner-gateway }
subjects:
  - { kind: ServiceAccount, name: submariner-gateway, namespace: submariner-operator }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: submariner-routeagent
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: submariner-routeagent
rules:
  - { apiGroups: [""], resources: [configmaps, endpoints, pods, services], verbs: [get, list] }
  - { apiGroups: [""], resources: [nodes], verbs: [get, list, watch, update] }
  - { apiGroups: [""], resources: [secrets], resourceNames: [ovn-cert], verbs: [get] }
  - { apiGroups: [config.openshift.io], resources: [networks], resourceNames: [cluster], verbs: [get] }
  - { apiGroups: [operator.tigera.io], resources: [installations], verbs: [get, update] }
  - { apiGroups: [projectcalico.org], resources: [ippools], verbs: [get, create, update, delete, deletecollection] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: submariner-routeagent
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: submariner-routeagent }
subjects:
  - { kind: ServiceAccount, name: submariner-routeagent, namespace: submariner-operator }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: submariner-routeagent
rules:
  - { apiGroups: [submariner.io], resources: [endpoints], verbs: [get, list, watch] }
  - apiGroups: [submariner.io]
    resources: [gatewayroutes, nongatewayroutes, routeagents]
    verbs: [get, list, watch, create, update, delete]
  - { apiGroups: [""], resources: [configmaps], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: submariner-routeagent
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: submariner-routeagent }
subjects:
  - { kind: ServiceAccount, name: submariner-routeagent, namespace: submariner-operator }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: submariner-globalnet
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: submariner-globalnet
rules:
  - { apiGroups: [""], resources: [endpoints, services], verbs: [get, list, watch, create, update, delete] }
  - { apiGroups: [""], resources: [pods], verbs: [get, list, watch] }
  - { apiGroups: [submariner.io], resources: [clusters, endpoints], verbs: [get, list, watch] }
  - apiGroups: [submariner.io]
    resources: [clusterglobalegressips, globalegressips, globalingressips]
    verbs: [get, list, watch, create, update, delete, deletecollection]
  - apiGroups: [submariner.io]
    resources: [clusterglobalegressips/status, globalegressips/status, globalingressips/status]
    verbs: [get, update]
  - { apiGroups: [multicluster.x-k8s.io], resources: [serviceexports], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: submariner-globalnet
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: submariner-globalnet }
subjects:
  - { kind: ServiceAccount, name: submariner-globalnet, namespace: submariner-operator }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: submariner-globalnet
rules:
  - { apiGroups: [submariner.io], resources: [gateways], verbs: [get, list, watch, update] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update, delete] }
  - { apiGroups: [""], resources: [configmaps], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: submariner-globalnet
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: submariner-globalnet }
subjects:
  - { kind: ServiceAccount, name: submariner-globalnet, namespace: submariner-operator }
