import type { CommonSpec, InferFields } from "@chandler/declarative";
import { DNS_LABEL_PATTERN } from "@chandler/declarative/kit";

const LABEL = { type: "string", pattern: DNS_LABEL_PATTERN, maxLength: 63 } as const;

/** The fields of every cluster, whatever its provider. */
export const clusterSpec = {
  kubeVersion: {
    type: "string",
    pattern: "^v?1\\.(0|[1-9][0-9]{0,2})(\\.(0|[1-9][0-9]{0,2}))?$",
    maxLength: 10,
    description: 'Such as "1.34" or "1.34.3". It moves up by one minor version at a time, and never down.',
  },
  onBlockedUpgrade: {
    type: "string",
    enum: ["Warn", "Hold"],
    description:
      "If addons do not suit a higher kubeVersion: Warn, the default, says so and upgrades. Hold waits until they do.",
  },
  podCIDR: { type: "string", maxLength: 43, description: "The addresses of pods. It cannot be changed." },
  serviceCIDR: { type: "string", maxLength: 43, description: "The addresses of Services. It cannot be changed." },
  addons: {
    type: "array",
    maxItems: 100,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["name"],
    description: "Addons to install into the cluster. Each becomes a resource beside this one, named CLUSTER-NAME.",
    items: {
      type: "object",
      required: ["kind", "name"],
      properties: {
        kind: { type: "string", maxLength: 63, description: "The addon's kind." },
        name: { ...LABEL, description: "Its name, which is unique in this list." },
        namespace: { ...LABEL, default: "kube-system", description: "Its namespace in the cluster." },
        spec: { type: "object", "x-kubernetes-preserve-unknown-fields": true, description: "Its spec." },
      },
    },
  },
} as const;

export const clusterStatus = {
  phase: {
    type: "string",
    description: "Prechecking, Creating, Running, Scaling, Upgrading, Updating, Restoring, Terminating or Failed.",
  },
  operation: {
    type: "string",
    enum: ["Prechecking", "Creating", "Scaling", "Upgrading", "Updating", "Restoring"],
    description: "What is under way.",
  },
  kubeVersion: { type: "string", maxLength: 20, description: "The version that the cluster's API server last gave." },
  kubeUpgrade: {
    type: "object",
    required: ["to"],
    description: "The upgrade of Kubernetes that has begun, or is held.",
    properties: {
      to: { type: "string", description: "The version that was asked for." },
      held: { type: "boolean", description: "It has not begun, since addons block it." },
      heldAt: { type: "string", description: "The version that the cluster is kept on meanwhile." },
    },
  },
  endpoint: { type: "string", description: "The address of that server." },
  nodes: { type: "integer", description: "The number of nodes." },
} as const;

export type ClusterSpec = CommonSpec & InferFields<typeof clusterSpec> & { provider: string };
export type ClusterStatus = InferFields<typeof clusterStatus>;
