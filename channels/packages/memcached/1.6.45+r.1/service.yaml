apiVersion: v1
kind: Service
metadata:
  name: memcached
spec:
  # Headless, because clients shard their keys over the pods themselves.
  clusterIP: None
  ports:
    - { name: memcached, port: 11211, targetPort: memcached }
    - { name: metrics, port: 9150, targetPort: metrics }
