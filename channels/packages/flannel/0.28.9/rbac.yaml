apiVersion: v1
kind: ServiceAccount
metadata:
  name: flannel
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flannel
  annotations:
    addons.x-k8s.io/qualify-name: "true"
rules:
  - { apiGroups: [""], resources: [nodes], verbs: [get, list, watch] }
  # Each node's tunnel address is kept in its annotations.
  - { apiGroups: [""], resources: [nodes/status], verbs: [patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: flannel
  annotations:
    addons.x-k8s.io/qualify-name: "true"
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: flannel }
subjects:
  - { kind: ServiceAccount, name: flannel, namespace: kube-system }
