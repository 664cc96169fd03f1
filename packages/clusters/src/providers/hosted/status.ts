import type { Infer, InferFields } from "@chandler/declarative";
import { machineStatus } from "../machines/status.ts";

const digits = { type: "string", pattern: "^[0-9]+$" } as const;

export const stateSchema = {
  type: "object",
  description: "For Hosted: a copy of the ConfigMap NAME-state.",
  required: ["authorities", "podCIDR", "serviceCIDR", "members", "etcdState", "restored"],
  properties: {
    authorities: {
      type: "string",
      description: "A hash of the CAs' certificates, and of the accounts' public key.",
    },
    podCIDR: { type: "string", description: "As the cluster was made." },
    serviceCIDR: { type: "string", description: "As the cluster was made." },
    members: { type: "string", description: "The number of etcd's members." },
    address: { type: "string", description: "The API server's IP address." },
    etcdState: { type: "string", enum: ["new", "existing"], description: "Whether etcd has ever run." },
    restored: {
      type: "string",
      description: "The number of the last restore, which names etcd's folder.",
      pattern: "^[0-9]+$",
    },
    etcd: { type: "string", description: "The cluster's version that etcd has been moved to." },
    etcdTag: { type: "string", description: "The tag of etcd's image, which stays until an upgrade has its snapshot." },
    apiServer: { type: "string", description: "The version that the API servers have been moved to." },
    controllers: {
      type: "string",
      description: "The version that the controller manager and the scheduler have been moved to.",
    },
    settled: { type: "string", description: "The last version that all of them ran." },
    snapshots: {
      type: "string",
      description: "The snapshots, newest first, each a line with its name, its time and its minRevision.",
    },
    quota: { ...digits, description: "The bytes that etcd's database may take." },
    alarm: { type: "string", description: "NOSPACE, while etcd is full and refuses writes." },
    minRevision: { ...digits, description: "A revision that etcd has reached." },
    maxRevision: { ...digits, description: "A revision that etcd has not reached. A restore goes past it." },
    endpoints: { type: "string", description: "Set once the operator writes the endpoints of the Service kubernetes." },
  },
} as const;

export type State = Infer<typeof stateSchema>;

export const hostedStatus = {
  ...machineStatus,
  state: stateSchema,
  caCertHash: { type: "string", description: "For Hosted: the CA's hash, as kubeadm join takes it." },
} as const;

export type HostedStatus = InferFields<typeof hostedStatus>;
