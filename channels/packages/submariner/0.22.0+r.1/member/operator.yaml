apiVersion: v1
kind: Namespace
metadata:
  name: submariner-operator
  labels:
    # Gateways and route agents change their nodes' networks.
    pod-security.kubernetes.io/enforce: privileged
---
# The selector is subctl's and Knitnet's, so that their Deployment can be adopted in place.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: submariner-operator
spec:
  replicas: 1
  selector:
    matchLabels:
      name: submariner-operator
  template:
    metadata:
      labels:
        name: submariner-operator
    spec:
      serviceAccountName: submariner-operator
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 1001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: submariner-operator
          image: quay.io/submariner/submariner-operator
          command: [submariner-operator]
          args: [--leader-elect]
          env:
            - { name: OPERATOR_NAME, value: submariner-operator }
            - { name: POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: WATCH_NAMESPACE, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 256Mi }
          livenessProbe:
            httpGet: { path: /healthz, port: 8081 }
            initialDelaySeconds: 30
          readinessProbe:
            httpGet: { path: /readyz, port: 8081 }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
