apiVersion: apps/v1
kind: Deployment
metadata:
  name: memcached
spec:
  replicas: 1
  template:
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 11211
        runAsGroup: 11211
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: memcached
          image: docker.io/library/memcached
          command: [memcached]
          args: [--memory-limit=64]
          ports:
            - { name: memcached, containerPort: 11211 }
          resources:
            requests: { cpu: 50m, memory: 96Mi }
            limits: { memory: 128Mi }
          readinessProbe:
            tcpSocket: { port: memcached }
          livenessProbe:
            tcpSocket: { port: memcached }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
        # The Memcached kind leaves these two out unless they are asked for.
        - name: exporter
          image: quay.io/prometheus/memcached-exporter:v0.16.0
          ports:
            - { name: metrics, containerPort: 9150 }
          resources:
            requests: { cpu: 10m, memory: 24Mi }
            limits: { memory: 64Mi }
          readinessProbe:
            tcpSocket: { port: metrics }
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
        - name: sidecar
          image: docker.io/library/busybox:1.37
          command: [sleep, infinity]
          resources:
            requests: { cpu: 1m, memory: 8Mi }
          securityContext: *confined
