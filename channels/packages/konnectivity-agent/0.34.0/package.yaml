description: The nodes' end of a hosted control plane's tunnel. A KubernetesCluster installs it for hosted.konnectivity.
parameters:
  address:
    description: The IP address of the tunnel's servers.
    schema: { type: string, pattern: "^[0-9a-fA-F.:]+$" }
    sets:
      - { target: { kind: DaemonSet }, path: "spec.template.spec.containers[0].env[name=ADDRESS].value" }
  port:
    description: Their port, as text.
    schema: { type: string, pattern: "^[1-9][0-9]{0,4}$", default: "8132" }
    sets:
      - { target: { kind: DaemonSet }, path: "spec.template.spec.containers[0].env[name=PORT].value" }
  syncInterval:
    description: How often each agent looks for a new server, from 1s to 10s. Each look costs a TokenReview.
    schema: { type: string, pattern: "^([1-9]|10)s$", default: 2s }
    sets:
      - { target: { kind: DaemonSet }, path: "spec.template.spec.containers[0].env[name=SYNC_INTERVAL].value" }
