// Has helm render a revision, and gives it the generated values of the one before.
import { Problem, about, isLeftByHelm, lastOwnerOf, runsToAnEnd } from "@chandler/apply";
import type { Package } from "@chandler/channels";
import { MiB } from "@chandler/input";
import { InputError, hashOf, identityOf, refOf } from "@chandler/object";
import type { KubeObject, Manifest, ObjectRef } from "@chandler/object";
import { configHashes, podTemplateOf, resize, sensitiveValues, settle } from "@chandler/render";
import type { ChartObject, ChartRender, Earlier, Renderer } from "@chandler/render";
import { LRUCache } from "lru-cache";
import { confidentialValues, referencedValues } from "../resource/parameters.ts";
import type { Addon } from "../resource/read.ts";
import { requestOf } from "../resource/request.ts";
import { keyOf, placeOf, releaseNameOf } from "../resource/resource.ts";
import { bytesOf, type WorkingSet } from "../revisions/working-set.ts";
import type { Target } from "../targets/cluster.ts";
import { viewOf } from "./cluster-view.ts";

export interface ChartJob {
  addon: Addon;
  content: Package;
  values: object;
  /** With `template`, as release 0.1.0 rendered it. */
  revision: number | "template";
  /** It stands in for objects that are applied already, and must change none of them. */
  isSameRevision: boolean;
  /** The objects are a Helm release's. */
  fromHelm?: boolean;
  /** The render of the revision before. */
  previous?: Buffer;
  /** Gives the package of the revision before, if it is another. */
  installed?: () => Promise<Package | undefined>;
}

export type ChartTarget = Pick<Target, "client" | "observer" | "facts">;

/** A revision that cannot begin is tried again and again. It is rendered anew only this often. */
const KEPT_MS = 30_000;

export class ChartRenderer {
  private readonly recent = new LRUCache<string, Promise<Buffer>>({
    max: 64,
    maxSize: 32 * MiB,
    sizeCalculation: () => 1,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });

  constructor(
    private readonly renderer: Renderer,
    private readonly workingSet?: WorkingSet,
  ) {}

  /** Gives a `ChartRender`, as JSON. */
  render(job: ChartJob, target: ChartTarget): Promise<Buffer> {
    const { addon, content, previous, ...rest } = job;
    const { resource } = addon;
    const after = previous && resource.status?.chartRelease?.inputs;
    const inputs = { ...rest, installed: undefined };
    const key = hashOf([keyOf(resource), resource.metadata.uid, requestOf(resource), content.digest, inputs, after]);
    const known = this.recent.get(key);
    if (known) return known;
    const rendering = this.run(job, target).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw (this.recent.delete(key), error);
      // A chart may refuse because of what the cluster lacks, and no watch tells when that comes.
      throw new Problem(error.reason, error.message, { stalled: true });
    });
    this.recent.set(key, rendering);
    rendering.then(
      ({ length }) => resize(this.recent, key, rendering, length),
      () => undefined,
    );
    return rendering;
  }

  private async run(job: ChartJob, target: ChartTarget): Promise<Buffer> {
    const { addon, content, values, revision, isSameRevision, fromHelm } = job;
    const { resource, spec } = addon;
    await this.workingSet?.reserve(keyOf(resource), bytesOf(content) + JSON.stringify(values).length);
    const namespace = placeOf(resource);
    const release = {
      name: releaseNameOf(resource),
      namespace,
      values,
      skipCRDs: spec.skipCRDs,
      secrets: referencedValues(addon),
    };
    const fresh = await (revision === "template"
      ? this.renderer.runHelmTemplate(content, { ...release, revision: 1 }, target.facts.kubeVersion)
      : this.renderer.runHelm(content, { ...release, revision }, await viewOf(addon, target)));

    const previous = job.previous && (JSON.parse(job.previous.toString()) as ChartRender);
    const earlierOf = async (each: ChartObject, isGenerated: boolean): Promise<Earlier> => ({
      stored: storedLike(each, previous, addon),
      live:
        isGenerated && !(each.hook && runsToAnEnd(each.object)) ? await readOwn(each.object, addon, target) : undefined,
    });
    const chart = await settle(fresh, earlierOf, {
      isSameRevision,
      passwords: sensitiveValues(values),
      now: Date.now(),
    });
    if (fromHelm && isSameRevision) await keepPodAnnotations(chart, addon, target);
    const unstamped = fromHelm ? [...configHashes(chart.objects, namespace).values()] : previous?.unstamped;
    const { warnings, dropped } = await this.renderer.values.check({
      ...{ chart: content, values, confidential: confidentialValues(addon) },
      ...{ installed: job.installed, dropped: previous?.dropped },
    });
    return Buffer.from(JSON.stringify({ ...chart, unstamped, dropped, warnings: [...warnings, ...chart.warnings] }));
  }
}

/** Where the object goes, unless a patch moves it. */
function placed(object: Manifest, { kind, resource }: Addon): ObjectRef {
  const stated = kind.reach === "cluster" ? object.metadata.namespace : undefined;
  return { ...refOf(object), namespace: stated ?? placeOf(resource) };
}

/** Hooks of different events may share a name. */
function storedLike(
  { object, hook }: ChartObject,
  previous: ChartRender | undefined,
  addon: Addon,
): ChartObject | undefined {
  const identity = identityOf(placed(object, addon));
  const alike = (previous?.objects ?? []).filter(
    (other) =>
      other.object.metadata.name === object.metadata.name && identityOf(placed(other.object, addon)) === identity,
  );
  return alike.find((other) => String(other.hook?.events) === String(hook?.events)) ?? alike[0];
}

/** The live object, if it is the addon's or is about to be. Another's values must never end up in this addon's render. */
async function readOwn(object: Manifest, addon: Addon, { client }: ChartTarget): Promise<KubeObject | undefined> {
  const ref = placed(object, addon);
  const live = await about(client, ref, () => client.get(ref));
  if (!live) return undefined;
  const owner = lastOwnerOf(live);
  return (owner ? owner === keyOf(addon.resource) : addon.resource.spec?.adopt || isLeftByHelm(live))
    ? live
    : undefined;
}

/**
 * Keeps the running pods' annotations. A checksum there may be of a value that was random at the install, and a new one
 * would restart the pods.
 */
async function keepPodAnnotations({ objects }: ChartRender, addon: Addon, target: ChartTarget): Promise<void> {
  for (const { object, hook } of objects) {
    const annotations = hook ? undefined : podTemplateOf(object)?.metadata?.annotations;
    const live = annotations && (await readOwn(object, addon, target));
    const running = live && podTemplateOf(live)?.metadata?.annotations;
    for (const [key, value] of Object.entries(running ?? {}))
      if (annotations && key in annotations) annotations[key] = value;
  }
}
