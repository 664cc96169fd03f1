description: The playbooks and the Job that put a KubernetesCluster on machines. The cluster installs this itself.
parameters:
  name:
    description: The name of every object.
    schema: { type: string }
    sets:
      - { target: {}, path: metadata.name }
  cluster:
    description: The cluster's name.
    schema: { type: string }
    sets:
      - { target: {}, path: "metadata.labels[addons.x-k8s.io/cluster]" }
  reports:
    description: The Secrets that a Job may write its report to.
    schema: { type: array, minItems: 1, items: { type: string } }
    sets:
      - { target: { kind: Role }, path: "rules[0].resourceNames" }
