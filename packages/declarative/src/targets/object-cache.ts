import { OWNER, lastOwnerOf, toCached, type CachedObject } from "@chandler/apply";
import { hasCode } from "@chandler/kube";
import type { KubeObject, ObjectRef, ObjectType } from "@chandler/object";
import { LRUCache } from "lru-cache";
import type { AddonKey } from "../resource/resource.ts";
import type { Shard } from "../watches/shard.ts";
import { watch, type Watch, type Watching } from "../watches/watching.ts";

export interface ObjectListener {
  onChange: (before: CachedObject | undefined, after: CachedObject | undefined, via: string) => void;
  /** Gets the answer to each write, even if the watch has been faster. */
  onAnswer: (answer: KubeObject) => void;
}

/** Watches the objects that addons own, and no others. The watch of a kind starts when an addon first has one. */
export class ObjectCache {
  private readonly watches = new Map<string, Watch<CachedObject>>();
  private readonly deletedJobs = new LRUCache<string, CachedObject>({ max: 1000 });

  constructor(
    private readonly watching: Watching,
    private readonly shard: Shard,
    private readonly listener: ObjectListener,
  ) {}

  /** `undefined` does not mean that there is no such object: only a request can tell that. */
  async get(ref: ObjectRef): Promise<CachedObject | undefined> {
    await (this.watches.get(typeKey(ref)) ?? this.start(ref)).ready;
    return this.peek(ref);
  }

  /** As `get`, but it starts no watch. */
  peek(ref: ObjectRef): CachedObject | undefined {
    return this.isWatched(ref) ? this.watches.get(typeKey(ref))?.informer.get(ref.namespace, ref.name) : undefined;
  }

  async refresh(known: CachedObject): Promise<void> {
    await this.watches.get(typeKey(known))?.informer.refresh(known);
  }

  /** The objects of a kind that name the addon as their owner; `undefined` if the kind cannot be watched. */
  async ownedBy(addon: AddonKey, type: ObjectType): Promise<CachedObject[] | undefined> {
    const { informer, ready } = this.watches.get(typeKey(type)) ?? this.start(type);
    await ready;
    return this.isWatched(type) ? informer.indexed(addon) : undefined;
  }

  isWatched(type: ObjectType): boolean {
    const informer = this.watches.get(typeKey(type))?.informer;
    return informer !== undefined && informer.synced && !informer.failure;
  }

  /** Whether a watch reports the object's changes. */
  follows(ref: ObjectRef): boolean {
    return this.isWatched(ref) && this.watches.get(typeKey(ref))?.informer.get(ref.namespace, ref.name) !== undefined;
  }

  remember(answer: KubeObject): void {
    this.listener.onAnswer(answer);
    // No event would ever correct an object that the watch does not select.
    if (this.isWatched(answer) && answer.metadata.labels?.[OWNER] !== undefined && this.shard.holds(answer))
      this.watches.get(typeKey(answer))?.informer.remember(answer);
  }

  /** How a Job looked when it was deleted. */
  lastSeen(uid: string | undefined): CachedObject | undefined {
    return this.deletedJobs.get(uid ?? "");
  }

  private start({ apiVersion, kind }: ObjectType): Watch<CachedObject> {
    const stopping = new AbortController();
    const key = typeKey({ apiVersion, kind });
    const started = watch(this.watching, {
      selection: { apiVersion, kind, labelSelector: `${OWNER},${this.shard.selector}` },
      signal: AbortSignal.any([this.watching.signal, stopping.signal]),
      shrink: toCached,
      indexBy: lastOwnerOf,
      onChange: (before, after, via) => {
        if (before && !after && kind === "Job" && via === "watch")
          this.deletedJobs.set(before.metadata.uid ?? "", before);
        this.listener.onChange(before, after, via);
      },
      onError: (error) => {
        if (!hasCode(error, 404)) return;
        // The kind has gone, and its objects with it.
        stopping.abort();
        this.watches.delete(key);
        for (const object of started.informer.values()) this.listener.onChange(object, undefined, "list");
      },
    });
    this.watches.set(key, started);
    return started;
  }
}

function typeKey({ apiVersion, kind }: ObjectType): string {
  return `${apiVersion}/${kind}`;
}
