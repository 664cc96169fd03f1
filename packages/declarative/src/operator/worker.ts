// Makes a pass for an addon's key, and runs the reconciler on it.
import { LONGEST_DELAY_MS, hasCode, type WorkResult } from "@chandler/kube";
import { messageOf } from "@chandler/object";
import type { Logger } from "pino";
import { askedSince } from "../resource/request.ts";
import type { AddonKey, AddonResource } from "../resource/resource.ts";
import type { Pass, Services } from "../reconcile/pass.ts";
import { reconcile } from "../reconcile/reconcile.ts";
import type { Selections } from "../revisions/selections.ts";
import { asProblem } from "../status/as-problem.ts";
import { EventOutbox } from "../status/event-outbox.ts";
import type { Outcome } from "../status/outcome.ts";
import { StatusWriter } from "../status/writer.ts";
import type { Metrics } from "./metrics.ts";
import type { Wakeups } from "../watches/wakeups.ts";

/** Timers stand still while a machine sleeps, so a long wait is taken in parts. */
const LONGEST_WAIT_MS = 3_600_000;

export interface WorkerTools {
  metrics: Metrics;
  wakeups: Wakeups;
  selections: Selections;
  events: EventOutbox;
  log: Logger;
  onPass?: (resource: AddonResource) => void;
}

export class Worker {
  private readonly askedAt = new Map<AddonKey, number>();
  private readonly startedAt = Date.now();

  constructor(
    private readonly services: Services,
    private readonly tools: WorkerTools,
  ) {}

  /** Notes that a resource has arrived with something new to act on. */
  noteAsking(key: AddonKey): void {
    this.askedAt.set(key, performance.now());
  }

  async work(key: AddonKey): Promise<WorkResult> {
    const { kinds, addons, renders, revisions, home } = this.services;
    const { metrics, wakeups, selections, events } = this.tools;
    wakeups.clear(key);
    const resource = await addons.read(key);
    const kind = kinds.find(({ kind }) => kind === resource?.kind);
    if (!resource || !kind) return (renders.forget(key), this.askedAt.delete(key), {});

    const { namespace, name } = resource.metadata;
    const log = this.tools.log.child({ kind: kind.kind, namespace, name });
    const stopwatch = metrics.startPass(kind.kind.toLowerCase());
    const wakeOn = (topic: string): void => wakeups.add(key, topic);
    const askedAt = askedSince(resource).anything ? (this.askedAt.get(key) ?? performance.now()) : 0;
    if (!askedAt) this.askedAt.delete(key);
    let soonest = Infinity;
    const result = await runPass(this.services, {
      ...{ kind, resource, askedAt, watchingSince: this.startedAt, log, wakeOn },
      status: new StatusWriter({ client: home.client, addons, revisions, events, log }, kind, resource),
      catalog: selections.resolver(wakeOn, askedAt),
      wakeIn: (ms) => (soonest = Math.min(soonest, Math.max(ms, 0), LONGEST_WAIT_MS)),
      enter: stopwatch.enter,
    });
    revisions.passEnded(resource);
    const latest = result.againInMs ?? (result.failed ? LONGEST_DELAY_MS : Infinity);
    if (soonest < latest) result.againInMs = soonest;
    stopwatch.stop(result);
    this.tools.onPass?.(resource);
    return result;
  }
}

/** Reconciles, stores the status, and says when to try again. */
async function runPass(services: Services, pass: Pass): Promise<WorkResult> {
  const outcome = await reconcile(pass, services).catch((error): Outcome => ({ problem: asProblem(error) }));
  if (!outcome || services.home.client.transport.options.signal?.aborted) return {};
  pass.enter("status");
  try {
    await pass.status.report(outcome);
  } catch (error) {
    if (!hasCode(error, 404)) pass.log.warn(`the status could not be written: ${messageOf(error)}`);
    return { failed: true, againInMs: 5_000 };
  }
  if (pass.status.recordDueInMs !== undefined) pass.wakeIn(pass.status.recordDueInMs);
  const retry = outcome.problem ? outcome.problem.options.retry : "never";
  return retry === "never" ? {} : { failed: true, againInMs: retry };
}
