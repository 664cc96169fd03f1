apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: flannel
  labels:
    app.kubernetes.io/name: flannel
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: flannel
  template:
    metadata:
      labels:
        app.kubernetes.io/name: flannel
    spec:
      serviceAccountName: flannel
      priorityClassName: system-node-critical
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      # A pod on a KubeEdge node has no way to the API server.
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - { key: node-role.kubernetes.io/edge, operator: DoesNotExist }
      tolerations:
        - operator: Exists
      initContainers:
        - name: plugin
          image: ghcr.io/flannel-io/flannel-cni-plugin
          command: [cp, -f, /flannel, /host/bin/flannel]
          resources:
            requests: { cpu: 10m, memory: 16Mi }
          volumeMounts:
            - { name: plugins, mountPath: /host/bin }
        # A node is Ready once this file is there.
        - name: network
          image: ghcr.io/flannel-io/flannel
          command: [/opt/bin/install-conf, /etc/kube-flannel/cni-conf.json, /host/net.d/10-flannel.conflist]
          resources:
            requests: { cpu: 10m, memory: 16Mi }
          volumeMounts:
            - { name: config, mountPath: /etc/kube-flannel, readOnly: true }
            - { name: networks, mountPath: /host/net.d }
      containers:
        - name: flannel
          image: ghcr.io/flannel-io/flannel
          command: [/opt/bin/flanneld]
          args:
            - --kube-subnet-mgr
            - --ip-masq
            # The node's own address, which need not be that of its default route.
            - --iface=$(NODE_IP)
            - --healthz-ip=127.0.0.1
            - --healthz-port=10267
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef: { fieldPath: spec.nodeName }
            - name: NODE_IP
              valueFrom:
                fieldRef: { fieldPath: status.hostIP }
          resources:
            requests: { cpu: 100m, memory: 50Mi }
          readinessProbe:
            httpGet: { host: 127.0.0.1, path: /readyz, port: 10267 }
          securityContext:
            capabilities:
              add: [NET_ADMIN, NET_RAW]
          volumeMounts:
            - { name: config, mountPath: /etc/kube-flannel, readOnly: true }
            - { name: subnet, mountPath: /run/flannel }
            - { name: xtables-lock, mountPath: /run/xtables.lock }
      volumes:
        - name: config
          configMap: { name: flannel }
        - name: plugins
          hostPath: { path: /opt/cni/bin, type: DirectoryOrCreate }
        - name: networks
          hostPath: { path: /etc/cni/net.d, type: DirectoryOrCreate }
        - name: subnet
          hostPath: { path: /run/flannel, type: DirectoryOrCreate }
        - name: xtables-lock
          hostPath: { path: /run/xtables.lock, type: FileOrCreate }
