import type { Infer, InferFields } from "@chandler/declarative";
import { DNS_NAME_PATTERN, DURATION_PATTERN, validate } from "@chandler/declarative/kit";
import type { ProviderContext } from "../../core/provider.ts";
import type { ClusterSpec } from "../../core/spec.ts";
import { nodeFields, settingsSpec } from "../../settings/spec.ts";
import { careSpec } from "./care/spec.ts";
import type { MachineStatus } from "./status.ts";

/** No leading zeros, so that the same host cannot be listed twice under different spellings. */
const OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
const ip = { type: "string", pattern: `^(${OCTET}\\.){3}${OCTET}$`, maxLength: 15 } as const;
const duration = { type: "string", pattern: DURATION_PATTERN, maxLength: 20 } as const;
const share = { "x-kubernetes-int-or-string": true, default: 1 } as const;

const hosts = {
  type: "array",
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": ["ip"],
  items: {
    type: "object",
    required: ["ip"],
    properties: { ip: { ...ip, description: "The host's own IPv4 address." } },
  },
} as const;

const nodes = {
  ...hosts,
  items: { ...hosts.items, properties: { ...hosts.items.properties, ...nodeFields } },
} as const;

export const jobSpec = {
  job: {
    type: "object",
    description: "The Jobs that run Ansible, one for each operation.",
    properties: {
      image: { type: "string", pattern: "^[!-~]+$", maxLength: 300, description: "Their image, which you build." },
      version: { type: "string", maxLength: 100, description: "Of the package machines; by default, the newest." },
      timeout: { ...duration, default: "1h", description: "A Job that takes longer has failed." },
      mirror: {
        type: "string",
        pattern: "^https?://[-\\w.:/~]+$",
        maxLength: 300,
        description: "Hosts fetch https://HOST/PATH as MIRROR/HOST/PATH.",
      },
      patches: {
        type: "array",
        maxItems: 20,
        items: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
        description: "Patches for the package machines, such as to give the Jobs' pods a pull secret.",
      },
    },
  },
} as const;

/** For every cluster that hosts can join. */
export const nodeSpec = {
  ...jobSpec,
  ...settingsSpec,
  nodeList: { ...nodes, maxItems: 500, description: "The hosts that run pods." },
  ssh: {
    type: "object",
    required: ["secretRef"],
    description: "How the hosts are reached. A user other than root needs sudo.",
    properties: {
      secretRef: {
        type: "object",
        required: ["name"],
        description: "A Secret in this namespace with ssh-privatekey or password, and perhaps known_hosts.",
        properties: {
          name: { type: "string", pattern: DNS_NAME_PATTERN, maxLength: 253, description: "The Secret's name." },
        },
      },
      user: { type: "string", pattern: "^\\w[-\\w.@]*$", maxLength: 64, default: "root", description: "The account." },
      port: { type: "integer", minimum: 1, maximum: 65535, default: 22, description: "The port of sshd." },
    },
  },
  nodeCare: {
    type: "object",
    description: "How nodes are drained and upgraded.",
    properties: {
      maxUnavailable: { ...share, description: "The most workers that an upgrade has down: a number or a percentage." },
      drainTimeout: { ...duration, default: "10m", description: "A drain that takes longer has failed." },
      readyTimeout: { ...duration, default: "10m", description: "How long an upgraded node has to get Ready." },
      force: { type: "boolean", default: false, description: "Evicts pods that no controller would make again." },
      deleteEmptyDirData: { type: "boolean", default: true, description: "Evicts pods that have an emptyDir." },
    },
  },
  selfHealing: {
    type: "object",
    description: "Restarts the services of a node that is not Ready, then reboots it, and then joins it again.",
    properties: {
      enabled: { type: "boolean", default: false, description: "Turns it on." },
      timeout: { ...duration, default: "5m", description: "The wait before each of those remedies." },
      maxUnhealthy: { ...share, description: "With more nodes down, none is touched: a number or a percentage." },
    },
  },
} as const;

/** For a cluster whose control plane runs on hosts too. */
export const machineSpec = {
  ...nodeSpec,
  ...careSpec,
  masterList: { ...nodes, maxItems: 7, description: "The hosts of the control plane: one, or three." },
  etcdList: { ...hosts, maxItems: 7, description: "The hosts of a separate etcd. It cannot be changed." },
  edgeList: { ...nodes, maxItems: 500, description: "The hosts that join through KubeEdge." },
  controlPlaneEndpoint: {
    type: "string",
    pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?(:[1-9][0-9]{0,4})?$",
    maxLength: 260,
    description: "HOST or HOST:PORT of your load balancer before the masters' port 6443. It cannot be changed.",
  },
  kubeEdge: {
    type: "object",
    required: ["version"],
    description: "For edgeList.",
    properties: {
      version: {
        type: "string",
        pattern: "^v?1\\.(2[1-9]|[3-9][0-9])\\.[0-9]+$",
        maxLength: 12,
        description: "KubeEdge's, from 1.21.0.",
      },
      address: { ...ip, description: "Where edge nodes reach cloudcore; by default, the first master's address." },
      taint: {
        type: "boolean",
        description: "Unless false, edge nodes have the taint node-role.kubernetes.io/edge:NoSchedule.",
      },
    },
  },
} as const;

/** What k3s's `--disable` takes. */
const K3S_PARTS = ["traefik", "servicelb", "local-storage", "metrics-server", "coredns", "runtimes"] as const;

export const k3sSpec = {
  k3s: {
    type: "object",
    description: "For K3s.",
    properties: {
      disable: {
        type: "array",
        maxItems: K3S_PARTS.length,
        items: { type: "string", enum: K3S_PARTS },
        description: "Bundled parts to leave out, such as traefik and servicelb, which take ports 80 and 443.",
      },
    },
  },
} as const;

export type MachineSpec = ClusterSpec & InferFields<typeof machineSpec> & InferFields<typeof k3sSpec>;
export type MachineStepContext = ProviderContext<MachineSpec, MachineStatus>;

type Block = "job" | "nodeCare" | "selfHealing";

/** With every default, also where the block is absent. */
export function blockOf<Name extends Block>(
  spec: Partial<Record<Name, object>>,
  name: Name,
): Infer<(typeof nodeSpec)[Name]> {
  return validate(nodeSpec[name], { value: spec[name] ?? {} }, "InvalidSpec", ["spec", name]);
}
