// The objects that stand for a cluster. Nothing here reads.
import { STEP_MANAGER } from "@chandler/declarative/engine";
import { LAST_APPLIED, getField, listAt, type KubeObject } from "@chandler/object";
import { CLUSTER_LABEL, kubeconfigSecretOf } from "./names.ts";

export interface Cluster {
  name: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  /** The Secret that holds its kubeconfig, under the key `value`. */
  secret: string;
  /** Why no addon can go there yet. */
  hindrance?: { reason: string; message: string; needsAct?: boolean };
}

export interface ClusterSource {
  group: string;
  /** The first that the API server has is used. */
  versions: string[];
  kind: string;
  plural: string;
  labelSelector?: string;
  metadataOnly?: boolean;
  read(object: KubeObject): Cluster | undefined;
}

/** Of two with one name, the earlier source's is the cluster. */
export const CLUSTER_SOURCES: readonly ClusterSource[] = [
  {
    ...{ group: "addons.x-k8s.io", versions: ["v1alpha1"], kind: "KubernetesCluster", plural: "kubernetesclusters" },
    metadataOnly: true,
    read: (object) => clusterOf(object),
  },
  {
    ...{ group: "cluster.x-k8s.io", versions: ["v1beta2", "v1beta1"], kind: "Cluster", plural: "clusters" },
    read: (object) => ({
      ...clusterOf(object),
      ...(!hasControlPlane(object) && {
        hindrance: { reason: "ClusterNotReady", message: "its control plane is not initialized yet" },
      }),
    }),
  },
  {
    ...{ group: "", versions: ["v1"], kind: "Secret", plural: "secrets" },
    ...{ labelSelector: CLUSTER_LABEL, metadataOnly: true },
    read(object) {
      const { name, labels, managedFields } = object.metadata;
      // A KubernetesCluster puts the label on all of its own Secrets.
      if (!labels?.[CLUSTER_LABEL] || managedFields?.some(({ manager }) => manager === STEP_MANAGER)) return undefined;
      return { ...clusterOf(object), name: labels[CLUSTER_LABEL], secret: name };
    },
  },
];

function clusterOf({ metadata: { name, labels = {}, annotations = {} } }: KubeObject): Cluster {
  // kubectl copies a Secret's data into this annotation.
  const kept = Object.entries(annotations).filter(([key]) => key !== LAST_APPLIED);
  return { name, labels, annotations: Object.fromEntries(kept), secret: kubeconfigSecretOf(name) };
}

/** Nodes are not waited for: they get Ready only once the network addon is installed. */
function hasControlPlane(cluster: KubeObject): boolean {
  const isInitialized = (condition: unknown): boolean =>
    getField(condition, "type") === "ControlPlaneInitialized" && getField(condition, "status") === "True";
  return (
    getField(cluster, "status.initialization.controlPlaneInitialized") === true ||
    listAt(cluster, "status.conditions").some(isInitialized)
  );
}

/** One cluster for each name, sorted, from what each source has found. */
export function distinctClusters(bySource: readonly (readonly Cluster[])[]): Cluster[] {
  const byName = new Map<string, Cluster>();
  for (const clusters of bySource) {
    const earlier = new Set(byName.keys());
    for (const cluster of clusters.toSorted((a, b) => (a.secret < b.secret ? -1 : 1))) {
      if (earlier.has(cluster.name)) continue;
      const twin = byName.get(cluster.name);
      const message = `the Secrets ${twin?.secret} and ${cluster.secret} both have its name in the label ${CLUSTER_LABEL}`;
      byName.set(
        cluster.name,
        twin ? { ...twin, hindrance: { reason: "AmbiguousCluster", message, needsAct: true } } : cluster,
      );
    }
  }
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
