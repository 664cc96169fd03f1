import { isIP, isIPv4 } from "node:net";
import { releaseOf } from "@chandler/channels";
import { readDocument } from "@chandler/input";
import { ignoring, type KubeClient } from "@chandler/kube";
import { getField } from "@chandler/object";
import type { ClusterFacts } from "../kind/facts.ts";

type Endpoint = ClusterFacts["apiEndpoint"];

export const DEFAULT_DNS_IP = "10.96.0.10";

export async function readFacts(client: KubeClient, previous?: ClusterFacts): Promise<ClusterFacts> {
  const read = (apiVersion: string, kind: string, namespace: string, name: string): Promise<unknown> =>
    client.get({ apiVersion, kind, namespace, name }).catch(ignoring(403));
  // One at a time, since each of many clusters would otherwise keep seven connections open.
  const version = await client.serverVersion();
  const apiService = await read("v1", "Service", "default", "kubernetes");
  const dnsService = await read("v1", "Service", "kube-system", "kube-dns");
  const kubeletConfig = await read("v1", "ConfigMap", "kube-system", "kubelet-config");
  const clusterInfo = await read("v1", "ConfigMap", "kube-public", "cluster-info");
  const proxyConfig = await read("v1", "ConfigMap", "kube-system", "kube-proxy");
  const slice = await read("discovery.k8s.io/v1", "EndpointSlice", "default", "kubernetes");
  const serviceIP = getField(apiService, "spec.clusterIP") as string | undefined;
  const addresses = [getField(dnsService, "spec.clusterIP"), embedded(kubeletConfig, "kubelet", "clusterDNS.0")];
  // A link-local address is that of a cache on each node, not of the Service.
  const dnsIP = addresses.find(
    (address): address is string => typeof address === "string" && !/^(169\.254\.|None$)/.test(address),
  );

  const own = endpointOf(client.server);
  const members = membersOf(slice);
  const inUse = serverIn(proxyConfig, "kubeconfig.conf");
  const stillServes = ({ host }: Endpoint): boolean =>
    members.length === 0 || !isIP(host) || members.some((member) => member.host === host);
  const candidates = [
    serverIn(clusterInfo, "kubeconfig"),
    // Moving from one API server to another would restart pods, so the address in use is kept as long as it works.
    inUse && stillServes(inUse) ? inUse : undefined,
    /^(localhost$|127\.|::1$|kubernetes(\.default.*)?$)/.test(own.host) ? undefined : own,
    members.find(({ host }) => host === previous?.apiEndpoint.host),
    members[0],
  ];
  const kubePreRelease = /^v?[\d.]+-((alpha|beta|rc)\.\d+)/.exec(version)?.[1];
  return {
    kubeVersion: releaseOf(version),
    ...(kubePreRelease && { kubePreRelease }),
    apiEndpoint: candidates.find((endpoint) => endpoint && endpoint.host !== serviceIP) ?? own,
    dnsIP: dnsIP ?? (serviceIP ? tenthAddress(serviceIP) : DEFAULT_DNS_IP),
  };
}

/** By convention, DNS is nine addresses after the API server's Service. */
function tenthAddress(first: string): string {
  const radix = isIPv4(first) ? 10 : 16;
  return first.replace(/[0-9a-f]*$/i, (last) => (parseInt(last || "0", radix) + 9).toString(radix));
}

function serverIn(configMap: unknown, key: string): Endpoint | undefined {
  const server = embedded(configMap, key, "clusters.0.cluster.server");
  return typeof server === "string" && URL.canParse(server) && !server.includes(".invalid")
    ? endpointOf(server)
    : undefined;
}

/** The host and port of an `https://` URL. */
export function endpointOf(server: string): Endpoint {
  const { hostname, port } = new URL(server);
  return { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || 443) };
}

/** The reverse of `endpointOf`. */
export function urlOf(host: string, port: number): string {
  return `https://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

function membersOf(slice: unknown): Endpoint[] {
  const port = Number(getField(slice, "ports.0.port") ?? 443);
  const endpoints = (getField(slice, "endpoints") ?? []) as { addresses: string[] }[];
  return endpoints
    .flatMap(({ addresses }) => addresses)
    .sort()
    .map((host) => ({ host, port }));
}

/** A field of the YAML that a ConfigMap holds under `key`. */
function embedded(configMap: unknown, key: string, path: string): unknown {
  const text = getField(configMap, `data[${key}]`);
  try {
    return typeof text === "string" ? getField(readDocument(text, key).value, path) : undefined;
  } catch {
    return undefined;
  }
}
