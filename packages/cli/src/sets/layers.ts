// The places in a set that choose a version, for `pin` and `outdated`.
import { commonSpec, type Addon } from "@chandler/declarative/engine";
import type { Path } from "@chandler/object";
import { mergePatch } from "@chandler/object";
import { hasVariables } from "@chandler/sets";
import { nameOf, type StatedSet } from "./members.ts";

type Spec = Addon["spec"];

/**
 * The template, and each override that chooses otherwise than it, as addons. `path` leads to the mapping that holds the
 * `spec`. One that takes its choice from a cluster's labels has no one version, and gives a note.
 */
export function versionLayers(
  { set, memberKind: kind, where }: StatedSet,
  note: (text: string) => void,
): (Addon & { path: Path })[] {
  const { template, overrides = [] } = set.spec;
  const specOf = (patch: object): Spec =>
    ({ channel: commonSpec.channel.default, ...(mergePatch(template.spec, patch) as object) }) as Spec;
  const choiceOf = (spec: Spec): unknown[] => [kind.packageOf(spec), spec.channel, spec.version, spec.digest];
  const base = specOf({});
  const own = overrides.flatMap(({ spec: patch }, index) => {
    const spec = specOf(patch);
    if (!("version" in patch) && choiceOf(spec).join() === choiceOf(base).join()) return [];
    // The template's digest is of the template's version.
    const digest = "digest" in patch ? spec.digest : undefined;
    const name = `${set.metadata.name} (overrides[${index}])`;
    return { name, path: ["spec", "overrides", index], spec: { ...spec, digest } };
  });
  return [{ name: set.metadata.name, path: ["spec", "template"], spec: base }, ...own].flatMap(
    ({ name, path, spec }) => {
      if (hasVariables(choiceOf(spec)))
        return (note(`${where(path)}: ${nameOf(set)}: skipped, since each cluster chooses its own version`), []);
      const resource = { ...set, metadata: { ...set.metadata, name } };
      return { kind, resource, spec, path, where: (field: Path = []) => where([...path, ...field]) };
    },
  );
}
