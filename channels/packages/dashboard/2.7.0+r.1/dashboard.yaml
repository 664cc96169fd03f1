apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubernetes-dashboard
  labels:
    k8s-app: kubernetes-dashboard
spec:
  selector:
    matchLabels:
      k8s-app: kubernetes-dashboard
  template:
    metadata:
      labels:
        k8s-app: kubernetes-dashboard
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
        - name: kubernetes-dashboard
          image: docker.io/kubernetesui/dashboard
          ports:
            - { name: https, containerPort: 8443 }
          resources:
            requests: { cpu: 50m, memory: 100Mi }
          livenessProbe:
            httpGet: { path: /, port: https, scheme: HTTPS }
            initialDelaySeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /, port: https, scheme: HTTPS }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          args: [--auto-generate-certificates]
          env:
            # Where it looks for its Secrets.
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
          volumeMounts:
            - { name: kubernetes-dashboard-certs, mountPath: /certs }
            - { name: tmp-volume, mountPath: /tmp }
      volumes:
        - name: kubernetes-dashboard-certs
          secret: { secretName: kubernetes-dashboard-certs }
        - { name: tmp-volume, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: kubernetes-dashboard
  labels:
    k8s-app: kubernetes-dashboard
spec:
  selector:
    k8s-app: kubernetes-dashboard
  ports:
    - { name: https, port: 443, targetPort: https }
