apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    addons.x-k8s.io/owner: Addon/kube-system/prometheus
  labels:
    addons.x-k8s.io/addon: prometheus
    addons.x-k8s.io/owner: efc94805f5fa7be1f695
  name: prometheus
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    addons.x-k8s.io/owner: Addon/kube-system/prometheus
    addons.x-k8s.io/qualify-name: "true"
  labels:
    addons.x-k8s.io/addon: prometheus
    addons.x-k8s.io/owner: efc94805f5fa7be1f695
  name: prometheus
rules:
  - apiGroups:
      - ""
    resources:
      - nodes
      - pods
      - services
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - nodes/metrics
    verbs:
      - get
  - apiGroups:
      - discovery.k8s.io
    resources:
      - endpointslices
    verbs:
      - get
      - list
      - watch
  - nonResourceURLs:
      - /metrics
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    addons.x-k8s.io/owner: Addon/kube-system/prometheus
    addons.x-k8s.io/qualify-name: "true"
  labels:
    addons.x-k8s.io/addon: prometheus
    addons.x-k8s.io/owner: efc94805f5fa7be1f695
  name: prometheus
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: prometheus
subjects:
  - kind: ServiceAccount
    name: prometheus
    namespace: kube-system
---
apiVersion: v1
data:
  prometheus.yml: |
    global:
      scrape_interval: 30s
    scrape_configs:
      - job_name: apiserver
        scheme: https
        authorization:
          credentials_file: /var/run/secrets/kubernetes.io/serviceaccount/token
        tls_config:
          ca_file: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
        kubernetes_sd_configs:
          - role: endpointslice
            namespaces:
              names:
                - default
        relabel_configs:
          - action: keep
            source_labels:
              - __meta_kubernetes_service_name
              - __meta_kubernetes_endpointslice_port_name
            regex: kubernetes;https
      - job_name: kubelet
        scheme: https
        authorization:
          credentials_file: /var/run/secrets/kubernetes.io/serviceaccount/token
        tls_config:
          ca_file: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
          insecure_skip_verify: true
        kubernetes_sd_configs:
          - role: node
      - job_name: cadvisor
        scheme: https
        metrics_path: /metrics/cadvisor
        authorization:
          credentials_file: /var/run/secrets/kubernetes.io/serviceaccount/token
        tls_config:
          ca_file: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
          insecure_skip_verify: true
        kubernetes_sd_configs:
          - role: node
      - job_name: coredns
        kubernetes_sd_configs:
          - role: pod
            selectors:
              - role: pod
                label: k8s-app=kube-dns
        relabel_configs:
          - action: drop
            source_labels:
              - __meta_kubernetes_pod_annotation_prometheus_io_scrape
            regex: "true"
          - action: keep
            source_labels:
              - __meta_kubernetes_pod_phase
            regex: Running
          - action: keep
            source_labels:
              - __meta_kubernetes_pod_container_port_name
            regex: metrics
          - source_labels:
              - __meta_kubernetes_namespace
            target_label: namespace
          - source_labels:
              - __meta_kubernetes_pod_name
            target_label: pod
      - job_name: pods
        kubernetes_sd_configs:
          - role: pod
        relabel_configs:
          - action: keep
            source_labels:
              - __meta_kubernetes_pod_annotation_prometheus_io_scrape
            regex: "true"
          - action: keep
            source_labels:
              - __meta_kubernetes_pod_phase
            regex: Running
          - source_labels:
              - __meta_kubernetes_pod_annotation_prometheus_io_scheme
            regex: (https?)
            target_label: __scheme__
          - source_labels:
              - __meta_kubernetes_pod_annotation_prometheus_io_path
            regex: (/.*)
            target_label: __metrics_path__
          - source_labels:
              - __address__
              - __meta_kubernetes_pod_annotation_prometheus_io_port
            regex: (\[.+\]|[^:]+)(?::\d+)?;(\d+)
            replacement: $1:$2
            target_label: __address__
          - source_labels:
              - __meta_kubernetes_namespace
            target_label: namespace
          - source_labels:
              - __meta_kubernetes_pod_name
            target_label: pod
        metric_relabel_configs:
          - source_labels:
              - __name__
              - exported_namespace
            regex: chandler_.+;(.+)
            target_label: namespace
          - source_labels:
              - __name__
            regex: chandler_.+
            target_label: exported_namespace
            replacement: ""
kind: ConfigMap
metadata:
  annotations:
    addons.x-k8s.io/owner: Addon/kube-system/prometheus
  labels:
    addons.x-k8s.io/addon: prometheus
    addons.x-k8s.io/owner: efc94805f5fa7be1f695
  name: prometheus
  namespace: kube-system
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    addons.x-k8s.io/owner: Addon/kube-system/prometheus
  labels:
    addons.x-k8s.io/addon: prometheus
    addons.x-k8s.io/owner: efc94805f5fa7be1f695
    app.kubernetes.io/name: prometheus
  name: prometheus
  namespace: kube-system
spec:
  ports:
    - name: http
      port: 9090
      protocol: TCP
      targetPort: http
  selector:
    app.kubernetes.io/name: prometheus
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    addons.x-k8s.io/owner: Addon/kube-system/prometheus
  labels:
    addons.x-k8s.io/addon: prometheus
    addons.x-k8s.io/owner: efc94805f5fa7be1f695
    app.kubernetes.io/name: prometheus
  name: prometheus
  namespace: kube-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: prometheus
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        addons.x-k8s.io/config-hash: 1c1c5f4ce63acdc15054
      labels:
        app.kubernetes.io/name: prometheus
    spec:
      containers:
        - args:
            - --config.file=/etc/prometheus/prometheus.yml
            - --storage.tsdb.path=/prometheus
            - --storage.tsdb.retention.time=$(RETENTION)
          env:
            - name: RETENTION
              value: 7d
          image: quay.io/prometheus/prometheus:v3.14.0
          livenessProbe:
            httpGet:
              path: /-/healthy
              port: http
            initialDelaySeconds: 30
            timeoutSeconds: 10
          name: prometheus
          ports:
            - containerPort: 9090
              name: http
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /-/ready
              port: http
          resources:
            requests:
              cpu: 100m
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 90
            httpGet:
              path: /-/ready
              port: http
          volumeMounts:
            - mountPath: /etc/prometheus
              name: config
              readOnly: true
            - mountPath: /prometheus
              name: data
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        fsGroup: 65534
        runAsGroup: 65534
        runAsNonRoot: true
        runAsUser: 65534
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: prometheus
      volumes:
        - configMap:
            name: prometheus
          name: config
        - emptyDir: {}
          name: data
