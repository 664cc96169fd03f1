// With no nodes, nothing reports on a workload. These write the status that its controller would, once its pods were ready.
import { Informer, type KubeClient } from "@chandler/kube";
import { refOf, type KubeObject, type ObjectRef, type ObjectType } from "@chandler/object";

const WORKLOADS = ["Deployment", "DaemonSet", "StatefulSet"].map((kind) => ({ apiVersion: "apps/v1", kind }));

/** No registry has an image with this tag. It lets a rollback be tried. */
const NEVER_READY = ':no-such-tag"';

const STATUS = { subresource: "status", fieldManager: "simulated-rollout" } as const;

/** All that can be given a ready status. */
export const SIMULATED: readonly ObjectType[] = [
  ...WORKLOADS,
  { apiVersion: "apps/v1", kind: "ReplicaSet" },
  { apiVersion: "v1", kind: "ReplicationController" },
  { apiVersion: "batch/v1", kind: "Job" },
  { apiVersion: "v1", kind: "Pod" },
  { apiVersion: "v1", kind: "PersistentVolumeClaim" },
];

export async function finishRollout(client: KubeClient, ref: ObjectRef, overrides: object = {}): Promise<void> {
  const object = await client.get(ref);
  if (!object) throw new Error(`there is no ${ref.kind} ${ref.name}`);
  const status = { ...readyStatus(object), ...overrides };
  await client.patch(ref, { status }, STATUS);
}

/** Finishes every rollout as it begins, until the signal aborts. */
export function simulateRollouts(
  client: KubeClient,
  signal: AbortSignal,
  types: readonly ObjectType[] = WORKLOADS,
  onNeverReady?: (client: KubeClient, object: KubeObject) => Promise<void>,
): void {
  for (const selection of types) {
    new Informer(client, {
      selection,
      signal,
      shrink: (object) => object,
      onChange(_, object) {
        if (!object || !isPending(object)) return;
        const written = JSON.stringify(object.spec).includes(NEVER_READY)
          ? onNeverReady?.(client.with({ signal }), object)
          : finishRollout(client.with({ signal }), refOf(object));
        // It may be deleted at any moment.
        written?.catch(() => undefined);
      },
      onError: () => undefined,
    });
  }
}

/**
 * For people to watch: all that can be is simulated, and a workload that never gets ready reports its pods as not
 * ready. Without that it would look as if its controller were down.
 */
export function simulateCluster(client: KubeClient, signal: AbortSignal): void {
  simulateRollouts(client, signal, SIMULATED, reportUnready);
}

async function reportUnready(client: KubeClient, workload: KubeObject): Promise<void> {
  if (!WORKLOADS.some(({ kind }) => kind === workload.kind)) return;
  const none =
    workload.kind === "DaemonSet" ? { numberReady: 0, numberAvailable: 0 } : { readyReplicas: 0, availableReplicas: 0 };
  const status = { ...readyStatus(workload), ...none, conditions: null };
  // The version keeps this from replacing the status of a later spec.
  const metadata = { resourceVersion: workload.metadata.resourceVersion };
  await client.patch(refOf(workload), { metadata, status }, STATUS);
}

function isPending({ apiVersion, kind, metadata, status }: KubeObject): boolean {
  const { observedGeneration, phase, conditions } = (status ?? {}) as Record<string, unknown>;
  if (apiVersion === "apps/v1" || kind === "ReplicationController") return observedGeneration !== metadata.generation;
  return kind === "Job" ? !conditions : phase === "Pending";
}

function readyStatus({ kind, spec, metadata: { generation: observedGeneration } }: KubeObject): object {
  const met = (type: string, reason?: string): object => ({ type, status: "True", reason });
  if (kind === "PersistentVolumeClaim") return { phase: "Bound" };
  if (kind === "Pod" && (spec as { restartPolicy: string }).restartPolicy !== "Always") return { phase: "Succeeded" };
  if (kind === "Pod") return { phase: "Running", conditions: [met("Ready")] };
  if (kind === "Job") {
    const now = new Date().toISOString().replace(/\.\d+/, "");
    return {
      startTime: now,
      completionTime: now,
      succeeded: 1,
      conditions: [met("SuccessCriteriaMet"), met("Complete")],
    };
  }
  if (kind === "DaemonSet") {
    const scheduled = { desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1 };
    return { observedGeneration, ...scheduled, numberReady: 1, numberAvailable: 1 };
  }
  const { replicas = 1 } = spec as { replicas?: number };
  const counts = { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
  if (/^Replica/.test(kind))
    return { observedGeneration, ...counts, updatedReplicas: undefined, fullyLabeledReplicas: replicas };
  if (kind === "StatefulSet") return { observedGeneration, ...counts, currentReplicas: replicas };
  const conditions = [met("Available", "MinimumReplicasAvailable"), met("Progressing", "NewReplicaSetAvailable")];
  return { observedGeneration, ...counts, conditions };
}
