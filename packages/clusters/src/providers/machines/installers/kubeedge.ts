// An edge host talks only to cloudcore, which issues its token. It never gets the cluster's CA keys.
import { cidrsOverlap } from "@chandler/declarative/kit";
import { contains } from "../../../core/networks.ts";
import type { Host, Installer, TargetCluster } from "./installer.ts";

/** Pods' addresses never leave an edge host, so all hosts may have the same. One of these four is likely free. */
const LOCAL_NETWORKS = ["10.88.0.0/24", "172.29.88.0/24", "192.168.88.0/24", "198.18.88.0/24"] as const;

export const kubeedge: Installer = {
  name: "kubeedge",
  vars(target) {
    const { address, host } = cloudcoreOf(target);
    return {
      kubeedge_version: target.spec.kubeEdge?.version.replace(/^v/, ""),
      cloudcore_address: address,
      cloudcore_host: host,
      taint_edge: target.spec.kubeEdge?.taint !== false,
    };
  },
  files: (target, host, operation) =>
    operation === "upgrade" ? [] : [{ path: "/etc/cni/net.d/10-edge.conflist", content: podNetwork(target, host) }],
};

/** cloudcore listens on its host's network. An address that belongs to no host must route to the first master. */
function cloudcoreOf({ spec: { kubeEdge, masterList = [], nodeList = [] } }: TargetCluster): {
  address: string;
  host: string;
} {
  const first = masterList[0]?.ip ?? "";
  const address = kubeEdge?.address ?? first;
  return { address, host: [...masterList, ...nodeList].some(({ ip }) => ip === address) ? address : first };
}

/** flannel stays off edge nodes, and a node with no network at all never gets Ready. */
function podNetwork(target: TargetCluster, { ip }: Host): string {
  const isFree = (network: string): boolean =>
    ![target.podCIDR, target.serviceCIDR].some((taken) => cidrsOverlap(network, taken)) &&
    ![ip, cloudcoreOf(target).address].some((address) => contains(network, address));
  const subnet = LOCAL_NETWORKS.find(isFree) ?? LOCAL_NETWORKS[0];
  const ipam = { type: "host-local", ranges: [[{ subnet }]], routes: [{ dst: "0.0.0.0/0" }] };
  const plugins = [
    { type: "bridge", bridge: "edge0", isGateway: true, ipMasq: true, hairpinMode: true, ipam },
    { type: "portmap", capabilities: { portMappings: true } },
  ];
  return `${JSON.stringify({ cniVersion: "1.0.0", name: "edge", plugins }, undefined, 2)}\n`;
}
