// A step's `watch`: one watch for each object, or list of objects, that some addon waits on.
import { about } from "@chandler/apply";
import {
  Informer,
  hasCode,
  nameSelector,
  pause,
  type Connection,
  type KubeClient,
  type Selection,
} from "@chandler/kube";
import { isSameJson, type KubeObject, type ObjectRef } from "@chandler/object";

export interface ObjectWatchesOptions {
  /** Ends every watch. */
  signal: AbortSignal;
  watchSeconds?: number;
  isAwaited: (topic: string) => boolean;
  /** Wakes the addons that wait on the topic. */
  onChange: (topic: string) => void;
}

/** The addon that asks. */
export interface Watcher {
  /** Has the addon's own permissions, for the read and for the watch. */
  client: KubeClient;
  wakeOn: (topic: string) => void;
  wakeIn: (ms: number) => void;
}

type Keep = (object: KubeObject) => unknown;

interface ObjectWatch {
  informer: Informer<KubeObject>;
  /** Settles once every later change will be reported, or the watch has failed. */
  started: Promise<void>;
  failedAt?: number;
  /** No addon waited on it at the last sweep. */
  unused?: boolean;
  stop: () => void;
  /** Aborts when the connection to the object's cluster is given up. */
  clusterSignal?: AbortSignal;
}

/** How often an addon is woken for an object that cannot be watched. */
const POLL_MS = 5_000;
/** How long until a failed watch is tried again. */
const RETRY_MS = 60_000;
const SWEEP_MS = 2_000;

/** Addons share a watch if they have the same connection and account, so none depends on another's permissions. */
export class ObjectWatches {
  private readonly byTopic = new Map<string, ObjectWatch>();
  private readonly connectionIds = new WeakMap<Connection, number>();
  private connections = 0;
  private sweeping = false;

  constructor(private readonly options: ObjectWatchesOptions) {}

  async watch<T extends KubeObject>(ref: ObjectRef, watcher: Watcher): Promise<T | undefined> {
    const { name, ...type } = ref;
    const selection = {
      ...type,
      fieldSelector: nameSelector(name),
      metadataOnly: true,
    };
    // The read comes second, so that no change can fall between the two.
    const watch = await this.join(selection, ({ metadata }) => metadata.resourceVersion, watcher);
    const { client } = watcher;
    const live = await about(client, ref, () => client.get<T>(ref), "get, list, watch");
    // If the watch is down, and the object comes and goes meanwhile, the next list must still count as a change.
    if (live && watch.failedAt === undefined) watch.informer.remember(live);
    return live;
  }

  /** What `keep` makes of each object. Only a change of that wakes the addon. One selection always has the same `keep`. */
  async list<T>(selection: Selection, keep: (object: KubeObject) => T | undefined, watcher: Watcher): Promise<T[]> {
    const { informer, failedAt } = await this.join(selection, keep, watcher);
    const { client } = watcher;
    const list = (): Promise<KubeObject[]> => client.list(selection);
    const kept =
      failedAt === undefined && informer.isCurrent
        ? [...informer.values()].map(({ kept }) => kept as T | undefined)
        : (await about(client, { ...selection, name: "*" }, list, "list, watch")).map(keep);
    return kept.filter((each) => each !== undefined);
  }

  private async join(selection: Selection, keep: Keep, { client, wakeOn, wakeIn }: Watcher): Promise<ObjectWatch> {
    const topic = this.topicOf(selection, client);
    wakeOn(topic);
    const watch = this.byTopic.get(topic) ?? this.start(topic, selection, keep, client);
    watch.unused = false;
    await watch.started;
    if (watch.failedAt !== undefined) wakeIn(POLL_MS);
    return watch;
  }

  private topicOf(selection: Selection, { transport: { connection }, sender }: KubeClient): string {
    if (!this.connectionIds.has(connection)) this.connectionIds.set(connection, ++this.connections);
    const { apiVersion, kind, namespace, labelSelector, fieldSelector } = selection;
    const parts = [sender.user, apiVersion, kind, namespace, labelSelector, fieldSelector];
    return `watch ${this.connectionIds.get(connection)} ${parts.join(" ")}`;
  }

  private start(topic: string, selection: Selection, keep: Keep, client: KubeClient): ObjectWatch {
    const { watchSeconds, onChange } = this.options;
    const stopping = new AbortController();
    let isStarted = false;
    const informer = new Informer<KubeObject>(client, {
      selection,
      signal: stopping.signal,
      watchSeconds,
      shrink(object) {
        const { name, namespace, resourceVersion } = object.metadata;
        const metadata = { name, namespace, resourceVersion };
        return { apiVersion: object.apiVersion, kind: object.kind, metadata, kept: keep(object) };
      },
      // The first list is no news: every read comes after it.
      onChange: (before, after) => isStarted && !isSameJson(before?.kept, after?.kept) && onChange(topic),
      onError(error) {
        // After an outage, the informer itself reports what it has missed.
        if (informer.synced && !hasCode(error, 401, 403, 404, 405)) return;
        watch.failedAt = performance.now();
        watch.stop();
        // Those who rely on this watch must come back, and begin to poll.
        if (informer.synced) onChange(topic);
      },
    });
    const watch: ObjectWatch = {
      informer,
      started: informer.started.then(() => void (isStarted = true)),
      stop: () => stopping.abort(),
      clusterSignal: client.transport.options.signal,
    };
    this.byTopic.set(topic, watch);
    if (!this.sweeping) void this.sweep();
    return watch;
  }

  /** Ends the watches that no addon waits on, and forgets old failures. */
  private async sweep(): Promise<void> {
    const { signal, isAwaited } = this.options;
    this.sweeping = true;
    while (this.byTopic.size > 0) {
      await pause(SWEEP_MS, signal);
      for (const [topic, watch] of this.byTopic) {
        const { failedAt = Infinity, clusterSignal, unused } = watch;
        // A watch ends only after two sweeps have found it unused, since an addon waits on
        // nothing at the start of its pass.
        watch.unused = !isAwaited(topic);
        const isOver = signal.aborted || clusterSignal?.aborted || performance.now() - failedAt > RETRY_MS;
        if (!isOver && !(unused && watch.unused)) continue;
        watch.stop();
        this.byTopic.delete(topic);
      }
    }
    this.sweeping = false;
  }
}
