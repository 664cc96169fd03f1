/** The reasons for which a pass never got to its member cluster, so that they say nothing about the addon. */
export const UNREACHABLE_REASONS: readonly string[] = ["ClusterUnreachable", "InvalidKubeconfig", "KubeconfigNotFound"];
