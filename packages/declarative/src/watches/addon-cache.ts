import { hasCode } from "@chandler/kube";
import { refOf, type KubeObject } from "@chandler/object";
import type { AddonKind } from "../kind/options.ts";
import { withSharedSpec } from "../resource/own-fields.ts";
import { dependenciesOf, keyOf, parseKey, type AddonKey, type AddonResource } from "../resource/resource.ts";
import type { Shard } from "./shard.ts";
import { watch, type Watch, type Watching } from "./watching.ts";

export type AddonListener = (before: AddonResource | undefined, after: AddonResource | undefined, via: string) => void;

/** The addon resources of this shard, and who depends on whom. */
export class AddonCache {
  readonly kindNames: string[];
  /**
   * The addons deleted with `--cascade=orphan`. It is noted here, since the garbage collector soon removes the
   * finalizer that says so.
   */
  readonly orphaning = new Set<AddonKey>();
  private readonly group: string | undefined;
  private readonly watches = new Map<string, Watch<AddonResource>>();
  private readonly dependents = new Map<AddonKey, Set<AddonKey>>();

  constructor(
    private readonly watching: Watching,
    private readonly kinds: readonly AddonKind[],
    private readonly shard: Shard,
    onChange: AddonListener,
    onRelist: () => void,
  ) {
    this.group = kinds[0]?.group;
    this.kindNames = kinds.map(({ kind }) => kind);
    for (const addonKind of kinds) {
      const { apiVersion, kind } = addonKind;
      const started = watch(watching, {
        selection: { apiVersion, kind, labelSelector: shard.selector },
        shrink: (object) => withSharedSpec(addonKind, shrink(object)),
        onRelist,
        onChange: (before, after, via) => {
          this.index(before, after);
          if (after?.metadata.finalizers?.includes("orphan")) this.orphaning.add(keyOf(after));
          if (before && !after?.metadata.deletionTimestamp) this.orphaning.delete(keyOf(before));
          onChange(before, after, via);
        },
      });
      this.watches.set(kind, started);
    }
  }

  async ready(): Promise<void> {
    await Promise.all([...this.watches.values()].map(({ ready }) => ready));
  }

  /** Whether any kind can be listed at all. */
  get usable(): boolean {
    return [...this.watches.values()].some(({ informer }) => informer.synced);
  }

  /** Why some kind cannot be listed. */
  get failure(): unknown {
    return [...this.watches.values()].find(({ informer }) => informer.failure)?.informer.failure;
  }

  /** Whether an addon that is not here is known not to exist, whatever its kind. */
  get complete(): boolean {
    return this.kindNames.every((kind) => this.knows(kind));
  }

  /** Whether all that is here is up to date, too. After a break in a watch, etcd may have been restored. */
  get current(): boolean {
    return [...this.watches.values()].every(({ informer }) => informer.isCurrent || hasCode(informer.failure, 404));
  }

  relist(): void {
    for (const { informer } of this.watches.values()) informer.relist();
  }

  /** As `get`, but while the watch is broken it asks the server: a pass must not act for what no longer exists. */
  async read(key: AddonKey): Promise<AddonResource | undefined> {
    const cached = this.get(key);
    if (!cached || this.watches.get(cached.kind)?.informer.isCurrent) return cached;
    const live = await this.watching.client.get(refOf(cached));
    const kind = this.kinds.find(({ kind }) => kind === cached.kind);
    return live && kind && this.shard.holds(live) ? withSharedSpec(kind, shrink(live)) : undefined;
  }

  knows(kind: string): boolean {
    const informer = this.watches.get(kind)?.informer;
    return informer !== undefined && (informer.synced || hasCode(informer.failure, 404));
  }

  /** Whether the addons of this kind that are here are all that there are now. */
  knowsNow(kind: string): boolean {
    return this.watches.get(kind)?.informer.isCurrent === true;
  }

  get(key: AddonKey): AddonResource | undefined {
    const { kind, group, namespace, name } = parseKey(key);
    return group === this.group ? this.watches.get(kind)?.informer.get(namespace, name) : undefined;
  }

  /** An addon of a kind that another operator serves is taken to exist. */
  async mayExist(key: AddonKey): Promise<boolean> {
    const { kind, group } = parseKey(key);
    if (group !== this.group || !this.knows(kind)) return true;
    return (this.get(key) ?? (await this.shard.readElsewhere(key))) !== undefined;
  }

  *all(): Generator<AddonResource> {
    for (const { informer } of this.watches.values()) yield* informer.values();
  }

  dependentsOf(key: AddonKey): AddonKey[] {
    return [...(this.dependents.get(key) ?? [])];
  }

  remember(answer: KubeObject): void {
    // A resource that has just moved to another shard must not return to this cache.
    if (this.shard.holds(answer)) this.watches.get(answer.kind)?.informer.remember(answer);
  }

  private index(before: AddonResource | undefined, after: AddonResource | undefined): void {
    for (const key of before ? dependenciesOf(before) : []) {
      if (before && this.dependents.get(key)?.delete(keyOf(before)) && !this.dependents.get(key)?.size)
        this.dependents.delete(key);
    }
    for (const key of after ? dependenciesOf(after) : []) {
      if (after) this.dependents.set(key, (this.dependents.get(key) ?? new Set()).add(keyOf(after)));
    }
  }
}

function shrink(object: KubeObject): AddonResource {
  const annotations = Object.entries(object.metadata.annotations ?? {}).filter(([key]) =>
    key.startsWith("addons.x-k8s.io/"),
  );
  const metadata = { ...object.metadata, managedFields: undefined, annotations: Object.fromEntries(annotations) };
  return { ...object, metadata } as AddonResource;
}
