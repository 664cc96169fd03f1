apiVersion: v1
kind: Service
metadata:
  annotations:
    addons.x-k8s.io/owner: App/default/shop
  labels:
    addons.x-k8s.io/app: shop
    addons.x-k8s.io/owner: 1cab8e7603a27916fe3d
    app.kubernetes.io/instance: shop
    app.kubernetes.io/name: app
  name: shop
  namespace: default
spec:
  ports:
    - name: http
      port: 80
      protocol: TCP
      targetPort: http
  selector:
    app.kubernetes.io/instance: shop
    app.kubernetes.io/name: app
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    addons.x-k8s.io/owner: App/default/shop
  labels:
    addons.x-k8s.io/app: shop
    addons.x-k8s.io/owner: 1cab8e7603a27916fe3d
    app.kubernetes.io/instance: shop
    app.kubernetes.io/name: app
  name: shop
  namespace: default
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/instance: shop
      app.kubernetes.io/name: app
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: shop
        app.kubernetes.io/name: app
    spec:
      containers:
        - image: docker.io/library/nginx:1.29
          name: app
          ports:
            - containerPort: 80
              name: http
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /
              port: http
          securityContext:
            allowPrivilegeEscalation: false
      securityContext:
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    addons.x-k8s.io/owner: App/default/shop
  labels:
    addons.x-k8s.io/app: shop
    addons.x-k8s.io/owner: 1cab8e7603a27916fe3d
    app.kubernetes.io/instance: shop
    app.kubernetes.io/name: app
  name: shop
  namespace: default
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - backend:
              service:
                name: shop
                port:
                  name: http
            path: /
            pathType: Prefix
