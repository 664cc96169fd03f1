apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: submariners.submariner.io
spec:
  group: submariner.io
  scope: Namespaced
  names: { kind: Submariner, plural: submariners }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: { type: object, x-kubernetes-preserve-unknown-fields: true }
            spec:
              type: object
              required:
                - broker
                - brokerK8sApiServer
                - brokerK8sRemoteNamespace
                - ceIPSecDebug
                - clusterCIDR
                - clusterID
                - debug
                - namespace
                - natEnabled
                - serviceCIDR
              properties:
                airGappedDeployment: { type: boolean }
                broker: { type: string }
                brokerK8sApiServer: { type: string }
                brokerK8sApiServerToken: { type: string }
                brokerK8sCA: { type: string }
                brokerK8sInsecure: { type: boolean }
                brokerK8sRemoteNamespace: { type: string }
                brokerK8sSecret: { type: string }
                cableDriver: { type: string }
                ceIPSecDebug: { type: boolean }
                ceIPSecForceUDPEncaps: { type: boolean }
                ceIPSecIKEPort: { type: integer }
                ceIPSecNATTPort: { type: integer }
                ceIPSecPSK: { type: string }
                ceIPSecPSKSecret: { type: string }
                ceIPSecPreferredServer: { type: boolean }
                ceIPSecUseOVNCertAuthMode: { type: boolean }
                clusterCIDR: { type: string }
                clusterID: { type: string }
                clustersetIPCIDR: { type: string }
                clustersetIPEnabled: { type: boolean }
                colorCodes: { type: string }
                customDomains: { type: array, items: { type: string } }
                debug: { type: boolean }
                disableIntraClusterConnectivity: { type: boolean }
                globalCIDR: { type: string }
                haltOnCertificateError: { type: boolean }
                hostedCluster: { type: boolean }
                imageOverrides: { type: object, additionalProperties: { type: string } }
                loadBalancerEnabled: { type: boolean }
                loadBalancerServiceAnnotations: { type: object, additionalProperties: { type: string } }
                namespace: { type: string }
                natEnabled: { type: boolean }
                nodeSelector: { type: object, additionalProperties: { type: string } }
                repository: { type: string }
                serviceCIDR: { type: string }
                serviceDiscoveryEnabled: { type: boolean }
                version: { type: string }
                connectionHealthCheck:
                  type: object
                  properties:
                    enabled: { type: boolean }
                    intervalSeconds: { type: integer }
                    maxPacketLossCount: { type: integer }
                coreDNSCustomConfig:
                  type: object
                  properties:
                    configMapName: { type: string }
                    key: { type: string }
                    namespace: { type: string }
                tolerations:
                  type: array
                  items: { type: object, x-kubernetes-preserve-unknown-fields: true }
