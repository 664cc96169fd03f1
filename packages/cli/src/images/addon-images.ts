// The images of one addon, in every version that it needs.
import type { Catalog } from "@chandler/channels";
import { referencedValues, type Addon } from "@chandler/declarative/engine";
import { InputError, redact, type Manifest } from "@chandler/object";
import { assumedFacts, located, withValuesBeside } from "../files/offline.ts";
import { renderImages, type ImageName, type Rendering } from "./render-images.ts";
import { neededVersions, type Running } from "./versions.ts";

export interface ImageUse {
  kind: string;
  namespace?: string;
  name: string;
  package: string;
  version: string;
}

export interface AddonImages {
  images: (ImageName & { use: ImageUse })[];
  notes: string[];
  /** The addon resources among the objects of its last version. */
  addons: Manifest[];
}

/** `beside` are the other objects of the files, which `parametersFrom` may name. */
export async function addonImages(
  addon: Addon,
  running: Running,
  { catalog, beside, ...rendering }: Rendering & { catalog: Catalog; beside: Manifest[] },
): Promise<AddonImages> {
  const { kind, metadata } = addon.resource;
  const result: AddonImages = { images: [], notes: [], addons: [] };
  let secrets: string[] = [];
  const note = (text: string): void => void result.notes.push(`${kind} ${metadata.name}: ${redact(text, secrets)}`);
  try {
    const wanted = await withValuesBeside(addon, beside, note);
    secrets = referencedValues(wanted);
    const { needed, notes } = await neededVersions(addon, catalog, running);
    notes.forEach(note);
    for (const { version, kubeVersion, role, load } of needed) {
      try {
        const release = await load();
        const { names, unknown, addons } = await renderImages(
          wanted,
          release,
          assumedFacts(kubeVersion, new Set()),
          rendering,
        );
        const use = { kind, namespace: metadata.namespace, name: metadata.name, package: release.package.name };
        result.images.push(...names.map((name) => ({ ...name, use: { ...use, version: release.version } })));
        for (const text of unknown) note(`not listed: ${text}`);
        if (role !== "target") continue;
        result.addons = addons;
        const unreached = names.flatMap(({ image, mirror = image }) => (image === mirror ? [] : image));
        if (unreached.length > 0)
          note(`spec.imageRegistry does not reach ${unreached.join(", ")}; use a parameter or a patch`);
      } catch (error) {
        if (!(error instanceof InputError) || role === "target") throw error;
        if (role === "step") throw new InputError(error.reason, `the stepping stone ${version}: ${error.message}`);
        // The source may have dropped it, or the spec may suit only the newer version.
        note(`not listed: the images of ${version}: ${error.message}`);
      }
    }
    return result;
  } catch (error) {
    throw located(error, addon, secrets);
  }
}
