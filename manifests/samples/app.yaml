apiVersion: addons.x-k8s.io/v1alpha1
kind: App
metadata:
  name: shop
  namespace: default
spec:
  image: docker.io/library/nginx:1.29
  port: 80
  replicas: 2
  readinessProbe:
    httpGet: { path: /, port: http }
  ingress: { host: shop.example.com }
  upgrade: { rollbackOn: AnyChange }
