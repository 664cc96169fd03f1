import { describeRef, refOf } from "@chandler/object";
import type { CachedObject } from "../cached-object.ts";
import { ObjectProblem, problemWith } from "../errors/object-problem.ts";
import { Problem } from "../errors/problem.ts";
import { sparedForm } from "../fields/spared.ts";
import { Inventory } from "../inventory.ts";
import { IGNORE, RENDERED, holdsData, isShared, lastOwnerOf, ownerOf } from "../marks.ts";
import { refersTo } from "../owner.ts";
import { inScope, isUpToDate } from "./drift.ts";
import { awaitsRetry, outcomeOfVanished } from "./jobs.ts";
import { isWrite, type Desired, type LiveObject, type PlanOptions, type PlannedWrite } from "./types.ts";
import { firstEntryOf } from "./waves.ts";

type Decision = Pick<PlannedWrite, "action" | "problem">;

/** What one object needs. */
export function decide(given: Desired, live: LiveObject, inventory: Inventory, options: PlanOptions): PlannedWrite {
  const desired = inScope(given, live.clusterScoped);
  const ref = refOf(desired.object);
  const stored = inventory.get(ref);
  const found = { desired, ref, entry: stored, live: live.object, cached: live.cached };
  if (live.problem) return { ...found, action: "blocked", problem: live.problem };

  const outcome = live.cached ? undefined : outcomeOfVanished(desired, stored, live.lastSeen);
  const entry = stored && outcome ? { ...stored, outcome } : stored;
  const decision = live.cached ? forExisting(found, live.cached, live, options) : forAbsent(outcome !== undefined);
  const rerun = decision.action === "none" && awaitsRetry(stored, options.retry);
  const action = rerun ? (live.object ? "recreate" : "create") : decision.action;
  const sameContent = entry?.rendered === desired.hash;
  const planned: PlannedWrite = { ...found, ...decision, action, entry, isRepair: sameContent && action !== "adopt" };

  // The entry gets no UID. With one, a later plan would take the object for one of ours that has lost its marks.
  if (action === "share") return { ...planned, entry: { ...firstEntryOf(desired), rendered: desired.hash } };
  if (isWrite(planned) && sameContent && live.contested) return { ...planned, action: "contested" };
  return holdsData(ref) && action === "update" ? sparing(planned, options) : planned;
}

/** A rollback does not write an object that holds data. It stays spared until its rendered form changes again. */
function sparing(planned: PlannedWrite, { spareData }: PlanOptions): PlannedWrite {
  const { desired, entry, live, isRepair } = planned;
  if (!entry || !live) return planned;
  if (entry.spared && isRepair) {
    const object = sparedForm(desired.object, live);
    return object
      ? { ...planned, desired: { ...desired, object } }
      : { ...planned, entry: { ...entry, spared: undefined } };
  }
  // The label shows a newer version's write even if a crash has kept it out of the inventory.
  const isNewer = !isRepair || (live.metadata.labels?.[RENDERED] ?? desired.hash) !== desired.hash;
  if (!spareData || !isNewer) return planned;
  return { ...planned, action: "spare", entry: { ...entry, rendered: desired.hash, spared: true } };
}

function forAbsent(hasRun: boolean): Decision {
  return { action: hasRun ? "none" : "create" };
}

function forExisting(
  { desired, ref, entry }: Pick<PlannedWrite, "desired" | "ref" | "entry">,
  cached: CachedObject,
  live: LiveObject,
  options: PlanOptions,
): Decision {
  const { owner, adopt, advice } = options;
  const blocked = (problem: Problem): Decision => ({ action: "blocked", problem });
  const isIgnored = cached.metadata.annotations?.[IGNORE] !== undefined;
  if (isIgnored || isUpToDate(options, desired, cached, entry)) return { action: "none" };

  if (live.otherOwnerExists) {
    if (isShared(desired.object)) return { action: "share" };
    const message = `${describeRef(ref)} ${advice.ownedBy(ownerOf(cached) ?? "")}`;
    return blocked(new ObjectProblem(ref, "OwnedByAnother", message));
  }
  if (cached.metadata.deletionTimestamp)
    return blocked(problemWith(ref, "Terminating", "waiting until it is gone", { retry: 5_000 }));
  // An edit may strip the marks from an object, but cannot change its UID.
  if (lastOwnerOf(cached) === owner.key || entry?.uid === cached.metadata.uid) return { action: "update" };
  // cluster-addons' operators leave one of these two marks on what they made for this same owner.
  const hasLabel = live.object?.metadata.labels?.[owner.label.key] === owner.label.value;
  if (adopt || refersTo(owner, cached) || (hasLabel && !lastOwnerOf(cached))) return { action: "adopt" };
  if (isShared(desired.object)) return { action: "share" };
  const message = `${describeRef(ref)} ${advice.unowned}`;
  return blocked(new ObjectProblem(ref, "AlreadyExists", message, { stalled: true, retry: 10_000 }));
}
