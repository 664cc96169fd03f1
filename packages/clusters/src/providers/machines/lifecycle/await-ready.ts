import { parseDuration } from "@chandler/declarative/kit";
import { blockOf } from "../spec.ts";
import type { MachineContext, Move } from "../state/context.ts";
import type { Machine } from "../status.ts";

const AGAIN_MS = 2_000;

/** Waits for nodes that have been worked on, and fails after `nodeCare.readyTimeout`. `words` gives each its line. */
export function awaitReady(
  { step, states }: MachineContext,
  late: Machine[],
  words: { waiting: (machine: Machine) => string; failed: (machine: Machine, timeout: string) => string },
): Move {
  const { readyTimeout } = blockOf(step.spec, "nodeCare");
  if (!states.hasWaited(late, parseDuration(readyTimeout))) {
    step.wakeIn(AGAIN_MS);
    return { waiting: late.map(words.waiting).join("\n") };
  }
  states.set(late, { since: undefined });
  const message = late.map((machine) => words.failed(machine, readyTimeout)).join("\n");
  return { failed: { reason: "NodeNotReady", message } };
}
