// `spec.addons`: each entry is an ordinary addon resource, and one of the cluster's objects.
import type { AddonKind, InputError, Manifest } from "@chandler/declarative";
import { addonResource, fieldError, isRecord } from "@chandler/declarative/kit";
import { KUBECONFIG_KEY, kubeconfigSecretOf } from "../pki/kubeconfig.ts";
import { JOB_ADDON } from "../providers/machines/jobs/addon.ts";
import type { Provider } from "../core/provider.ts";
import type { ClusterSpec } from "../core/spec.ts";

interface Cluster {
  name: string;
  namespace: string;
  spec: ClusterSpec;
  found?: { values?: unknown };
}

type Entry = NonNullable<ClusterSpec["addons"]>[number];

/** Throws for an entry that its own kind would refuse. */
export function addonsOf(cluster: Cluster, provider: Provider, kinds: readonly AddonKind[]): Manifest[] {
  const [listed, core] = [cluster.spec.addons ?? [], provider.addons?.(cluster.spec, cluster.found?.values) ?? []];
  const unlisted = core.filter(({ name }) => !listed.some((entry) => entry.name === name));
  return [...listed, ...unlisted].map((entry, index, all) => {
    const { kind, name, namespace } = entry;
    const refuse = (field: string, problem: string): InputError =>
      fieldError("InvalidSpec", `spec.addons[${index}].${field}`, problem);
    if (all.findIndex((other) => other.name === name) < index) throw refuse("name", `${name} is in the list twice`);
    if (name === JOB_ADDON && provider.runsJobs?.(cluster.spec))
      throw refuse("name", `${name} is the playbooks' addon`);
    const spec = withCoreFields(entry, core, refuse);
    if ("cluster" in spec) throw refuse("spec.cluster", "an addon of this list always goes into this cluster");
    const kubeconfigSecretRef = { name: kubeconfigSecretOf(cluster.name), key: KUBECONFIG_KEY };
    const resource = {
      kind,
      metadata: { name: `${cluster.name}-${name}`, namespace: cluster.namespace },
      spec: { ...spec, cluster: { kubeconfigSecretRef, namespace } },
    };
    return addonResource(kinds, resource, ["spec", "addons", index]);
  });
}

/**
 * Merges an entry with the core addon of its name. Listing a core addon under another name is refused, since that would
 * reinstall it.
 */
function withCoreFields(
  { kind, name, namespace, spec = {} }: Entry,
  core: Entry[],
  refuse: (field: string, problem: string) => Error,
): object {
  const isAlike = (other: Entry): boolean => other.kind === kind && other.namespace === namespace;
  const own = core.find((other) => other.name === name);
  const twin = core.find((other) => isAlike(other) && other.spec?.package === spec.package);
  if (own && !isAlike(own)) throw refuse("name", `${name} is the cluster's own ${own.kind}, in ${own.namespace}`);
  if (!own && twin) throw refuse("name", `the cluster has this addon already; to set its fields, name it ${twin.name}`);
  const fields = Object.entries(spec).map(([field, value]): [string, unknown] => {
    const base = own?.spec?.[field];
    if (Array.isArray(base) && Array.isArray(value)) return [field, base.concat(value)];
    return [field, isRecord(base) && isRecord(value) ? { ...base, ...value } : value];
  });
  return { ...own?.spec, ...Object.fromEntries(fields) };
}
