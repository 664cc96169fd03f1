// How an addon uses the applier. Delivery, repair and diff differ only in the options that they give.
import {
  applyProblem,
  firstEntryOf,
  plan,
  readLive,
  runPlan,
  withHookMarks,
  withJobOutcomes,
  writesOf,
} from "@chandler/apply";
import type { ApplyTarget, ChangeSet, Plan, PlanOptions } from "@chandler/apply";
import { goInOrder, hasDeleteHooks } from "../deletion/order.ts";
import { takesStatus } from "../kind/status-fields.ts";
import { adviceFor, asOwner } from "../resource/ownership.ts";
import type { Addon } from "../resource/read.ts";
import { askedSince } from "../resource/request.ts";
import { StatusWriter } from "../status/writer.ts";
import { checkAdoption } from "./adoption.ts";
import type { DesiredState } from "./desired-state.ts";
import { driftOptionsOf } from "./drift-policy.ts";

type Planning = Pick<StatusWriter, "inventory"> & Partial<Pick<StatusWriter, "deletionGuard">>;

/** Reads the live state, and plans. Throws if any object stands in the way. */
export async function planAddon(...given: Parameters<typeof planObjects>): Promise<Plan> {
  const [target, addon, state] = given;
  const planned = await planObjects(...given);
  if (planned.problem) throw planned.problem;
  if (writesOf(planned).some(({ action }) => action === "adopt")) await checkAdoption(target.client, addon, state);
  return planned;
}

/** As `planAddon`, but what stands in the way is left in the plan, and no adoption is checked. */
export async function planObjects(
  target: ApplyTarget,
  addon: Addon,
  state: DesiredState,
  status: Planning,
  given: Pick<PlanOptions, "leftovers" | "spareData" | "holdSecrets" | "fresh">,
): Promise<Plan> {
  const { resource } = addon;
  const attempt = resource.status?.attempt;
  const prunes = given.leftovers === "prune";
  const inventory = prunes ? withHookMarks(status.inventory, state.objects, state.hooks) : status.inventory;
  const options: PlanOptions = {
    ...{
      ...given,
      owner: asOwner(resource, isOrdered(addon, state, status)),
      advice: adviceFor(addon.kind),
      health: state.health,
    },
    healthChecks: state.healthChecks,
    onTrial: attempt !== undefined && !attempt.failure,
    soakingSince: attempt?.soak && Date.parse(attempt.soak.since),
    ...driftOptionsOf(addon),
    adopt: resource.spec?.adopt,
    spareHooks: true,
    keepOldHooks: addon.chart !== undefined,
    keepCRDs: resource.spec?.skipCRDs,
    retry: askedSince(resource).retry,
  };
  const planned = plan(state.objects, await readLive(target, state.objects, inventory, options), inventory, options);
  status.inventory = withJobOutcomes(inventory, planned);
  return planned;
}

function isOrdered({ kind, resource }: Addon, { objects, hooks }: DesiredState, status: Planning): boolean {
  if (!takesStatus(kind, "deletionGuard")) return false;
  const guard = status.deletionGuard ?? resource.status?.deletionGuard;
  return guard?.ordered ?? (hasDeleteHooks(hooks) || goInOrder(objects.map(firstEntryOf)));
}

/** Runs a plan, and throws unless all was applied. Even then, the status gets the inventory of what was written. */
export async function runAndRecord(
  target: ApplyTarget,
  planned: Plan,
  status: Pick<StatusWriter, "inventory">,
  onPrune?: () => void,
): Promise<ChangeSet> {
  const changes = await runPlan(target, planned, { onPhase: ({ type }) => type === "remove" && onPrune?.() });
  status.inventory = changes.inventory;
  const problem = applyProblem(changes);
  if (problem) throw problem;
  return changes;
}
