apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: memcached
      app.kubernetes.io/instance: memcached
images:
  - name: docker.io/library/memcached
    newTag: 1.6.45-alpine
