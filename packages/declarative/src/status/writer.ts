// The one status writer. Steps return values and throw problems; only this turns them into status, events and logs.
import { Inventory, ObjectProblem, Problem, SHARD, about, isTooLarge, shardOf } from "@chandler/apply";
import type { Release } from "@chandler/channels";
import { KubeClient, LONGEST_DELAY_MS, hasCode } from "@chandler/kube";
import {
  describeRef,
  formatPointer,
  hashOf,
  isSameJson,
  messageOf,
  redact,
  refOf,
  type KubeObject,
} from "@chandler/object";
import type { Logger } from "pino";
import { mayFollow, nextRecord } from "../backup/keep-record.ts";
import { RECORD } from "../backup/record.ts";
import type { ChartRelease } from "../kind/chart-status.ts";
import type { AddonKind } from "../kind/options.ts";
import { sharedField, takesStatus, type YieldingField } from "../kind/status-fields.ts";
import { withWholeSpec } from "../resource/own-fields.ts";
import { withPlacementMark } from "../resource/placement.ts";
import { requestOf } from "../resource/request.ts";
import type { AddonResource } from "../resource/resource.ts";
import type { AddonStatus, Attempt, Revision } from "../kind/status.ts";
import type { RevisionStore } from "../revisions/store/revision-store.ts";
import { AddonCache } from "../watches/addon-cache.ts";
import { eventsFor } from "./event-choice.ts";
import { EventOutbox } from "./event-outbox.ts";
import { eventSender } from "./events.ts";
import { statusAfter, statusWhileApplying, withCondition, type Outcome, type Subject } from "./outcome.ts";
import { storedInventory } from "./stored-inventory.ts";
import { StatusTooLarge, condensed } from "./too-large.ts";

export const FINALIZER = "addons.x-k8s.io/finalizer";

export interface StatusSink {
  /** Of the cluster that holds the resource. */
  client: KubeClient;
  addons: Pick<AddonCache, "remember">;
  revisions: Pick<RevisionStore, "keepSpec">;
  events: EventOutbox;
  log: Logger;
}

/** All that one pass writes to its resource goes through this. */
export class StatusWriter {
  /** Goes into every status that this pass stores. */
  inventory: Inventory;
  /** When another pass must write the record, if this one has not. */
  recordDueInMs: number | undefined;
  /** The resource as the server last returned it. */
  private latest: AddonResource;
  /** Values that no message may hold. */
  private secrets: readonly string[] = [];
  /** Fields that go into every status which this pass stores. */
  private notes: AddonStatus = {};
  /** By type: the conditions that the kind's steps have set or removed. */
  private readonly conditions = new Map<string, Parameters<typeof withCondition>[2]>();
  /** What the API server has said about the writes of this pass. */
  private readonly warnings: string[] = [];

  constructor(
    private readonly sink: StatusSink,
    private readonly kind: AddonKind,
    private readonly resource: AddonResource,
  ) {
    this.latest = resource;
    this.inventory = storedInventory(kind, resource);
  }

  get attempt(): Attempt | undefined {
    return "attempt" in this.notes ? this.notes.attempt : this.latest.status?.attempt;
  }

  get chartRelease(): ChartRelease | undefined {
    return this.newest("chartRelease");
  }

  get partlyApplied(): Revision[] {
    return this.newest("partlyApplied") ?? [];
  }

  set partlyApplied(revisions: Revision[]) {
    if (takesStatus(this.kind, "partlyApplied"))
      this.note({ partlyApplied: revisions.length > 0 ? revisions : undefined });
  }

  get deletionGuard(): AddonStatus["deletionGuard"] {
    return this.newest("deletionGuard");
  }

  private newest<Field extends YieldingField>(field: Field): AddonStatus[Field] | undefined {
    return sharedField(this.kind, field in this.notes ? this.notes : this.latest.status, field);
  }

  get hasFinalizer(): boolean {
    return this.latest.metadata.finalizers?.includes(FINALIZER) ?? false;
  }

  /** Given the release that is about to be applied, the same write brings the record up to date. */
  async setFinalizer(wanted: boolean, applying?: Release): Promise<void> {
    const { finalizers = [], resourceVersion } = this.latest.metadata;
    if (this.hasFinalizer === wanted) return;
    const ahead = applying && { ...statusWhileApplying(this.subject(), applying.package), ...this.notes };
    const metadata = {
      resourceVersion,
      annotations: ahead && (await this.recordFor(ahead, applying)),
      finalizers: wanted ? [...finalizers, FINALIZER] : finalizers.filter((name) => name !== FINALIZER),
    };
    const [{ client }, ref] = [this.sink, refOf(this.resource)];
    this.accept(await about(client, ref, () => client.patch(ref, { metadata })));
  }

  private async recordFor(status: AddonStatus, applying?: Release): Promise<Record<string, string> | undefined> {
    const record = await nextRecord({ kind: this.kind, resource: this.latest, status, applying }, this.sink.revisions);
    return record === undefined ? undefined : { [RECORD]: record };
  }

  /** A refusal holds up nothing: a webhook that is down may be the very thing that this pass is to mend. */
  private async storeRecord(status: AddonStatus, applying?: Release): Promise<void> {
    if (mayFollow({ kind: this.kind, resource: this.latest, status, applying })) return void (this.recordDueInMs = 0);
    const annotations = await this.recordFor(status, applying);
    if (!annotations) return;
    const metadata = { uid: this.resource.metadata.uid, annotations };
    try {
      this.accept(await this.sink.client.patch(refOf(this.resource), { metadata }));
    } catch (error) {
      this.recordDueInMs = LONGEST_DELAY_MS;
      if (!hasCode(error, 404))
        this.sink.log.warn(`the annotation ${RECORD} could not be written: ${messageOf(error)}`);
    }
  }

  private accept(answer: KubeObject): void {
    this.latest = answer as AddonResource;
    this.sink.addons.remember(answer);
  }

  keepSecret(values: readonly string[]): void {
    this.secrets = this.secrets.concat(values);
  }

  note(fields: AddonStatus): void {
    Object.assign(this.notes, fields);
  }

  noteCondition(type: string, cause: { reason: string; message: string } | undefined): void {
    const observedGeneration = this.resource.metadata.generation;
    this.conditions.set(type, cause && { ...cause, message: this.redact(cause.message), observedGeneration });
  }

  noteWarning(message: string): void {
    this.warnings.push(message);
  }

  storeNoted(): Promise<void> {
    return this.store({ ...this.latest.status });
  }

  redact(message: string): string {
    return redact(message, this.secrets);
  }

  /** Stores the inventory ahead of the writes that it lists. */
  storeApplying(release: Release): Promise<void> {
    return this.store(statusWhileApplying(this.subject(), release.package), release);
  }

  /** Stores how far a chart's hooks have come, so that a restart repeats none. */
  async storeProgress(): Promise<void> {
    const { package: name = "", version = "", action } = this.chartRelease ?? {};
    const subject = this.subject();
    const { before, inventory } = subject;
    await this.store(action === "Delete" ? { ...before, inventory } : statusWhileApplying(subject, { name, version }));
    if (this.latest.status?.chartRelease) return;
    const message = `the CRD of ${this.kind.kind} lacks status.chartRelease, without which no hook can run; apply this operator's CRDs`;
    throw new Problem("OutdatedCRD", message, { stalled: true, retry: 10_000 });
  }

  async report(given: Outcome): Promise<void> {
    const { outcome, status } = await this.storeOutcome(given);

    const { client, log, events } = this.sink;
    const { name, namespace, uid } = this.resource.metadata;
    // An event may wait a while, and must not keep the whole resource alive.
    const subject = {
      apiVersion: this.resource.apiVersion,
      kind: this.resource.kind,
      metadata: { name, namespace, uid },
    };
    // The server repeats a warning with each write of the object.
    const warnings = this.warnings
      .map((message) => ({ type: "Warning", reason: "ServerWarning", message: this.redact(message) }) as const)
      .filter(({ message }) => events.isNews(hashOf([uid, message])));
    for (const event of [...eventsFor(outcome, this.resource.status, status), ...warnings]) {
      if (event.type === "Warning")
        log.warn({ reason: event.reason, ...placeOfProblem(outcome.problem) }, event.message);
      else log.info({ reason: event.reason }, event.message);
      events.add(eventSender(client, log, subject, event));
    }
  }

  /** If the status does not fit, the last one that did is stored again, with that as its problem. */
  private async storeOutcome(outcome: Outcome): Promise<{ outcome: Outcome; status: AddonStatus }> {
    let status = statusAfter(this.subject(), outcome);
    if (!outcome.problem?.options.fleeting) this.noteSeenRetry(status);
    try {
      await this.store(status, outcome.applied);
      return { outcome, status };
    } catch (problem) {
      if (!(problem instanceof StatusTooLarge)) throw problem;
      status = statusAfter(this.subject(), { problem });
      await this.store(status).catch((error: unknown) => {
        if (!(error instanceof StatusTooLarge)) throw error;
        return this.store(condensed(status));
      });
      return { outcome: { problem }, status };
    }
  }

  /** A retry that fails before anything is applied leaves `lastRetry` as it was, yet whoever asked must see the answer. */
  private noteSeenRetry(status: AddonStatus): void {
    const { retry } = requestOf(this.resource);
    const { lastRetry } = { ...status, ...this.notes };
    if (takesStatus(this.kind, "seenRetry")) this.note({ seenRetry: retry === lastRetry ? undefined : retry });
  }

  private subject(): Subject {
    const { resource, latest, inventory } = this;
    return {
      resource,
      before: latest.status,
      inventory: withPlacementMark(this.kind, resource, inventory.entries()),
      redact: (message) => this.redact(message),
    };
  }

  /** Replaces the status whole. Only this process writes it, so a change of spec meanwhile is no conflict. */
  private async store(status: AddonStatus, applying?: Release): Promise<void> {
    Object.assign(status, this.notes);
    for (const [type, cause] of this.conditions)
      if (cause ?? status.conditions) status.conditions = withCondition(status.conditions, type, cause);
    if (status.phase) status.phase = this.kind.phase?.(status, withWholeSpec(this.resource)) ?? status.phase;
    await this.storeRecord(status, applying);
    if (isSameJson(status, this.latest.status)) return;
    const shard = shardOf(this.resource);
    const patch = [
      { op: "test", path: "/metadata/uid", value: this.resource.metadata.uid },
      // Another shard may have taken the addon meanwhile.
      ...(shard ? [{ op: "test", path: formatPointer(["metadata", "labels", SHARD]), value: shard }] : []),
      { op: "add", path: "/status", value: status },
    ];
    try {
      this.accept(await this.sink.client.patch(refOf(this.resource), patch, { subresource: "status" }));
    } catch (error) {
      if (!isTooLarge(error)) throw error;
      // As after a crash, the stored status still lists all that was written, since it is stored ahead of the writes.
      [this.inventory, this.notes] = [storedInventory(this.kind, this.latest), {}];
      throw new StatusTooLarge(status.inventory?.length ?? 0);
    }
  }
}

/** For the log's own fields, so that nobody has to search its messages. */
function placeOfProblem(problem: Problem | undefined): object {
  return problem instanceof ObjectProblem ? { object: describeRef(problem.object), fields: problem.fields } : {};
}
