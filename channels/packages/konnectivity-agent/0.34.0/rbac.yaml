apiVersion: v1
kind: ServiceAccount
metadata:
  name: konnectivity-agent
---
# Lets the servers check the agents' tokens.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: konnectivity-server
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:auth-delegator" }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: User, name: "system:konnectivity-server" }
