// Asks the server what a write would do. Every request here goes through a client that can make only dry runs.
import { ApiError, hasCode } from "@chandler/kube";
import { mergeDeep, type KubeObject } from "@chandler/object";
import { RESULT_OF, type ApplyResult, type Change } from "../change-set.ts";
import { entryWithScale } from "../data/scale.ts";
import { each } from "../each.ts";
import {
  isImmutableChange,
  isManagedInOtherVersion,
  isOnlyStoredVersion,
  isPremature,
  problemAbout,
} from "../errors/api-errors.ts";
import { predictApply } from "../fields/predict.ts";
import { asIfClaimed } from "../fields/takeover.ts";
import {
  isWrite,
  mapWrites,
  restores,
  writesOf,
  type Plan,
  type PlannedWrite,
  type WriteAction,
} from "../plan/types.ts";
import type { ApplyTarget } from "../target.ts";
import { additionsInTheWay, unwantedAdditions } from "./additions.ts";
import { bodyFor } from "./body.ts";
import { checkRecreation, mayRecreate } from "./recreate.ts";
import { sendApply } from "./send.ts";

/**
 * Dry-runs whatever is new in a plan, so that one bad object stops the whole change before its first write.
 * In the plan that it gives, a refused object is blocked, and one that needs a new object is to be recreated.
 */
export async function dryRunPlan(target: ApplyTarget, plan: Plan): Promise<Plan> {
  const writes = writesOf(plan);
  if (!writes.some((planned) => needsCheck(plan, planned))) return plan;
  const checked = await checkWrites(target, plan, writes);
  const checkedOf = new Map(writes.map((planned, index) => [planned, checked[index]]));
  return mapWrites(plan, (planned) => checkedOf.get(planned) ?? planned);
}

export function checkWrites(target: ApplyTarget, plan: Plan, writes: readonly PlannedWrite[]): Promise<PlannedWrite[]> {
  let refused = plan.problem !== undefined;
  return each(writes, async (planned): Promise<PlannedWrite> => {
    if ((refused && !restores(planned)) || !isWrite(planned) || !needsCheck(plan, planned)) return planned;
    try {
      const { result, entry } = await dryRunWrite(target, plan, planned);
      return result === "recreated" ? { ...planned, action: "recreate", entry } : planned;
    } catch (error) {
      refused = true;
      return block(target, planned, error);
    }
  });
}

export function block({ client }: ApplyTarget, planned: PlannedWrite, error: unknown): PlannedWrite {
  return { ...planned, action: "blocked", problem: problemAbout(client, planned.ref, error) };
}

/** A repair needs none: the same content has been accepted before. */
function needsCheck({ needsDryRun }: Plan, planned: PlannedWrite): boolean {
  return needsDryRun && isWrite(planned) && !planned.isRepair && !planned.deferred;
}

/** The change that `write` would make. */
export async function dryRunWrite(
  target: ApplyTarget,
  plan: Plan,
  planned: PlannedWrite & { action: WriteAction },
): Promise<Change<ApplyResult>> {
  const { ref, entry, desired, action, live: before } = planned;
  const client = target.client.with({ dryRun: true });
  const change = { ref, entry, before, result: RESULT_OF[action] };
  // Stands in for a dry run where the server cannot make one yet.
  const estimate = (): Change<ApplyResult> => ({ ...change, after: mergeDeep(before, desired.object) as KubeObject });
  if (action === "recreate") return estimate();
  try {
    const unwanted = before && (await unwantedAdditions(target, plan, planned, asClaimed(planned, before) ?? before));
    if (unwanted) return { ...change, after: unwanted.after };
    const { object } = await bodyFor(target.observer, plan, planned, before);
    const after = await sendApply(client, object).catch((error) =>
      // `write` would move the managers first. A patch does not depend on them.
      before && isManagedInOtherVersion(error, before)
        ? client.patch<KubeObject>(ref, predictApply(before, object))
        : dryRunClaimed({ ...target, client }, plan, planned, error),
    );
    return after ? { ...change, after } : estimate();
  } catch (error) {
    // The kind of a deferred object is about to change, so what the server says of it now is no verdict.
    if ((planned.deferred && error instanceof ApiError) || isPremature(error, plan.inventory)) return estimate();
    // `checkDefinitions` tells whether that version can be migrated first.
    if (isOnlyStoredVersion(error)) return estimate();
    if (!isImmutableChange(error) || !mayRecreate(planned)) throw error;
    await checkRecreation(client, planned);
    return { ...estimate(), result: "recreated", entry: await entryWithScale(target.observer, plan, planned) };
  }
}

/** Tries a refused apply again as it would be once `write` had claimed the fields that may be in its way. */
async function dryRunClaimed(
  target: ApplyTarget,
  plan: Plan,
  planned: PlannedWrite,
  refusal: unknown,
): Promise<KubeObject | undefined> {
  const [{ client, observer }, { ref, live, isRepair }] = [target, planned];
  if (!live || !hasCode(refusal, 422) || isImmutableChange(refusal)) throw refusal;
  const claimed = asClaimed(planned, live);
  const inTheWay = isRepair ? await additionsInTheWay(target, plan, planned, claimed ?? live) : undefined;
  if (inTheWay) return inTheWay.after;
  if (!claimed) throw refusal;
  const { object } = await bodyFor(observer, plan, planned, claimed);
  return client.patch<KubeObject>(ref, predictApply(claimed, object)).catch((error) => {
    // A prediction alone never gets an object recreated. After the real claim, the next dry run is a true one.
    const isConfirmed = ({ field }: { field?: string }): boolean =>
      refusal.causes.some((cause) => cause.field === field);
    if (hasCode(error, 422) && isImmutableChange(error) && mayRecreate(planned) && !error.causes.every(isConfirmed))
      return undefined;
    throw error;
  });
}

function asClaimed({ desired, action }: PlannedWrite, live: KubeObject): KubeObject | undefined {
  return asIfClaimed(live, desired.object, action === "adopt" ? "oldManagers" : "nobody");
}
