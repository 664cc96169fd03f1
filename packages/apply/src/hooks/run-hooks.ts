// Runs the hooks of one event, one at a time. No call waits: each goes as far as it can, from the recorded progress.
import { describeRef, identityOf, refOf, type ObjectRef } from "@chandler/object";
import type { Health } from "../health/health.ts";
import type { Inventory } from "../inventory.ts";
import type { ApplyTarget } from "../target.ts";
import { cleanUp, makeHook, readHook, type HookOptions } from "./objects.ts";
import { inRun, isMadeBy, runsToAnEnd, stateOf, type Hook } from "./rules.ts";

export interface HookProgress {
  /** How many of the event's hooks have passed. */
  passed: number;
  /** The Job or Pod that is waited for, and since when. */
  running?: ObjectRef;
  startedAt?: string;
  /** Why the next hook has failed. */
  failure?: string;
}

/** What must outlast a restart. `store` is called before each step that could not be told from the cluster afterwards. */
export interface HookRecord {
  progress: HookProgress | undefined;
  inventory: Inventory;
  store(): Promise<void>;
}

type Step = typeof advance;

/** `Current` once all have passed. `run` names this run of this event, and no other. */
export function runHooks(
  target: ApplyTarget,
  stated: readonly Hook[],
  run: string,
  record: HookRecord,
  options: HookOptions,
): Promise<Health> {
  return walk(advance, target, stated, run, record, options);
}

/** Ends a run that has begun, and makes no more of its hooks. For the delete policies, the first unfinished one has failed. */
export const abandonHooks: typeof runHooks = (...args) => walk(giveUp, ...args);

async function walk(
  step: Step,
  ...[target, stated, run, record, options]: Parameters<typeof runHooks>
): Promise<Health> {
  const hooks = stated.map((hook, index) => inRun(hook, run, index));
  if (!record.progress) {
    record.progress = { passed: 0 };
    await record.store();
  }
  for (const hook of record.progress.failure ? [] : hooks.slice(record.progress.passed)) {
    const progress: HookProgress = record.progress;
    const { state, message } = await step(target, hook, record, options);
    const [running, line] = [refOf(hook.object), `${describeRef(refOf(hook.object))}: ${message}`];
    if (state === "InProgress") {
      record.progress = { ...progress, running, startedAt: progress.startedAt ?? new Date().toISOString() };
      return { state, message: line };
    }
    record.progress = state === "Failed" ? { passed: progress.passed, failure: line } : { passed: progress.passed + 1 };
    if (state === "Failed" || runsToAnEnd(hook.object) || hook === hooks.at(-1)) await record.store();
    if (state === "Failed") break;
  }
  await cleanUpAll(target, hooks, stated, record, options);
  const { failure } = record.progress;
  return { state: failure ? "Failed" : "Current", message: failure ?? "" };
}

/** Makes the hook unless this run has, and says how it is doing. */
async function advance(target: ApplyTarget, hook: Hook, record: HookRecord, options: HookOptions): Promise<Health> {
  const live = await readHook(target, hook);
  if (live && isMadeBy(options.owner, hook, live)) return stateOf(live);
  if (record.progress?.running) {
    const lastSeen = target.cache?.lastSeen(record.inventory.get(refOf(hook.object))?.uid);
    const last = lastSeen && stateOf(lastSeen);
    return last && last.state !== "InProgress" ? last : { state: "Failed", message: "it was deleted before it ended" };
  }
  // Recorded only once it could be read: an entry that the addon has no right to would hold up its deletion.
  const ref = refOf(hook.object);
  if (!record.inventory.get(ref)) {
    record.inventory = record.inventory.with([{ ...ref, hook: true }]);
    await record.store();
  }
  record.inventory = await makeHook(target, hook, live, record.inventory, options);
  const made = runsToAnEnd(hook.object) ? await readHook(target, hook) : undefined;
  return stateOf(made ?? hook.object);
}

async function giveUp(target: ApplyTarget, hook: Hook, record: HookRecord, { owner }: HookOptions): Promise<Health> {
  const live = record.inventory.get(refOf(hook.object)) && (await readHook(target, hook));
  const health = live && isMadeBy(owner, hook, live) ? stateOf(live) : undefined;
  return health && health.state !== "InProgress" ? health : { state: "Failed", message: "it was given up" };
}

/** Applies the delete policies once the whole event has ended, so that a hook's ServiceAccount outlives its Job. */
async function cleanUpAll(
  target: ApplyTarget,
  hooks: readonly Hook[],
  stated: readonly Hook[],
  record: HookRecord,
  options: HookOptions,
): Promise<void> {
  const passed = record.progress?.passed ?? 0;
  const reached = [...hooks.slice(0, passed + 1).entries()];
  // Of the hooks that share a name, the last one's object is the one that is there.
  const byName = new Map(reached.map((each) => [identityOf(refOf(each[1].object)), each]));
  // Helm's order: from the last to the first; but after a failure, the failed one and then from the first on.
  const rank = (index: number): number => (passed === hooks.length ? -index : index === passed ? -1 : index);
  for (const [index, hook] of [...byName.values()].sort(([a], [b]) => rank(a) - rank(b))) {
    const ref = refOf(hook.object);
    if (!record.inventory.get(ref)?.hook) continue;
    const policy = index < passed ? "hook-succeeded" : "hook-failed";
    const isGone = await cleanUp(target, { hook, stated: stated[index] ?? hook, policy }, options);
    if (isGone) record.inventory = record.inventory.without([ref]);
  }
}
