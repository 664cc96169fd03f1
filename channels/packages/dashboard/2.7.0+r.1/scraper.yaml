apiVersion: apps/v1
kind: Deployment
metadata:
  name: dashboard-metrics-scraper
  labels:
    k8s-app: dashboard-metrics-scraper
spec:
  selector:
    matchLabels:
      k8s-app: dashboard-metrics-scraper
  template:
    metadata:
      labels:
        k8s-app: dashboard-metrics-scraper
    spec:
      serviceAccountName: kubernetes-dashboard
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 1001
        runAsGroup: 2001
        fsGroup: 2001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: dashboard-metrics-scraper
          image: docker.io/kubernetesui/metrics-scraper:v1.0.8
          ports:
            - { name: http, containerPort: 8000 }
          resources:
            requests: { cpu: 10m, memory: 32Mi }
          livenessProbe:
            httpGet: { path: /, port: http }
            initialDelaySeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /, port: http }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: tmp-volume, mountPath: /tmp }
      volumes:
        - { name: tmp-volume, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: dashboard-metrics-scraper
  labels:
    k8s-app: dashboard-metrics-scraper
spec:
  selector:
    k8s-app: dashboard-metrics-scraper
  ports:
    - { name: http, port: 8000, targetPort: http }
