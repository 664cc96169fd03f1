description: Fluent Bit on every node, forwarding each container's standard output and error.
parameters:
  outputs:
    description: Where logs go, as Fluent Bit's own output sections. By default, to its standard output.
    schema:
      type: array
      minItems: 1
      items:
        type: object
        required: [name]
        x-kubernetes-preserve-unknown-fields: true
        properties:
          name: { type: string, pattern: "^[a-z0-9_]+$" }
          match: { type: string, default: "*" }
          host: { type: string }
          port: { type: integer, minimum: 1, maximum: 65535 }
    sets:
      - { target: { kind: ConfigMap }, path: "data[fluent-bit.yaml].pipeline.outputs" }
  logLevel:
    description: How much Fluent Bit says of itself.
    schema: { type: string, enum: [error, warn, info, debug] }
    sets:
      - { target: { kind: ConfigMap }, path: "data[fluent-bit.yaml].service.log_level" }
