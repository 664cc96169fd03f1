apiVersion: v1
kind: ServiceAccount
metadata:
  name: submariner-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: submariner-operator
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [submariner.io]
    resources: [brokers, brokers/status]
    verbs: [get, list, watch, create, update, delete]
  - { apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, update] }
  - { apiGroups: [""], resources: [nodes, pods, services], verbs: [get, list, watch] }
  - { apiGroups: [networking.k8s.io], resources: [servicecidrs], verbs: [get, list] }
  - { apiGroups: [apps], resources: [daemonsets], verbs: [list] }
  - { apiGroups: [monitoring.coreos.com], resources: [servicemonitors], verbs: [get, create] }
  # It asks for these on any cluster, and takes only their absence for an answer, not a refusal.
  - { apiGroups: [config.openshift.io], resources: [networks], resourceNames: [cluster], verbs: [get] }
  - { apiGroups: [config.openshift.io], resources: [infrastructures], verbs: [get] }
  - { apiGroups: [operator.openshift.io], resources: [dnses], verbs: [get, update] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: submariner-operator
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: submariner-operator }
subjects:
  - { kind: ServiceAccount, name: submariner-operator, namespace: submariner-operator }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: submariner-operator
rules:
  - apiGroups: [apps]
    resources: [daemonsets, deployments]
    verbs: [get, list, watch, create, update, patch, delete]
  - { apiGroups: [apps], resources: [deployments/finalizers], resourceNames: [submariner-operator], verbs: [update] }
  - { apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update, delete] }
  - { apiGroups: [""], resources: [services], verbs: [get, create, update] }
  - { apiGroups: [""], resources: [events], verbs: [create] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update, delete] }
  - apiGroups: [submariner.io]
    resources: [servicediscoveries, servicediscoveries/status, submariners, submariners/status]
    verbs: [get, list, watch, create, update, delete]
  - { apiGroups: [submariner.io], resources: [servicediscoveries/finalizers, submariners/finalizers], verbs: [update] }
  - { apiGroups: [submariner.io], resources: [gateways], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: submariner-operator
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: submariner-operator }
subjects:
  - { kind: ServiceAccount, name: submariner-operator, namespace: submariner-operator }
