import type { Release } from "@chandler/channels";
import { MiB, weightOf } from "@chandler/input";
import { InputError, isSameJson, sha256 } from "@chandler/object";
import { resize, type Renderer } from "@chandler/render";
import { LRUCache } from "lru-cache";
import type { ClusterFacts } from "../kind/facts.ts";
import { wholeSpec } from "../resource/own-fields.ts";
import type { Addon } from "../resource/read.ts";
import { requestOf } from "../resource/request.ts";
import { keyOf, type AddonKey } from "../resource/resource.ts";
import { render, type DesiredState } from "../reconcile/desired-state.ts";
import { bytesOf, type WorkingSet } from "./working-set.ts";

/** One for each revision of `status.partlyApplied`. */
export const BEGUN_PLACES = ["begun 0", "begun 1", "begun 2"] as const;
const PLACES = ["wanted", "installed", ...BEGUN_PLACES] as const;
export type Place = (typeof PLACES)[number];
/** Several thousand small addons fit. One that has dropped out is rendered again from its stored revision. */
const MAX_WEIGHT = 128 * MiB;

/** Each addon's last render, so that a pass which only checks health or repairs drift runs no kustomize. */
export class RenderCache {
  private readonly last = new LRUCache<string, { inputs: unknown; state: Promise<DesiredState> }>({
    maxSize: MAX_WEIGHT,
    sizeCalculation: () => 1,
  });

  /** What the steps had found when each addon was last applied. A repair runs no step. */
  private readonly found = new Map<AddonKey, object>();

  constructor(
    private readonly renderer: Renderer,
    private readonly workingSet: WorkingSet,
  ) {}

  /** Call it before a stored revision is loaded. An addon whose render is cached need not wait. */
  async awaitRoom({ resource }: Addon, release: Release): Promise<void> {
    const key = keyOf(resource);
    if (!PLACES.some((place) => this.last.has(`${place} ${key}`)))
      await this.workingSet.reserve(key, bytesOf(release.package));
  }

  /** The wanted and the installed revision are cached apart, since a stalled addon needs both in each pass. */
  render(
    addon: Addon,
    release: Release,
    cluster: ClusterFacts,
    found: object,
    place: Place = "wanted",
  ): Promise<DesiredState> {
    const key = keyOf(addon.resource);
    const { version, digest } = release.package;
    const { uid } = addon.resource.metadata;
    const given = [wholeSpec(addon.spec), addon.referenced, addon.chart && sha256(addon.chart)];
    const inputs = [uid, given, version, digest, cluster, found, requestOf(addon.resource).retry];
    const known = PLACES.map((each) => this.last.get(`${each} ${key}`)).find((each) =>
      isSameJson(each?.inputs, inputs),
    );
    if (known) return known.state;
    const bytes = (addon.chart?.length ?? bytesOf(release.package)) + JSON.stringify(given).length;
    const state = this.workingSet
      .reserve(key, bytes)
      .then(() => render(addon, release, cluster, this.renderer, { found }));
    const [slot, entry] = [`${place} ${key}`, { inputs, state }];
    const weigh = (objects: unknown): void => resize(this.last, slot, entry, weightOf([given, objects]));
    this.last.set(slot, entry);
    state.then(
      ({ objects, hooks }) => weigh([...objects, ...hooks].map(({ object }) => object)),
      (error) => (error instanceof InputError ? weigh([]) : this.last.delete(slot)),
    );
    return state;
  }

  noteApplied({ resource }: Addon, found: object): void {
    for (const place of BEGUN_PLACES) this.last.delete(`${place} ${keyOf(resource)}`);
    if (Object.keys(found).length > 0) this.found.set(keyOf(resource), found);
    else this.found.delete(keyOf(resource));
  }

  /**
   * What the steps had found, for a revision that has not stored that, such as one from release 0.1.0. Empty after a
   * restart.
   */
  foundWhenApplied({ resource }: Addon): object {
    return this.found.get(keyOf(resource)) ?? {};
  }

  forget(key: AddonKey): void {
    this.found.delete(key);
    for (const place of PLACES) this.last.delete(`${place} ${key}`);
  }
}
