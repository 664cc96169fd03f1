// How a cluster's kubeconfig is found. A KubernetesCluster and Cluster API both publish it this way.

export const CLUSTER_LABEL = "addons.x-k8s.io/cluster";

export function kubeconfigSecretOf(cluster: string): string {
  return `${cluster}-kubeconfig`;
}

/** The reverse of `kubeconfigSecretOf`. Any other Secret's name is given as it is. */
export function clusterOfSecret(secret: string): string {
  return secret.replace(/-kubeconfig$/, "");
}
