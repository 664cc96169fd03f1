// The clusters as a command sees them: in its files, in the hub, or with neither, a stand-in.
import type { KubeClient } from "@chandler/kube";
import { groupOf, type KubeObject, type ObjectType } from "@chandler/object";
import type { Config, Selector } from "../kind/spec.ts";
import { keysReadBy } from "../members/template.ts";
import { findClusters } from "./find.ts";
import { kubeconfigSecretOf } from "./names.ts";
import { CLUSTER_SOURCES, distinctClusters, type Cluster } from "./sources.ts";

const STAND_IN = "example";

export function isCluster(object: KubeObject): boolean {
  return CLUSTER_SOURCES.some((source) => isOf(source, object) && source.read(object));
}

/** `objects` are those of one namespace. */
export function clustersAmong(objects: readonly KubeObject[]): Cluster[] {
  return distinctClusters(
    CLUSTER_SOURCES.map((source) => objects.flatMap((object) => (isOf(source, object) && source.read(object)) || [])),
  );
}

/** The clusters that the namespace would have once `given` is applied to it. */
export function clustersAfter(client: KubeClient, namespace: string, given: readonly KubeObject[]): Promise<Cluster[]> {
  return findClusters({
    isServed: async (type) => (await client.discovery.find(type)) !== undefined,
    async list(selection, keep) {
      const live = await client.list({ ...selection, namespace });
      const byName = new Map(live.map((object) => [object.metadata.name, object]));
      const source = { group: groupOf(selection.apiVersion), kind: selection.kind };
      for (const { metadata, ...rest } of given.filter((object) => isOf(source, object))) {
        const old = byName.get(metadata.name);
        const labels = { ...old?.metadata.labels, ...metadata.labels };
        const annotations = { ...old?.metadata.annotations, ...metadata.annotations };
        byName.set(metadata.name, {
          ...rest,
          ...old,
          metadata: { ...metadata, ...old?.metadata, labels, annotations },
        });
      }
      return [...byName.values()].flatMap((object) => keep(object) ?? []);
    },
  });
}

/** A cluster with the labels that the selectors ask for, and with each label and annotation that the template reads. */
export function standIn(config: Config, selectors: readonly Selector[], suffix = ""): Cluster {
  const read = (group: "labels" | "annotations"): Record<string, string> =>
    Object.fromEntries(keysReadBy(config, group).map((key) => [key, STAND_IN]));
  const asked = selectors.flatMap(({ matchLabels = {}, matchExpressions = [] }) => [
    ...Object.entries(matchLabels),
    ...matchExpressions
      .filter(({ operator }) => operator === "In" || operator === "Exists")
      .map(({ key, values }) => [key, values?.[0] ?? STAND_IN] as const),
  ]);
  const name = STAND_IN + suffix;
  const labels = { ...read("labels"), ...Object.fromEntries(asked) };
  return { name, labels, annotations: read("annotations"), secret: kubeconfigSecretOf(name) };
}

function isOf({ group, kind }: { group: string; kind: string }, type: ObjectType): boolean {
  return type.kind === kind && groupOf(type.apiVersion) === group;
}
