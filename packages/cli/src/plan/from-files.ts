import type { Catalog } from "@chandler/channels";
import { isComposite, preferring, type Addon } from "@chandler/declarative/engine";
import { runningOn } from "@chandler/declarative/plan";
import { readObjects, type Document } from "@chandler/input";
import { InputError, describeRef, type Manifest, type ObjectRef } from "@chandler/object";
import { addonIn } from "../files/addon-in.ts";
import { assumedFacts } from "../files/offline.ts";
import { renderDocuments } from "../files/render-files.ts";
import type { Operator } from "../operator.ts";
import { Offers } from "../pins/offers.ts";
import { readResourceFiles, type ResourceFile } from "../pins/resources.ts";
import { expandSets } from "../sets/expand.ts";
import type { PlanFlags } from "./flags.ts";
import { addonsFor, type Subject } from "./subject.ts";

export async function subjectInFiles(
  operator: Operator,
  { filename, recursive, kubeVersion: from, apiVersions, cluster }: PlanFlags & { filename: string[] },
  catalog: Catalog,
): Promise<Subject> {
  if (!from) throw new InputError("InvalidFlag", "-f needs --kube-version, the Kubernetes that runs now");
  const files = await readResourceFiles(operator, { filename, recursive }, (addon) => [addon]);
  const given: Addon[] = files.flatMap(({ addons }) => addons);
  const readsOthers = given.some(({ kind, spec }) => isComposite(kind) || spec.parametersFrom);
  const documents = readsOthers ? files.flatMap(objectsOf) : [];
  const others = documents.map(({ value }) => value);
  const expanded = expandSets(operator.kinds, documents);
  const members = expanded.documents.flatMap((document) => (document.cluster && addonIn(operator, document)) || []);
  const stated = [...given.filter(({ kind }) => !isComposite(kind)), ...members];
  const inner = await Promise.all((cluster ? stated : []).map((addon) => addonsStatedBy(addon, operator, catalog)));
  const { addons, warnings } = addonsFor([...stated, ...inner.flat()], cluster);
  const facts = assumedFacts(from, new Set());
  return {
    ...{ from, warnings: [...expanded.notes, ...warnings] },
    addons: await Promise.all(addons.map((addon) => asInstalled(addon, new Offers(addon, catalog, from)))),
    surroundingsOf: (addon) =>
      Promise.resolve({ facts, apiVersions, read: preferring(others, addon, (ref) => absent(addon, ref)) }),
  };
}

/** A folder may also hold templates and a chart's values. Values that are needed and not found are reported later. */
function objectsOf({ name, content }: ResourceFile): Document<Manifest>[] {
  try {
    return readObjects(content, name);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Those of a KubernetesCluster's `spec.addons`, and its core addons. */
async function addonsStatedBy(
  { kind, resource, where }: Addon,
  operator: Operator,
  catalog: Catalog,
): Promise<Addon[]> {
  if (!kind.objects) return [];
  const documents = [{ value: resource as Manifest, where }];
  const { objects } = await renderDocuments(operator, { documents, origin: where(), sources: [...catalog.sources] });
  return objects.flatMap((value) => addonIn(operator, { value, where: () => where() }) ?? []);
}

/** A file has no status, so what it pins or approves counts as running. A fault in that is the plan's to report. */
async function asInstalled(addon: Addon, offers: Offers): Promise<Addon> {
  const { digest, upgrade } = addon.spec;
  try {
    const approved = upgrade?.approval === "Manual" ? upgrade.approvedVersion : undefined;
    const version = (await offers.pinned()) ?? (digest && (await offers.versionWith(digest))) ?? approved;
    return version ? runningOn(addon, await offers.select(version, version)) : addon;
  } catch {
    return addon;
  }
}

/** The values decide what is rendered, so only optional ones may be missing. */
function absent({ spec }: Addon, ref: ObjectRef): Promise<undefined> {
  const isNeeded = spec.parametersFrom?.some(
    ({ kind, name, optional }) => kind === ref.kind && name === ref.name && !optional,
  );
  if (!isNeeded) return Promise.resolve(undefined);
  return Promise.reject(new Error(`it reads values from ${describeRef(ref)}; give that with -f`));
}
