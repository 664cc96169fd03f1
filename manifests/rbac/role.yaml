# Generated. Do not edit.
# All of the operator's permissions. chandler's docs/concepts/trust.md says what they amount to.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: chandler
rules:
  # The addon resources. Patching one sets its finalizer.
  - apiGroups: [addons.x-k8s.io]
    resources:
      - addons
      - addonsets
      - apps
      - coredns
      - dashboards
      - kubeproxies
      - kubernetesclusters
      - memcacheds
      - metricsservers
      - submariners
    verbs: [get, list, watch, patch]
  - apiGroups: [addons.x-k8s.io]
    resources:
      - addons/finalizers
      - addonsets/finalizers
      - apps/finalizers
      - coredns/finalizers
      - dashboards/finalizers
      - kubeproxies/finalizers
      - kubernetesclusters/finalizers
      - memcacheds/finalizers
      - metricsservers/finalizers
      - submariners/finalizers
    verbs: [update]
  - apiGroups: [addons.x-k8s.io]
    resources:
      - addons/status
      - addonsets/status
      - apps/status
      - coredns/status
      - dashboards/status
      - kubeproxies/status
      - kubernetesclusters/status
      - memcacheds/status
      - metricsservers/status
      - submariners/status
    verbs: [patch]

  # Running the loop: events, trust, facts about the cluster, autoscalers, and guarding against an uninstall.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [cluster-info, kube-proxy, kubelet-config]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [services]
    resourceNames: [kube-dns, kubernetes]
    verbs: [get]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames: [chandler-uninstall-guard]
    verbs: [get, create, patch, delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get]

  # A witness that shows kubectl delete --cascade=orphan, for an addon whose objects have no owner reference.
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [get, create, patch, delete]

  # Registering its own webhooks.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [chandler]
    verbs: [get, create, patch, delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [memcacheds.addons.x-k8s.io]
    verbs: [patch]

  # spec.serviceAccountName. This amounts to admin; a patch can take it out, if no addon uses that field.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, impersonate]

  # spec.cluster, whose kubeconfig is in a Secret.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]

  # spec.parametersFrom.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]

  # spec.targetNamespace, which is made if it is missing.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [create]

  # All that the kinds which stay in their namespace may make.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [persistentvolumeclaims, services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [monitoring.coreos.com]
    resources: [servicemonitors]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]

  # Telling a bad version from a node that is down, or from a claim that waits for a pod.
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get]

  # The objects of the packages.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [daemonsets, statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [submariner.io]
    resources: [brokers, servicediscoveries, submariners]
    verbs: [get, list, watch, create, patch, delete]

  # What the packages grant. Kubernetes lets an account grant only what it holds, or a role that it may bind.
  - apiGroups: [""]
    resources: [configmaps, serviceaccounts, services]
    verbs: [update]
  - apiGroups: [""]
    resources: [endpoints]
    verbs: [get, list, watch, create, delete, update]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, watch, update]
  - apiGroups: [""]
    resources: [nodes/metrics]
    verbs: [get]
  - apiGroups: [""]
    resources: [nodes/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, watch, patch, update]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [deletecollection, update]
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: [dashboard-metrics-scraper, "http:dashboard-metrics-scraper"]
    verbs: [get]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [update]
  - apiGroups: [apps]
    resources: [daemonsets, deployments]
    verbs: [update]
  - apiGroups: [apps]
    resources: [deployments/finalizers]
    resourceNames: [submariner-operator]
    verbs: [update]
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [networks]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, delete, update]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch, create, patch, delete, deletecollection, update]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices/restricted]
    verbs: [get, list, watch, create, patch, delete, deletecollection, update]
  - apiGroups: [metrics.k8s.io]
    resources: [nodes, pods]
    verbs: [get, list, watch]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceexports]
    verbs: [get, list, watch]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceexports/status]
    verbs: [update]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports, serviceimports/status]
    verbs: [get, list, watch, create, patch, delete, update]
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [get, list]
  - apiGroups: [operator.openshift.io]
    resources: [dnses]
    verbs: [get, update]
  - apiGroups: [operator.tigera.io]
    resources: [installations]
    verbs: [get, update]
  - apiGroups: [projectcalico.org]
    resources: [ippools]
    verbs: [get, create, delete, deletecollection, update]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: ["system:auth-delegator", "system:node-proxier"]
    verbs: [bind]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles]
    resourceNames: [extension-apiserver-authentication-reader]
    verbs: [bind]
  - apiGroups: [submariner.io]
    resources: [brokers, servicediscoveries, servicediscoveries/finalizers, submariners, submariners/finalizers]
    verbs: [update]
  - apiGroups: [submariner.io]
    resources:
      - brokers/status
      - gatewayroutes
      - gateways
      - nongatewayroutes
      - routeagents
      - servicediscoveries/status
      - submariners/status
    verbs: [get, list, watch, create, delete, update]
  - apiGroups: [submariner.io]
    resources: [clusterglobalegressips, globalegressips, globalingressips]
    verbs: [get, list, watch, create, delete, deletecollection, update]
  - apiGroups: [submariner.io]
    resources: [clusterglobalegressips/status, globalegressips/status, globalingressips/status]
    verbs: [get, update]
  - apiGroups: [submariner.io]
    resources: [clusters, endpoints]
    verbs: [get, list, watch, create, patch, delete, update]
  - nonResourceURLs: ["/metrics"]
    verbs: [get]

  # Losing no data: checking and migrating the objects of the packages' CRDs, and keeping claims.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions/status]
    resourceNames:
      - brokers.submariner.io
      - clusters.submariner.io
      - endpoints.submariner.io
      - servicediscoveries.submariner.io
      - serviceimports.multicluster.x-k8s.io
      - submariners.submariner.io
    verbs: [patch]

  # What Dashboard needs beyond those.
  - apiGroups: [""]
    resources: [services]
    resourceNames: [dashboard-metrics-scraper, heapster]
    verbs: [proxy]
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: [heapster, "http:heapster:", "https:heapster:"]
    verbs: [get]
  - apiGroups: [app.k8s.io]
    resources: [applications]
    verbs: [get, list, watch, create, patch, delete]

  # What Submariner needs beyond those.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]

  # What KubernetesCluster needs beyond those.
  - apiGroups: [addons.x-k8s.io]
    resources: [addons, apps, coredns, dashboards, kubeproxies, memcacheds, metricsservers, submariners]
    verbs: [create, delete]

  # What AddonSet needs beyond those.
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [list, watch]
---
# For your own packages: the rules of every ClusterRole with this label are added here.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: chandler-extensions
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        addons.x-k8s.io/aggregate-to-chandler: "true"
---
# What the operator keeps in its own namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: chandler
  namespace: chandler-system
rules:
  # Leader election.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, patch]

  # The content that addons run on, for rollback and repair.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, patch, delete]
