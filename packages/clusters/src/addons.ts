// `spec.addons`: each entry is an ordinary addon resource, and one of the cluster's objects.
import { InputError, type AddonKind, type Manifest } from "@chandler/declarative";
import { addonResource } from "@chandler/declarative/kit";
import { KUBECONFIG_KEY, kubeconfigSecretOf } from "./kubeconfig.ts";
import { JOB_ADDON } from "./machines/job-addon.ts";
import type { Provider } from "./provider.ts";
import type { ClusterSpec } from "./spec.ts";

interface Cluster {
  name: string;
  namespace: string;
  spec: ClusterSpec;
}

/** Throws for an entry that its own kind would refuse. */
export function addonsOf(cluster: Cluster, provider: Provider, kinds: readonly AddonKind[]): Manifest[] {
  const [listed, implied] = [cluster.spec.addons ?? [], provider.addons?.(cluster.spec) ?? []];
  const reserved = [...implied.map(({ name }) => name), ...(provider.runsJobs?.(cluster.spec) ? [JOB_ADDON] : [])];
  return [...listed, ...implied].map(({ kind, name, namespace, spec = {} }, index, all) => {
    const refuse = (problem: string): InputError =>
      new InputError("InvalidSpec", problem.replace(/^/gm, `spec.addons[${index}].`));
    if (all.findIndex((other) => other.name === name) < index) throw refuse(`name: ${name} is in the list twice`);
    if (index < listed.length && reserved.includes(name))
      throw refuse(`name: ${name} is taken by an addon that every such cluster has`);
    if ("cluster" in spec) throw refuse("spec.cluster: an addon of this list always goes into this cluster");
    const kubeconfigSecretRef = { name: kubeconfigSecretOf(cluster.name), key: KUBECONFIG_KEY };
    try {
      return addonResource(kinds, {
        kind,
        metadata: { name: `${cluster.name}-${name}`, namespace: cluster.namespace },
        spec: { ...spec, cluster: { kubeconfigSecretRef, namespace } },
      });
    } catch (error) {
      throw error instanceof InputError ? refuse(error.message) : error;
    }
  });
}
