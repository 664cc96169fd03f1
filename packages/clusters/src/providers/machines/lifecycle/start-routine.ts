import { Problem } from "@chandler/declarative";
import type { ClusterStatus } from "../../../core/spec.ts";
import { nextRoutine, noteRoutine } from "../care/routine.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { MachineContext } from "../state/context.ts";
import { start } from "./start.ts";

/** Starts a routine Job if one is due, and says what it is doing. */
export async function startRoutine(
  context: MachineContext,
  jobs: Jobs,
  phase: ClusterStatus["operation"],
): Promise<string | undefined> {
  const order = phase === "Prechecking" || phase === "Creating" ? undefined : await nextRoutine(context, !phase);
  if (!order) return undefined;
  return start(context, jobs, order).catch((error: unknown) => {
    if (!(error instanceof Problem && error.options.stalled)) throw error;
    // A routine that cannot start, say for a missing SSH Secret, is only noted: a
    // cluster at rest still works without it.
    const hosts = order.machines.map(({ ip }) => ip);
    return void noteRoutine(context, { operation: order.operation, hosts }, undefined, error.message);
  });
}
