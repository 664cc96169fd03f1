global:
  scrape_interval: 30s
scrape_configs:
  - job_name: apiserver
    scheme: https
    authorization: &token
      credentials_file: /var/run/secrets/kubernetes.io/serviceaccount/token
    tls_config: &tls
      ca_file: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
    kubernetes_sd_configs:
      - role: endpointslice
        namespaces: { names: [default] }
    relabel_configs:
      - action: keep
        source_labels: [__meta_kubernetes_service_name, __meta_kubernetes_endpointslice_port_name]
        regex: kubernetes;https

  - job_name: kubelet
    scheme: https
    authorization: *token
    tls_config: *tls
    kubernetes_sd_configs: [{ role: node }]

  - job_name: cadvisor
    scheme: https
    metrics_path: /metrics/cadvisor
    authorization: *token
    tls_config: *tls
    kubernetes_sd_configs: [{ role: node }]

  # CoreDNS has its annotations on its Service. A pod that has its own is left to the next job.
  - job_name: coredns
    kubernetes_sd_configs:
      - role: pod
        selectors: [{ role: pod, label: k8s-app=kube-dns }]
    relabel_configs:
      - { action: drop, source_labels: [__meta_kubernetes_pod_annotation_prometheus_io_scrape], regex: "true" }
      - { action: keep, source_labels: [__meta_kubernetes_pod_phase], regex: Running }
      - { action: keep, source_labels: [__meta_kubernetes_pod_container_port_name], regex: metrics }
      - { source_labels: [__meta_kubernetes_namespace], target_label: namespace }
      - { source_labels: [__meta_kubernetes_pod_name], target_label: pod }

  # Pods opt in with prometheus.io/scrape, and may set prometheus.io/port, path and scheme.
  - job_name: pods
    kubernetes_sd_configs: [{ role: pod }]
    relabel_configs:
      - { action: keep, source_labels: [__meta_kubernetes_pod_annotation_prometheus_io_scrape], regex: "true" }
      - { action: keep, source_labels: [__meta_kubernetes_pod_phase], regex: Running }
      - source_labels: [__meta_kubernetes_pod_annotation_prometheus_io_scheme]
        regex: (https?)
        target_label: __scheme__
      - source_labels: [__meta_kubernetes_pod_annotation_prometheus_io_path]
        regex: (/.*)
        target_label: __metrics_path__
      - source_labels: [__address__, __meta_kubernetes_pod_annotation_prometheus_io_port]
        regex: '(\[.+\]|[^:]+)(?::\d+)?;(\d+)'
        replacement: $1:$2
        target_label: __address__
      - { source_labels: [__meta_kubernetes_namespace], target_label: namespace }
      - { source_labels: [__meta_kubernetes_pod_name], target_label: pod }
    # An addon's series keep the addon's namespace, and not the operator's.
    metric_relabel_configs:
      - { source_labels: [__name__, exported_namespace], regex: chandler_.+;(.+), target_label: namespace }
      - { source_labels: [__name__], regex: chandler_.+, target_label: exported_namespace, replacement: "" }
