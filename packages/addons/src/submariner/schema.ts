// Knitnet's spec, field for field, and the little that it lacks.
import { AWS_REGION_PATTERN } from "@chandler/clouds";
import type { CommonSpec, Infer, InferFields } from "@chandler/declarative";
import { DNS_LABEL_PATTERN, DNS_NAME_PATTERN, validate } from "@chandler/declarative/kit";

const cidr = { type: "string", maxLength: 50 } as const;
const size = { type: "integer", minimum: 0, maximum: 2 ** 31 - 1 } as const;
const label = { type: "string", pattern: DNS_LABEL_PATTERN, maxLength: 63 } as const;
const domain = { type: "string", pattern: DNS_NAME_PATTERN, maxLength: 253 } as const;
const domains = { type: "array", maxItems: 50, items: domain, "x-kubernetes-list-type": "set" } as const;

function flag(byDefault: boolean, description: string): { type: "boolean"; default: boolean; description: string } {
  return { type: "boolean", default: byDefault, description };
}

const brokerConfig = {
  type: "object",
  description: "For the actions broker and all. Members follow these settings.",
  properties: {
    publicAPIServerURL: {
      type: "string",
      maxLength: 500,
      description: "The https address at which members reach this cluster's API server; by default, discovered.",
    },
    connectivityEnabled: flag(true, "Joins the members' networks by tunnels."),
    serviceDiscoveryEnabled: flag(false, "Runs Lighthouse, which answers for exported Services."),
    globalnetEnable: flag(false, "Gives each member a global range, so that their own CIDRs may overlap."),
    globalnetCIDRRange: { ...cidr, default: "242.0.0.0/8", description: "What the global ranges are taken from." },
    defaultGlobalnetClusterSize: {
      ...size,
      minimum: 1,
      default: 65536,
      description: "The addresses in a member's global range, rounded up to a power of two.",
    },
    defaultCustomDomains: { ...domains, description: "Domains that Lighthouse serves besides clusterset.local." },
  },
} as const;

const joinConfig = {
  type: "object",
  description: "For the actions join and all.",
  required: ["clusterID"],
  properties: {
    clusterID: { ...label, description: "This cluster's name among the members." },
    clusterCIDR: { ...cidr, description: "The pods' IPv4 range; by default, discovered." },
    serviceCIDR: { ...cidr, description: "The Services' IPv4 range; by default, discovered." },
    globalnetCIDR: { ...cidr, description: "Asks for this global range." },
    globalnetClusterSize: { ...size, description: "Asks for a global range of this size; by default, the broker's." },
    globalnetEnabled: { type: "boolean", description: "If set, the broker's setting of Globalnet must be the same." },
    cableDriver: {
      type: "string",
      enum: ["libreswan", "wireguard", "vxlan"],
      default: "libreswan",
      description: "The kind of tunnel. All members need the same.",
    },
    nattPort: { type: "integer", minimum: 1, maximum: 65535, default: 4500, description: "The tunnels' UDP port." },
    ikePort: { type: "integer", description: "Submariner has no setting for it any more, so it can only be 500." },
    natTraversal: flag(true, "Lets gateways reach each other through NAT."),
    preferredServer: flag(false, "Has other gateways dial this one."),
    forceUDPEncaps: flag(false, "Wraps IPsec in UDP even without NAT."),
    loadBalancerEnabled: flag(false, "Puts a load balancer before the gateways."),
    airGappedDeployment: {
      type: "boolean",
      description:
        "Keeps gateways from asking the internet for their public IP. Without internet, they need it to start.",
    },
    labelGateway: flag(true, "Labels a node as the gateway, if none is."),
    healthCheckEnable: flag(true, "Has gateways ping each other."),
    healthCheckInterval: { ...size, minimum: 1, default: 1, description: "Seconds between pings." },
    healthCheckMaxPacketLossCount: { ...size, minimum: 1, default: 5, description: "Lost pings that mean an error." },
    customDomains: { ...domains, description: "In place of the broker's defaultCustomDomains." },
    corednsCustomConfigMap: {
      type: "string",
      pattern: "^([a-z0-9-]+/)?[a-z0-9.-]+$",
      maxLength: 317,
      description: "[NAMESPACE/]NAME of the ConfigMap for Lighthouse's DNS settings; by default, discovered.",
    },
    repository: { type: "string", pattern: "^[^\\s@]*[^\\s@/]$", description: "Where Submariner's images are." },
    imageVersion: { type: "string", pattern: "^\\w[\\w.-]*$", description: "Their tag; by default, the package's." },
    imageOverrideArr: {
      type: "array",
      items: { type: "string", pattern: "^[^=\\s]+=\\S+$" },
      description: "Single images, each as COMPONENT=IMAGE.",
    },
    submarinerDebug: flag(false, "Makes Submariner's logs verbose."),
    ipsecDebug: flag(false, "Makes IPsec's logs verbose."),
  },
} as const;

const cloudPrepareConfig = {
  type: "object",
  description: "Opens the cloud's firewall for the gateways: GCP's if gcp is given, and else AWS's.",
  required: ["credentialsSecret"],
  properties: {
    credentialsSecret: {
      type: "object",
      description: "A Secret in the resource's namespace.",
      required: ["name"],
      properties: { name: { ...domain, description: "Its name." } },
    },
    infraID: { ...label, description: "Starts the names of what is made in the cloud; by default, the clusterID." },
    region: { type: "string", pattern: AWS_REGION_PATTERN, description: "The AWS region; by default, the gateways'." },
    aws: {
      type: "object",
      description: "Which of the nodes become gateways. No instance is ever launched.",
      properties: {
        gatewayInstance: { type: "string", maxLength: 63, description: "Labels only nodes of this instance type." },
        gateways: { type: "integer", minimum: 1, maximum: 10, description: "How many to have; by default, 1." },
      },
    },
    gcp: {
      type: "object",
      description: "Chooses GCP. It may be empty.",
      properties: {
        networkProject: { ...label, description: "The host project of a Shared VPC; by default, the nodes' project." },
      },
    },
  },
} as const;

export const fields = {
  action: {
    type: "string",
    enum: ["broker", "join", "all"],
    default: "broker",
    description: "Whether this cluster is the broker, joins one, or both.",
    "x-kubernetes-validations": [
      {
        rule: "(self == 'join') == (oldSelf == 'join')",
        message: "can change only between broker and all; to change brokers, delete the resource and make another",
      },
    ],
  },
  brokerConfig,
  joinConfig,
  cloudPrepareConfig,
  leaveTimeoutSeconds: {
    ...size,
    default: 300,
    description: "How long leaving waits for a broker or a cloud that fails, before it goes on without.",
  },
} as const;

export type Spec = CommonSpec & InferFields<typeof fields>;
export type BrokerConfig = Infer<typeof brokerConfig>;
export type JoinConfig = Infer<typeof joinConfig>;

/** The defaults also hold where the whole block is absent. */
export function brokerConfigOf(spec: Spec): BrokerConfig {
  return spec.brokerConfig ?? validate(brokerConfig, { value: {} });
}

export const isBroker = ({ action }: Spec): boolean => action !== "join";
export const isMember = ({ action }: Spec): boolean => action !== "broker";
