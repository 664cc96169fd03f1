// An edge node has no route to other pods or to the API server, so what serves the whole cluster must stay off it.
import { getField, type Client } from "@chandler/declarative";
import { listAt } from "@chandler/declarative/kit";
import type { MachineContext } from "../state/context.ts";
import type { Nodes } from "../state/nodes.ts";
import { isMember } from "../state/states.ts";
import type { Machine } from "../status.ts";

const TAINT = { key: "node-role.kubernetes.io/edge", effect: "NoSchedule" };
/** Tells this taint from an equal one of an admin's, which stays. */
const TAINTED = "addons.x-k8s.io/edge-tainted";
const BROKER = { apiVersion: "apps/v1", kind: "DaemonSet", namespace: "kubeedge", name: "edge-eclipse-mosquitto" };

export function edgeNodes({ states }: MachineContext): Machine[] {
  return states.all.filter((machine) => machine.role === "edge" && isMember(machine));
}

/** A host that joins registers with the taint. This is for those that joined without, and for a change of the spec. */
export async function keepEdgeTaint(context: MachineContext, nodes: Nodes): Promise<void> {
  const isWanted = context.step.spec.kubeEdge?.taint !== false;
  const changes = edgeNodes(context).flatMap((machine) => {
    const node = nodes.objectOf(machine);
    if (!node) return [];
    const taints = listAt(node, "spec.taints");
    const others = taints.filter((taint) => !isEdges(taint));
    const isOurs = node.metadata.annotations?.[TAINTED] !== undefined;
    if (isWanted ? isOurs && others.length < taints.length : !isOurs) return [];
    // A list is replaced whole, so the version guards the taints that Kubernetes sets meanwhile.
    const { resourceVersion } = node.metadata;
    const metadata = { resourceVersion, annotations: { [TAINTED]: isWanted ? "true" : null } };
    return [{ machine, patch: { metadata, spec: { taints: isWanted ? [...others, TAINT] : others } } }];
  });
  if (isWanted && changes.length > 0) await letBrokerStay(nodes.member);
  for (const { machine, patch } of changes) await nodes.patch([machine], patch);
}

/** KubeEdge's MQTT broker runs on each edge node. */
async function letBrokerStay(member: Client): Promise<void> {
  const broker = await member.get(BROKER);
  const tolerations = listAt(broker, "spec.template.spec.tolerations");
  if (!broker || tolerations.some(isEdges)) return;
  const spec = { tolerations: [...tolerations, { ...TAINT, operator: "Exists" }] };
  await member.patch(BROKER, { spec: { template: { spec } } });
}

function isEdges(taintOrToleration: unknown): boolean {
  return Object.entries(TAINT).every(([field, value]) => getField(taintOrToleration, field) === value);
}
