// A rolling upgrade: masters one at a time, then workers. Each is cordoned, drained, upgraded, awaited and uncordoned.
import { blockOf } from "../spec.ts";
import { shareOf, type MachineContext, type Move } from "../state/context.ts";
import { describe, type Nodes } from "../state/nodes.ts";
import { isMember } from "../state/states.ts";
import { targetOf } from "../state/versions.ts";
import type { Machine } from "../status.ts";
import { awaitReady } from "./await-ready.ts";
import { drain } from "./drain.ts";

export function isOutdated(context: MachineContext, machine: Machine): boolean {
  return isMember(machine) && machine.version !== targetOf(context, machine);
}

export async function upgrade(context: MachineContext, nodes: Nodes): Promise<Move | undefined> {
  const { states } = context;
  // The spec's version has been reverted since their drain began.
  const spared = states.at("Draining").filter((machine) => !isOutdated(context, machine));
  states.set(spared, { stage: "Returning", since: undefined });
  await nodes.uncordon(states.at("Joined").filter((machine) => nodes.isReady(machine)));
  const returning = await awaitReturn(context, nodes);
  if (returning) return returning;

  const begun = states.all.filter((machine) => machine.stage !== "Joined" && isOutdated(context, machine));
  const batch = begun.length > 0 ? begun.filter(({ role }) => role === begun[0]?.role) : nextBatch(context, nodes);
  if (typeof batch === "string") return { waiting: batch };
  if (!batch[0]) return undefined;
  const order = { operation: "upgrade", machines: batch, version: targetOf(context, batch[0]) } as const;
  return (await drain(context, nodes, batch)) ?? { order };
}

/**
 * Waits for upgraded nodes to be Ready. It skips those that a newer spec has outdated, since the next upgrade may fix
 * them.
 */
async function awaitReturn(context: MachineContext, nodes: Nodes): Promise<Move | undefined> {
  const { states } = context;
  const returning = states.at("Returning").filter((machine) => !isOutdated(context, machine));
  const back = returning.filter((machine) => nodes.isReady(machine) && nodes.runs(machine, machine.version ?? ""));
  await nodes.uncordon(back);
  states.set(back, { stage: "Joined", since: undefined });
  const late = returning.filter((machine) => !back.includes(machine));
  if (late.length === 0) return undefined;
  return awaitReady(context, late, {
    waiting: (each) => `waiting until ${describe(each)} is Ready on ${each.version}`,
    failed: (each, timeout) => `${describe(each)} is not Ready on ${each.version} after ${timeout}, and stays cordoned`,
  });
}

/** The next machines to upgrade, or a message that says why the upgrade must wait. */
export function nextBatch(context: MachineContext, nodes: Nodes): Machine[] | string {
  const members = context.states.all.filter(isMember);
  const [first] = ["master", "node", "edge"].flatMap((role) =>
    members.filter((machine) => machine.role === role && isOutdated(context, machine)),
  );
  if (!first) return [];
  const peers = members.filter(({ role }) => role === first.role);
  const { maxUnavailable } = blockOf(context.step.spec, "nodeCare");
  const most = first.role === "master" ? 1 : Math.max(1, shareOf(maxUnavailable, peers.length));
  const outdated = peers.filter((machine) => isOutdated(context, machine));
  const [up, down] = [outdated.filter((each) => nodes.isReady(each)), peers.filter((each) => !nodes.isReady(each))];
  // Upgrading a node that is already down costs no availability.
  if (up.length === 0) return outdated.slice(0, most);
  if (down.length < most) return up.slice(0, most - down.length);
  return `the upgrade waits, since at most ${most} may be down; not Ready: ${down.map(describe).join(", ")}`;
}
