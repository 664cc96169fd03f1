description: One Prometheus server that scrapes the API server, the kubelets, CoreDNS and annotated pods.
parameters:
  retention:
    description: How long samples are kept.
    schema: { type: string, pattern: "^([1-9][0-9]*y)?([1-9][0-9]*w)?([1-9][0-9]*d)?([1-9][0-9]*h)?([1-9][0-9]*m)?$", minLength: 2 }
    sets:
      - target: { kind: Deployment }
        path: spec.template.spec.containers[name=prometheus].env[name=RETENTION].value
  scrapeInterval:
    description: How often targets are scraped.
    schema: { type: string, pattern: "^([1-9][0-9]*h)?([1-9][0-9]*m)?([1-9][0-9]*s)?$", minLength: 2 }
    sets:
      - { target: { kind: ConfigMap }, path: "data[prometheus.yml].global.scrape_interval" }
  externalLabels:
    description: Labels that tell this cluster's samples from those of others.
    schema: { type: object, additionalProperties: { type: string } }
    sets:
      - { target: { kind: ConfigMap }, path: "data[prometheus.yml].global.external_labels" }
  kubeletInsecureTLS:
    description: Skips checking the kubelets' certificates, which kubeadm leaves self-signed.
    schema: { type: boolean }
    sets:
      - target: { kind: ConfigMap }
        path: data[prometheus.yml].scrape_configs[job_name=kubelet].tls_config.insecure_skip_verify
      - target: { kind: ConfigMap }
        path: data[prometheus.yml].scrape_configs[job_name=cadvisor].tls_config.insecure_skip_verify
  claimName:
    description: A volume claim of yours to keep the samples on. Without one, they go with the pod.
    schema: { type: string, minLength: 1 }
    sets:
      - { target: { kind: Deployment }, path: "spec.template.spec.volumes[name=data].persistentVolumeClaim.claimName" }
      - { target: { kind: Deployment }, path: "spec.template.spec.volumes[name=data].emptyDir", remove: true }
