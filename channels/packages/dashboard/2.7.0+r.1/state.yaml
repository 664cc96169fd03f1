# Dashboard fills these itself, and does not start without them. They declare no data, so none is ever repaired away.
apiVersion: v1
kind: Secret
metadata:
  name: kubernetes-dashboard-certs
---
apiVersion: v1
kind: Secret
metadata:
  name: kubernetes-dashboard-csrf
---
apiVersion: v1
kind: Secret
metadata:
  name: kubernetes-dashboard-key-holder
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kubernetes-dashboard-settings
