// Whether a workload lapses in its soak only because its pods have been taken from it. Nothing here reads.
import type { KubeObject } from "@chandler/object";
import { viewOf } from "../view.ts";
import { isLost, type DownNode } from "./down-nodes.ts";
import type { PodFacts } from "./pod-facts.ts";

/**
 * Whether evictions or deletions of pods explain why the workload is unhealthy. All of its pods were ready at
 * `healthySince`, so a younger one is a replacement.
 */
export function isDisrupted(
  workload: KubeObject,
  pods: readonly PodFacts[],
  down: ReadonlyMap<string, DownNode>,
  healthySince: number,
): boolean {
  const isTaken = (pod: PodFacts): boolean => pod.leaving || down.get(pod.node ?? "")?.cordoned === true;
  // The pod's timestamp is in whole seconds.
  const isReplacement = ({ createdAt }: PodFacts): boolean => createdAt > healthySince - 1000;
  const isStarting = (pod: PodFacts): boolean => isReplacement(pod) && !pod.failing && pod.restarts === 0;
  const isMissingOne = pods.length > 0 && pods.length < viewOf(workload).replicas;
  return (
    (isMissingOne || pods.some((pod) => isTaken(pod) || isStarting(pod))) &&
    pods.every((pod) => pod.ready || isTaken(pod) || isStarting(pod) || isLost(pod, workload, down))
  );
}
