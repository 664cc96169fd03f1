# Generated. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kubernetesclusters.addons.x-k8s.io
spec:
  group: addons.x-k8s.io
  scope: Namespaced
  names:
    kind: KubernetesCluster
    listKind: KubernetesClusterList
    plural: kubernetesclusters
    singular: kubernetescluster
    shortNames:
      - ecs
    categories:
      - addons
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Provider
          type: string
          jsonPath: .spec.provider
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Version
          type: string
          jsonPath: .status.kubeVersion
        - name: Nodes
          type: integer
          jsonPath: .status.nodes
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Channel
          type: string
          jsonPath: .spec.channel
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: KubernetesCluster runs another cluster, or attaches to one, and installs addons into it.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              description: What to install, and how.
              properties:
                provider:
                  type: string
                  enum:
                    - Hosted
                    - Kubeadm
                    - K3s
                    - Kops
                    - Imported
                    - EKS
                    - GKE
                    - AKS
                  description: How the cluster is made. It cannot be changed.
                kubeVersion:
                  type: string
                  pattern: ^v?1\.(0|[1-9][0-9]{0,2})(\.(0|[1-9][0-9]{0,2}))?$
                  maxLength: 10
                  description: Such as "1.34" or "1.34.3". It moves up by one minor version at a time, and never down.
                onBlockedUpgrade:
                  type: string
                  enum:
                    - Warn
                    - Hold
                  description: "If addons do not suit a higher kubeVersion: Warn, the default, says so and upgrades. Hold waits until they do."
                podCIDR:
                  type: string
                  maxLength: 43
                  description: The addresses of pods. It cannot be changed.
                serviceCIDR:
                  type: string
                  maxLength: 43
                  description: The addresses of Services. It cannot be changed.
                addons:
                  type: array
                  maxItems: 100
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  description: Addons to install into the cluster. Each becomes a resource beside this one, named CLUSTER-NAME.
                  items:
                    type: object
                    required:
                      - kind
                      - name
                    properties:
                      kind:
                        type: string
                        maxLength: 63
                        description: The addon's kind.
                      name:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 63
                        description: Its name, which is unique in this list.
                      namespace:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 63
                        default: kube-system
                        description: Its namespace in the cluster.
                      spec:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Its spec.
                hosted:
                  type: object
                  description: "For Hosted: the control plane, which runs in this namespace."
                  properties:
                    replicas:
                      type: integer
                      enum:
                        - 1
                        - 3
                      default: 3
                      description: The number of pods of each component.
                    serviceType:
                      type: string
                      enum:
                        - ClusterIP
                        - NodePort
                        - LoadBalancer
                      default: ClusterIP
                      description: How the API server is exposed.
                    port:
                      type: integer
                      minimum: 1024
                      maximum: 65535
                      default: 6443
                      description: Its port, on a node too.
                    nodePortRange:
                      type: string
                      pattern: ^[0-9]{1,5}-[0-9]{1,5}$
                      maxLength: 11
                      description: "For NodePort: the management cluster's range of node ports, if that is not 30000-32767."
                    address:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9:]([-a-z0-9.:]*[a-z0-9:])?$
                      description: The IP address at which nodes and pods reach it; by default, the Service's.
                    host:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9:]([-a-z0-9.:]*[a-z0-9:])?$
                      description: The name or address for kubeconfigs; by default, that address.
                    extraHosts:
                      type: array
                      maxItems: 32
                      items:
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9:]([-a-z0-9.:]*[a-z0-9:])?$
                      description: More names for its certificate.
                    konnectivity:
                      type: object
                      description: Turns on a tunnel, by which the API server reaches webhooks, aggregated APIs and kubelets.
                      properties:
                        port:
                          type: integer
                          minimum: 1024
                          maximum: 65535
                          default: 8132
                          description: Where nodes reach it, at the API server's address; on a node too.
                        version:
                          type: string
                          pattern: ^[0-9]+\.[0-9]+\.[0-9]+(\+r\.[0-9]+)?$
                          maxLength: 20
                          default: 0.34.0
                          description: Of the package konnectivity-agent, and of the servers' image.
                    certificateValidity:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      default: 8760h
                      description: The life of each certificate. It is replaced when a third of that is left.
                    etcd:
                      type: object
                      default: {}
                      description: None of this can be changed.
                      properties:
                        members:
                          type: integer
                          enum:
                            - 1
                            - 3
                          description: By default, as many as replicas.
                        size:
                          type: string
                          maxLength: 20
                          pattern: ^[1-9][0-9]*[MGT]i?$
                          default: 8Gi
                          description: The size of each member's volume.
                        storageClassName:
                          type: string
                          maxLength: 253
                          description: By default, the default class.
                    snapshots:
                      type: object
                      default: {}
                      description: Copies of etcd's data, on a volume of their own.
                      properties:
                        schedule:
                          type: string
                          maxLength: 100
                          default: 0 */6 * * *
                          description: When, in cron and UTC.
                        keep:
                          type: integer
                          minimum: 2
                          maximum: 100
                          default: 8
                          description: How many are kept.
                        size:
                          type: string
                          maxLength: 20
                          pattern: ^[1-9][0-9]*[MGT]i?$
                          default: 20Gi
                          description: The size of the volume.
                        storageClassName:
                          type: string
                          maxLength: 253
                          description: By default, the default class.
                    restore:
                      type: object
                      required:
                        - snapshot
                        - number
                      description: Stops the control plane, and starts it again on a snapshot's data.
                      properties:
                        snapshot:
                          type: string
                          pattern: ^\w[\w.-]*$
                          maxLength: 100
                          description: One of status.snapshots.
                        number:
                          type: integer
                          minimum: 1
                          maximum: 9999
                          description: It runs once, if this is higher than status.state.restored.
                    deleteData:
                      type: boolean
                      description: Deletes volumes, snapshots and CAs with this resource.
                job:
                  type: object
                  description: The Jobs that run Ansible, one for each operation.
                  properties:
                    image:
                      type: string
                      pattern: ^[!-~]+$
                      maxLength: 300
                      description: Their image, which you build.
                    version:
                      type: string
                      maxLength: 100
                      description: Of the package machines; by default, the newest.
                    timeout:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      default: 1h
                      description: A Job that takes longer has failed.
                    mirror:
                      type: string
                      pattern: ^https?://[-\w.:/~]+$
                      maxLength: 300
                      description: Hosts fetch https://HOST/PATH as MIRROR/HOST/PATH.
                    patches:
                      type: array
                      maxItems: 20
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      description: Patches for the package machines, such as to give the Jobs' pods a pull secret.
                apiServer:
                  type: object
                  description: Settings of the API server. A change reaches one master or pod at a time.
                  properties:
                    extraArgs:
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        required:
                          - name
                          - value
                        properties:
                          name:
                            type: string
                            pattern: ^[-a-z0-9]*[a-z0-9]$
                            maxLength: 80
                            description: Such as oidc-issuer-url.
                          value:
                            type: string
                            pattern: ^[^\x00-\x1f]*$
                            maxLength: 2000
                            description: It is no secret.
                        x-kubernetes-validations:
                          - rule: "!self.name.startsWith(\"-\")"
                            message: an argument must be written without leading dashes
                            messageExpression: "\"%s must be written without leading dashes\".format([self.name])"
                          - rule: "!(self.name in [\"advertise-address\",\"anonymous-auth\",\"authorization-config\",\"authorization-mode\",\"bind-address\",\"cert-dir\",\"client-ca-file\",\"egress-selector-config-file\",\"enable-bootstrap-token-auth\",\"endpoint-reconciler-type\",\"etcd-cafile\",\"etcd-certfile\",\"etcd-keyfile\",\"etcd-prefix\",\"etcd-servers\",\"kubelet-client-certificate\",\"kubelet-client-key\",\"proxy-client-cert-file\",\"proxy-client-key-file\",\"requestheader-allowed-names\",\"requestheader-client-ca-file\",\"requestheader-extra-headers-prefix\",\"requestheader-group-headers\",\"requestheader-username-headers\",\"secure-port\",\"service-account-issuer\",\"service-account-key-file\",\"service-account-signing-endpoint\",\"service-account-signing-key-file\",\"service-cluster-ip-range\",\"storage-backend\",\"tls-cert-file\",\"tls-private-key-file\"])"
                            message: this argument is set by chandler, and cannot be given
                            messageExpression: "\"%s is set by chandler, and cannot be given\".format([self.name])"
                          - rule: self.name != "audit-log-path" || self.value.matches(r"^(-|/var/log/apiserver/\w[-\w.]*)$")
                            message: the log must be - or a file in /var/log/apiserver
                            messageExpression: "\"%s must be - or a file in /var/log/apiserver\".format([self.name])"
                      description: More arguments. A name may repeat.
                    files:
                      type: array
                      maxItems: 20
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                      items:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                            pattern: ^\w[-\w.]*$
                            maxLength: 100
                            description: The file is /etc/chandler/apiserver/NAME.
                          secretRef:
                            type: object
                            required:
                              - name
                            description: A Secret in this namespace.
                            properties:
                              name:
                                type: string
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                maxLength: 253
                                description: Its name.
                              key:
                                type: string
                                pattern: ^[-\w.]+$
                                maxLength: 253
                                description: By default, the file's name.
                          configMapRef:
                            type: object
                            required:
                              - name
                            description: A ConfigMap in this namespace.
                            properties:
                              name:
                                type: string
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                maxLength: 253
                                description: Its name.
                              key:
                                type: string
                                pattern: ^[-\w.]+$
                                maxLength: 253
                                description: By default, the file's name.
                        x-kubernetes-validations:
                          - rule: has(self.secretRef) != has(self.configMapRef)
                            message: a file needs either secretRef or configMapRef
                            messageExpression: "\"%s needs either secretRef or configMapRef\".format([self.name])"
                      description: The text files that those arguments need. A change of their content rolls out too.
                    certSANs:
                      type: array
                      maxItems: 32
                      items:
                        type: string
                        pattern: ^((\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*)$
                        maxLength: 253
                      description: More names and addresses for its certificate.
                  x-kubernetes-validations:
                    - rule: "!has(self.extraArgs) || !self.extraArgs.exists(a, (a.name in [\"admission-control-config-file\",\"audit-policy-file\",\"audit-webhook-config-file\",\"authentication-config\",\"authentication-token-webhook-config-file\",\"encryption-provider-config\",\"kubelet-certificate-authority\",\"oidc-ca-file\",\"peer-ca-file\",\"token-auth-file\",\"tracing-config-file\"] || a.value.matches(\"^/etc/chandler/apiserver/[^,]*$\")) && !(has(self.files) && self.files.exists(f, a.value == \"/etc/chandler/apiserver/\" + f.name)))"
                      message: an argument's file must be /etc/chandler/apiserver/NAME, for a NAME in apiServer.files
                      messageExpression: "\"%s must be /etc/chandler/apiserver/NAME, for a NAME in apiServer.files\".format([self.extraArgs.filter(a, (a.name in [\"admission-control-config-file\",\"audit-policy-file\",\"audit-webhook-config-file\",\"authentication-config\",\"authentication-token-webhook-config-file\",\"encryption-provider-config\",\"kubelet-certificate-authority\",\"oidc-ca-file\",\"peer-ca-file\",\"token-auth-file\",\"tracing-config-file\"] || a.value.matches(\"^/etc/chandler/apiserver/[^,]*$\")) && !(has(self.files) && self.files.exists(f, a.value == \"/etc/chandler/apiserver/\" + f.name)))[0].name])"
                kubelet:
                  type: object
                  description: Fields of KubeletConfiguration, for every master and node.
                  properties:
                    cgroupsPerQOS:
                      type: boolean
                      description: As in KubeletConfiguration.
                    cpuCFSQuota:
                      type: boolean
                      description: As in KubeletConfiguration.
                    enableContentionProfiling:
                      type: boolean
                      description: As in KubeletConfiguration.
                    enableControllerAttachDetach:
                      type: boolean
                      description: As in KubeletConfiguration.
                    enableDebugFlagsHandler:
                      type: boolean
                      description: As in KubeletConfiguration.
                    enableDebuggingHandlers:
                      type: boolean
                      description: As in KubeletConfiguration.
                    enableProfilingHandler:
                      type: boolean
                      description: As in KubeletConfiguration.
                    enableSystemLogHandler:
                      type: boolean
                      description: As in KubeletConfiguration.
                    enableSystemLogQuery:
                      type: boolean
                      description: As in KubeletConfiguration.
                    failCgroupV1:
                      type: boolean
                      description: As in KubeletConfiguration.
                    failSwapOn:
                      type: boolean
                      description: As in KubeletConfiguration.
                    kernelMemcgNotification:
                      type: boolean
                      description: As in KubeletConfiguration.
                    localStorageCapacityIsolation:
                      type: boolean
                      description: As in KubeletConfiguration.
                    makeIPTablesUtilChains:
                      type: boolean
                      description: As in KubeletConfiguration.
                    mergeDefaultEvictionSettings:
                      type: boolean
                      description: As in KubeletConfiguration.
                    protectKernelDefaults:
                      type: boolean
                      description: As in KubeletConfiguration.
                    seccompDefault:
                      type: boolean
                      description: As in KubeletConfiguration.
                    serializeImagePulls:
                      type: boolean
                      description: As in KubeletConfiguration.
                    serverTLSBootstrap:
                      type: boolean
                      description: As in KubeletConfiguration.
                    singleProcessOOMKill:
                      type: boolean
                      description: As in KubeletConfiguration.
                    containerLogMaxFiles:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    containerLogMaxWorkers:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    eventBurst:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    eventRecordQPS:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    kubeAPIBurst:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    kubeAPIQPS:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    maxOpenFiles:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    maxParallelImagePulls:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    maxPods:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    nodeLeaseDurationSeconds:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    podsPerCore:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    readOnlyPort:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    registryBurst:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    registryPullQPS:
                      type: integer
                      minimum: 0
                      description: As in KubeletConfiguration.
                    evictionMaxPodGracePeriod:
                      type: integer
                      description: As in KubeletConfiguration.
                    nodeStatusMaxImages:
                      type: integer
                      description: As in KubeletConfiguration.
                    oomScoreAdj:
                      type: integer
                      description: As in KubeletConfiguration.
                    podPidsLimit:
                      type: integer
                      description: As in KubeletConfiguration.
                    imageGCHighThresholdPercent:
                      type: integer
                      minimum: 0
                      maximum: 100
                      description: As in KubeletConfiguration.
                    imageGCLowThresholdPercent:
                      type: integer
                      minimum: 0
                      maximum: 100
                      description: As in KubeletConfiguration.
                    memoryThrottlingFactor:
                      type: number
                      minimum: 0
                      maximum: 1
                      description: As in KubeletConfiguration.
                    containerLogMonitorInterval:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    cpuCFSQuotaPeriod:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    cpuManagerReconcilePeriod:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    evictionPressureTransitionPeriod:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    fileCheckFrequency:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    imageMaximumGCAge:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    imageMinimumGCAge:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    nodeStatusReportFrequency:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    nodeStatusUpdateFrequency:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    runtimeRequestTimeout:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    shutdownGracePeriod:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    shutdownGracePeriodCriticalPods:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    streamingConnectionIdleTimeout:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    syncFrequency:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    volumeStatsAggPeriod:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: As in KubeletConfiguration.
                    cgroupRoot:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    containerLogMaxSize:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    imagePullCredentialsVerificationPolicy:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    kubeReservedCgroup:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    kubeletCgroups:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    podLogsDir:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    reservedSystemCPUs:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    resolvConf:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    systemCgroups:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    systemReservedCgroup:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    tlsMinVersion:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    volumePluginDir:
                      type: string
                      maxLength: 500
                      description: As in KubeletConfiguration.
                    allowedUnsafeSysctls:
                      type: array
                      items:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    enforceNodeAllocatable:
                      type: array
                      items:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    preloadedImagesVerificationAllowlist:
                      type: array
                      items:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    tlsCipherSuites:
                      type: array
                      items:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    cpuManagerPolicyOptions:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    evictionHard:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    evictionMinimumReclaim:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    evictionSoft:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    evictionSoftGracePeriod:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    kubeReserved:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    qosReserved:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    systemReserved:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    topologyManagerPolicyOptions:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 500
                      description: As in KubeletConfiguration.
                    featureGates:
                      type: object
                      additionalProperties:
                        type: boolean
                      description: As in KubeletConfiguration.
                    crashLoopBackOff:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: As in KubeletConfiguration.
                    logging:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: As in KubeletConfiguration.
                    memorySwap:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: As in KubeletConfiguration.
                    tracing:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: As in KubeletConfiguration.
                    userNamespaces:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: As in KubeletConfiguration.
                    reservedMemory:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      description: As in KubeletConfiguration.
                    shutdownGracePeriodByPodPriority:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      description: As in KubeletConfiguration.
                    configMapAndSecretChangeDetectionStrategy:
                      type: string
                      enum:
                        - Get
                        - Cache
                        - Watch
                      description: As in KubeletConfiguration.
                    cpuManagerPolicy:
                      type: string
                      enum:
                        - none
                        - static
                      description: As in KubeletConfiguration.
                    hairpinMode:
                      type: string
                      enum:
                        - promiscuous-bridge
                        - hairpin-veth
                        - none
                      description: As in KubeletConfiguration.
                    memoryManagerPolicy:
                      type: string
                      enum:
                        - None
                        - Static
                      description: As in KubeletConfiguration.
                    topologyManagerPolicy:
                      type: string
                      enum:
                        - none
                        - best-effort
                        - restricted
                        - single-numa-node
                      description: As in KubeletConfiguration.
                    topologyManagerScope:
                      type: string
                      enum:
                        - container
                        - pod
                      description: As in KubeletConfiguration.
                nodeList:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - ip
                  items:
                    type: object
                    required:
                      - ip
                    properties:
                      ip:
                        type: string
                        pattern: ^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])$
                        maxLength: 15
                        description: The host's own IPv4 address.
                      labels:
                        type: object
                        maxProperties: 20
                        additionalProperties:
                          type: string
                          pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                          maxLength: 63
                        description: Labels of its Node.
                        x-kubernetes-validations:
                          - rule: self.all(k, size(k) <= 253 && k.matches(r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$"))
                            message: a key is not a label's key, such as example.com/disk
                            messageExpression: "\"%s is not a label's key, such as example.com/disk\".format([self.filter(k, !(size(k) <= 253 && k.matches(r\"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?$\")))[0]])"
                      taints:
                        type: array
                        maxItems: 20
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                          - key
                          - effect
                        description: Taints of its Node.
                        items:
                          type: object
                          required:
                            - key
                            - effect
                          properties:
                            key:
                              type: string
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$
                              maxLength: 253
                              description: Like a label's key.
                            value:
                              type: string
                              pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                              maxLength: 63
                              description: Like a label's value.
                            effect:
                              type: string
                              enum:
                                - NoSchedule
                                - PreferNoSchedule
                                - NoExecute
                              description: What it does to pods that do not tolerate it.
                  maxItems: 500
                  description: The hosts that run pods.
                ssh:
                  type: object
                  required:
                    - secretRef
                  description: How the hosts are reached. A user other than root needs sudo.
                  properties:
                    secretRef:
                      type: object
                      required:
                        - name
                      description: A Secret in this namespace with ssh-privatekey or password, and perhaps known_hosts.
                      properties:
                        name:
                          type: string
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          maxLength: 253
                          description: The Secret's name.
                    user:
                      type: string
                      pattern: ^\w[-\w.@]*$
                      maxLength: 64
                      default: root
                      description: The account.
                    port:
                      type: integer
                      minimum: 1
                      maximum: 65535
                      default: 22
                      description: The port of sshd.
                nodeCare:
                  type: object
                  description: How nodes are drained and upgraded.
                  properties:
                    maxUnavailable:
                      x-kubernetes-int-or-string: true
                      default: 1
                      description: "The most workers that an upgrade has down: a number or a percentage."
                    drainTimeout:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      default: 10m
                      description: A drain that takes longer has failed.
                    readyTimeout:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      default: 10m
                      description: How long an upgraded node has to get Ready.
                    force:
                      type: boolean
                      default: false
                      description: Evicts pods that no controller would make again.
                    deleteEmptyDirData:
                      type: boolean
                      default: true
                      description: Evicts pods that have an emptyDir.
                selfHealing:
                  type: object
                  description: Restarts the services of a node that is not Ready, then reboots it, and then joins it again.
                  properties:
                    enabled:
                      type: boolean
                      default: false
                      description: Turns it on.
                    timeout:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      default: 5m
                      description: The wait before each of those remedies.
                    maxUnhealthy:
                      x-kubernetes-int-or-string: true
                      default: 1
                      description: "With more nodes down, none is touched: a number or a percentage."
                certificates:
                  type: object
                  description: The certificates on the hosts.
                  properties:
                    policy:
                      type: string
                      enum:
                        - Renew
                        - Warn
                        - Ignore
                      default: Renew
                      description: A Job reads them each day, unless this is Ignore. With Warn, renewing them is up to you.
                    renewBefore:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      default: 720h
                      description: How long before they expire they are renewed.
                snapshots:
                  type: object
                  description: Turns on snapshots of etcd. Each member stores its own.
                  properties:
                    schedule:
                      type: string
                      pattern: ^(@[a-z]+|[-\w*/,?]+( +[-\w*/,?]+){4})$
                      maxLength: 100
                      default: 0 */6 * * *
                      description: When, in cron and UTC.
                    keep:
                      type: integer
                      minimum: 2
                      maximum: 100
                      default: 8
                      description: How many each member keeps.
                    folder:
                      type: string
                      pattern: ^(/\w[-\w.]*)+$
                      maxLength: 200
                      default: /var/backups/chandler
                      description: Where on the hosts, such as on a disk of its own or a network share.
                masterList:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - ip
                  items:
                    type: object
                    required:
                      - ip
                    properties:
                      ip:
                        type: string
                        pattern: ^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])$
                        maxLength: 15
                        description: The host's own IPv4 address.
                      labels:
                        type: object
                        maxProperties: 20
                        additionalProperties:
                          type: string
                          pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                          maxLength: 63
                        description: Labels of its Node.
                        x-kubernetes-validations:
                          - rule: self.all(k, size(k) <= 253 && k.matches(r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$"))
                            message: a key is not a label's key, such as example.com/disk
                            messageExpression: "\"%s is not a label's key, such as example.com/disk\".format([self.filter(k, !(size(k) <= 253 && k.matches(r\"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?$\")))[0]])"
                      taints:
                        type: array
                        maxItems: 20
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                          - key
                          - effect
                        description: Taints of its Node.
                        items:
                          type: object
                          required:
                            - key
                            - effect
                          properties:
                            key:
                              type: string
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$
                              maxLength: 253
                              description: Like a label's key.
                            value:
                              type: string
                              pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                              maxLength: 63
                              description: Like a label's value.
                            effect:
                              type: string
                              enum:
                                - NoSchedule
                                - PreferNoSchedule
                                - NoExecute
                              description: What it does to pods that do not tolerate it.
                  maxItems: 7
                  description: "The hosts of the control plane: one, or three."
                etcdList:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - ip
                  items:
                    type: object
                    required:
                      - ip
                    properties:
                      ip:
                        type: string
                        pattern: ^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])$
                        maxLength: 15
                        description: The host's own IPv4 address.
                  maxItems: 7
                  description: The hosts of a separate etcd. It cannot be changed.
                edgeList:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - ip
                  items:
                    type: object
                    required:
                      - ip
                    properties:
                      ip:
                        type: string
                        pattern: ^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])$
                        maxLength: 15
                        description: The host's own IPv4 address.
                      labels:
                        type: object
                        maxProperties: 20
                        additionalProperties:
                          type: string
                          pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                          maxLength: 63
                        description: Labels of its Node.
                        x-kubernetes-validations:
                          - rule: self.all(k, size(k) <= 253 && k.matches(r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$"))
                            message: a key is not a label's key, such as example.com/disk
                            messageExpression: "\"%s is not a label's key, such as example.com/disk\".format([self.filter(k, !(size(k) <= 253 && k.matches(r\"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?$\")))[0]])"
                      taints:
                        type: array
                        maxItems: 20
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                          - key
                          - effect
                        description: Taints of its Node.
                        items:
                          type: object
                          required:
                            - key
                            - effect
                          properties:
                            key:
                              type: string
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$
                              maxLength: 253
                              description: Like a label's key.
                            value:
                              type: string
                              pattern: ^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$
                              maxLength: 63
                              description: Like a label's value.
                            effect:
                              type: string
                              enum:
                                - NoSchedule
                                - PreferNoSchedule
                                - NoExecute
                              description: What it does to pods that do not tolerate it.
                  maxItems: 500
                  description: The hosts that join through KubeEdge.
                controlPlaneEndpoint:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?(:[1-9][0-9]{0,4})?$
                  maxLength: 260
                  description: HOST or HOST:PORT of your load balancer before the masters' port 6443. It cannot be changed.
                kubeEdge:
                  type: object
                  required:
                    - version
                  description: For edgeList.
                  properties:
                    version:
                      type: string
                      pattern: ^v?1\.(2[1-9]|[3-9][0-9])\.[0-9]+$
                      maxLength: 12
                      description: KubeEdge's, from 1.21.0.
                    address:
                      type: string
                      pattern: ^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])$
                      maxLength: 15
                      description: Where edge nodes reach cloudcore; by default, the first master's address.
                    taint:
                      type: boolean
                      description: Unless false, edge nodes have the taint node-role.kubernetes.io/edge:NoSchedule.
                withoutAddons:
                  type: array
                  maxItems: 3
                  items:
                    type: string
                    enum:
                      - kube-proxy
                      - coredns
                      - flannel
                  description: "For Kubeadm: core addons to leave out, such as flannel for another pod network."
                k3s:
                  type: object
                  description: For K3s.
                  properties:
                    disable:
                      type: array
                      maxItems: 6
                      items:
                        type: string
                        enum:
                          - traefik
                          - servicelb
                          - local-storage
                          - metrics-server
                          - coredns
                          - runtimes
                      description: Bundled parts to leave out, such as traefik and servicelb, which take ports 80 and 443.
                credentialsSecret:
                  type: object
                  required:
                    - name
                  description: "For Kops, EKS, GKE and AKS: a Secret in this namespace, with the cloud's credentials."
                  properties:
                    name:
                      type: string
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      maxLength: 253
                      description: The Secret's name.
                kops:
                  type: object
                  required:
                    - name
                    - stateStore
                    - cloud
                    - zones
                  description: "For Kops: the cluster that the kops program makes."
                  properties:
                    name:
                      type: string
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      maxLength: 253
                      description: Its name in kops, such as shop.k8s.local. It cannot be changed.
                    stateStore:
                      type: string
                      pattern: ^(s3|gs)://[a-z0-9][-\w.]*(/[-\w.]+)*/?$
                      maxLength: 300
                      description: "A bucket that exists: s3://… on AWS, gs://… on GCE. It cannot be changed."
                    cloud:
                      type: string
                      enum:
                        - aws
                        - gce
                      maxLength: 3
                      description: It cannot be changed.
                    project:
                      type: string
                      pattern: ^[a-z0-9][-a-z0-9.:]*$
                      maxLength: 100
                      description: On GCE, the project's ID. It cannot be changed.
                    zones:
                      type: array
                      minItems: 1
                      maxItems: 8
                      items:
                        type: string
                        pattern: ^[a-z]+(-[a-z]+)+(-[0-9]+|[0-9]+-)[a-z]$
                        maxLength: 40
                      description: Zones of one region. They cannot be changed.
                    controlPlaneCount:
                      type: integer
                      minimum: 1
                      maximum: 7
                      default: 1
                      description: An odd number of machines, one in each of the first zones. It cannot be changed.
                    controlPlaneType:
                      type: string
                      pattern: ^[a-z0-9][-a-z0-9.:]*$
                      maxLength: 100
                      description: The cloud's type of machine; by default, kops chooses.
                    nodeCount:
                      type: integer
                      minimum: 0
                      maximum: 5000
                      default: 2
                      description: Spread over the zones.
                    nodeType:
                      type: string
                      pattern: ^[a-z0-9][-a-z0-9.:]*$
                      maxLength: 100
                      description: The cloud's type of machine; by default, kops chooses.
                    cluster:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: Merged over the spec of kops' Cluster; null removes a field.
                    instanceGroups:
                      type: array
                      maxItems: 100
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                      description: Changes to the groups control-plane-ZONE and nodes-ZONE, and further groups.
                      items:
                        type: object
                        required:
                          - name
                          - spec
                        properties:
                          name:
                            type: string
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            maxLength: 63
                            description: The group's name.
                          spec:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Merged over the spec of kops' InstanceGroup.
                kubeconfigSecretRef:
                  type: object
                  required:
                    - name
                  description: "For Imported: a Secret in this namespace, with a kubeconfig that names no program and no file."
                  properties:
                    name:
                      type: string
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      maxLength: 253
                      description: The Secret's name.
                    key:
                      type: string
                      default: value
                      maxLength: 253
                      description: The key that holds it.
                nodePools:
                  type: array
                  maxItems: 100
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  description: "For EKS, GKE and AKS: pools that exist, and the sizes to keep them at. Others keep their size."
                  items:
                    type: object
                    required:
                      - name
                      - size
                    properties:
                      name:
                        type: string
                        pattern: ^[0-9A-Za-z][-\w]*$
                        maxLength: 63
                        description: Its name in the cloud.
                      size:
                        type: integer
                        minimum: 0
                        maximum: 5000
                        description: Its nodes; on GKE, in each of its zones.
                eks:
                  type: object
                  required:
                    - region
                    - name
                  description: "For EKS: the cluster, which must exist. It cannot be changed."
                  properties:
                    region:
                      type: string
                      pattern: ^[a-z]{2,4}(-[a-z]+)+-[0-9]+$
                      maxLength: 40
                      description: Such as eu-west-1.
                    name:
                      type: string
                      pattern: ^[0-9A-Za-z][-\w]*$
                      maxLength: 100
                      description: Its name in EKS.
                gke:
                  type: object
                  required:
                    - project
                    - location
                    - name
                  description: "For GKE: the cluster, which must exist. It cannot be changed."
                  properties:
                    project:
                      type: string
                      pattern: ^[a-z0-9][-a-z0-9.:]*$
                      maxLength: 100
                      description: The project's ID.
                    location:
                      type: string
                      pattern: ^[a-z][-a-z0-9]*$
                      maxLength: 40
                      description: Its region or zone.
                    name:
                      type: string
                      pattern: ^[a-z][-a-z0-9]*$
                      maxLength: 40
                      description: Its name in GKE.
                aks:
                  type: object
                  required:
                    - subscription
                    - resourceGroup
                    - name
                  description: "For AKS: the cluster, which must exist. It cannot be changed."
                  properties:
                    subscription:
                      type: string
                      pattern: ^[-0-9A-Fa-f]{36}$
                      maxLength: 36
                      description: The subscription's ID.
                    resourceGroup:
                      type: string
                      pattern: ^[-\w.()]*[-\w()]$
                      maxLength: 90
                      description: Its resource group.
                    name:
                      type: string
                      pattern: ^[0-9A-Za-z][-\w]*$
                      maxLength: 63
                      description: Its name in AKS.
                channel:
                  type: string
                  default: stable
                  pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
                  maxLength: 100
                  description: The channel to follow.
                patches:
                  type: array
                  maxItems: 500
                  description: Applied last, in order. Each is a partial object, or kustomize's {patch, target} with a strategic merge or JSON patch. One that matches nothing is an error.
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                imageRegistry:
                  type: string
                  pattern: ^[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?(/[a-z0-9._-]+)*/?$
                  description: A mirror, as HOST[:PORT][/PATH], that takes the place of every image's registry.
                tolerateControlPlane:
                  type: boolean
                  description: Adds the control-plane, master and not-ready tolerations to those that the pods have.
                nodeSelector:
                  type: object
                  additionalProperties:
                    type: string
                  description: Added to every pod template.
                suspend:
                  type: boolean
                  description: Writes none of the addon's objects until it is unset.
                dependsOn:
                  type: array
                  maxItems: 64
                  description: Addons that must be Ready before this one is installed or changed, and that outlive it.
                  items:
                    type: object
                    required:
                      - kind
                      - name
                    properties:
                      kind:
                        type: string
                        description: The addon's kind.
                      name:
                        type: string
                        description: The addon's name.
                      namespace:
                        type: string
                        description: The addon's namespace; by default, this resource's.
                      sameVersion:
                        type: boolean
                        description: It must also run the version that this one would take.
                adopt:
                  type: boolean
                  description: Takes over objects that exist and belong to no addon.
                deletionPolicy:
                  type: string
                  enum:
                    - Delete
                    - Orphan
                  default: Delete
                  description: Whether the objects go with this resource, or stay.
              required:
                - provider
              x-kubernetes-validations:
                - rule: "!has(self.podCIDR) || isCIDR(self.podCIDR) && cidr(self.podCIDR) in [cidr(self.podCIDR).masked()]"
                  message: podCIDR must be a network's first address and its length, such as 10.96.0.0/16
                - rule: "!has(self.serviceCIDR) || isCIDR(self.serviceCIDR) && cidr(self.serviceCIDR) in [cidr(self.serviceCIDR).masked()]"
                  message: serviceCIDR must be a network's first address and its length, such as 10.96.0.0/16
                - rule: "!has(self.podCIDR) || !has(self.serviceCIDR) || !isCIDR(self.podCIDR) || !isCIDR(self.serviceCIDR) || !(cidr(self.podCIDR).containsIP(cidr(self.serviceCIDR).ip()) || cidr(self.serviceCIDR).containsIP(cidr(self.podCIDR).ip()))"
                  message: podCIDR and serviceCIDR overlap
                - rule: has(self.provider) == has(oldSelf.provider) && (!has(self.provider) || self.provider == oldSelf.provider)
                  message: provider cannot be changed
                - rule: has(self.podCIDR) == has(oldSelf.podCIDR) && (!has(self.podCIDR) || self.podCIDR == oldSelf.podCIDR)
                  message: podCIDR cannot be changed
                - rule: has(self.serviceCIDR) == has(oldSelf.serviceCIDR) && (!has(self.serviceCIDR) || self.serviceCIDR == oldSelf.serviceCIDR)
                  message: serviceCIDR cannot be changed
                - rule: has(self.etcdList) == has(oldSelf.etcdList) && (!has(self.etcdList) || self.etcdList == oldSelf.etcdList)
                  message: etcdList cannot be changed
                - rule: has(self.controlPlaneEndpoint) == has(oldSelf.controlPlaneEndpoint) && (!has(self.controlPlaneEndpoint) || self.controlPlaneEndpoint == oldSelf.controlPlaneEndpoint)
                  message: controlPlaneEndpoint cannot be changed
                - rule: has(self.eks) == has(oldSelf.eks) && (!has(self.eks) || self.eks == oldSelf.eks)
                  message: eks cannot be changed
                - rule: has(self.gke) == has(oldSelf.gke) && (!has(self.gke) || self.gke == oldSelf.gke)
                  message: gke cannot be changed
                - rule: has(self.aks) == has(oldSelf.aks) && (!has(self.aks) || self.aks == oldSelf.aks)
                  message: aks cannot be changed
                - rule: "!has(self.hosted) || self.provider in [\"Hosted\"]"
                  message: hosted is only for provider Hosted
                - rule: "!has(self.job) || self.provider in [\"Hosted\",\"Kubeadm\",\"K3s\",\"Kops\"]"
                  message: job is only for provider Hosted or Kubeadm or K3s or Kops
                - rule: "!has(self.apiServer) || self.provider in [\"Hosted\",\"Kubeadm\",\"K3s\"]"
                  message: apiServer is only for provider Hosted or Kubeadm or K3s
                - rule: "!has(self.kubelet) || self.provider in [\"Hosted\",\"Kubeadm\",\"K3s\"]"
                  message: kubelet is only for provider Hosted or Kubeadm or K3s
                - rule: "!has(self.nodeList) || self.provider in [\"Hosted\",\"Kubeadm\",\"K3s\"]"
                  message: nodeList is only for provider Hosted or Kubeadm or K3s
                - rule: "!has(self.ssh) || self.provider in [\"Hosted\",\"Kubeadm\",\"K3s\"]"
                  message: ssh is only for provider Hosted or Kubeadm or K3s
                - rule: "!has(self.nodeCare) || self.provider in [\"Hosted\",\"Kubeadm\",\"K3s\"]"
                  message: nodeCare is only for provider Hosted or Kubeadm or K3s
                - rule: "!has(self.selfHealing) || self.provider in [\"Hosted\",\"Kubeadm\",\"K3s\"]"
                  message: selfHealing is only for provider Hosted or Kubeadm or K3s
                - rule: "!has(self.certificates) || self.provider in [\"Kubeadm\",\"K3s\"]"
                  message: certificates is only for provider Kubeadm or K3s
                - rule: "!has(self.snapshots) || self.provider in [\"Kubeadm\",\"K3s\"]"
                  message: snapshots is only for provider Kubeadm or K3s
                - rule: "!has(self.masterList) || self.provider in [\"Kubeadm\",\"K3s\"]"
                  message: masterList is only for provider Kubeadm or K3s
                - rule: "!has(self.etcdList) || self.provider in [\"Kubeadm\",\"K3s\"]"
                  message: etcdList is only for provider Kubeadm or K3s
                - rule: "!has(self.edgeList) || self.provider in [\"Kubeadm\",\"K3s\"]"
                  message: edgeList is only for provider Kubeadm or K3s
                - rule: "!has(self.controlPlaneEndpoint) || self.provider in [\"Kubeadm\",\"K3s\"]"
                  message: controlPlaneEndpoint is only for provider Kubeadm or K3s
                - rule: "!has(self.kubeEdge) || self.provider in [\"Kubeadm\",\"K3s\"]"
                  message: kubeEdge is only for provider Kubeadm or K3s
                - rule: "!has(self.withoutAddons) || self.provider in [\"Kubeadm\"]"
                  message: withoutAddons is only for provider Kubeadm
                - rule: "!has(self.k3s) || self.provider in [\"K3s\"]"
                  message: k3s is only for provider K3s
                - rule: "!has(self.credentialsSecret) || self.provider in [\"Kops\",\"EKS\",\"GKE\",\"AKS\"]"
                  message: credentialsSecret is only for provider Kops or EKS or GKE or AKS
                - rule: "!has(self.kops) || self.provider in [\"Kops\"]"
                  message: kops is only for provider Kops
                - rule: "!has(self.kubeconfigSecretRef) || self.provider in [\"Imported\"]"
                  message: kubeconfigSecretRef is only for provider Imported
                - rule: "!has(self.nodePools) || self.provider in [\"EKS\",\"GKE\",\"AKS\"]"
                  message: nodePools is only for provider EKS or GKE or AKS
                - rule: "!has(self.eks) || self.provider in [\"EKS\"]"
                  message: eks is only for provider EKS
                - rule: "!has(self.gke) || self.provider in [\"GKE\"]"
                  message: gke is only for provider GKE
                - rule: "!has(self.aks) || self.provider in [\"AKS\"]"
                  message: aks is only for provider AKS
                - rule: self.provider != "Hosted" || (has(self.kubeVersion))
                  message: provider Hosted needs kubeVersion
                - rule: "self.provider != \"Hosted\" || (has(self.podCIDR) == has(self.serviceCIDR) || !isCIDR((has(self.podCIDR) ? self.podCIDR : \"10.244.0.0/16\")) || !isCIDR((has(self.serviceCIDR) ? self.serviceCIDR : \"10.96.0.0/16\")) || !(cidr((has(self.podCIDR) ? self.podCIDR : \"10.244.0.0/16\")).containsIP(cidr((has(self.serviceCIDR) ? self.serviceCIDR : \"10.96.0.0/16\")).ip()) || cidr((has(self.serviceCIDR) ? self.serviceCIDR : \"10.96.0.0/16\")).containsIP(cidr((has(self.podCIDR) ? self.podCIDR : \"10.244.0.0/16\")).ip())))"
                  message: podCIDR and serviceCIDR overlap; their defaults are 10.244.0.0/16 and 10.96.0.0/16
                - rule: self.provider != "Hosted" || (!has(self.hosted) || !has(self.hosted.konnectivity) || self.hosted.port != self.hosted.konnectivity.port && !(self.hosted.port in [8132,8133,8134]))
                  message: hosted.port must differ from hosted.konnectivity.port, and from 8132, 8133, 8134, which the tunnel uses
                - rule: self.provider != "Hosted" || (!has(self.hosted) || self.hosted.serviceType != "NodePort" || has(self.hosted.address))
                  message: hosted.serviceType NodePort needs hosted.address, which leads to the nodes
                - rule: "self.provider != \"Hosted\" || ((!has(self.hosted) ? 3 : has(self.hosted.etcd.members) ? self.hosted.etcd.members : self.hosted.replicas) == (!has(oldSelf.hosted) ? 3 : has(oldSelf.hosted.etcd.members) ? oldSelf.hosted.etcd.members : oldSelf.hosted.replicas))"
                  message: the number of etcd's members cannot be changed; to change replicas, state it in hosted.etcd.members
                - rule: "self.provider != \"Hosted\" || ((has(self.hosted) && has(self.hosted.etcd.size) ? self.hosted.etcd.size : \"8Gi\") == (has(oldSelf.hosted) && has(oldSelf.hosted.etcd.size) ? oldSelf.hosted.etcd.size : \"8Gi\"))"
                  message: hosted.etcd.size cannot be changed; to grow a volume, edit its claim
                - rule: "self.provider != \"Hosted\" || ((has(self.hosted) && has(self.hosted.etcd.storageClassName) ? self.hosted.etcd.storageClassName : \"\") == (has(oldSelf.hosted) && has(oldSelf.hosted.etcd.storageClassName) ? oldSelf.hosted.etcd.storageClassName : \"\"))"
                  message: hosted.etcd.storageClassName cannot be changed; to grow a volume, edit its claim
                - rule: self.provider != "Hosted" || (!(has(self.nodeList) && size(self.nodeList) > 0) || has(self.ssh))
                  message: nodeList needs ssh
                - rule: self.provider != "Hosted" || (!(has(self.kubelet) && has(self.kubelet.crashLoopBackOff)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 32)
                  message: kubelet.crashLoopBackOff needs kubeVersion 1.32 or later
                - rule: self.provider != "Hosted" || (!(has(self.kubelet) && has(self.kubelet.singleProcessOOMKill)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 32)
                  message: kubelet.singleProcessOOMKill needs kubeVersion 1.32 or later
                - rule: self.provider != "Hosted" || (!(has(self.kubelet) && has(self.kubelet.imagePullCredentialsVerificationPolicy)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.imagePullCredentialsVerificationPolicy needs kubeVersion 1.33 or later
                - rule: self.provider != "Hosted" || (!(has(self.kubelet) && has(self.kubelet.mergeDefaultEvictionSettings)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.mergeDefaultEvictionSettings needs kubeVersion 1.33 or later
                - rule: self.provider != "Hosted" || (!(has(self.kubelet) && has(self.kubelet.preloadedImagesVerificationAllowlist)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.preloadedImagesVerificationAllowlist needs kubeVersion 1.33 or later
                - rule: self.provider != "Hosted" || (!(has(self.kubelet) && has(self.kubelet.userNamespaces)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.userNamespaces needs kubeVersion 1.33 or later
                - rule: self.provider != "Kubeadm" || (has(self.kubeVersion))
                  message: provider Kubeadm needs kubeVersion
                - rule: self.provider != "Kubeadm" || (has(self.ssh))
                  message: provider Kubeadm needs ssh
                - rule: "self.provider != \"Kubeadm\" || (has(self.podCIDR) == has(self.serviceCIDR) || !isCIDR((has(self.podCIDR) ? self.podCIDR : \"10.244.0.0/16\")) || !isCIDR((has(self.serviceCIDR) ? self.serviceCIDR : \"10.96.0.0/16\")) || !(cidr((has(self.podCIDR) ? self.podCIDR : \"10.244.0.0/16\")).containsIP(cidr((has(self.serviceCIDR) ? self.serviceCIDR : \"10.96.0.0/16\")).ip()) || cidr((has(self.serviceCIDR) ? self.serviceCIDR : \"10.96.0.0/16\")).containsIP(cidr((has(self.podCIDR) ? self.podCIDR : \"10.244.0.0/16\")).ip())))"
                  message: podCIDR and serviceCIDR overlap; their defaults are 10.244.0.0/16 and 10.96.0.0/16
                - rule: self.provider != "Kubeadm" || (!has(self.kubeVersion) || self.kubeVersion.matches(r"^v?1\.(3[1-9]|[4-9][0-9])\."))
                  message: kubeVersion must name a patch release of 1.31 or later, such as "1.34.3"
                - rule: self.provider != "Kubeadm" || ((has(self.masterList) && size(self.masterList) > 0))
                  message: masterList needs a host; the last master cannot be removed; add its successor first, or delete the cluster
                - rule: self.provider != "Kubeadm" || (!has(self.masterList) || size(self.masterList) < 2 || has(self.controlPlaneEndpoint))
                  message: more than one master needs controlPlaneEndpoint, from the cluster's start
                - rule: self.provider != "Kubeadm" || (!(has(self.edgeList) && size(self.edgeList) > 0) || has(self.kubeEdge))
                  message: edgeList needs kubeEdge.version
                - rule: self.provider != "Kubeadm" || (!has(self.masterList) || !has(self.nodeList) || self.masterList.all(m, self.nodeList.all(n, n.ip != m.ip)))
                  message: a host cannot be in both masterList and nodeList
                - rule: self.provider != "Kubeadm" || (!has(self.masterList) || !has(self.edgeList) || self.masterList.all(m, self.edgeList.all(n, n.ip != m.ip)))
                  message: a host cannot be in both masterList and edgeList
                - rule: self.provider != "Kubeadm" || (!has(self.certificates) || !has(self.certificates.renewBefore) || duration(self.certificates.renewBefore) >= duration("168h") && duration(self.certificates.renewBefore) <= duration("4320h"))
                  message: certificates.renewBefore must be from 168h to 4320h
                - rule: self.provider != "Kubeadm" || (!has(self.snapshots) || !has(self.snapshots.folder) || !self.snapshots.folder.matches("^/(tmp|run|dev|proc|sys|etc|var/(run|tmp|cache)|var/lib/(etcd|chandler-etcd|rancher|kubelet|cni))(/|$)"))
                  message: snapshots.folder must not be one that a reboot, a reset or a restore may empty
                - rule: self.provider != "Kubeadm" || (!(has(self.kubelet) && has(self.kubelet.crashLoopBackOff)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 32)
                  message: kubelet.crashLoopBackOff needs kubeVersion 1.32 or later
                - rule: self.provider != "Kubeadm" || (!(has(self.kubelet) && has(self.kubelet.singleProcessOOMKill)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 32)
                  message: kubelet.singleProcessOOMKill needs kubeVersion 1.32 or later
                - rule: self.provider != "Kubeadm" || (!(has(self.kubelet) && has(self.kubelet.imagePullCredentialsVerificationPolicy)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.imagePullCredentialsVerificationPolicy needs kubeVersion 1.33 or later
                - rule: self.provider != "Kubeadm" || (!(has(self.kubelet) && has(self.kubelet.mergeDefaultEvictionSettings)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.mergeDefaultEvictionSettings needs kubeVersion 1.33 or later
                - rule: self.provider != "Kubeadm" || (!(has(self.kubelet) && has(self.kubelet.preloadedImagesVerificationAllowlist)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.preloadedImagesVerificationAllowlist needs kubeVersion 1.33 or later
                - rule: self.provider != "Kubeadm" || (!(has(self.kubelet) && has(self.kubelet.userNamespaces)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.userNamespaces needs kubeVersion 1.33 or later
                - rule: self.provider != "K3s" || (has(self.kubeVersion))
                  message: provider K3s needs kubeVersion
                - rule: self.provider != "K3s" || (has(self.ssh))
                  message: provider K3s needs ssh
                - rule: "self.provider != \"K3s\" || (has(self.podCIDR) == has(self.serviceCIDR) || !isCIDR((has(self.podCIDR) ? self.podCIDR : \"10.244.0.0/16\")) || !isCIDR((has(self.serviceCIDR) ? self.serviceCIDR : \"10.96.0.0/16\")) || !(cidr((has(self.podCIDR) ? self.podCIDR : \"10.244.0.0/16\")).containsIP(cidr((has(self.serviceCIDR) ? self.serviceCIDR : \"10.96.0.0/16\")).ip()) || cidr((has(self.serviceCIDR) ? self.serviceCIDR : \"10.96.0.0/16\")).containsIP(cidr((has(self.podCIDR) ? self.podCIDR : \"10.244.0.0/16\")).ip())))"
                  message: podCIDR and serviceCIDR overlap; their defaults are 10.244.0.0/16 and 10.96.0.0/16
                - rule: self.provider != "K3s" || (!has(self.kubeVersion) || self.kubeVersion.matches(r"^v?1\.(3[1-9]|[4-9][0-9])\."))
                  message: kubeVersion must name a patch release of 1.31 or later, such as "1.34.3"
                - rule: self.provider != "K3s" || ((has(self.masterList) && size(self.masterList) > 0))
                  message: masterList needs a host; the last master cannot be removed; add its successor first, or delete the cluster
                - rule: self.provider != "K3s" || (!has(self.masterList) || size(self.masterList) < 2 || has(self.controlPlaneEndpoint))
                  message: more than one master needs controlPlaneEndpoint, from the cluster's start
                - rule: self.provider != "K3s" || (!(has(self.edgeList) && size(self.edgeList) > 0) || has(self.kubeEdge))
                  message: edgeList needs kubeEdge.version
                - rule: self.provider != "K3s" || (!has(self.masterList) || !has(self.nodeList) || self.masterList.all(m, self.nodeList.all(n, n.ip != m.ip)))
                  message: a host cannot be in both masterList and nodeList
                - rule: self.provider != "K3s" || (!has(self.masterList) || !has(self.edgeList) || self.masterList.all(m, self.edgeList.all(n, n.ip != m.ip)))
                  message: a host cannot be in both masterList and edgeList
                - rule: self.provider != "K3s" || (!has(self.certificates) || !has(self.certificates.renewBefore) || duration(self.certificates.renewBefore) >= duration("168h") && duration(self.certificates.renewBefore) <= duration("4320h"))
                  message: certificates.renewBefore must be from 168h to 4320h
                - rule: self.provider != "K3s" || (!has(self.snapshots) || !has(self.snapshots.folder) || !self.snapshots.folder.matches("^/(tmp|run|dev|proc|sys|etc|var/(run|tmp|cache)|var/lib/(etcd|chandler-etcd|rancher|kubelet|cni))(/|$)"))
                  message: snapshots.folder must not be one that a reboot, a reset or a restore may empty
                - rule: self.provider != "K3s" || (!(has(self.kubelet) && has(self.kubelet.crashLoopBackOff)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 32)
                  message: kubelet.crashLoopBackOff needs kubeVersion 1.32 or later
                - rule: self.provider != "K3s" || (!(has(self.kubelet) && has(self.kubelet.singleProcessOOMKill)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 32)
                  message: kubelet.singleProcessOOMKill needs kubeVersion 1.32 or later
                - rule: self.provider != "K3s" || (!(has(self.kubelet) && has(self.kubelet.imagePullCredentialsVerificationPolicy)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.imagePullCredentialsVerificationPolicy needs kubeVersion 1.33 or later
                - rule: self.provider != "K3s" || (!(has(self.kubelet) && has(self.kubelet.mergeDefaultEvictionSettings)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.mergeDefaultEvictionSettings needs kubeVersion 1.33 or later
                - rule: self.provider != "K3s" || (!(has(self.kubelet) && has(self.kubelet.preloadedImagesVerificationAllowlist)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.preloadedImagesVerificationAllowlist needs kubeVersion 1.33 or later
                - rule: self.provider != "K3s" || (!(has(self.kubelet) && has(self.kubelet.userNamespaces)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 33)
                  message: kubelet.userNamespaces needs kubeVersion 1.33 or later
                - rule: self.provider != "K3s" || (!(has(self.kubelet)) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= 32)
                  message: kubelet needs kubeVersion 1.32 or later
                - rule: self.provider != "Kops" || (has(self.kops))
                  message: provider Kops needs kops
                - rule: self.provider != "Kops" || (has(self.kubeVersion))
                  message: provider Kops needs kubeVersion
                - rule: self.provider != "Kops" || (has(self.credentialsSecret))
                  message: provider Kops needs credentialsSecret
                - rule: self.provider != "Kops" || (!has(self.kubeVersion) || self.kubeVersion.split(".").size() == 3)
                  message: kops needs an exact kubeVersion, such as "1.34.3"
                - rule: self.provider != "Kops" || (!has(self.kops) || (self.kops.stateStore.startsWith("s3") == (self.kops.cloud == "aws")))
                  message: kops.stateStore must be s3://… on AWS, and gs://… on GCE
                - rule: self.provider != "Kops" || (!has(self.kops) || (has(self.kops.project) == (self.kops.cloud == "gce")))
                  message: kops.project is needed on GCE, and only there
                - rule: self.provider != "Kops" || (!has(self.kops) || (self.kops.controlPlaneCount % 2 == 1 && self.kops.controlPlaneCount <= self.kops.zones.size()))
                  message: kops.controlPlaneCount must be odd, and at most the number of zones
                - rule: self.provider != "Kops" || (!has(self.kops) || (!has(oldSelf.kops) || !has(self.kops.name) || !has(oldSelf.kops.name) || self.kops.name == oldSelf.kops.name))
                  message: kops.name cannot be changed
                - rule: self.provider != "Kops" || (!has(self.kops) || (!has(oldSelf.kops) || !has(self.kops.stateStore) || !has(oldSelf.kops.stateStore) || self.kops.stateStore == oldSelf.kops.stateStore))
                  message: kops.stateStore cannot be changed
                - rule: self.provider != "Kops" || (!has(self.kops) || (!has(oldSelf.kops) || !has(self.kops.cloud) || !has(oldSelf.kops.cloud) || self.kops.cloud == oldSelf.kops.cloud))
                  message: kops.cloud cannot be changed
                - rule: self.provider != "Kops" || (!has(self.kops) || (!has(oldSelf.kops) || !has(self.kops.project) || !has(oldSelf.kops.project) || self.kops.project == oldSelf.kops.project))
                  message: kops.project cannot be changed
                - rule: self.provider != "Kops" || (!has(self.kops) || (!has(oldSelf.kops) || !has(self.kops.zones) || !has(oldSelf.kops.zones) || self.kops.zones == oldSelf.kops.zones))
                  message: kops.zones cannot be changed
                - rule: self.provider != "Kops" || (!has(self.kops) || (!has(oldSelf.kops) || !has(self.kops.controlPlaneCount) || !has(oldSelf.kops.controlPlaneCount) || self.kops.controlPlaneCount == oldSelf.kops.controlPlaneCount))
                  message: kops.controlPlaneCount cannot be changed
                - rule: self.provider != "Imported" || (has(self.kubeconfigSecretRef))
                  message: provider Imported needs kubeconfigSecretRef
                - rule: self.provider != "EKS" || (has(self.eks))
                  message: provider EKS needs eks
                - rule: self.provider != "EKS" || (has(self.credentialsSecret))
                  message: provider EKS needs credentialsSecret
                - rule: self.provider != "EKS" || (!has(self.kubeVersion) || self.kubeVersion.split(".").size() == 2)
                  message: EKS chooses the patch release itself, so kubeVersion must be like "1.34"
                - rule: self.provider != "GKE" || (has(self.gke))
                  message: provider GKE needs gke
                - rule: self.provider != "GKE" || (has(self.credentialsSecret))
                  message: provider GKE needs credentialsSecret
                - rule: self.provider != "AKS" || (has(self.aks))
                  message: provider AKS needs aks
                - rule: self.provider != "AKS" || (has(self.credentialsSecret))
                  message: provider AKS needs credentialsSecret
            status:
              type: object
              description: What the operator has applied and observed.
              default:
                observedGeneration: -1
              properties:
                conditions:
                  type: array
                  description: Ready, Reconciling and Stalled, as kstatus reads them. Others, such as Drifted, follow while they hold.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                        description: The condition's name.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        type: string
                        description: The cause, in one word.
                      message:
                        type: string
                        description: The object and the cause.
                      lastTransitionTime:
                        type: string
                        description: When the status last changed.
                        format: date-time
                      observedGeneration:
                        type: integer
                        description: The generation that it speaks of.
                observedGeneration:
                  type: integer
                  description: The generation that this status speaks of.
                appliedGeneration:
                  type: integer
                  description: The last generation whose objects were all applied.
                healthy:
                  type: boolean
                  description: Whether Ready is True.
                phase:
                  type: string
                  description: Prechecking, Creating, Running, Scaling, Upgrading, Updating, Restoring, Terminating or Failed.
                errors:
                  type: array
                  items:
                    type: string
                  description: What keeps the addon from being Ready.
                package:
                  type: string
                  description: The package that is applied.
                version:
                  type: string
                  description: The version that is applied.
                digest:
                  type: string
                  description: The digest of the content that is applied.
                inputs:
                  type: string
                  description: "The spec that is applied: as JSON, or as the digest of its stored copy, with its values and a chart's objects."
                attempt:
                  type: object
                  description: A change that is not healthy yet, is in its soak, or has been rolled back.
                  required:
                    - version
                    - digest
                    - asked
                    - startedAt
                  properties:
                    version:
                      type: string
                      description: The version that was tried.
                    digest:
                      type: string
                      description: The digest of its content.
                    asked:
                      type: string
                      description: A hash of the spec and the retry annotation, with which it was tried.
                    change:
                      type: string
                      description: A hash of the fields of the spec that shape the objects, and of the referenced values.
                    specOnly:
                      type: boolean
                      description: The package is the healthy one; only the spec or a value is new.
                    startedAt:
                      type: string
                      description: When its first object was written.
                      format: date-time
                    failure:
                      type: string
                      description: Why it was given up, if it was.
                    applied:
                      type: boolean
                      description: Whether all of its objects have been applied.
                    soak:
                      type: object
                      description: Set while it is in its soak.
                      required:
                        - since
                        - shape
                      properties:
                        since:
                          type: string
                          description: When it became healthy.
                          format: date-time
                        shape:
                          type: string
                          description: A hash of the objects' generations and sizes when they were last healthy.
                        disturbedAt:
                          type: string
                          description: Since when it is catching up with a change such as scaling.
                          format: date-time
                    passed:
                      type: boolean
                      description: It has been healthy for long enough; only the kind's steps are left.
                    blocked:
                      type: boolean
                      description: Whether its clock stands, since it waits for no fault of its own.
                    restored:
                      type: boolean
                      description: Whether the last healthy revision has been applied again.
                    kept:
                      type: array
                      items:
                        type: string
                      description: Objects with data, which were not rolled back.
                    keepsClaim:
                      type: boolean
                      description: Whether a claim is among them, so that its Secrets stay too.
                failedRevisions:
                  type: array
                  description: The revisions that failed before the one in attempt, newest first. None is tried again unasked.
                  items:
                    type: object
                    required:
                      - version
                      - digest
                      - asked
                      - startedAt
                    properties:
                      version:
                        type: string
                        description: The version that was tried.
                      digest:
                        type: string
                        description: The digest of its content.
                      asked:
                        type: string
                        description: A hash of the spec and the retry annotation, with which it was tried.
                      change:
                        type: string
                        description: A hash of the fields of the spec that shape the objects, and of the referenced values.
                      specOnly:
                        type: boolean
                        description: The package is the healthy one; only the spec or a value is new.
                      startedAt:
                        type: string
                        description: When its first object was written.
                        format: date-time
                      failure:
                        type: string
                        description: Why it was given up, if it was.
                partlyApplied:
                  type: array
                  description: The revisions that have been begun since the applied one, newest first. Their objects are repaired too.
                  items:
                    type: object
                    required:
                      - package
                      - version
                      - digest
                    properties:
                      package:
                        type: string
                        description: The package.
                      version:
                        type: string
                        description: Its version.
                      digest:
                        type: string
                        description: The digest of its content.
                      inputs:
                        type: string
                        description: Its spec, as in status.inputs.
                chartRelease:
                  type: object
                  description: "For a chart: its newest revision, and how far that has come."
                  required:
                    - revision
                    - action
                    - key
                    - package
                    - version
                    - digest
                    - run
                    - pending
                  properties:
                    revision:
                      type: integer
                      description: What the chart sees as .Release.Revision.
                    action:
                      type: string
                      description: Install, Upgrade, Rollback or Delete; Adopt for a Helm release, and Takeover for what 0.1.0 installed.
                    key:
                      type: string
                      description: A hash of all that starts a new revision when it changes.
                    kubeVersion:
                      type: string
                      description: The Kubernetes that it was rendered for. A newer minor version starts a new revision.
                    retry:
                      type: string
                      description: The value of the retry annotation with which it began.
                    package:
                      type: string
                      description: The package.
                    version:
                      type: string
                      description: Its version.
                    digest:
                      type: string
                      description: The digest of its content.
                    inputs:
                      type: string
                      description: The digest of its stored spec, values and objects.
                    run:
                      type: string
                      description: Names this run of hooks.
                    pending:
                      type: array
                      items:
                        type: string
                      description: "What is left to do, in order: hook events, objects, and helm-release for retiring Helm's records."
                    hook:
                      type: object
                      description: How far the hooks of the first pending event have come.
                      required:
                        - passed
                      properties:
                        passed:
                          type: integer
                          description: How many have passed.
                        running:
                          type: object
                          description: The Job or Pod that is waited for.
                          required:
                            - apiVersion
                            - kind
                            - name
                          properties:
                            apiVersion:
                              type: string
                              description: Its API version.
                            kind:
                              type: string
                              description: Its kind.
                            namespace:
                              type: string
                              description: Its namespace.
                            name:
                              type: string
                              description: Its name.
                        startedAt:
                          type: string
                          description: When it was made.
                          format: date-time
                        failure:
                          type: string
                          description: Why the next hook has failed.
                    deleteHooks:
                      type: boolean
                      description: Whether hooks must run when the addon is deleted.
                    readsSecrets:
                      type: boolean
                      description: Whether its objects hold values that lookup has read from Secrets.
                    completed:
                      type: object
                      additionalProperties:
                        type: string
                      description: The UIDs of the objects that hooks have added to. If one is made again, the hooks are owed again.
                backupRecovery:
                  type: object
                  description: Present for a while after a restore from a backup.
                  properties:
                    pending:
                      type: boolean
                      description: Whether the restored objects have yet to be taken back.
                    awaited:
                      type: array
                      description: The objects that have not been restored yet.
                      items:
                        type: object
                        required:
                          - apiVersion
                          - kind
                          - name
                        properties:
                          apiVersion:
                            type: string
                            description: Its API version.
                          kind:
                            type: string
                            description: Its kind.
                          namespace:
                            type: string
                            description: Its namespace, if it has one.
                          name:
                            type: string
                            description: Its name.
                deletionGuard:
                  type: object
                  description: Present while the objects have no owner reference to the resource, so that the operator deletes them.
                  properties:
                    ordered:
                      type: boolean
                      description: They must go in order, which the garbage collector would not keep.
                    witness:
                      type: string
                      description: The resource's UID, once it owns a ControllerRevision that shows a deletion with --cascade=orphan.
                replicas:
                  type: integer
                  description: The number of pods, for kinds that can be scaled.
                selector:
                  type: string
                  description: Their label selector.
                lastRetry:
                  type: string
                  description: The last value of the annotation addons.x-k8s.io/retry that was acted on.
                seenRetry:
                  type: string
                  description: The value of that annotation that this status speaks of, until lastRetry has it.
                availableVersion:
                  type: string
                  description: A newer version of the channel that is held back.
                inventory:
                  type: array
                  description: The addon's objects. Nothing else is ever deleted.
                  items:
                    type: object
                    required:
                      - apiVersion
                      - kind
                      - name
                    properties:
                      apiVersion:
                        type: string
                        description: The API version in which it was applied.
                      kind:
                        type: string
                        description: Its kind.
                      namespace:
                        type: string
                        description: Its namespace, if it has one.
                      name:
                        type: string
                        description: Its name.
                      uid:
                        type: string
                        description: Its UID.
                      rendered:
                        type: string
                        description: A hash of what was applied; absent until it has been.
                      fields:
                        type: string
                        description: A hash of the fields that the operator then owned, by which drift is seen.
                      replicas:
                        type: integer
                        description: The replica count that was last asked for.
                      scaledTo:
                        type: integer
                        description: "While it is recreated: the count that others had scaled it to."
                      spared:
                        type: boolean
                        description: A rollback has left it as a newer version made it.
                      unchecked:
                        type: boolean
                        description: This CRD's last change was not checked against stored objects.
                      wave:
                        type: integer
                        description: Its wave, unless that is 0.
                      filled:
                        type: array
                        items:
                          type: string
                        description: The fields that the package leaves empty, and that someone else has filled.
                      hook:
                        type: boolean
                        description: It is a chart's hook, and stays until the addon goes.
                      outcome:
                        type: string
                        enum:
                          - Complete
                          - Failed
                        description: How a Job ended.
                      retry:
                        type: string
                        description: The value of the retry annotation for which a Job was started, until lastRetry has it.
                      byHome:
                        type: boolean
                        description: "On the first entry: only the package's home namespace moves. Absent if 0.1.0 installed it."
                history:
                  type: array
                  description: The last few revisions that became healthy, newest first.
                  items:
                    type: object
                    required:
                      - package
                      - version
                      - digest
                      - time
                    properties:
                      package:
                        type: string
                        description: The package.
                      version:
                        type: string
                        description: Its version.
                      digest:
                        type: string
                        description: The digest of its content.
                      inputs:
                        type: string
                        description: The last spec with which it was healthy, as in status.inputs; only for the newest.
                      time:
                        type: string
                        description: When it became healthy.
                        format: date-time
                operation:
                  type: string
                  enum:
                    - Prechecking
                    - Creating
                    - Scaling
                    - Upgrading
                    - Updating
                    - Restoring
                  description: What is under way.
                kubeVersion:
                  type: string
                  maxLength: 20
                  description: The version that the cluster's API server last gave.
                kubeUpgrade:
                  type: object
                  required:
                    - to
                  description: The upgrade of Kubernetes that has begun, or is held.
                  properties:
                    to:
                      type: string
                      description: The version that was asked for.
                    held:
                      type: boolean
                      description: It has not begun, since addons block it.
                    heldAt:
                      type: string
                      description: The version that the cluster is kept on meanwhile.
                endpoint:
                  type: string
                  description: The address of that server.
                nodes:
                  type: integer
                  description: The number of nodes.
                job:
                  type: object
                  description: The latest Job.
                  required:
                    - name
                    - number
                    - operation
                    - state
                    - asked
                  properties:
                    name:
                      type: string
                      description: Its name.
                    number:
                      type: integer
                      description: Counts the cluster's Jobs.
                    operation:
                      type: string
                      description: What it is for, such as join.
                    hosts:
                      type: array
                      items:
                        type: string
                      description: The hosts that it acts on.
                    version:
                      type: string
                      description: What it installs.
                    state:
                      type: string
                      enum:
                        - Starting
                        - Running
                        - Succeeded
                        - Failed
                        - Cancelled
                      description: A Job is cancelled only before its pod has started.
                    asked:
                      type: string
                      description: A hash of the spec and the retry that it was started under.
                failure:
                  type: object
                  description: What has stopped the work on machines, until a retry or a change of the spec.
                  required:
                    - reason
                    - message
                    - asked
                  properties:
                    reason:
                      type: string
                      description: As in the conditions.
                    message:
                      type: string
                      description: Names the host and the task.
                    asked:
                      type: string
                      description: A hash of the spec and the retry that it happened under.
                certificatesExpireAt:
                  type: string
                  description: When the first certificate expires.
                authoritiesExpireAt:
                  type: string
                  description: "For Kubeadm and K3s: when the first CA expires. Nothing renews it."
                certificateCheck:
                  type: object
                  required:
                    - time
                    - asked
                    - found
                  description: The last reading of the hosts' certificates.
                  properties:
                    time:
                      type: string
                      description: When it ended.
                    asked:
                      type: string
                      description: A hash of the spec and the retry that it ended under.
                    error:
                      type: string
                      description: Why it failed, on some hosts or on all.
                    found:
                      type: string
                      description: A hash of the hosts as it left them.
                    missed:
                      type: array
                      items:
                        type: string
                      description: The hosts that it could not read.
                snapshots:
                  type: array
                  description: The snapshots of etcd, newest first.
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: Its file is NAME.db. For Hosted, spec.hosted.restore takes this.
                      time:
                        type: string
                        description: When it was taken.
                      hosts:
                        type: array
                        items:
                          type: string
                        description: "For Kubeadm and K3s: those that hold it."
                snapshotAttempt:
                  type: object
                  required:
                    - time
                    - asked
                  description: "For Kubeadm and K3s: the last attempt at a snapshot."
                  properties:
                    time:
                      type: string
                      description: When it ended.
                    asked:
                      type: string
                      description: A hash of the spec and the retry that it ended under.
                    error:
                      type: string
                      description: Why it failed, on some hosts or on all.
                    folder:
                      type: string
                      description: It has a folder for each host, named by its address.
                    onOneDisk:
                      type: boolean
                      description: Its only copy is on the disk of etcd's data.
                clusterID:
                  type: string
                  description: The mark that the cluster's hosts carry, in /etc/chandler/cluster.
                unresetHosts:
                  type: array
                  items:
                    type: string
                  description: Hosts that did not answer when they left. One that is listed again is reset first.
                machines:
                  type: array
                  maxItems: 2100
                  items:
                    type: object
                    required:
                      - ip
                      - role
                      - stage
                    properties:
                      ip:
                        type: string
                        maxLength: 15
                        description: Its address.
                      role:
                        type: string
                        enum:
                          - master
                          - node
                          - edge
                          - etcd
                        description: The list that it came from.
                      stage:
                        type: string
                        enum:
                          - New
                          - Checked
                          - Joining
                          - Joined
                          - Draining
                          - Returning
                          - Leaving
                          - Left
                        description: A Returning node has been upgraded, and is uncordoned once it is Ready.
                      node:
                        type: string
                        description: Its Node's name.
                      id:
                        type: string
                        description: A hash of its product UUID.
                      version:
                        type: string
                        maxLength: 20
                        description: "What it runs: Kubernetes', or on the edge KubeEdge's."
                      since:
                        type: string
                        description: When the wait began that a timeout limits.
                      remedy:
                        type: string
                        enum:
                          - restart
                          - reboot
                          - rejoin
                        description: What self-healing last tried.
                      settings:
                        type: object
                        properties:
                          apiServer:
                            type: string
                            description: Of the API server's settings and files, or unknown.
                          kubelet:
                            type: string
                            description: Of the kubelet's settings, or unknown.
                        description: Digests of the settings that it runs with, if it has any.
                      nextSettings:
                        type: object
                        properties:
                          apiServer:
                            type: string
                            description: Of the API server's settings and files, or unknown.
                          kubelet:
                            type: string
                            description: Of the kubelet's settings, or unknown.
                        description: Those that it has once its Job has succeeded.
                      certificatesExpireAt:
                        type: string
                        description: When its first certificate expires.
                      rolling:
                        type: string
                        enum:
                          - configure
                          - renew
                        description: The change that it is taking. No other host begins until this one is healthy.
                  description: The hosts, and how far each is.
                state:
                  type: object
                  description: "For Hosted: a copy of the ConfigMap NAME-state."
                  required:
                    - authorities
                    - podCIDR
                    - serviceCIDR
                    - members
                    - etcdState
                    - restored
                  properties:
                    authorities:
                      type: string
                      description: A hash of the CAs' certificates, and of the accounts' public key.
                    podCIDR:
                      type: string
                      description: As the cluster was made.
                    serviceCIDR:
                      type: string
                      description: As the cluster was made.
                    members:
                      type: string
                      description: The number of etcd's members.
                    address:
                      type: string
                      description: The API server's IP address.
                    etcdState:
                      type: string
                      enum:
                        - new
                        - existing
                      description: Whether etcd has ever run.
                    restored:
                      type: string
                      description: The number of the last restore, which names etcd's folder.
                      pattern: ^[0-9]+$
                    etcd:
                      type: string
                      description: The cluster's version that etcd has been moved to.
                    etcdTag:
                      type: string
                      description: The tag of etcd's image, which stays until an upgrade has its snapshot.
                    apiServer:
                      type: string
                      description: The version that the API servers have been moved to.
                    controllers:
                      type: string
                      description: The version that the controller manager and the scheduler have been moved to.
                    settled:
                      type: string
                      description: The last version that all of them ran.
                    snapshots:
                      type: string
                      description: The snapshots, newest first, each a line with its name, its time and its minRevision.
                    quota:
                      type: string
                      pattern: ^[0-9]+$
                      description: The bytes that etcd's database may take.
                    alarm:
                      type: string
                      description: NOSPACE, while etcd is full and refuses writes.
                    minRevision:
                      type: string
                      pattern: ^[0-9]+$
                      description: A revision that etcd has reached.
                    maxRevision:
                      type: string
                      pattern: ^[0-9]+$
                      description: A revision that etcd has not reached. A restore goes past it.
                    endpoints:
                      type: string
                      description: Set once the operator writes the endpoints of the Service kubernetes.
                caCertHash:
                  type: string
                  description: "For Hosted: the CA's hash, as kubeadm join takes it."
                kops:
                  type: object
                  description: What kops has been given.
                  properties:
                    sent:
                      type: string
                      description: A hash of the Cluster and InstanceGroups of the latest change.
                    applied:
                      type: boolean
                      description: Whether that change has succeeded.
                    version:
                      type: string
                      description: Kubernetes' version in the latest change that has.
                    renewalEnded:
                      type: string
                      description: When the latest renewal of the kubeconfig ended, well or not.
                cloudChange:
                  type: object
                  description: The change that the cloud is making, or has failed to make.
                  required:
                    - id
                    - attempt
                  properties:
                    id:
                      type: string
                      description: The cloud's name for it.
                    pool:
                      type: string
                      description: The node pool; absent for the control plane.
                    version:
                      type: string
                      description: The version that was asked for.
                    size:
                      type: integer
                      description: The size that was asked for.
                    attempt:
                      type: string
                      description: Changes with the spec's version and pools, and with each retry.
                    error:
                      type: string
                      description: Why it failed.
          x-kubernetes-validations:
            - rule: oldSelf.hasValue() || self.metadata.name.matches("^[a-z]([-a-z0-9]{0,34}[a-z0-9])?$")
              optionalOldSelf: true
              message: metadata.name must start with a letter, and have at most 36 letters, digits and dashes
            - rule: "!has(self.spec.kubeVersion) || has(oldSelf.spec.kubeVersion) && oldSelf.spec.kubeVersion == self.spec.kubeVersion || (has(oldSelf.status) && has(oldSelf.status.kubeVersion) ? int(self.spec.kubeVersion.split(\".\")[1]) <= int(oldSelf.status.kubeVersion.split(\".\")[1]) + 1 : !has(oldSelf.spec.kubeVersion) || has(oldSelf.status) && has(oldSelf.status.failure) || int(self.spec.kubeVersion.split(\".\")[1]) <= int(oldSelf.spec.kubeVersion.split(\".\")[1]) + 1)"
              message: spec.kubeVersion cannot skip a minor version
            - rule: "!has(self.spec.kubeVersion) || has(oldSelf.spec.kubeVersion) && oldSelf.spec.kubeVersion == self.spec.kubeVersion || (has(oldSelf.status) && has(oldSelf.status.kubeVersion) ? (int(self.spec.kubeVersion.split(\".\")[1]) > int(oldSelf.status.kubeVersion.split(\".\")[1]) || int(self.spec.kubeVersion.split(\".\")[1]) == int(oldSelf.status.kubeVersion.split(\".\")[1]) && (!(self.spec.kubeVersion.split(\".\").size() > 2 && oldSelf.status.kubeVersion.split(\".\").size() > 2) || int(self.spec.kubeVersion.split(\".\")[2]) >= int(oldSelf.status.kubeVersion.split(\".\")[2]))) : !has(oldSelf.spec.kubeVersion) || has(oldSelf.status) && has(oldSelf.status.failure) || (int(self.spec.kubeVersion.split(\".\")[1]) > int(oldSelf.spec.kubeVersion.split(\".\")[1]) || int(self.spec.kubeVersion.split(\".\")[1]) == int(oldSelf.spec.kubeVersion.split(\".\")[1]) && (!(self.spec.kubeVersion.split(\".\").size() > 2 && oldSelf.spec.kubeVersion.split(\".\").size() > 2) || int(self.spec.kubeVersion.split(\".\")[2]) >= int(oldSelf.spec.kubeVersion.split(\".\")[2]))))"
              message: spec.kubeVersion cannot be downgraded
            - rule: "!(has(oldSelf.status) && has(oldSelf.status.machines)) || !oldSelf.status.machines.exists(m, m.role == \"master\" && has(m.version)) || !has(self.spec.masterList) || self.spec.masterList == oldSelf.spec.masterList || oldSelf.status.machines.exists(m, m.role == \"master\" && has(m.version) && self.spec.masterList.exists(h, h.ip == m.ip))"
              message: "spec.masterList: the last master cannot be removed; add its successor first, or delete the cluster"
            - rule: "!(has(oldSelf.status) && has(oldSelf.status.machines)) || has(self.spec.ssh) || !has(oldSelf.spec.ssh)"
              message: spec.ssh is needed until the last host has left
            - rule: "!(has(oldSelf.status) && has(oldSelf.status.machines)) || !oldSelf.status.machines.exists(m, m.role == \"edge\" && has(m.version) && m.stage != \"Joining\") || !has(self.spec.masterList) || size(self.spec.masterList) == 0 || (has(self.spec.kubeEdge) && has(self.spec.kubeEdge.address) ? self.spec.kubeEdge.address : self.spec.masterList[0].ip) == (has(oldSelf.spec.kubeEdge) && has(oldSelf.spec.kubeEdge.address) ? oldSelf.spec.kubeEdge.address : oldSelf.spec.masterList[0].ip)"
              message: edge nodes know the cluster by kubeEdge.address, or else by the first master; it stays until they have left
            - rule: "!(has(self.spec.hosted) && self.spec.hosted.serviceType == \"NodePort\" && has(self.spec.hosted.port)) || self.spec.hosted.port >= int((has(self.spec.hosted.nodePortRange) ? self.spec.hosted.nodePortRange : \"30000-32767\").split(\"-\")[0]) && self.spec.hosted.port <= int((has(self.spec.hosted.nodePortRange) ? self.spec.hosted.nodePortRange : \"30000-32767\").split(\"-\")[1]) || oldSelf.hasValue() && has(oldSelf.value().spec.hosted) && oldSelf.value().spec.hosted.serviceType == \"NodePort\" && has(oldSelf.value().spec.hosted.port) && oldSelf.value().spec.hosted.port == self.spec.hosted.port"
              message: with NodePort, spec.hosted.port must be in 30000-32767, or in the range that spec.hosted.nodePortRange states
              optionalOldSelf: true
            - rule: "!(has(self.spec.hosted) && self.spec.hosted.serviceType == \"NodePort\" && has(self.spec.hosted.konnectivity)) || self.spec.hosted.konnectivity.port >= int((has(self.spec.hosted.nodePortRange) ? self.spec.hosted.nodePortRange : \"30000-32767\").split(\"-\")[0]) && self.spec.hosted.konnectivity.port <= int((has(self.spec.hosted.nodePortRange) ? self.spec.hosted.nodePortRange : \"30000-32767\").split(\"-\")[1]) || oldSelf.hasValue() && has(oldSelf.value().spec.hosted) && oldSelf.value().spec.hosted.serviceType == \"NodePort\" && has(oldSelf.value().spec.hosted.konnectivity) && oldSelf.value().spec.hosted.konnectivity.port == self.spec.hosted.konnectivity.port"
              message: with NodePort, spec.hosted.konnectivity.port must be in 30000-32767, or in the range that spec.hosted.nodePortRange states
              optionalOldSelf: true
