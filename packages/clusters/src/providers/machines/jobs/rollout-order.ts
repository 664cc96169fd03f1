import type { MachineContext, Move } from "../state/context.ts";
import type { Rollout } from "../state/rollout.ts";
import type { Machine } from "../status.ts";
import { packageTooOld } from "./package-version.ts";

/** Gives nothing, and says why in the status, if the cluster's playbooks lack the rollout. */
export async function orderFor(
  { step }: MachineContext,
  rollout: Rollout,
  machine: Machine,
): Promise<Move | undefined> {
  const tooOld = await packageTooOld(step, rollout.since, rollout.title);
  if (tooOld) return void step.defer(tooOld);
  return { order: { operation: rollout.operation, machines: [machine], version: machine.version } };
}
