# Each member gets an account that is bound to this role.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: submariner-k8s-broker-cluster
rules:
  - apiGroups: [submariner.io]
    resources: [clusters, endpoints]
    verbs: [get, list, watch, create, update, patch, delete]
  - { apiGroups: [submariner.io], resources: [brokers], verbs: [get, list] }
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports, serviceimports/status]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices, endpointslices/restricted]
    verbs: [get, list, watch, create, update, patch, delete]
  - { apiGroups: [""], resources: [serviceaccounts], verbs: [get, list] }
  # submariner-operator follows its own token.
  - { apiGroups: [""], resources: [secrets], verbs: [get, list, watch] }
---
# Clusters join as this account. It holds all of the role above, or it could not bind that.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: submariner-k8s-broker-admin
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: submariner-k8s-broker-admin
rules:
  - apiGroups: [submariner.io]
    resources: [clusters, endpoints]
    verbs: [get, list, watch, create, update, patch, delete]
  - { apiGroups: [submariner.io], resources: [brokers], verbs: [get, list] }
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports, serviceimports/status]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices, endpointslices/restricted]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [configmaps, secrets, serviceaccounts]
    verbs: [get, list, watch, create, update, delete]
  - { apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [get, list, create, delete] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: submariner-k8s-broker-admin
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: submariner-k8s-broker-admin }
subjects:
  - { kind: ServiceAccount, name: submariner-k8s-broker-admin, namespace: submariner-k8s-broker }
---
apiVersion: v1
kind: Secret
metadata:
  name: submariner-k8s-broker-admin-token
  annotations:
    kubernetes.io/service-account.name: submariner-k8s-broker-admin
type: kubernetes.io/service-account-token
