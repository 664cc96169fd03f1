import type { AddonResource } from "@chandler/declarative";
import { ADDON_SET, dependenciesOf, isReady, isSetMember } from "@chandler/declarative/engine";
import { textAt, type ObjectRef } from "@chandler/object";
import { MEMBER_MARKS, markOf, type SetStatus } from "@chandler/sets";

/** One addon, as `chandler status` shows it, and as `-o json` prints it. */
export interface Summary {
  apiVersion: string;
  kind: string;
  namespace: string;
  name: string;
  package?: string;
  version?: string;
  availableVersion?: string;
  /** Of a cluster, whose package's version says little. */
  kubeVersion?: string;
  ready: boolean;
  state: "Ready" | "Waiting" | "Stalled" | "Suspended";
  reason?: string;
  messages: string[];
  /** What kubectl has added to its objects, if anything. */
  drift?: string;
  /** Each as `KIND/NAMESPACE/NAME`. */
  dependsOn: string[];
  objects: ObjectRef[];
  /** Of a set. */
  rollout?: Omit<SetStatus, "revisions" | "releases">;
  /** Of an addon that a set has made. */
  member?: { set: string; cluster: string; wave: string; revision?: number };
}

export function summarize(addon: AddonResource): Summary {
  const { apiVersion, kind, metadata, status = {} } = addon;
  const condition = (type: string): { status: string; reason: string; message: string } | undefined =>
    status.conditions?.find((each) => each.type === type);
  // A status from before the last change says nothing of the present spec.
  const seen = status.observedGeneration === metadata.generation;
  const stalled = seen && condition("Stalled")?.status === "True";
  const note = isReady(addon) ? condition("Notice")?.message : undefined;
  return {
    ...{ apiVersion, kind, namespace: metadata.namespace, name: metadata.name },
    ...{ package: status.package, version: status.version, availableVersion: status.availableVersion },
    kubeVersion: textAt(status, "kubeVersion"),
    ready: isReady(addon),
    state: isReady(addon)
      ? "Ready"
      : stalled
        ? "Stalled"
        : seen && condition("Ready")?.reason === "Suspended"
          ? "Suspended"
          : "Waiting",
    reason: seen ? condition("Ready")?.reason : "Unobserved",
    messages: seen
      ? [...(status.errors ?? []), note, condition("Incomplete")?.message].filter((line) => line !== undefined)
      : ["the operator has not seen the latest change; is it running?"],
    drift: condition("Drifted")?.message,
    dependsOn: dependenciesOf(addon),
    objects: (status.inventory ?? []).map(({ apiVersion, kind, namespace, name }) => ({
      apiVersion,
      kind,
      namespace,
      name,
    })),
    rollout: kind === ADDON_SET ? rolloutOf(status) : undefined,
    member: memberOf(addon),
  };
}

function rolloutOf({ clusters, updated, ready, failed, unreachable, waves, problems }: SetStatus): Summary["rollout"] {
  return { clusters, updated, ready, failed, unreachable, waves, problems };
}

function memberOf(addon: AddonResource): Summary["member"] {
  const { labels = {}, name } = addon.metadata;
  const label = (mark: keyof typeof MEMBER_MARKS.labels): string => labels[MEMBER_MARKS.labels[mark]] ?? "";
  const [set, cluster] = [label("set"), label("cluster")];
  // A copy of a member under another name does not count as one.
  if (!isSetMember(addon) || name !== `${cluster}-${set}`) return undefined;
  return { set, cluster, wave: label("wave"), revision: Number(markOf(addon, "revision")) || undefined };
}
