# It never fires. chandler makes a Job from its template for each operation, and names the Secret of that Job's request.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: machines
spec:
  schedule: "0 0 31 2 *"
  suspend: true
  jobTemplate:
    spec:
      # Only a person decides that an operation runs again.
      backoffLimit: 0
      template:
        metadata:
          annotations:
            cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        spec:
          restartPolicy: Never
          serviceAccountName: machines
          enableServiceLinks: false
          # The pod's first process then collects the ssh connections that Ansible leaves open.
          shareProcessNamespace: true
          nodeSelector:
            kubernetes.io/os: linux
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            fsGroup: 65532
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: ansible
              image: localhost/chandler-job:0.1.0
              command: [node, /opt/chandler/dist/job.js, /request/request.json, /playbooks]
              terminationMessagePolicy: FallbackToLogsOnError
              resources:
                requests: { cpu: 100m, memory: 256Mi }
                limits: { memory: 2Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - { name: request, mountPath: /request, readOnly: true }
                - { name: playbooks, mountPath: /playbooks, readOnly: true }
                - { name: tmp, mountPath: /tmp }
          volumes:
            - name: request
              secret: { secretName: request }
            - name: playbooks
              configMap: { name: machines }
            # Keys are written here, so it stays off the node's disk.
            - name: tmp
              emptyDir: { medium: Memory, sizeLimit: 256Mi }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: machines
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: machines
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [report]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: machines
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: machines }
subjects:
  - { kind: ServiceAccount, name: machines }
