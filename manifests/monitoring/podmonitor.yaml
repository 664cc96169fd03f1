# For the Prometheus operator. Add the labels that your Prometheus's podMonitorSelector asks for.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: chandler
  namespace: chandler-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: operator
  podMetricsEndpoints:
    - port: metrics
      # An addon's series keep the addon's namespace, and not the operator's.
      honorLabels: true
