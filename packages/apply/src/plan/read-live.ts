import { identityOf, refOf, type ObjectRef } from "@chandler/object";
import { toCached } from "../cached-object.ts";
import { each } from "../each.ts";
import { problemAbout } from "../errors/api-errors.ts";
import { problemWith } from "../errors/object-problem.ts";
import { Problem } from "../errors/problem.ts";
import { Inventory } from "../inventory.ts";
import { hasLostLabels, isShared, ownerOf } from "../marks.ts";
import type { ApplyTarget } from "../target.ts";
import { decide } from "./decide.ts";
import { deferOrSkip, expectedKinds } from "./definitions.ts";
import { inScope, isUpToDate, wasApplied } from "./drift.ts";
import { awaitsRetry, isJob, removesItself } from "./jobs.ts";
import type { Desired, LiveObject, LiveState, PlanOptions } from "./types.ts";

/** Reads what `plan` needs to know. At rest the cache answers, and no request is made. */
export async function readLive(
  target: ApplyTarget,
  desired: readonly Desired[],
  inventory: Inventory,
  options: PlanOptions,
): Promise<LiveState> {
  const provided = expectedKinds(desired);
  let obstacle: Problem | undefined;
  const entries = await each(desired, async (one) => {
    const ref = refOf(one.object);
    // The plan is blocked, so new content is not read. A Job that removes itself still
    // is, or its outcome could be lost.
    if (obstacle && !wasApplied(one, inventory) && !removesItself(one.object))
      return [identityOf(ref), { problem: obstacle }] as const;
    const live = await readOne(target, one, inventory, options).catch((error): LiveObject => ({
      problem: problemAbout(target.client, ref, error),
    }));
    if (live.problem || live.object) obstacle ??= deferOrSkip(decide(one, live, inventory, options), provided).problem;
    return [identityOf(ref), live] as const;
  });
  return new Map(entries);
}

async function readOne(
  target: ApplyTarget,
  given: Desired,
  inventory: Inventory,
  options: PlanOptions,
): Promise<LiveObject> {
  const { owner, retry } = options;
  const served = await target.observer.discovery.find(given.object);
  if (!served) return { problem: await notServed(target, refOf(given.object)) };
  const clusterScoped = !served.namespaced;
  const desired = inScope(given, clusterScoped);
  const ref = refOf(desired.object);
  const entry = inventory.get(ref);
  let known = await target.cache?.get(ref);
  // Only the watch can tell how a Job ended that has gone.
  if (options.fresh && known && !isJob(ref) && isUpToDate(options, desired, known, entry)) {
    await target.cache?.refresh?.(known);
    known = await target.cache?.get(ref);
  }
  if (isUpToDate(options, desired, known, entry) && !awaitsRetry(entry, retry)) return { clusterScoped, cached: known };

  target.watchObject?.(ref);
  const holder = known && isShared(desired.object) ? ownerOf(known) : undefined;
  if (holder !== undefined && holder !== owner.key && (await target.ownerExists(holder)))
    return { clusterScoped, cached: known, otherOwnerExists: true };
  const isVacant = !entry && !known && (await target.isVacant?.(ref));
  const found = isVacant ? undefined : await target.client.get(ref);
  const object = found && hasLostLabels(found) && target.readWatched ? await target.readWatched(ref) : found;
  const other = object && ownerOf(object);
  return {
    ...{ clusterScoped, object, cached: object && toCached(object) },
    lastSeen: target.cache?.lastSeen(entry?.uid),
    otherOwnerExists: other !== undefined && other !== owner.key && (await target.ownerExists(other)),
    contested: target.repairs?.allows(ref) === false,
  };
}

async function notServed(target: ApplyTarget, ref: ObjectRef): Promise<Problem> {
  target.watchKind?.(ref);
  const other = await target.observer.discovery.servedVersion(ref);
  const advice = other
    ? `it has been removed, or is not there yet; the cluster serves ${other}`
    : "is its CRD installed?";
  const cause = `the cluster does not serve ${ref.kind} in ${ref.apiVersion}; ${advice}`;
  return problemWith(ref, "KindNotServed", cause, { stalled: true, retry: "never" });
}
