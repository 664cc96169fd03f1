import type { AddonKind, AddonResource } from "@chandler/declarative";
import { readAddon, takes, type Addon } from "@chandler/declarative/engine";
import { DNS_NAME_PATTERN } from "@chandler/declarative/kit";
import { InputError, mergePatch } from "@chandler/object";
import type { Cluster } from "../clusters/sources.ts";
import type { Config, SetSpec } from "../kind/spec.ts";
import { memberName } from "./marks.ts";
import { specFor } from "./template.ts";

const NAME = new RegExp(DNS_NAME_PATTERN);

/** One cluster's addon, before its version is pinned and its values are copied. Throws what its kind would. */
export function draftFor(kind: AddonKind, set: AddonResource, config: Config, cluster: Cluster): Addon {
  const metadata = { name: memberName(set, cluster.name), namespace: set.metadata.namespace };
  if (!NAME.test(cluster.name) || cluster.name.length > 63)
    throw new InputError(
      "InvalidCluster",
      "a cluster's name must have at most 63 small letters, digits, dashes and dots",
    );
  const stated = specFor(config, cluster);
  const spec = {
    ...(takes(kind, "releaseName") && { releaseName: set.metadata.name }),
    ...stated,
    ...(takes(kind, "upgrade") && { upgrade: mergePatch(stated.upgrade, { rollbackOn: "AnyChange" }) }),
    // Only the set's own removal may delete the objects, and not, say, the deletion of its namespace.
    deletionPolicy: "Orphan",
    cluster: { kubeconfigSecretRef: { name: cluster.secret, key: "value" }, namespace: config.template.namespace },
  };
  return readAddon(kind, { apiVersion: kind.apiVersion, kind: kind.kind, metadata, spec } as AddonResource);
}

/** A set pins the version that this addon would take: the draft, with the set's approval as its own. */
export function withApproval(draft: Addon, { approval, approvedVersion }: SetSpec["rollout"]): Addon {
  const upgrade = { ...draft.spec.upgrade, approval, ...(approvedVersion && { approvedVersion }) };
  return { ...draft, spec: { ...draft.spec, upgrade } as Addon["spec"] };
}
