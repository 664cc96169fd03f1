// A StatefulSet's controller waits for a broken pod to get ready before it replaces it, even once the template has been
// mended (kubernetes/kubernetes#67250).
import { IGNORE, about, healthOf, writesOf, type Plan, type PlannedWrite } from "@chandler/apply";
import { ignoring, type KubeClient } from "@chandler/kube";
import { describeRef, getField, groupKind, listAt, refOf, type KubeObject } from "@chandler/object";
import { asProblem } from "../status/as-problem.ts";

export const STATEFUL_SET = "StatefulSet.apps";
const REVISION = "controller-revision-hash";

/** Since when pods have been made from a template that has not proven itself. */
export interface Unproven {
  /** In a rollback: when the failed revision began. */
  failedSince?: string;
  /** If the addon has never been healthy: when it was created. */
  installingSince?: string;
}

/** Deletes the pods that hold up a rollout, and gives warnings. */
export async function replaceStuckPods(client: KubeClient, plan: Plan, unproven: Unproven): Promise<string[]> {
  const warnings: string[] = [];
  for (const { ref } of writesOf(plan).filter(mayBeStuck)) {
    try {
      const set = await about(client, ref, () => client.get(ref));
      if (set) await deleteStuckPods(client, set, unproven);
    } catch (error) {
      const { reason, message } = asProblem(error);
      const cause =
        reason === "MissingRights" ? "the addon may not list and delete pods; chandler rbac prints the rule" : message;
      warnings.push(`if a broken pod holds up ${describeRef(ref)}, delete it yourself: ${cause}`);
    }
  }
  return warnings;
}

/** Told from the cache, so that an install makes no request for this. */
function mayBeStuck({ ref, action, cached, desired }: PlannedWrite): boolean {
  if (groupKind(ref) !== STATEFUL_SET || action !== "none" || desired.ignored === "all") return false;
  const count = (name: string): number => Number(getField(cached, `status.${name}`) ?? 0);
  const isLeftAlone = cached?.metadata.annotations?.[IGNORE] !== undefined;
  return !isLeftAlone && count("updatedReplicas") < count("replicas") && count("readyReplicas") < count("replicas");
}

async function deleteStuckPods(client: KubeClient, set: KubeObject, unproven: Unproven): Promise<void> {
  const labels = Object.entries((getField(set, "spec.selector.matchLabels") ?? {}) as Record<string, string>);
  const labelSelector = [REVISION, ...labels.map(([key, value]) => `${key}=${value}`)].join();
  const selection = { apiVersion: "v1", kind: "Pod", namespace: set.metadata.namespace, labelSelector };
  for (const pod of await about(client, refOf(set), () => client.list(selection))) {
    if (!isStuck(pod, set, unproven)) continue;
    // With the version, a pod that has just got ready stays.
    const { uid, resourceVersion } = pod.metadata;
    await about(client, refOf(set), () => client.delete(refOf(pod), { uid, resourceVersion }).catch(ignoring(409)));
  }
}

/** Whether the pod is not ready, is of a revision that has been given up, and would come back with the wanted one. */
export function isStuck(pod: KubeObject, set: KubeObject, { failedSince, installingSince }: Unproven): boolean {
  const { name, labels, ownerReferences, deletionTimestamp, creationTimestamp = "" } = pod.metadata;
  const isReady = (listAt(pod, "status.conditions") as { type: string; status: string }[]).some(
    ({ type, status }) => type === "Ready" && status === "True",
  );
  const isOfSet = ownerReferences?.some(({ uid, controller }) => controller && uid === set.metadata.uid);
  if (isReady || deletionTimestamp || !isOfSet) return false;

  const number = (path: string): number => Number(getField(set, path) ?? 0);
  const position = Number(name.slice(name.lastIndexOf("-") + 1)) - number("spec.ordinals.start");
  const isRolledOutTo =
    number("status.observedGeneration") === set.metadata.generation &&
    position >= number("spec.updateStrategy.rollingUpdate.partition");
  if (!isRolledOutTo || labels?.[REVISION] === getField(set, "status.updateRevision")) return false;
  // The pod's timestamp is in whole seconds.
  const isMadeSince = (time = ""): boolean => Date.parse(creationTimestamp) > Date.parse(time) - 1000;
  // With OnDelete, pods from before the failed revision are the user's to replace, and may be of any revision.
  if (getField(set, "spec.updateStrategy.type") === "OnDelete") return isMadeSince(failedSince);
  // A revision that is neither the wanted nor the last complete one was given up half way.
  if (labels?.[REVISION] !== getField(set, "status.currentRevision")) return true;
  // A set's first revision counts as complete, even if it never ran.
  const isAllBroken = number("status.readyReplicas") === 0 && healthOf(pod).state === "Failed";
  return isAllBroken || isMadeSince(failedSince ?? installingSince);
}
