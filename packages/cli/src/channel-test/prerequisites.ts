// What is put into the cluster for an addon: the addons that it depends on, its referenced values, and what --with gives.
import type { Catalog } from "@chandler/channels";
import { dependenciesOf, keyOf, select, takes, type Addon } from "@chandler/declarative/engine";
import { samplePackage, type SampledPackage, type Sampler } from "@chandler/declarative/rbac";
import { groupKind, type Manifest } from "@chandler/object";
import { installOf, type Install } from "./samples.ts";

/** The contents of some files. */
export interface Given {
  resources?: readonly Addon[];
  others?: readonly Manifest[];
}

export interface Prerequisites {
  /** In the order of installing. */
  addons: (Install & { sampled: SampledPackage })[];
  objects: Manifest[];
  notes: string[];
}

export async function prerequisitesOf(
  addon: Addon,
  { samples, required }: { samples: Given; required: Given },
  catalog: Catalog,
  sampler: Sampler,
): Promise<Prerequisites> {
  const known = [...(samples.resources ?? []), ...(required.resources ?? [])];
  const packageOf = ({ kind, spec }: Addon): string => kind.packageOf(spec);
  const seen = new Set([keyOf(addon.resource)]);
  const [ordered, notes]: [Addon[], string[]] = [[], []];
  const visit = (key: string): void => {
    if (seen.has(key)) return;
    seen.add(key);
    const found = known.find(({ resource }) => keyOf(resource) === key);
    if (!found) return void notes.push(`its dependency ${key} is not installed, since neither -f nor --with gives it`);
    if (!takes(found.kind, "version")) return void notes.push(`${key} is not installed, since a test cannot pin it`);
    dependenciesOf(found.resource).forEach(visit);
    ordered.push(found);
  };
  // If the package under test is itself in --with, it needs only the resources that come before it there.
  const own = required.resources?.findIndex((other) => packageOf(other) === packageOf(addon)) ?? -1;
  for (const other of required.resources?.slice(0, own === -1 ? undefined : own) ?? []) visit(keyOf(other.resource));
  dependenciesOf(addon.resource).forEach(visit);

  const addons: Prerequisites["addons"] = [];
  for (const other of ordered) {
    const { package: content } = await select(other, catalog, sampler);
    const sampled = { content, ...(await samplePackage(content, { ...sampler, resources: [other] })) };
    addons.push({ ...(await installOf(other, content, sampler)), sampled });
  }
  const values = [addon, ...ordered].flatMap((each) => referencedAmong(each, samples.others ?? []));
  return { addons, objects: [...(required.others ?? []), ...values], notes };
}

function referencedAmong({ spec, resource }: Addon, objects: readonly Manifest[]): Manifest[] {
  const { namespace } = resource.metadata;
  return objects
    .filter(({ metadata }) => (metadata.namespace ?? namespace) === namespace)
    .filter((each) =>
      spec.parametersFrom?.some(({ kind, name }) => kind === groupKind(each) && name === each.metadata.name),
    )
    .map((each) => ({ ...each, metadata: { ...each.metadata, namespace } }));
}
