description: flannel, which joins the pods of all nodes in one IPv4 network over VXLAN.
parameters:
  podCIDR:
    description: The network from which the controller manager gives each node its range.
    schema:
      type: string
      pattern: '^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])/([1-9]|1[0-9]|2[0-8])$'
      default: 10.244.0.0/16
    sets:
      - { target: { kind: ConfigMap }, path: "data[net-conf.json].Network" }
