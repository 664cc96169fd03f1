// Reads, cordons and deletes the member cluster's Nodes.
import { InputError, Problem, getField, type Client, type KubeObject } from "@chandler/declarative";
import { ApiError, asProblem, messageOf } from "@chandler/declarative/kit";
import type { Machine } from "../status.ts";
import type { MachineContext } from "./context.ts";

/** Tells chandler's cordon from an admin's, which it must leave in place. */
const CORDONED = "addons.x-k8s.io/cordoned";

export function visitMember<T>(
  { step, controlPlane }: MachineContext,
  work: (member: Client) => Promise<T>,
): Promise<T> {
  return step.dial(controlPlane.kubeconfig, work).catch((error: unknown) => {
    if (error instanceof Problem || error instanceof InputError || error instanceof TypeError) throw error;
    if (error instanceof ApiError && error.code === 409) throw asProblem(error);
    throw new Problem("ClusterUnreachable", `${controlPlane.server}: ${messageOf(error)}`, { retry: 5_000 });
  });
}

export class Nodes {
  private constructor(
    readonly member: Client,
    private readonly byName: Map<string, KubeObject>,
  ) {}

  static async of(member: Client): Promise<Nodes> {
    const nodes = await member.list({ apiVersion: "v1", kind: "Node" });
    return new Nodes(member, new Map(nodes.map((node) => [node.metadata.name, node])));
  }

  get count(): number {
    return this.byName.size;
  }

  objectOf({ node = "" }: Machine): KubeObject | undefined {
    return this.byName.get(node);
  }

  isReady(machine: Machine): boolean {
    return this.field(machine, "status.conditions[type=Ready].status") === "True";
  }

  /** When it last became Ready, or stopped being so. `NaN` if it has never said. */
  changedAt(machine: Machine): number {
    return Date.parse(String(this.field(machine, "status.conditions[type=Ready].lastTransitionTime")));
  }

  isCordoned(machine: Machine): boolean {
    return this.field(machine, "spec.unschedulable") === true;
  }

  /** k3s and KubeEdge add their own names and versions to the kubelet's. */
  runs(machine: Machine, version: string): boolean {
    return String(this.field(machine, "status.nodeInfo.kubeletVersion")).split(/[-+]/).includes(`v${version}`);
  }

  async cordon(machines: Machine[]): Promise<void> {
    const open = machines.filter((machine) => !this.isCordoned(machine));
    await this.patch(open, { metadata: { annotations: { [CORDONED]: "true" } }, spec: { unschedulable: true } });
  }

  async uncordon(machines: Machine[]): Promise<void> {
    const ours = machines.filter((machine) => this.field(machine, `metadata.annotations[${CORDONED}]`));
    await this.patch(ours, { metadata: { annotations: { [CORDONED]: null } }, spec: { unschedulable: null } });
  }

  async delete(machines: Machine[]): Promise<void> {
    for (const name of this.namesOf(machines)) await this.member.delete({ apiVersion: "v1", kind: "Node", name });
  }

  async patch(machines: Machine[], patch: object): Promise<void> {
    for (const name of this.namesOf(machines))
      this.byName.set(name, await this.member.patch({ apiVersion: "v1", kind: "Node", name }, patch));
  }

  private namesOf(machines: Machine[]): string[] {
    return machines.flatMap(({ node = "" }) => (this.byName.has(node) ? [node] : []));
  }

  private field(machine: Machine, path: string): unknown {
    return getField(this.objectOf(machine), path);
  }
}

export const describe = ({ node, ip }: Machine): string => (node ? `node ${node} (${ip})` : `host ${ip}`);
