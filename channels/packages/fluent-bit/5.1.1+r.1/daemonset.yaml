apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: fluent-bit
  labels:
    app.kubernetes.io/name: fluent-bit
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: fluent-bit
  template:
    metadata:
      labels:
        app.kubernetes.io/name: fluent-bit
    spec:
      serviceAccountName: fluent-bit
      nodeSelector:
        kubernetes.io/os: linux
      # A tainted node has logs too.
      tolerations:
        - operator: Exists
      # The nodes' logs are root's to read.
      securityContext:
        runAsUser: 0
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: fluent-bit
          image: ghcr.io/fluent/fluent-bit
          command: [/fluent-bit/bin/fluent-bit]
          args: [--workdir=/fluent-bit/etc, --config=/fluent-bit/etc/conf/fluent-bit.yaml]
          # For passwords, which an output can name as ${NAME}. You make this Secret, if you need it.
          envFrom:
            - secretRef: { name: fluent-bit-env, optional: true }
          ports:
            - { name: http, containerPort: 2020 }
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { memory: 256Mi }
          livenessProbe:
            httpGet: { path: /, port: http }
          readinessProbe:
            httpGet: { path: /api/v2/health, port: http }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: config, mountPath: /fluent-bit/etc/conf, readOnly: true }
            - { name: logs, mountPath: /var/log, readOnly: true }
            - { name: offsets, mountPath: /var/fluent-bit/data }
      volumes:
        - name: config
          configMap: { name: fluent-bit }
        - name: logs
          hostPath: { path: /var/log }
        # On the node, so that a new pod goes on where the old one stopped.
        - name: offsets
          hostPath: { path: /var/fluent-bit/data, type: DirectoryOrCreate }
