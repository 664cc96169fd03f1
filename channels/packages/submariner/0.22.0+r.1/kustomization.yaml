# The Submariner kind leaves out the part that a cluster does not play, and fills in the addresses and the Secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - definitions.yaml
  - published.yaml
  - broker
  - member
