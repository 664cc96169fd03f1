// From a set in a file to the addon that one cluster would get.
import type { AddonKind } from "@chandler/declarative";
import { kindNamed, takes, wholeSpec, type Addon } from "@chandler/declarative/engine";
import { suggest, type Document } from "@chandler/input";
import { InputError, fieldAt, placeFaults, type Manifest, type Path } from "@chandler/object";
import { draftFor, selects, withApproval, type AddonSet, type Cluster } from "@chandler/sets";

export interface StatedSet {
  /** With its defaults. */
  set: AddonSet;
  memberKind: AddonKind;
  where: Document["where"];
}

export function statedSet(kinds: readonly AddonKind[], { resource, spec, where }: Addon): StatedSet {
  const set = { ...resource, spec: wholeSpec(spec) } as AddonSet;
  return { set, memberKind: kindNamed(kinds, set.spec.template.kind), where };
}

/**
 * The addon that the set gives this cluster, or the error why it can give none. The addon's `where` gives the line of
 * the template or override that a field comes from.
 */
export function memberFor({ set, memberKind, where: inSet }: StatedSet, cluster: Cluster): Addon | InputError {
  const { overrides = [], rollout } = set.spec;
  const where = (path: Path = []): string => {
    const index = overrides.findLastIndex(
      (override) =>
        path.length > 1 &&
        selects(override.clusterSelector, cluster) &&
        fieldAt(override, path.map(String)) !== undefined,
    );
    return inSet(index < 0 ? ["spec", "template", ...path] : ["spec", "overrides", index, ...path]);
  };
  try {
    const draft = draftFor(memberKind, set, set.spec, cluster);
    const needsApproval = takes(memberKind, "upgrade") && rollout.approval === "Manual";
    return { ...(needsApproval ? withApproval(draft, rollout) : draft), where };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return new InputError(error.reason, placeFaults(error, where, `${nameOf(set)}, for the cluster ${cluster.name}`));
  }
}

export function nameOf({ kind, metadata }: AddonSet): string {
  return `${kind} ${metadata.name}`;
}

/** An object that states no namespace is taken to be the set's, as a referenced value is. */
export function objectsBeside({ metadata: { namespace } }: AddonSet, objects: readonly Manifest[]): Manifest[] {
  return objects.filter(({ metadata }) => (metadata.namespace ?? namespace) === namespace);
}

export function noSuchCluster(name: string, known: readonly string[]): InputError {
  return new InputError("InvalidFlag", `--cluster: no set selects a cluster ${name}${suggest(name, known)}`);
}
