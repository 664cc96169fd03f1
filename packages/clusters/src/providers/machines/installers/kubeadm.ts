import { writeYaml } from "@chandler/declarative/kit";
import { pinOf } from "../../../pki/ca.ts";
import { KUBELET_KIND } from "../../../settings/kubelet-schema.ts";
import { taintsOf } from "../../../settings/nodes.ts";
import { etcdAccess, etcdClientFiles } from "./etcd.ts";
import type { Host, HostFile, Installer, TargetCluster } from "./installer.ts";
import { apiServerOf } from "./kubeadm-settings.ts";

const API_VERSION = "kubeadm.k8s.io/v1beta4";
const CONFIG_FILE = "/etc/chandler/kubeadm.yaml";

/** The group that a kubeadm cluster allows to join. */
export const JOINING_GROUP = "system:bootstrappers:kubeadm:default-node-token";

export const kubeadm: Installer = {
  name: "kubeadm",
  tokenGroup: JOINING_GROUP,
  // Before 1.32, `kubeadm upgrade` cannot skip CoreDNS and kube-proxy.
  upgradeError: (version) =>
    version.startsWith("1.31.") ? `kubeadm ${version} would overwrite CoreDNS and kube-proxy; go to 1.32` : undefined,
  // A node reads its settings from the cluster.
  settings: (target, host) =>
    host.role === "master" ? [{ path: CONFIG_FILE, content: writeYaml(...creation(target, host)) }] : [],
  async files(target, host, operation) {
    // An upgrade reads the configuration from the cluster.
    if (operation === "upgrade") return [];
    const documents = operation === "create" ? creation(target, host) : [joining(target, host)];
    const config = { path: CONFIG_FILE, content: writeYaml(...documents) };
    return host.role === "master" ? [config, ...authorityFiles(target), ...(await etcdClientFiles(target))] : [config];
  },
};

/** kubeadm's ClusterConfiguration, for kubeadm and hosted clusters alike. */
export function clusterConfiguration(
  cluster: Pick<TargetCluster, "name" | "version" | "server" | "podCIDR" | "serviceCIDR">,
): object {
  return {
    apiVersion: API_VERSION,
    kind: "ClusterConfiguration",
    clusterName: cluster.name,
    kubernetesVersion: `v${cluster.version}`,
    controlPlaneEndpoint: endpointIn(cluster.server),
    networking: { dnsDomain: "cluster.local", podSubnet: cluster.podCIDR, serviceSubnet: cluster.serviceCIDR },
    // chandler installs CoreDNS and kube-proxy as addons.
    dns: { disabled: true },
    proxy: { disabled: true },
  };
}

/** Always includes the port: a URL omits 443, and kubeadm would then assume 6443. */
function endpointIn(server: string): string {
  return server.replace("https://", "");
}

function creation(target: TargetCluster, host: Host): object[] {
  const external = etcdAccess(target);
  return [
    {
      apiVersion: API_VERSION,
      kind: "InitConfiguration",
      // By default, kubeadm creates a token that lasts a day. Each join gets its own token instead.
      bootstrapTokens: target.token && [{ token: target.token, ttl: "1m" }],
      localAPIEndpoint: { advertiseAddress: host.ip },
      nodeRegistration: registration(target, host),
    },
    {
      ...clusterConfiguration(target),
      imageRepository: target.spec.imageRegistry?.replace(/\/$/, ""),
      etcd: external && { external },
      apiServer: apiServerOf(target.spec),
    },
    { ...KUBELET_KIND, cgroupDriver: "systemd", ...target.spec.kubelet },
  ];
}

function joining(target: TargetCluster, host: Host): object {
  const bootstrapToken = {
    token: target.token,
    apiServerEndpoint: endpointIn(target.server),
    caCertHashes: [pinOf(target.cas["ca.crt"] ?? "")],
  };
  return {
    apiVersion: API_VERSION,
    kind: "JoinConfiguration",
    discovery: { bootstrapToken },
    nodeRegistration: registration(target, host),
    controlPlane: host.role === "master" ? { localAPIEndpoint: { advertiseAddress: host.ip } } : undefined,
  };
}

function registration({ spec }: TargetCluster, { ip, node, role }: Host): object {
  const taints = taintsOf(spec, ip).join();
  return {
    name: node,
    criSocket: "unix:///run/containerd/containerd.sock",
    // The API server dials the kubelet at this address, which is the one that the Job has reached.
    kubeletExtraArgs: [
      { name: "node-ip", value: ip },
      // kubeadm would put `taints` on a master only after it has registered, and in place of its own.
      ...(taints ? [{ name: "register-with-taints", value: taints }] : []),
    ],
    // With no workers, pods have only the masters to run on.
    taints: role === "master" && !spec.nodeList?.length ? [] : undefined,
  };
}

function authorityFiles(target: TargetCluster): HostFile[] {
  const pairs = { ca: "ca", "front-proxy-ca": "front-proxy-ca", ...(!etcdAccess(target) && { "etcd-ca": "etcd/ca" }) };
  const files = Object.entries(pairs).flatMap(([key, path]) => [".crt", ".key"].map((end) => [key + end, path + end]));
  return [...files, ["sa.key", "sa.key"], ["sa.pub", "sa.pub"]].map(([key = "", path]) => ({
    path: `/etc/kubernetes/pki/${path}`,
    content: target.cas[key] ?? "",
  }));
}
