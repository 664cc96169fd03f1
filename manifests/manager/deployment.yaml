apiVersion: apps/v1
kind: Deployment
metadata:
  name: chandler
  namespace: chandler-system
  labels:
    app.kubernetes.io/name: chandler
spec:
  replicas: 1
  # The old pod goes first: on the host's network, two pods on one node would want the same ports.
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/name: chandler
  template:
    metadata:
      labels:
        app.kubernetes.io/name: chandler
        # Shards have other names, and share this.
        app.kubernetes.io/component: operator
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9780"
    spec:
      serviceAccountName: chandler
      priorityClassName: system-cluster-critical
      # It must start before kube-proxy and DNS exist, so it uses the node's network and the node's resolver.
      hostNetwork: true
      dnsPolicy: Default
      nodeSelector:
        kubernetes.io/os: linux
      # The pod's first process then collects what a git that timed out leaves behind.
      shareProcessNamespace: true
      terminationGracePeriodSeconds: 10
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: chandler
          args:
            - run
            - --leader-elect
            - --webhook-service=chandler-webhook
            # Not 8080 and 8081, which other programs on a node often take.
            - --metrics-bind-address=:9780
            - --health-probe-bind-address=:9781
          env:
            - name: CHANDLER_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            # A smaller young generation saves tens of MiB, at no cost in speed.
            - { name: NODE_OPTIONS, value: --max-semi-space-size=4 }
          # Declared, so that the scheduler keeps two replicas off one node.
          ports:
            - { name: metrics, containerPort: 9780 }
            - { name: health, containerPort: 9781 }
            - { name: webhook, containerPort: 9443 }
          livenessProbe:
            httpGet: { path: /healthz, port: health }
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: health }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { cpu: "2", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        # kustomize reads its input from here. That may hold Secrets, so it stays off the node's disk.
        - name: tmp
          emptyDir: { medium: Memory, sizeLimit: 256Mi }
