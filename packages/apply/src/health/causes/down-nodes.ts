// Whether nodes that are down explain all that a workload lacks. Nothing here reads.
import { FIELD_MANAGER } from "@chandler/kube";
import { getField, type KubeObject } from "@chandler/object";
import { isOnDelete } from "../rules/workloads.ts";
import { blocked, tolerated, type Health } from "../state.ts";
import { viewOf } from "../view.ts";
import { fits, offerOf, type Offer } from "./fit.ts";
import type { PodFacts } from "./pod-facts.ts";

/** A node that goes down this soon after a new pod has started there may have been brought down by it. */
const SUSPECT_MS = 10 * 60_000;
/** A new pod that has restarted this often is crashing, even if it is ready at the moment. */
const CRASHES = 3;
const MAX_NAMES = 3;

/** A node that takes no pods. */
export interface DownNode {
  /** Since when it is not Ready. Absent if it is only cordoned. */
  since?: number;
  /** It lacks only its pod network, which a pod on the host's network does not need, and may be there to provide. */
  onlyNetwork: boolean;
  cordoned: boolean;
  offer: Offer;
}

export function asDownNode(node: KubeObject): DownNode | undefined {
  const ready = viewOf(node).condition("Ready");
  const cordoned = getField(node, "spec.unschedulable") === true;
  const since = ready && ready.status !== "True" ? Date.parse(ready.lastTransitionTime ?? "") || 0 : undefined;
  if (since === undefined && !cordoned) return undefined;
  const onlyNetwork = ready?.status === "False" && /network|cni/i.test(`${ready.reason} ${ready.message}`);
  return { since, onlyNetwork, cordoned, offer: offerOf(node) };
}

/** Whether the pod is on a node that is not Ready, through no fault of its own. */
export function isLost(pod: PodFacts, workload: KubeObject, down: ReadonlyMap<string, DownNode>): boolean {
  const node = down.get(pod.node ?? "");
  if (node?.since === undefined || (node.onlyNetwork && pod.hostNetwork)) return false;
  const lasted = node.since - pod.startedAt;
  return node.cordoned || !(isNew(pod, workload) && lasted >= 0 && lasted < SUSPECT_MS);
}

function isNew({ startedAt }: PodFacts, workload: KubeObject): boolean {
  return startedAt >= Date.parse(String(getField(workload, `metadata.managedFields[manager=${FIELD_MANAGER}].time`)));
}

/** The nodes that keep this pod from running: its own, or those that could take it if no other can. */
function awaitedBy(pod: PodFacts, workload: KubeObject, down: ReadonlyMap<string, DownNode>): string[] {
  const { node, unmet, hostNetwork } = pod;
  if (node) return isLost(pod, workload, down) ? [node] : [];
  return [...down]
    .filter(([, { offer, onlyNetwork }]) => unmet && !(onlyNetwork && hostNetwork) && fits(unmet, offer))
    .map(([name]) => name);
}

function describeNodes(names: readonly string[], down: ReadonlyMap<string, DownNode>): string {
  const states = new Set(names.map((name) => (down.get(name)?.since === undefined ? "cordoned" : "not Ready")));
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "";
  const [noun, verb] = names.length > 1 ? ["nodes", "are"] : ["node", "is"];
  return `the ${noun} ${names.slice(0, MAX_NAMES).join(", ")}${more}, which ${verb} ${[...states].sort().join(" or ")}`;
}

/**
 * A DaemonSet that is rolled out on all other nodes is healthy. Any other workload lacks pods that it needs, so it is
 * blocked. `undefined` if the nodes do not explain it.
 */
export function healthDespiteNodes(
  workload: KubeObject,
  pods: readonly PodFacts[],
  down: ReadonlyMap<string, DownNode>,
): Health | undefined {
  const awaited = pods.map((pod) => awaitedBy(pod, workload, down));
  const [lost, rest] = [pods.filter((_, at) => awaited[at]?.length), pods.filter((_, at) => !awaited[at]?.length)];
  if (lost.length === 0 || !rest.every(({ ready }) => ready)) return undefined;
  const nodes = [...new Set(awaited.flat())].sort();
  const cause = describeNodes(nodes, down);
  // Being blocked restarts a trial's clock. If a crashing pod counted as blocked between
  // its crashes, the trial would never fail.
  const isCrashing = rest.some((pod) => pod.restarts >= CRASHES && isNew(pod, workload));
  const waits = isCrashing ? undefined : blocked(`it waits for ${cause}`);
  if (workload.kind !== "DaemonSet") return waits;

  const view = viewOf(workload);
  // A pod may linger on a node that the DaemonSet no longer counts.
  const counted = nodes.length - view.count("numberMisscheduled");
  const needed = view.count("desiredNumberScheduled") - counted;
  if (counted <= 0 || rest.length < needed || view.count("numberAvailable") < needed) return undefined;
  const generation = workload.metadata.annotations?.["deprecated.daemonset.template.generation"];
  const updated = view.count("updatedNumberScheduled") - lost.filter((pod) => pod.generation === generation).length;
  const isRolledOut = isOnDelete(view) || (updated >= needed && rest.every(({ hash }) => hash === rest[0]?.hash));
  if (needed === 0 || !isRolledOut) return waits;
  return tolerated(`it does not run on ${cause}`);
}
