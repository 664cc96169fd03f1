// Wires the watches to the queue, and the queue to the reconciler.
import { lastOwnerOf } from "@chandler/apply";
import type { Catalog } from "@chandler/channels";
import { WorkQueue, pause, type WorkResult } from "@chandler/kube";
import { identityOf, messageOf, refOf, type KubeObject } from "@chandler/object";
import type { Renderer } from "@chandler/render";
import { ChartRenderer } from "../charts/chart-renderer.ts";
import type { AddonKind } from "../kind/options.ts";
import { askedSince, requestOf } from "../resource/request.ts";
import { dependenciesOf, keyOf, type AddonKey, type AddonResource } from "../resource/resource.ts";
import { isSetMember } from "../resource/set-member.ts";
import type { Services } from "../reconcile/pass.ts";
import { RenderCache } from "../revisions/render-cache.ts";
import { Selections } from "../revisions/selections.ts";
import { RevisionStore, storedFor } from "../revisions/store/revision-store.ts";
import { SecretStore } from "../revisions/store/secret-store.ts";
import { WorkingSet } from "../revisions/working-set.ts";
import { EventOutbox } from "../status/event-outbox.ts";
import { ObjectWatches } from "../steps/watch.ts";
import type { Cluster } from "../targets/cluster.ts";
import { Facts } from "../targets/facts-cache.ts";
import { Members } from "../targets/members.ts";
import { Namespaces, namespaceTopic } from "../targets/namespaces.ts";
import { ObjectCache } from "../targets/object-cache.ts";
import { RepairBudget } from "../targets/repair-budget.ts";
import { Vacancies } from "../targets/vacancies.ts";
import { AddonCache } from "../watches/addon-cache.ts";
import { Echoes } from "../watches/echoes.ts";
import type { Metrics } from "./metrics.ts";
import { Shard } from "../watches/shard.ts";
import { UninstallGuard } from "./uninstall-guard.ts";
import { Wakeups, servedTopic } from "../watches/wakeups.ts";
import type { Watching } from "../watches/watching.ts";
import { Worker, type WorkerTools } from "./worker.ts";

export interface ControllerOptions extends Watching {
  name: string;
  namespace: string;
  kinds: readonly AddonKind[];
  catalog: Catalog;
  renderer: Renderer;
  metrics: Metrics;
  shard?: string;
  concurrency: number;
  channelIntervalMs: number;
  /** Called when a pass has ended, with the resource as it began. */
  onPass?: WorkerTools["onPass"];
}

/** These chores take their turns in the same queue, under keys that no addon can have. */
const GUARD = "uninstall-guard";
const TIDY = "stored-content";
const EVENTS = "events";
const CHORE_INTERVAL_MS = 60_000;

const DISCOVERY_INTERVAL_MS = 2_000;

interface Priority {
  background: boolean;
}
const BACKGROUND: Priority = { background: true };

export class Controller {
  readonly queue: WorkQueue;
  private readonly wakeups = new Wakeups();
  private readonly echoes = new Echoes((key) => this.queue.add(key));
  private readonly workingSet = new WorkingSet();
  private readonly events = new EventOutbox(() => this.queue.add(EVENTS, BACKGROUND));
  private readonly guard: UninstallGuard;
  private readonly selections: Selections;
  private readonly services: Services;
  private readonly worker: Worker;

  constructor(private readonly options: ControllerOptions) {
    const { client, catalog, log, kinds, concurrency, metrics } = options;
    this.queue = new WorkQueue({ concurrency, work: (key) => this.work(key), onTurn: (ms) => metrics.waited(ms) });
    const shard = new Shard(options.shard, client, kinds);
    this.guard = new UninstallGuard(client, kinds, options);
    const wakeFor = (topic: string): void => this.wake(this.wakeups.waitingFor(topic), BACKGROUND);
    const clusterFor = (watching: Watching): Cluster => ({
      client: watching.client,
      repairs: new RepairBudget(),
      vacancies: new Vacancies(watching.client),
      facts: new Facts(watching.client, () => this.wakeAll()),
      objects: new ObjectCache(watching, shard, {
        onChange: (before, after, via) => this.objectChanged(before, after, via),
        onAnswer: (answer) => this.echoes.written(answer),
      }),
    });
    this.selections = new Selections(catalog, this.wakeups, wakeFor);
    this.services = {
      ...{ kinds, catalog, renderer: options.renderer },
      // When any watch finds that etcd was restored, the addons are listed again at once:
      // their own watch may notice last.
      home: clusterFor({ ...options, onRewind: () => this.services.addons.relist() }),
      shard,
      members: new Members({
        ...options,
        intervalMs: options.channelIntervalMs,
        wakeups: this.wakeups,
        clusterFor,
        onChange: wakeFor,
      }),
      watches: new ObjectWatches({
        ...options,
        isAwaited: (topic) => this.wakeups.isAwaited(topic),
        onChange: wakeFor,
      }),
      revisions: new RevisionStore(new SecretStore(client, options), () => this.queue.add(TIDY, BACKGROUND)),
      renders: new RenderCache(options.renderer, this.workingSet),
      charts: new ChartRenderer(options.renderer, this.workingSet),
      addons: new AddonCache(
        options,
        kinds,
        shard,
        (before, after, via) => this.addonChanged(before, after, via),
        () => this.recheck(),
      ),
      namespaces: new Namespaces(options, options.namespace, (name) =>
        this.wake(this.wakeups.waitingFor(namespaceTopic(name))),
      ),
    };
    const { wakeups, selections, events } = this;
    this.worker = new Worker(this.services, { metrics, wakeups, selections, events, log, onPass: options.onPass });
  }

  get ready(): boolean {
    return this.services.addons.usable;
  }

  get listFailure(): unknown {
    return this.services.addons.failure;
  }

  addons(): Iterable<AddonResource> {
    return this.services.addons.all();
  }

  sources(): Iterable<[string, boolean]> {
    return this.selections.sourcesUp;
  }

  /** Works until `stopping` aborts, and settles when the passes under way have ended. */
  async run(stopping: AbortSignal): Promise<void> {
    const { catalog, channelIntervalMs } = this.options;
    const stopped = new Promise<void>((resolve) =>
      stopping.addEventListener("abort", () => void this.queue.stop().then(resolve)),
    );
    await this.services.addons.ready();
    if (stopping.aborted) return;
    this.queue.start();
    for (const chore of [GUARD, TIDY]) this.queue.add(chore);
    // Each source has a loop of its own, so that one which hangs holds up no other.
    for (const source of catalog.sources) void every(channelIntervalMs, stopping, () => this.selections.poll(source));
    void every(channelIntervalMs, stopping, () => this.services.home.facts.refresh());
    // One request for each missing kind costs far less than a watch on all CRDs, which can run to megabytes.
    void every(DISCOVERY_INTERVAL_MS, stopping, () =>
      Promise.all(
        this.wakeups.awaitedTypes().map(async (type) => {
          if (await this.options.client.discovery.find(type))
            this.wake(this.wakeups.waitingFor(servedTopic(type)), BACKGROUND);
        }),
      ),
    );
    await stopped;
  }

  /** Reads the sources now, and looks at every addon again. */
  resync(): void {
    for (const source of this.options.catalog.sources) void this.selections.poll(source);
    this.wakeAll();
  }

  /** After a break in the watches, what the operator has stored may be gone, and what it has deleted may be back. */
  private recheck(): void {
    this.services.revisions.forgetListing();
    this.guard.forget();
    for (const chore of [GUARD, TIDY]) this.queue.add(chore, BACKGROUND);
  }

  private addonChanged(before: AddonResource | undefined, after: AddonResource | undefined, via: string): void {
    const key = keyOf((after ?? before) as AddonResource);
    // The answer to a pass's own write may be the first to show a user's change, and the watch then has no news.
    const isNews = via !== "request" || isChangedByUser(before, after);
    const asking = after !== undefined && isNews && askedSince(after).anything;
    if (asking) this.worker.noteAsking(key);
    // A set makes its addons by the hundred, and each of its passes looks at them all. Both are bulk work.
    const isOfSet = isSetMember((after ?? before) as AddonResource);
    const isUrgent = (asking || !after) && !(isOfSet && !before);
    const priority = priorityOf(via);
    // The installed and the last healthy version decide the next step of an upgrade path.
    if (isNews || versionsOf(before) !== versionsOf(after)) this.wake([key], isUrgent ? priority : BACKGROUND);
    this.wake(this.wakeups.waitingFor(key), isOfSet ? BACKGROUND : priority);
    if (!before || !after) this.queue.add(GUARD, this.queue.depth > 0 ? BACKGROUND : priority);
    const stillStored = after ? storedFor(after) : [];
    if (before && storedFor(before).some((digest) => !stillStored.includes(digest))) this.queue.add(TIDY, BACKGROUND);
    // Whether an addon has dependents decides its finalizer, and its deletion.
    if (before?.metadata.generation === after?.metadata.generation) return;
    this.wake(
      [before, after].flatMap((addon) => (addon ? dependenciesOf(addon) : [])),
      priority,
    );
  }

  private objectChanged(before: KubeObject | undefined, after: KubeObject | undefined, via: string): void {
    const object = (after ?? before) as KubeObject;
    const owner = after && lastOwnerOf(after);
    const concerned = [before && lastOwnerOf(before), ...this.wakeups.waitingFor(identityOf(refOf(object)))];
    this.wake(
      concerned.filter((key): key is AddonKey => !!key && key !== owner),
      priorityOf(via),
    );
    // A pass needs no wake-up for its own write.
    if (owner && via !== "request" && !(via === "watch" && this.echoes.holdsBack(object)))
      this.wake([owner], priorityOf(via));
  }

  private wake(keys: AddonKey[], priority?: Priority): void {
    for (const key of keys) this.queue.add(key, priority);
  }

  private wakeAll(): void {
    this.wake([...this.addons()].map(keyOf), BACKGROUND);
  }

  private async work(key: string): Promise<WorkResult> {
    const { addons, revisions, shard } = this.services;
    try {
      if (key === EVENTS) return await this.events.sendSome().then(() => ({}));
      if (key === GUARD) await this.guard.update(addons, shard);
      else if (key !== TIDY)
        return await this.echoes.during(key, () => this.worker.work(key)).finally(() => this.workingSet.release(key));
      else if (addons.current)
        await revisions.tidy(
          () => addons.all(),
          () => shard.allElsewhere(),
        );
      return { againInMs: CHORE_INTERVAL_MS };
    } catch (error) {
      if (!this.options.signal.aborted) this.options.log.error({ key }, messageOf(error));
      return { failed: true };
    }
  }
}

/** A list brings all objects at once, so what it shows is bulk work. */
function priorityOf(via: string): Priority {
  return { background: via === "list" };
}

function isChangedByUser(before: AddonResource | undefined, after: AddonResource | undefined): boolean {
  if (!before || !after || before.metadata.deletionTimestamp !== after.metadata.deletionTimestamp) return true;
  return askedSince(after, requestOf(before)).anything;
}

function versionsOf(addon: AddonResource | undefined): string {
  return `${addon?.status?.version} ${addon?.status?.history?.[0]?.version}`;
}

/** Errors are ignored, since the watches already log an API server that is down. */
async function every(ms: number, stopping: AbortSignal, round: () => Promise<unknown>): Promise<void> {
  for (await pause(ms, stopping); !stopping.aborted; await pause(ms, stopping)) await round().catch(() => undefined);
}
