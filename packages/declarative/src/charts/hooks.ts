// Runs one event's hooks for an addon, and keeps their progress in its status.
import { randomBytes } from "node:crypto";
import { Problem, abandonHooks, runHooks } from "@chandler/apply";
import type { Health, Hook, HookOptions, HookRecord } from "@chandler/apply";
import { shorten } from "@chandler/object";
import type { ChartRelease } from "../kind/chart-status.ts";
import { takes } from "../kind/define.ts";
import { parseDuration } from "../kind/duration.ts";
import { DEFAULT_TIMEOUT } from "../kind/spec.ts";
import { POLL_MS } from "../reconcile/observe.ts";
import type { Pass } from "../reconcile/pass.ts";
import { adviceFor, asOwner } from "../resource/ownership.ts";
import { RETRY_ANNOTATION } from "../resource/request.ts";
import type { AddonResource } from "../resource/resource.ts";
import { asProblem } from "../status/as-problem.ts";
import type { StatusWriter } from "../status/writer.ts";
import type { Target } from "../targets/cluster.ts";

export type Subject = Pick<Pass, "kind" | "resource" | "status" | "wakeIn">;

/** The hooks that an event runs, given what the resource leaves out now. */
export function hooksOf(event: string, hooks: readonly Hook[], { spec }: AddonResource): Hook[] {
  const isSkipped = spec?.skipHooks?.some((each) => each === event) || (event === "test" && !spec?.upgrade?.test);
  return isSkipped ? [] : hooks.filter(({ events }) => events.includes(event));
}

export function newRun(): string {
  return randomBytes(6).toString("hex");
}

/** The first of the pending steps, if it begins with this. */
export function nextStep({ chartRelease }: Pick<StatusWriter, "chartRelease">, start: string): string | undefined {
  const [first] = chartRelease?.pending ?? [];
  return first?.startsWith(start) ? first : undefined;
}

export function noteRelease(status: StatusWriter, fields: Partial<ChartRelease>): void {
  if (status.chartRelease) status.note({ chartRelease: { ...status.chartRelease, ...fields } });
}

/** Takes the first step off the list, if it begins with this. */
export function noteDone(status: StatusWriter, start: string): void {
  if (nextStep(status, start)) noteRelease(status, { pending: status.chartRelease?.pending.slice(1), hook: undefined });
}

export function hookOptionsOf({ kind, resource, status }: Subject): HookOptions {
  const owner = asOwner(resource, status.deletionGuard?.ordered ?? status.chartRelease?.deleteHooks);
  // The garbage collector would take what is made for a resource that is being deleted.
  const collector = resource.metadata.deletionTimestamp ? undefined : owner.collector;
  return { owner: { ...owner, collector }, advice: adviceFor(kind), adopt: resource.spec?.adopt };
}

/** Throws unless all of the event's hooks have passed, or are left out. */
export async function runEvent(pass: Subject, target: Target, event: string, all: readonly Hook[]): Promise<void> {
  if (hooksOf(event, all, pass.resource).length === 0) return abandonEvent(pass, target, () => Promise.resolve(all));
  const { state, message } = await withRecord(runHooks, pass, target, event, all);
  if (state === "Current") return;
  const what = `the ${event} hook ${message}`;
  if (state === "Failed")
    throw new Problem("HookFailed", `${what}\n${waysOut(pass, event)}`, { stalled: true, retry: "never" });
  if (timeLeft(pass, target) > 0) throw new Problem("HookRunning", what, { retry: "never" });
  const late = `${what}, and has had over ${timeoutOf(pass.resource)}\n${waysOut(pass, event)}`;
  throw new Problem("HookTimedOut", late, { stalled: true, retry: "never" });
}

/** Applies the delete policies of an event that is under way, and will not go on. A hook's account often has wide rights. */
export async function abandonEvent(pass: Subject, target: Target, load: () => Promise<readonly Hook[]>): Promise<void> {
  const { hook, pending: [event] = [] } = pass.status.chartRelease ?? {};
  if (!hook || !event) return;
  try {
    await withRecord(abandonHooks, pass, target, event, await load());
  } catch (error) {
    // A refusal must not bar the way out. The objects stay on record, and go with the addon.
    if (asProblem(error).reason === "Retrying") throw error;
  }
}

function withRecord(
  act: typeof runHooks,
  pass: Subject,
  target: Target,
  event: string,
  all: readonly Hook[],
): Promise<Health> {
  const { status } = pass;
  const record: HookRecord = {
    ...{ progress: status.chartRelease?.hook, inventory: status.inventory },
    async store() {
      note();
      // No owner reference reaches such a hook, so the finalizer must be there before it is made.
      const { metadata, spec } = pass.resource;
      const isOutside = record.inventory
        .entries()
        .some((entry) => entry.hook && entry.namespace !== metadata.namespace);
      if ((isOutside || spec?.cluster) && !metadata.deletionTimestamp) await status.setFinalizer(true);
      await status.storeProgress();
    },
  };
  const note = (): void => {
    const failure = record.progress?.failure && shorten(status.redact(record.progress.failure), 600);
    noteRelease(status, { hook: record.progress && { ...record.progress, failure } });
    status.inventory = record.inventory;
  };
  const hooks = all.filter(({ events }) => events.includes(event));
  return act(target, hooks, `${status.chartRelease?.run} ${event}`, record, hookOptionsOf(pass)).finally(note);
}

export function waysOut({ kind, resource }: Subject, event: string): string {
  const skipping =
    event === "test" ? "unset spec.upgrade.test" : takes(kind, "skipHooks") && `add ${event} to spec.skipHooks`;
  return [
    `to try again, change the annotation ${RETRY_ANNOTATION}`,
    skipping && `to go on without it, ${skipping}`,
    resource.metadata.deletionTimestamp &&
      "to leave the remaining objects as they are, set spec.deletionPolicy: Orphan",
  ]
    .filter(Boolean)
    .join("; ");
}

/** The milliseconds until the running hook times out. It also asks for a pass at that time. */
export function timeLeft({ resource, status, wakeIn }: Subject, { cache }: Target): number {
  const { running, startedAt = "" } = status.chartRelease?.hook ?? {};
  const left = Date.parse(startedAt) + parseDuration(timeoutOf(resource)) - Date.now();
  if (left > 0) wakeIn(left);
  if (running && !cache.follows(running)) wakeIn(POLL_MS);
  return left;
}

function timeoutOf({ spec }: AddonResource): string {
  return spec?.upgrade?.timeout ?? DEFAULT_TIMEOUT;
}
