// Takes a rollout through the hosts. A host is `rolling` from its Job's start until its Node is Ready afterwards, and
// no other begins meanwhile. Pods keep running, so nothing is drained.
import { orderFor } from "../jobs/rollout-order.ts";
import type { MachineContext, Move } from "../state/context.ts";
import { describe, type Nodes } from "../state/nodes.ts";
import type { Rollout } from "../state/rollout.ts";
import { isMember } from "../state/states.ts";
import type { Machine } from "../status.ts";
import { awaitReady } from "./await-ready.ts";
import { ROLLOUTS, rolloutOf } from "./rollouts.ts";

const staying = ({ states }: MachineContext): Machine[] =>
  states.all.filter((machine) => isMember(machine) && states.isWanted(machine));

export function isRolling(context: MachineContext): boolean {
  return staying(context).some((each) => each.rolling ?? ROLLOUTS.some((rollout) => rollout.isDue(context, each)));
}

/** Repeats the Job of a host that was left halfway. For a master that needs no API server, which may be what is broken. */
export async function resume(context: MachineContext, role?: "master"): Promise<Move | undefined> {
  const machine = staying(context).find((each) => each.rolling && (!role || each.role === role));
  const rollout = rolloutOf(machine?.rolling);
  return machine && rollout?.isDue(context, machine) ? orderFor(context, rollout, machine) : undefined;
}

export async function roll(context: MachineContext, nodes: Nodes): Promise<Move | undefined> {
  const returning = (await resume(context)) ?? awaitHealth(context, nodes);
  if (returning) return returning;
  for (const rollout of ROLLOUTS) {
    const next = nextHost(context, nodes, rollout);
    const move = typeof next === "object" ? await orderFor(context, rollout, next) : undefined;
    if (move) return move;
  }
  return undefined;
}

/** Says which hosts hold a rollout up. Other work goes on meanwhile, since it may replace them. */
export function heldUp(context: MachineContext, nodes: Nodes): Move | undefined {
  const waiting = ROLLOUTS.map((rollout) => nextHost(context, nodes, rollout)).find((next) => typeof next === "string");
  return waiting ? { waiting } : undefined;
}

/** The next host, or a message that says why none can begin. */
export function nextHost(context: MachineContext, nodes: Nodes, rollout: Rollout): Machine | string | undefined {
  const due = staying(context).filter((machine) => rollout.isDue(context, machine));
  if (due.length === 0) return undefined;
  const master = due.find(({ role }) => role === "master");
  // With one master down, restarting another could cost etcd its quorum.
  const down = (master ? context.states.masters : due).filter((machine) => !nodes.isReady(machine));
  const next = master ? (down.length === 0 ? master : undefined) : due.find((machine) => !down.includes(machine));
  return next ?? `${rollout.title} waits until these are Ready: ${down.map(describe).join(", ")}`;
}

function awaitHealth(context: MachineContext, nodes: Nodes): Move | undefined {
  const { states } = context;
  const machine = staying(context).find(({ rolling }) => rolling);
  if (!machine) return undefined;
  if (nodes.isReady(machine)) return void states.set([machine], { rolling: undefined, since: undefined });
  const title = rolloutOf(machine.rolling)?.title;
  return awaitReady(context, [machine], {
    waiting: (each) => `waiting until ${describe(each)} is Ready after ${title}`,
    failed: (each, timeout) => `${describe(each)} is not Ready ${timeout} after ${title}`,
  });
}
