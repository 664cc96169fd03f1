import type { InferFields } from "@chandler/declarative";

const text = (description: string): { type: "string"; description: string } => ({ type: "string", description });

const attempt = {
  time: text("When it ended."),
  asked: text("A hash of the spec and the retry that it ended under."),
  error: text("Why it failed, on some hosts or on all."),
} as const;

export const careStatus = {
  certificatesExpireAt: text("When the first certificate expires."),
  authoritiesExpireAt: text("For Kubeadm and K3s: when the first CA expires. Nothing renews it."),
  certificateCheck: {
    type: "object",
    required: ["time", "asked", "found"],
    description: "The last reading of the hosts' certificates.",
    properties: {
      ...attempt,
      found: text("A hash of the hosts as it left them."),
      missed: { type: "array", items: { type: "string" }, description: "The hosts that it could not read." },
    },
  },
  snapshots: {
    type: "array",
    description: "The snapshots of etcd, newest first.",
    items: {
      type: "object",
      properties: {
        name: text("Its file is NAME.db. For Hosted, spec.hosted.restore takes this."),
        time: text("When it was taken."),
        hosts: { type: "array", items: { type: "string" }, description: "For Kubeadm and K3s: those that hold it." },
      },
    },
  },
  snapshotAttempt: {
    type: "object",
    required: ["time", "asked"],
    description: "For Kubeadm and K3s: the last attempt at a snapshot.",
    properties: {
      ...attempt,
      folder: text("It has a folder for each host, named by its address."),
      onOneDisk: { type: "boolean", description: "Its only copy is on the disk of etcd's data." },
    },
  },
} as const;

export type CareStatus = InferFields<typeof careStatus>;
