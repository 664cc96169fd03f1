# Its own state and metrics, and nothing else: all that a user sees is read with that user's token.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubernetes-dashboard
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubernetes-dashboard
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [kubernetes-dashboard-certs, kubernetes-dashboard-csrf, kubernetes-dashboard-key-holder]
    verbs: [get, update, delete]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kubernetes-dashboard-settings]
    verbs: [get, update]
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: [dashboard-metrics-scraper, "http:dashboard-metrics-scraper"]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubernetes-dashboard
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: kubernetes-dashboard }
subjects:
  - { kind: ServiceAccount, name: kubernetes-dashboard, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubernetes-dashboard
  annotations:
    addons.x-k8s.io/qualify-name: "true"
rules:
  - { apiGroups: [metrics.k8s.io], resources: [nodes, pods], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubernetes-dashboard
  annotations:
    addons.x-k8s.io/qualify-name: "true"
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubernetes-dashboard }
subjects:
  - { kind: ServiceAccount, name: kubernetes-dashboard, namespace: kube-system }
