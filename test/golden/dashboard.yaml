apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
    addons.x-k8s.io/qualify-name: "true"
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard
rules:
  - apiGroups:
      - metrics.k8s.io
    resources:
      - nodes
      - pods
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
    addons.x-k8s.io/qualify-name: "true"
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubernetes-dashboard
subjects:
  - kind: ServiceAccount
    name: kubernetes-dashboard
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard
  namespace: kube-system
rules:
  - apiGroups:
      - ""
    resourceNames:
      - kubernetes-dashboard-certs
      - kubernetes-dashboard-csrf
      - kubernetes-dashboard-key-holder
    resources:
      - secrets
    verbs:
      - get
      - update
      - delete
  - apiGroups:
      - ""
    resourceNames:
      - kubernetes-dashboard-settings
    resources:
      - configmaps
    verbs:
      - get
      - update
  - apiGroups:
      - ""
    resourceNames:
      - dashboard-metrics-scraper
      - http:dashboard-metrics-scraper
    resources:
      - services/proxy
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubernetes-dashboard
subjects:
  - kind: ServiceAccount
    name: kubernetes-dashboard
    namespace: kube-system
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard-settings
  namespace: kube-system
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard-certs
  namespace: kube-system
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard-csrf
  namespace: kube-system
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard-key-holder
  namespace: kube-system
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
    k8s-app: dashboard-metrics-scraper
  name: dashboard-metrics-scraper
  namespace: kube-system
spec:
  ports:
    - name: http
      port: 8000
      protocol: TCP
      targetPort: http
  selector:
    k8s-app: dashboard-metrics-scraper
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
    k8s-app: kubernetes-dashboard
  name: kubernetes-dashboard
  namespace: kube-system
spec:
  ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: https
  selector:
    k8s-app: kubernetes-dashboard
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
    k8s-app: dashboard-metrics-scraper
  name: dashboard-metrics-scraper
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: dashboard-metrics-scraper
  template:
    metadata:
      labels:
        k8s-app: dashboard-metrics-scraper
    spec:
      containers:
        - image: docker.io/kubernetesui/metrics-scraper:v1.0.8
          livenessProbe:
            httpGet:
              path: /
              port: http
            initialDelaySeconds: 30
            timeoutSeconds: 10
          name: dashboard-metrics-scraper
          ports:
            - containerPort: 8000
              name: http
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /
              port: http
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - mountPath: /tmp
              name: tmp-volume
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        fsGroup: 2001
        runAsGroup: 2001
        runAsNonRoot: true
        runAsUser: 1001
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: kubernetes-dashboard
      volumes:
        - emptyDir: {}
          name: tmp-volume
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
    k8s-app: kubernetes-dashboard
  name: kubernetes-dashboard
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: kubernetes-dashboard
  template:
    metadata:
      annotations:
        addons.x-k8s.io/config-hash: a54b891e31c17978c346
      labels:
        k8s-app: kubernetes-dashboard
    spec:
      containers:
        - args:
            - --auto-generate-certificates
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
          image: docker.io/kubernetesui/dashboard:v2.7.0
          livenessProbe:
            httpGet:
              path: /
              port: https
              scheme: HTTPS
            initialDelaySeconds: 30
            timeoutSeconds: 10
          name: kubernetes-dashboard
          ports:
            - containerPort: 8443
              name: https
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /
              port: https
              scheme: HTTPS
          resources:
            requests:
              cpu: 50m
              memory: 100Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - mountPath: /certs
              name: kubernetes-dashboard-certs
            - mountPath: /tmp
              name: tmp-volume
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        fsGroup: 2001
        runAsGroup: 2001
        runAsNonRoot: true
        runAsUser: 1001
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: kubernetes-dashboard
      volumes:
        - name: kubernetes-dashboard-certs
          secret:
            secretName: kubernetes-dashboard-certs
        - emptyDir: {}
          name: tmp-volume
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    addons.x-k8s.io/owner: Dashboard/kube-system/default
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
  labels:
    addons.x-k8s.io/dashboard: default
    addons.x-k8s.io/owner: 9bad10e3d09d4f340696
  name: kubernetes-dashboard
  namespace: kube-system
spec:
  ingressClassName: nginx
  rules:
    - host: dashboard.example.com
      http:
        paths:
          - backend:
              service:
                name: kubernetes-dashboard
                port:
                  name: https
            path: /
            pathType: Prefix
  tls:
    - hosts:
        - dashboard.example.com
      secretName: dashboard-tls
