# Left out unless the resource has spec.ingress.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: kubernetes-dashboard
  annotations:
    # The backend speaks HTTPS. Other controllers are told so in their own ways.
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
spec:
  rules:
    - host: dashboard.invalid
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: kubernetes-dashboard, port: { name: https } }
