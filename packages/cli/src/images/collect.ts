// Every image of the addon resources in some files.
import { Catalog } from "@chandler/channels";
import type { Addon } from "@chandler/declarative/engine";
import type { Manifest } from "@chandler/object";
import { Renderer } from "@chandler/render";
import { addonIn, notesOnSkipping } from "../files/addon-in.ts";
import { allRendered, noAddonIn } from "../files/offline.ts";
import type { RenderRequest } from "../files/render-files.ts";
import type { Operator } from "../operator.ts";
import { expandSets } from "../sets/expand.ts";
import { addonImages, type AddonImages, type ImageUse } from "./addon-images.ts";
import type { ImageName } from "./render-images.ts";
import { checkFrom, installedOf, kubeVersionsOf, type Installed } from "./running.ts";

export interface ImagesRequest extends Omit<RenderRequest, "kubeVersion" | "repeatable" | "cluster"> {
  from: Installed[];
  kubeVersions: string[];
}

export interface ListedImage extends ImageName {
  usedBy: ImageUse[];
}

export async function collectImages(
  operator: Operator,
  request: ImagesRequest,
): Promise<{ items: ListedImage[]; notes: string[] }> {
  const { from, namespace, apiVersions, signal } = request;
  const { documents, notes } = expandSets(operator.kinds, request.documents, { namespace, everyOverride: true });
  const beside = [...request.documents, ...documents].map(({ value }) => value);
  const shared = {
    kinds: operator.kinds,
    catalog: new Catalog(request.sources),
    renderer: new Renderer({ signal }),
    beside,
    apiVersions,
  };
  const packages = new Set<string>();

  const visit = async (addon: Addon, written: Manifest, kubeVersions: string[]): Promise<AddonImages[]> => {
    const name = addon.kind.packageOf(addon.spec);
    packages.add(name);
    const results = [await addonImages(addon, { installed: installedOf(name, written, from), kubeVersions }, shared)];
    for (const object of results[0]?.addons ?? []) {
      const inner = addonIn(operator, { value: object, where: () => addon.where() });
      // A cluster's own addons follow its version of Kubernetes.
      const own = inner?.spec.cluster ? kubeVersionsOf(written) : [];
      if (inner) results.push(...(await visit(inner, object, own.length > 0 ? own : kubeVersions)));
    }
    return results;
  };

  const given = documents.map((document) => ({
    written: document.value,
    addon: addonIn(operator, document, namespace),
  }));
  const skipped = [...notes, ...given.flatMap(({ addon, written }) => (addon ? [] : notesOnSkipping(written, beside)))];
  if (!given.some(({ addon }) => addon)) throw noAddonIn(request.origin, skipped);
  const visits = given.flatMap(({ addon, written }) => (addon ? visit(addon, written, request.kubeVersions) : []));
  // A mistake in --from may be why a render has failed, so its error goes first.
  const found = await allRendered(visits).finally(() => checkFrom(from, [...packages]));
  return {
    items: grouped(found.flatMap(({ images }) => images)),
    notes: [...new Set([...skipped, ...found.flatMap(({ notes }) => notes)])],
  };
}

function grouped(found: AddonImages["images"]): ListedImage[] {
  const distinct = new Map(found.map((each) => [JSON.stringify(each), each]));
  const items = new Map<string, ListedImage>();
  for (const [, { use, ...name }] of [...distinct].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const key = JSON.stringify(name);
    items.set(key, { ...name, usedBy: [...(items.get(key)?.usedBy ?? []), use] });
  }
  return [...items.values()];
}
