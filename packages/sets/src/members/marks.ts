// What ties a cluster's addon, the set's member, to its set. A name and not a UID does, so that a restore keeps the tie.
import type { AddonResource } from "@chandler/declarative";
import { SET_LABEL } from "@chandler/declarative/engine";
import { CLUSTER_LABEL } from "../clusters/names.ts";

export const MEMBER_MARKS = {
  labels: { set: SET_LABEL, cluster: CLUSTER_LABEL, wave: "addons.x-k8s.io/set-wave" },
  annotations: {
    /** The number of the revision that last changed its spec. */
    revision: "addons.x-k8s.io/set-revision",
    /** A hash of the spec that it was given. */
    spec: "addons.x-k8s.io/set-spec",
    /** The Kubernetes that its version was chosen for, for as long as the cluster does not answer. */
    kubeVersion: "addons.x-k8s.io/set-kube-version",
  },
} as const;

export function markOf(
  member: AddonResource | undefined,
  mark: keyof typeof MEMBER_MARKS.annotations,
): string | undefined {
  return member?.metadata.annotations?.[MEMBER_MARKS.annotations[mark]];
}

export function revisionOf(member: AddonResource): number {
  return Number(markOf(member, "revision")) || 0;
}

export function memberName(set: AddonResource, cluster: string): string {
  return `${cluster}-${set.metadata.name}`;
}

/** The set's members among these addons, by the name of their cluster. */
export function membersOf(set: AddonResource, addons: Iterable<AddonResource>): Map<string, AddonResource> {
  const members = new Map<string, AddonResource>();
  for (const addon of addons) {
    const cluster = addon.metadata.labels?.[CLUSTER_LABEL];
    if (cluster && isMemberOf(set, cluster, addon)) members.set(cluster, addon);
  }
  return members;
}

/** A copy of a member under another name does not count as one. */
export function isMemberOf(set: AddonResource, cluster: string, { metadata }: AddonResource): boolean {
  return (
    metadata.labels?.[SET_LABEL] === set.metadata.name &&
    metadata.namespace === set.metadata.namespace &&
    metadata.name === memberName(set, cluster)
  );
}
