import { isSameJson, type KubeObject } from "@chandler/object";
import { nameSelector, type KubeClient, type Selection, type WatchEvent } from "../client.ts";
import { hasCode } from "../errors.ts";
import { backoff, pause } from "../timing.ts";

export interface InformerOptions<T> {
  selection: Selection;
  signal: AbortSignal;
  /** What to keep of each object. It must keep the name, namespace and resource version. */
  shrink: (object: KubeObject) => T;
  /** The index keys of an object, for `indexed`. */
  indexBy?: (object: T) => string | undefined;
  onChange: (before: T | undefined, after: T | undefined, via: "list" | "watch" | "request") => void;
  onError: (error: unknown) => void;
  /** Called when a list replaces an earlier one. `rewound` says that resource versions have gone back since. */
  onRelist?: (rewound: boolean) => void;
  /** The longest life of one watch, and so the longest that a dead one goes unnoticed. */
  watchSeconds?: number;
}

/** A watch that ends within this of its timeout has run its course. */
const END_TOLERANCE_MS = 1_000;

/**
 * A cache of one kind, kept current by a list and then a watch. After etcd is restored, a watch from a resource version
 * that has not been reached yet is accepted, and stays silent. So any break in the watch is followed by a list.
 */
export class Informer<T extends KubeObject> {
  /** Whether the first list has arrived. */
  synced = false;
  /** Why the cache is not being kept current, if it is not. */
  failure: unknown;
  /** Settles when the first list has arrived or failed. */
  readonly started: Promise<void>;

  private items = new Map<string, T>();
  private readonly index = new Map<string | undefined, string[]>();
  private version = "";
  private mustList = true;
  /** The keys of the answers that have been remembered since the last list began. */
  private answered: Set<string> | undefined;
  private watching = new AbortController();
  private markStarted = (): void => undefined;
  private readonly client: KubeClient;

  constructor(
    client: KubeClient,
    private readonly options: InformerOptions<T>,
  ) {
    this.client = client.with({ signal: options.signal });
    options.signal.addEventListener("abort", () => this.watching.abort());
    this.started = new Promise((resolve) => (this.markStarted = resolve));
    void this.run();
  }

  /** Whether the watch has run with no break since the last list. */
  get isCurrent(): boolean {
    return !this.mustList;
  }

  /** Gives up the watch, and lists again. */
  relist(): void {
    if (this.mustList) return;
    this.mustList = true;
    this.watching.abort();
  }

  get(namespace: string | undefined, name: string): T | undefined {
    return this.items.get(`${namespace ?? ""}/${name}`);
  }

  indexed(value: string): T[] {
    return (this.index.get(value) ?? []).flatMap((key) => this.items.get(key) ?? []);
  }

  values(): Iterable<T> {
    return this.items.values();
  }

  /** Caches the response to a request, so that no reader sees a state older than its own last write. */
  remember(object: KubeObject): void {
    // A response older than the watch is ignored: the object may have been deleted since.
    if (!isNewer(object.metadata.resourceVersion, this.version)) return;
    this.answered?.add(keyOf(object));
    this.store(object, "request");
  }

  /** Reads a cached object again, ahead of the watch. It is a list, and so needs no more permissions than the watch. */
  async refresh(known: T): Promise<void> {
    const { namespace, name } = known.metadata;
    const [found] = await this.client.list({ ...this.options.selection, namespace, fieldSelector: nameSelector(name) });
    if (found) this.remember(found);
    else if (this.get(namespace, name) === known) {
      this.items.delete(keyOf(known));
      this.changed(known, undefined, "request");
    }
  }

  private async run(): Promise<void> {
    const { signal, onError } = this.options;
    for (let failures = 0; !signal.aborted;) {
      const began = performance.now();
      try {
        if (this.mustList) await this.list();
        await this.watch();
      } catch (error) {
        if (signal.aborted) break;
        if (!hasCode(error, 429)) this.mustList = true;
        if (!hasCode(error, 410)) onError((this.failure = error));
        this.markStarted();
      }
      if (performance.now() - began > 1000 && !this.failure) failures = 0;
      else await pause(backoff(failures++, 200, 5_000), signal);
    }
    this.markStarted();
  }

  private async list(): Promise<void> {
    const answered = (this.answered = new Set<string>());
    const { selection, shrink } = this.options;
    const page = await this.client.snapshot(selection, (item) => [keyOf(item), shrink(item)] as const);
    const [listed, version] = [new Map(page.items), page.resourceVersion];
    const [before, wasSynced, rewound] = [this.items, this.synced, isNewer(this.version, version)];
    // Only an answer that came meanwhile can be ahead of the list. Any other that seems so is from before a restore.
    for (const key of answered) {
      const item = before.get(key);
      if (item && isNewer(item.metadata.resourceVersion, version)) listed.set(key, item);
    }
    this.answered = undefined;
    [this.items, this.version, this.mustList, this.synced, this.failure] = [listed, version, false, true, undefined];
    this.markStarted();
    if (wasSynced) this.options.onRelist?.(rewound);
    for (const key of new Set([...before.keys(), ...listed.keys()])) {
      const [old, current] = [before.get(key), listed.get(key)];
      // After a restore, a resource version can be used a second time.
      if (!isSameJson(old, current)) this.changed(old, current, "list");
    }
  }

  private async watch(): Promise<void> {
    const { selection, signal, watchSeconds = 45 } = this.options;
    const seconds = Math.ceil(watchSeconds * (0.7 + 0.3 * Math.random()));
    this.failure = undefined;
    if (this.mustList || signal.aborted) return;
    const watching = (this.watching = new AbortController());
    const due = performance.now() + seconds * 1000;
    try {
      await this.follow(this.client.with({ signal: watching.signal }).watch(selection, this.version, seconds));
    } catch (error) {
      if (!watching.signal.aborted) throw error;
    }
    // A server that shuts down ends its watches with no error.
    if (Math.abs(performance.now() - due) > END_TOLERANCE_MS) this.mustList = true;
  }

  private async follow(events: AsyncIterable<WatchEvent>): Promise<void> {
    for await (const { type, object } of events) {
      this.version = object.metadata.resourceVersion ?? this.version;
      if (type === "BOOKMARK") continue;
      const before = this.items.get(keyOf(object));
      if (type !== "DELETED") this.store(object, "watch");
      else if (before && !isNewer(before.metadata.resourceVersion, this.version)) {
        this.items.delete(keyOf(object));
        this.changed(this.options.shrink(object), undefined, "watch");
      }
    }
  }

  private store(object: KubeObject, via: "watch" | "request"): void {
    const known = this.items.get(keyOf(object));
    if (known && !isNewer(object.metadata.resourceVersion, known.metadata.resourceVersion)) return;
    const kept = this.options.shrink(object);
    this.items.set(keyOf(object), kept);
    this.changed(known, kept, via);
  }

  private changed(before: T | undefined, after: T | undefined, via: "list" | "watch" | "request"): void {
    const { indexBy, onChange } = this.options;
    const [key, was, is] = [keyOf((after ?? before) as T), before && indexBy?.(before), after && indexBy?.(after)];
    if (was !== is) {
      const others = this.index.get(was)?.filter((other) => other !== key) ?? [];
      if (others.length > 0) this.index.set(was, others);
      else this.index.delete(was);
      if (is !== undefined) this.index.set(is, [...(this.index.get(is) ?? []), key]);
    }
    onChange(before, after, via);
  }
}

function keyOf({ metadata }: KubeObject): string {
  return `${metadata.namespace ?? ""}/${metadata.name}`;
}

/** The versions of one kind are decimal numbers that only grow. */
function isNewer(version = "", than = ""): boolean {
  return version.length === than.length ? version > than : version.length > than.length;
}
