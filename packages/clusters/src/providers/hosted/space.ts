// Keeps etcd within its quota, and gets it to take writes again after it has run out of space.
import { edit, getField, setField, type Patch } from "@chandler/declarative";
import { addCopy, listAt, podTemplateOf, urlOf } from "@chandler/declarative/kit";
import { etcdMembers, type ClusterName } from "./names.ts";
import { quotaFor } from "./quota.ts";
import type { Settings } from "./spec.ts";
import type { State } from "./status.ts";

const DAILY = "30 3 * * *";
const WHILE_FULL = "*/5 * * * *";

/** `state` is absent in `chandler render`. */
export function etcdLimits({ etcd }: Settings, state: State | undefined): Patch {
  return edit({ kind: "StatefulSet", name: "etcd" }, (object) => {
    listAt(podTemplateOf(object)?.spec, "containers[0].command").push(
      `--quota-backend-bytes=${state?.quota ?? quotaFor(etcd.size)}`,
      // The API servers compact sooner, but begin with a write, which a full etcd refuses.
      "--auto-compaction-retention=15m",
    );
  });
}

/** Made from the snapshots' CronJob, which has the image and the credentials. */
export function defragmentation(cluster: ClusterName, { members }: Settings, state: State | undefined): Patch {
  const endpoints = etcdMembers(cluster, members).map(({ host }) => urlOf(host, 2379));
  return addCopy({ kind: "CronJob", name: "snapshot" }, "defrag", (cronJob) => {
    const pod = podTemplateOf(cronJob)?.spec as object;
    const container = getField(pod, "containers[0]") as { name: string; command: string[] };
    const isKept = (each: unknown): boolean => getField(each, "name") !== "snapshots";
    const step = (name: string, ...words: string[]): object => ({
      ...structuredClone(container),
      name,
      command: ["etcdctl", ...words, ...container.command.filter((word) => word.startsWith("--"))],
      env: [{ name: "ENDPOINT", value: endpoints.join() }],
      volumeMounts: structuredClone(listAt(container, "volumeMounts").filter(isKept)),
    });
    setField(cronJob, "metadata.name", `${cluster.name}-defrag`);
    setField(cronJob, "spec.schedule", state?.alarm ? WHILE_FULL : DAILY);
    Object.assign(pod, {
      initContainers: [
        // Deleting an absent key fails under a corruption alarm. That stops the Job before its
        // last step would disarm that alarm.
        step("check", "del", "/chandler/absent"),
        // It takes the members in turn.
        step("defrag", "defrag", "--command-timeout=8m"),
      ],
      // If there is still no room, the next write raises the alarm again.
      containers: [step(container.name, "alarm", "disarm")],
      volumes: listAt(pod, "volumes").filter(isKept),
    });
  });
}
