replicas: 1
tenant: none
image: example.com/shop:1
resources:
  requests: { cpu: 10m, memory: 16Mi }
