// Which cluster a plan is for, and which addons go into it.
import type { AddonResource } from "@chandler/declarative";
import { SET_LABEL, isSetMember, kubeconfigRefOf } from "@chandler/declarative/engine";
import type { PlanRequest } from "@chandler/declarative/plan";
import { InputError, getField } from "@chandler/object";
import { MEMBER_MARKS, clusterOfSecret } from "@chandler/sets";

export interface Subject extends Pick<PlanRequest, "addons" | "from" | "revisions" | "surroundingsOf"> {
  warnings: string[];
}

/** The addons of the member that `--cluster` names; without it, those of the cluster that holds the resources. */
export function addonsFor<T extends { resource: AddonResource }>(
  all: readonly T[],
  member: string | undefined,
): { addons: T[]; warnings: string[] } {
  const secrets = [...new Set(all.flatMap(({ resource }) => secretOf(resource) ?? []))].sort();
  const known = secrets.map(clusterOfSecret).join(", ");
  if (member === undefined) {
    const addons = all.filter(({ resource }) => !secretOf(resource));
    return { addons, warnings: known ? [`addons of other clusters are left out; --cluster plans for: ${known}`] : [] };
  }
  const isNamed = (path: string): boolean => path === member || path.endsWith(`/${member}`);
  // An imported cluster can also be reached by the Secret that it was imported with.
  const imported = all.flatMap(({ resource: { metadata, spec } }) => {
    const source = getField(spec, "kubeconfigSecretRef.name");
    const isIt = typeof source === "string" && isNamed(`${metadata.namespace}/${metadata.name}`);
    return isIt ? `${metadata.namespace}/${source}` : [];
  });
  // A set knows a cluster by a label, whatever its Secret is called.
  const labelled = all.flatMap(({ resource }) => {
    const { namespace, labels } = resource.metadata;
    return isSetMember(resource) && isNamed(`${namespace}/${labels?.[MEMBER_MARKS.labels.cluster]}`)
      ? secretOf(resource)
      : [];
  });
  const named = secrets.filter(
    (secret) => isNamed(secret) || isNamed(clusterOfSecret(secret)) || [...imported, ...labelled].includes(secret),
  );
  if (named.length === 0)
    throw new InputError("InvalidFlag", `--cluster: no addon goes into ${member}${known && `; there are: ${known}`}`);
  if (new Set(named.map((secret) => secret.split("/")[0])).size > 1)
    throw new InputError("InvalidFlag", `--cluster: give ${member} its namespace; there are: ${known}`);
  const addons = all.filter(({ resource }) => named.includes(secretOf(resource) ?? ""));
  const warnings = addons
    .filter(({ resource }) => isSetMember(resource))
    .map(
      ({ resource: { kind, metadata } }) =>
        `${kind} ${metadata.name} is made by the set ${metadata.labels?.[SET_LABEL]}, so change that: its template, or its spec.rollout for an approval`,
    );
  return { addons, warnings };
}

function secretOf(resource: AddonResource): string | undefined {
  const ref = kubeconfigRefOf(resource);
  return ref && `${ref.namespace}/${ref.name}`;
}
