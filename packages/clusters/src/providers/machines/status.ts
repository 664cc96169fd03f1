import type { Infer, InferFields } from "@chandler/declarative";
import { careStatus } from "./care/status.ts";
import { jobStatus } from "./jobs/status.ts";

const digests = {
  type: "object",
  properties: {
    apiServer: { type: "string", description: "Of the API server's settings and files, or unknown." },
    kubelet: { type: "string", description: "Of the kubelet's settings, or unknown." },
  },
} as const;

const machineSchema = {
  type: "object",
  required: ["ip", "role", "stage"],
  properties: {
    ip: { type: "string", maxLength: 15, description: "Its address." },
    role: { type: "string", enum: ["master", "node", "edge", "etcd"], description: "The list that it came from." },
    stage: {
      type: "string",
      enum: ["New", "Checked", "Joining", "Joined", "Draining", "Returning", "Leaving", "Left"],
      description: "A Returning node has been upgraded, and is uncordoned once it is Ready.",
    },
    node: { type: "string", description: "Its Node's name." },
    id: { type: "string", description: "A hash of its product UUID." },
    version: { type: "string", maxLength: 20, description: "What it runs: Kubernetes', or on the edge KubeEdge's." },
    since: { type: "string", description: "When the wait began that a timeout limits." },
    remedy: { type: "string", enum: ["restart", "reboot", "rejoin"], description: "What self-healing last tried." },
    settings: { ...digests, description: "Digests of the settings that it runs with, if it has any." },
    nextSettings: { ...digests, description: "Those that it has once its Job has succeeded." },
    certificatesExpireAt: { type: "string", description: "When its first certificate expires." },
    rolling: {
      type: "string",
      enum: ["configure", "renew"],
      description: "The change that it is taking. No other host begins until this one is healthy.",
    },
  },
} as const;

export const machineStatus = {
  ...jobStatus,
  ...careStatus,
  clusterID: { type: "string", description: "The mark that the cluster's hosts carry, in /etc/chandler/cluster." },
  unresetHosts: {
    type: "array",
    items: { type: "string" },
    description: "Hosts that did not answer when they left. One that is listed again is reset first.",
  },
  machines: { type: "array", maxItems: 2100, items: machineSchema, description: "The hosts, and how far each is." },
} as const;

export type Machine = Infer<typeof machineSchema>;
export type MachineStatus = InferFields<typeof machineStatus>;
