apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: konnectivity-agent
  labels:
    app.kubernetes.io/name: konnectivity-agent
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: konnectivity-agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: konnectivity-agent
    spec:
      serviceAccountName: konnectivity-agent
      automountServiceAccountToken: false
      priorityClassName: system-node-critical
      # It needs no pod network, kube-proxy or DNS, so it can fetch their logs when they fail.
      hostNetwork: true
      dnsPolicy: Default
      # The agent does not end on its first signal.
      terminationGracePeriodSeconds: 5
      nodeSelector:
        kubernetes.io/os: linux
      # A KubeEdge node has no way to the other nodes' pods.
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - { key: node-role.kubernetes.io/edge, operator: DoesNotExist }
      tolerations:
        - operator: Exists
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: agent
          image: registry.k8s.io/kas-network-proxy/proxy-agent
          command:
            - /proxy-agent
            - --proxy-server-host=$(ADDRESS)
            - --proxy-server-port=$(PORT)
            - --ca-cert=/credentials/ca.crt
            - --service-account-token-path=/credentials/token
            - --agent-identifiers=host=$(NODE_IP)
            # All servers share one address, so only dialling again and again finds a new one.
            - --sync-forever=true
            - --sync-interval=$(SYNC_INTERVAL)
            - --sync-interval-cap=10s
            # Load balancers drop idle connections. The server refuses less than 30s.
            - --keepalive-time=40s
            - --health-server-host=127.0.0.1
            - --health-server-port=8093
            - --admin-bind-address=127.0.0.1
            - --admin-server-port=8094
          env:
            - { name: ADDRESS, value: 127.0.0.1 }
            - { name: PORT, value: "8132" }
            - { name: SYNC_INTERVAL, value: 2s }
            - name: NODE_IP
              valueFrom:
                fieldRef: { fieldPath: status.hostIP }
          readinessProbe:
            httpGet: { host: 127.0.0.1, path: /readyz, port: 8093 }
            periodSeconds: 5
          livenessProbe:
            httpGet: { host: 127.0.0.1, path: /healthz, port: 8093 }
            timeoutSeconds: 15
          resources:
            requests: { cpu: 10m, memory: 32Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: credentials, mountPath: /credentials, readOnly: true }
      volumes:
        - name: credentials
          projected:
            sources:
              - serviceAccountToken: { path: token, audience: "system:konnectivity-server" }
              - configMap:
                  name: kube-root-ca.crt
                  items:
                    - { key: ca.crt, path: ca.crt }
