// Selects and renders the resources in files, with no cluster, for `render` and for golden tests.
import type { Hook } from "@chandler/apply";
import { Catalog, type Release, type Source, type VersionQuery } from "@chandler/channels";
import { hooksOf, referencedValues, render, select, wholeSpec } from "@chandler/declarative/engine";
import type { Document } from "@chandler/input";
import { redact, withSortedKeys, type Manifest } from "@chandler/object";
import { Renderer } from "@chandler/render";
import type { Operator } from "../operator.ts";
import { expandSets } from "../sets/expand.ts";
import { addonIn, notesOnSkipping } from "./addon-in.ts";
import { allRendered, assumedFacts, located, noAddonIn, withValuesBeside } from "./offline.ts";

export interface RenderRequest {
  documents: Document<Manifest>[];
  /** What the documents were read from, for a message. */
  origin: string;
  sources: Source[];
  namespace?: string;
  /** Only what the sets give this cluster. */
  cluster?: string;
  kubeVersion?: string;
  apiVersions?: string[];
  signal?: AbortSignal;
  /** Puts `null` in place of each value that differs from one render to the next. */
  repeatable?: boolean;
}

export async function renderDocuments(
  operator: Operator,
  request: RenderRequest,
): Promise<{ objects: Manifest[]; notes: string[] }> {
  const [catalog, renderer] = [new MemoizedCatalog(request.sources), new Renderer({ signal: request.signal })];
  const { documents, notes: aboutSets } = expandSets(operator.kinds, request.documents, request);
  const notes = new Set(aboutSets);
  const cluster = assumedFacts(request.kubeVersion, notes);

  const beside = [...request.documents, ...documents].map(({ value }) => value);

  const renderOne = async (document: (typeof documents)[number]): Promise<Manifest[]> => {
    const addon = addonIn(operator, document, request.namespace);
    if (!addon) {
      for (const note of notesOnSkipping(document.value, beside)) notes.add(note);
      return [];
    }
    for (const step of addon.kind.steps ?? []) {
      if (step.applies?.(wholeSpec(addon.spec)) !== false)
        notes.add(`${addon.kind.kind} needs a cluster to ${step.name}`);
    }
    const note = (text: string): void => void notes.add(`${addon.kind.kind} ${addon.resource.metadata.name}: ${text}`);
    let secrets: string[] = [];
    try {
      const wanted = await withValuesBeside(addon, beside, note);
      secrets = referencedValues(wanted);
      const release = await select(addon, catalog, cluster);
      const state = await render(wanted, release, cluster, renderer, request);
      for (const text of [...state.warnings, ...state.assumptions]) note(redact(text, state.secrets));
      const hooks = (event: string): Hook[] => hooksOf(event, state.hooks, addon.resource);
      const installed = new Set([...hooks("pre-install"), ...state.objects, ...hooks("post-install")]);
      return [...installed].map(({ object }) =>
        withSortedKeys(request.cluster ? object : markedFor(document.cluster, object)),
      );
    } catch (error) {
      throw located(error, addon, secrets);
    }
  };
  const objects = await allRendered(documents.map(renderOne));
  if (objects.length > 0) return { objects, notes: [...notes] };
  throw noAddonIn(request.origin, notes);
}

/** Annotates an object with its cluster, so that the objects of a set's clusters can be told apart. */
function markedFor(cluster: string | undefined, object: Manifest): Manifest {
  if (cluster === undefined) return object;
  const annotations = { ...object.metadata.annotations, "addons.x-k8s.io/rendered-for": cluster };
  return { ...object, metadata: { ...object.metadata, annotations } };
}

/** Many resources ask for the same package, and one render need not read its folder again for each. */
class MemoizedCatalog extends Catalog {
  private readonly releases = new Map<string, Promise<Release>>();

  override resolve(query: VersionQuery): Promise<Release> {
    const key = JSON.stringify(query);
    let release = this.releases.get(key);
    if (!release) this.releases.set(key, (release = super.resolve(query)));
    return release;
  }
}
