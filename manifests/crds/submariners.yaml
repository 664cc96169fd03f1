# Generated. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: submariners.addons.x-k8s.io
spec:
  group: addons.x-k8s.io
  scope: Namespaced
  names:
    kind: Submariner
    listKind: SubmarinerList
    plural: submariners
    singular: submariner
    categories:
      - addons
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Role
          type: string
          jsonPath: .status.role
        - name: Cluster
          type: string
          jsonPath: .status.clusterID
        - name: Global CIDR
          type: string
          jsonPath: .status.globalCIDR
          priority: 1
        - name: Version
          type: string
          jsonPath: .status.version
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
          description: Submariner makes this cluster a broker, a member of a broker's set of connected clusters, or both.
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
                action:
                  type: string
                  enum:
                    - broker
                    - join
                    - all
                  default: broker
                  description: Whether this cluster is the broker, joins one, or both.
                  x-kubernetes-validations:
                    - rule: (self == 'join') == (oldSelf == 'join')
                      message: can change only between broker and all; to change brokers, delete the resource and make another
                brokerConfig:
                  type: object
                  description: For the actions broker and all. Members follow these settings.
                  properties:
                    publicAPIServerURL:
                      type: string
                      maxLength: 500
                      description: The https address at which members reach this cluster's API server; by default, discovered.
                    connectivityEnabled:
                      type: boolean
                      default: true
                      description: Joins the members' networks by tunnels.
                    serviceDiscoveryEnabled:
                      type: boolean
                      default: false
                      description: Runs Lighthouse, which answers for exported Services.
                    globalnetEnable:
                      type: boolean
                      default: false
                      description: Gives each member a global range, so that their own CIDRs may overlap.
                    globalnetCIDRRange:
                      type: string
                      maxLength: 50
                      default: 242.0.0.0/8
                      description: What the global ranges are taken from.
                    defaultGlobalnetClusterSize:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                      default: 65536
                      description: The addresses in a member's global range, rounded up to a power of two.
                    defaultCustomDomains:
                      type: array
                      maxItems: 50
                      items:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        maxLength: 253
                      x-kubernetes-list-type: set
                      description: Domains that Lighthouse serves besides clusterset.local.
                joinConfig:
                  type: object
                  description: For the actions join and all.
                  required:
                    - clusterID
                  properties:
                    clusterID:
                      type: string
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 63
                      description: This cluster's name among the members.
                    clusterCIDR:
                      type: string
                      maxLength: 50
                      description: The pods' IPv4 range; by default, discovered.
                    serviceCIDR:
                      type: string
                      maxLength: 50
                      description: The Services' IPv4 range; by default, discovered.
                    globalnetCIDR:
                      type: string
                      maxLength: 50
                      description: Asks for this global range.
                    globalnetClusterSize:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                      description: Asks for a global range of this size; by default, the broker's.
                    globalnetEnabled:
                      type: boolean
                      description: If set, the broker's setting of Globalnet must be the same.
                    cableDriver:
                      type: string
                      enum:
                        - libreswan
                        - wireguard
                        - vxlan
                      default: libreswan
                      description: The kind of tunnel. All members need the same.
                    nattPort:
                      type: integer
                      minimum: 1
                      maximum: 65535
                      default: 4500
                      description: The tunnels' UDP port.
                    ikePort:
                      type: integer
                      description: Submariner has no setting for it any more, so it can only be 500.
                    natTraversal:
                      type: boolean
                      default: true
                      description: Lets gateways reach each other through NAT.
                    preferredServer:
                      type: boolean
                      default: false
                      description: Has other gateways dial this one.
                    forceUDPEncaps:
                      type: boolean
                      default: false
                      description: Wraps IPsec in UDP even without NAT.
                    loadBalancerEnabled:
                      type: boolean
                      default: false
                      description: Puts a load balancer before the gateways.
                    airGappedDeployment:
                      type: boolean
                      description: Keeps gateways from asking the internet for their public IP. Without internet, they need it to start.
                    labelGateway:
                      type: boolean
                      default: true
                      description: Labels a node as the gateway, if none is.
                    healthCheckEnable:
                      type: boolean
                      default: true
                      description: Has gateways ping each other.
                    healthCheckInterval:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                      default: 1
                      description: Seconds between pings.
                    healthCheckMaxPacketLossCount:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                      default: 5
                      description: Lost pings that mean an error.
                    customDomains:
                      type: array
                      maxItems: 50
                      items:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        maxLength: 253
                      x-kubernetes-list-type: set
                      description: In place of the broker's defaultCustomDomains.
                    corednsCustomConfigMap:
                      type: string
                      pattern: ^([a-z0-9-]+/)?[a-z0-9.-]+$
                      maxLength: 317
                      description: "[NAMESPACE/]NAME of the ConfigMap for Lighthouse's DNS settings; by default, discovered."
                    repository:
                      type: string
                      pattern: ^[^\s@]*[^\s@/]$
                      description: Where Submariner's images are.
                    imageVersion:
                      type: string
                      pattern: ^\w[\w.-]*$
                      description: Their tag; by default, the package's.
                    imageOverrideArr:
                      type: array
                      items:
                        type: string
                        pattern: ^[^=\s]+=\S+$
                      description: Single images, each as COMPONENT=IMAGE.
                    submarinerDebug:
                      type: boolean
                      default: false
                      description: Makes Submariner's logs verbose.
                    ipsecDebug:
                      type: boolean
                      default: false
                      description: Makes IPsec's logs verbose.
                cloudPrepareConfig:
                  type: object
                  description: "Opens the cloud's firewall for the gateways: GCP's if gcp is given, and else AWS's."
                  required:
                    - credentialsSecret
                  properties:
                    credentialsSecret:
                      type: object
                      description: A Secret in the resource's namespace.
                      required:
                        - name
                      properties:
                        name:
                          type: string
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          maxLength: 253
                          description: Its name.
                    infraID:
                      type: string
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 63
                      description: Starts the names of what is made in the cloud; by default, the clusterID.
                    region:
                      type: string
                      pattern: ^[a-z]{2,4}(-[a-z]+)+-[0-9]+$
                      description: The AWS region; by default, the gateways'.
                    aws:
                      type: object
                      description: Which of the nodes become gateways. No instance is ever launched.
                      properties:
                        gatewayInstance:
                          type: string
                          maxLength: 63
                          description: Labels only nodes of this instance type.
                        gateways:
                          type: integer
                          minimum: 1
                          maximum: 10
                          description: How many to have; by default, 1.
                    gcp:
                      type: object
                      description: Chooses GCP. It may be empty.
                      properties:
                        networkProject:
                          type: string
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          maxLength: 63
                          description: The host project of a Shared VPC; by default, the nodes' project.
                leaveTimeoutSeconds:
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                  default: 300
                  description: How long leaving waits for a broker or a cloud that fails, before it goes on without.
                channel:
                  type: string
                  default: stable
                  pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
                  maxLength: 100
                  description: The channel to follow.
                version:
                  type: string
                  minLength: 1
                  maxLength: 100
                  description: An exact version, or a semver range. By default, the channel's newest that suits the cluster.
                digest:
                  type: string
                  pattern: ^sha256:[0-9a-f]{64}$
                  description: Refuses a package with any other content.
                patches:
                  type: array
                  maxItems: 500
                  description: Applied last, in order. Each is a partial object, or kustomize's {patch, target} with a strategic merge or JSON patch. One that matches nothing is an error.
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                images:
                  type: array
                  description: Image overrides, as in kustomize. One that matches nothing is an error.
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        minLength: 1
                        description: The image as the package names it, without its tag.
                      newName:
                        type: string
                        minLength: 1
                        description: The name to use in its place.
                      newTag:
                        type: string
                        pattern: ^\w[\w.-]*$
                        description: The tag to use.
                      minTag:
                        type: string
                        pattern: ^v?\d+\.\d+(\.\d+)?(-[\w.-]+)?$
                        description: A tag to use only while the package's is an older version. Not with newTag or digest.
                      digest:
                        type: string
                        pattern: ^[a-z0-9]+:[0-9a-f]+$
                        description: The digest to use.
                imageRegistry:
                  type: string
                  pattern: ^[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?(/[a-z0-9._-]+)*/?$
                  description: A mirror, as HOST[:PORT][/PATH], that takes the place of every image's registry.
                apiServerEndpoint:
                  type: object
                  required:
                    - host
                  description: Sets KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT in every container.
                  properties:
                    host:
                      type: string
                      pattern: ^[A-Za-z0-9.:-]+$
                      maxLength: 253
                      description: A host name or an IP address.
                    port:
                      type: integer
                      minimum: 1
                      maximum: 65535
                      default: 6443
                      description: The API server's port.
                tolerateControlPlane:
                  type: boolean
                  description: Adds the control-plane, master and not-ready tolerations to those that the pods have.
                nodeSelector:
                  type: object
                  additionalProperties:
                    type: string
                  description: Added to every pod template.
                ignoreFields:
                  type: array
                  description: Fields that are left to others once their object exists.
                  items:
                    type: object
                    properties:
                      target:
                        type: object
                        description: Picks objects by kind and by name. A part that is left out matches all.
                        properties:
                          kind:
                            type: string
                            description: The objects' kind.
                          name:
                            type: string
                            description: The object's name, in the package or as applied.
                      paths:
                        type: array
                        minItems: 1
                        items:
                          type: string
                        description: Such as spec.replicas, /spec/replicas or data[config.yaml]. If absent, the whole object.
                healthChecks:
                  type: array
                  maxItems: 32
                  description: Health rules in CEL, in place of the built-in ones. The first of inProgress, failed and current that is true decides.
                  items:
                    type: object
                    required:
                      - apiVersion
                      - current
                    properties:
                      apiVersion:
                        type: string
                        minLength: 1
                        maxLength: 320
                        description: Only its group counts.
                      kind:
                        type: string
                        minLength: 1
                        maxLength: 63
                        description: If absent, every kind of the group.
                      current:
                        type: string
                        minLength: 1
                        maxLength: 2000
                        description: True if the object is healthy.
                      inProgress:
                        type: string
                        minLength: 1
                        maxLength: 2000
                        description: True while it is too early to tell.
                      failed:
                        type: string
                        minLength: 1
                        maxLength: 2000
                        description: True if the object has failed.
                driftPolicy:
                  type: string
                  enum:
                    - Repair
                    - Strict
                  description: What kubectl adds to an object is reported in the condition Drifted (Repair, the default), or removed (Strict).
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
                upgrade:
                  type: object
                  description: When a new version is taken, and what happens if it does not get healthy.
                  properties:
                    approval:
                      type: string
                      enum:
                        - Automatic
                        - Manual
                      default: Automatic
                      description: With Manual, a new version waits in status.availableVersion until approvedVersion names it.
                    approvedVersion:
                      type: string
                      maxLength: 100
                      description: The version that may be taken.
                    timeout:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      default: 5m
                      description: How long a new version has to get healthy.
                    rollback:
                      type: boolean
                      default: true
                      description: Restores the last healthy revision after the timeout.
                    rollbackOn:
                      type: string
                      enum:
                        - Upgrade
                        - AnyChange
                      description: Upgrade, the default, rolls back a new version. AnyChange also rolls back a change of the spec, or of a value that it refers to.
                    soak:
                      type: string
                      pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                      maxLength: 20
                      description: How long a change that can be rolled back must stay healthy before it counts. Ready waits for it.
                    test:
                      type: boolean
                      description: Runs a chart's test hooks after an install or upgrade. A failure is unhealthy.
                    window:
                      type: object
                      required:
                        - schedule
                        - duration
                      description: Upgrades start only while it is open, unless spec.version asks for them.
                      properties:
                        schedule:
                          type: string
                          minLength: 1
                          maxLength: 200
                          description: "When it opens, in cron: \"0 2 * * sat\"."
                        duration:
                          type: string
                          pattern: ^(?:([0-9]+(?:\.[0-9]+)?)(ms|s|m|h))+$
                          maxLength: 20
                          description: How long it stays open, such as 2h.
                        timeZone:
                          type: string
                          default: UTC
                          maxLength: 100
                          description: Such as Europe/Berlin.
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
                serviceAccountName:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                  maxLength: 253
                  description: An account in this namespace, whose permissions are used in place of the operator's.
              default: {}
              x-kubernetes-validations:
                - rule: "!has(self.action) || self.action == 'broker' || has(self.joinConfig)"
                  message: the actions join and all need joinConfig.clusterID
                - rule: (has(self.action) && self.action != 'broker') || !(has(self.joinConfig) || has(self.cloudPrepareConfig))
                  message: joinConfig and cloudPrepareConfig need the action join or all
                - rule: "!has(self.action) || self.action != 'join' || !has(self.brokerConfig)"
                  message: brokerConfig needs the action broker or all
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
                  description: Current, Applying, InProgress, Failed, Suspended or Terminating.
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
                role:
                  type: string
                  description: Broker, Member or BrokerAndMember.
                brokerURL:
                  type: string
                  description: The broker's address, as members dial it.
                members:
                  type: array
                  items:
                    type: string
                  description: On a broker, the IDs of the clusters that have joined.
                clusterID:
                  type: string
                  description: The name under which this cluster has joined.
                clusterCIDR:
                  type: string
                  description: The pods' range.
                serviceCIDR:
                  type: string
                  description: The Services' range.
                globalCIDR:
                  type: string
                  description: The range that Globalnet has given this cluster.
                gateways:
                  type: array
                  items:
                    type: string
                  description: The nodes that are labelled as gateways.
                connections:
                  type: array
                  description: The tunnels, as submariner-operator reports them.
                  items:
                    type: object
                    properties:
                      clusterID:
                        type: string
                        description: The other cluster.
                      gateway:
                        type: string
                        description: The local gateway.
                      status:
                        type: string
                        description: connected, connecting or error.
                      message:
                        type: string
                        description: The gateway's words on it.
                      address:
                        type: string
                        description: The address of the other gateway.
                      subnets:
                        type: array
                        items:
                          type: string
                        description: The ranges that the tunnel leads to.
                cloud:
                  type: object
                  description: Where firewall rules have been made, and are to be removed.
                  required:
                    - provider
                    - prefix
                    - location
                    - credentialsSecret
                  properties:
                    provider:
                      type: string
                      enum:
                        - aws
                        - gcp
                      description: The cloud.
                    prefix:
                      type: string
                      description: What their names start with.
                    location:
                      type: string
                      description: The AWS region, or the GCP project of the nodes.
                    networkProject:
                      type: string
                      description: The GCP project of the network, if it is another.
                    credentialsSecret:
                      type: string
                      description: The Secret that was used.
                failingToLeaveSince:
                  type: string
                  description: When the wait of spec.leaveTimeoutSeconds began.
                  format: date-time
