// Which addons `diff` compares for a set, each with its own cluster.
import type { AddonResource } from "@chandler/declarative";
import { SET_LABEL, type Addon } from "@chandler/declarative/engine";
import { requestOf } from "@chandler/declarative/kit";
import { ignoring, type KubeClient } from "@chandler/kube";
import { isSameJson, type InputError, type Manifest } from "@chandler/object";
import {
  clustersAfter,
  failureStands,
  membersOf,
  readRecord,
  selects,
  sourceOfValue,
  waveNames,
  waveOf,
} from "@chandler/sets";
import type { AddonSet, Cluster, SetRecord } from "@chandler/sets";
import { memberFor, objectsBeside, type StatedSet } from "./members.ts";

export interface SetDiff {
  /** In the order of the rollout. `addon` is an error if the set can give that cluster none. */
  members: { cluster: string; wave: string; addon: Addon | InputError }[];
  /** The clusters that no longer match, and whose objects would be deleted. */
  emptied: string[];
  /** Every cluster that the set has, or would have. */
  clusters: string[];
  notes: string[];
}

/** `beside` is to be applied along with the set. With `only`, other clusters are left out. */
export async function diffOfSet(
  client: KubeClient,
  stated: StatedSet,
  beside: readonly Manifest[],
  only?: string,
): Promise<SetDiff> {
  const { set, memberKind } = stated;
  const { clusterSelector, rollout, removalPolicy, suspend } = set.spec;
  const { name, namespace } = set.metadata;
  const given = objectsBeside(set, beside);
  const place = { apiVersion: memberKind.apiVersion, kind: memberKind.kind, namespace };
  const [all, live = [], { record }] = await Promise.all([
    clustersAfter(client, namespace, given),
    client.list<AddonResource>({ ...place, labelSelector: `${SET_LABEL}=${name}` }).catch(ignoring(404)),
    readRecord(client, set),
  ]);
  const matching = all.filter((cluster) => selects(clusterSelector, cluster));
  const left = [...membersOf(set, live).keys()].filter((cluster) => !matching.some((each) => each.name === cluster));
  const isShown = (cluster: string): boolean => cluster === (only ?? cluster);
  const [selected, leaving] = [matching.filter((cluster) => isShown(cluster.name)), left.filter(isShown)];
  const emptied = leaving.filter((cluster) => removalPolicy === "Delete" && all.some((each) => each.name === cluster));

  const failure = standingFailure(set, record, given);
  const order = (cluster: Cluster): number => waveNames(rollout).indexOf(waveOf(rollout, cluster));
  const members = (failure ? [] : selected.filter(({ hindrance }) => !hindrance))
    .sort((a, b) => order(a) - order(b))
    .map((cluster) => ({
      ...{ cluster: cluster.name, wave: waveOf(rollout, cluster) },
      addon: memberFor(stated, cluster),
    }));
  const notes = [
    ...(matching.length === 0 ? [`no cluster of the namespace ${namespace} matches`] : []),
    ...selected.flatMap(({ name, hindrance }) => (hindrance ? `${name} is left out: ${hindrance.message}` : [])),
    ...leaving.flatMap((each) => (emptied.includes(each) ? [] : `${each} no longer matches, and keeps its objects`)),
    ...(failure ? [`this revision is not tried again, since it has failed: ${failure}`] : []),
    ...(suspend ? ["spec.suspend is set, so none of this is applied until it is unset"] : []),
  ];
  return { members, emptied, clusters: [...matching.map((cluster) => cluster.name), ...left], notes };
}

/** Why the set has given up, if the files ask for nothing that would make it try again. They may change a value. */
function standingFailure(set: AddonSet, record: SetRecord, given: readonly Manifest[]): string | undefined {
  const { target } = record;
  const { template, overrides, rollout } = set.spec;
  if (!target?.failure || !isSameJson({ template, overrides }, target.config)) return undefined;
  const givesValues = Object.keys(target.values)
    .map(sourceOfValue)
    .some(({ kind, name }) => given.some((object) => object.kind === kind && object.metadata.name === name));
  const asked = { retry: requestOf(set).retry ?? record.retry, maxFailures: rollout.maxFailures };
  return !givesValues && failureStands(target.failure, record, asked) ? target.failure.message : undefined;
}
