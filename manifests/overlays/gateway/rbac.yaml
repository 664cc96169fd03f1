apiVersion: v1
kind: ServiceAccount
metadata: { name: chandler-gateway, namespace: chandler-system }
---
# What the gateway needs in a region, to find a cluster's kubeconfig and log. It is bound nowhere: bind it in each, with
#   kubectl -n REGION create rolebinding chandler-gateway --clusterrole chandler-gateway \
#     --serviceaccount chandler-system:chandler-gateway
# All else is done with the caller's own token.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: chandler-gateway }
rules:
  - { apiGroups: [""], resources: [namespaces, secrets], verbs: [get] }
  - { apiGroups: [addons.x-k8s.io], resources: [kubernetesclusters], verbs: [get] }
---
# For callers: see a region's clusters and their logs, and reach them. Inside, each cluster's own RBAC decides.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: chandler-cluster-user }
rules:
  - { apiGroups: [addons.x-k8s.io], resources: [kubernetesclusters], verbs: [get, list] }
  - { apiGroups: [addons.x-k8s.io], resources: [kubernetesclusters/log], verbs: [get] }
  - { apiGroups: [addons.x-k8s.io], resources: [kubernetesclusters/proxy], verbs: [get, create, update, patch, delete] }
