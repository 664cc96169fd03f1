apiVersion: v1
kind: Service
metadata:
  annotations:
    addons.x-k8s.io/owner: Memcached/default/cache
  labels:
    addons.x-k8s.io/memcached: cache
    addons.x-k8s.io/owner: d2642d6c19b2495087d9
    app.kubernetes.io/instance: cache
    app.kubernetes.io/name: memcached
  name: cache
  namespace: default
spec:
  clusterIP: None
  ports:
    - name: memcached
      port: 11211
      protocol: TCP
      targetPort: memcached
  selector:
    app.kubernetes.io/instance: cache
    app.kubernetes.io/name: memcached
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    addons.x-k8s.io/owner: Memcached/default/cache
  labels:
    addons.x-k8s.io/memcached: cache
    addons.x-k8s.io/owner: d2642d6c19b2495087d9
    app.kubernetes.io/instance: cache
    app.kubernetes.io/name: memcached
  name: cache
  namespace: default
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/instance: cache
      app.kubernetes.io/name: memcached
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: cache
        app.kubernetes.io/name: memcached
    spec:
      automountServiceAccountToken: false
      containers:
        - args:
            - --memory-limit=64
            - --port=11211
          command:
            - memcached
          image: docker.io/library/memcached:1.6.45-alpine
          livenessProbe:
            tcpSocket:
              port: memcached
          name: memcached
          ports:
            - containerPort: 11211
              name: memcached
              protocol: TCP
          readinessProbe:
            tcpSocket:
              port: memcached
          resources:
            limits:
              memory: 128Mi
            requests:
              cpu: 50m
              memory: 96Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
      securityContext:
        runAsGroup: 11211
        runAsNonRoot: true
        runAsUser: 11211
        seccompProfile:
          type: RuntimeDefault
