// k3s brings its own runtime, flannel, CoreDNS and kube-proxy, so a host needs one program and these files.
import { X509Certificate, createHash, createHmac } from "node:crypto";
import { writeYaml } from "@chandler/declarative/kit";
import { addressAt } from "../../../core/networks.ts";
import { taintsOf } from "../../../settings/nodes.ts";
import { etcdAccess, etcdClientFiles } from "./etcd.ts";
import type { Host, HostFile, Installer, TargetCluster } from "./installer.ts";
import { disabledParts, k3sSettingsFiles } from "./k3s-settings.ts";

/** k3s's own names. The first may fetch the cluster's keys, and the second only a kubelet's certificates. */
const USERS = ["server", "node"] as const;
type User = (typeof USERS)[number];

export const k3s: Installer = {
  name: "k3s",
  secrets: (target) => USERS.map((user) => passwordOf(target, user)),
  settings: ({ spec }, { role }) => k3sSettingsFiles(spec, role),
  serverSettings: (spec) => ({ disable: disabledParts(spec) }),
  async files(target, host, operation) {
    if (operation === "upgrade") return registryFiles(target);
    const isFirst = operation === "create";
    const isMaster = host.role === "master";
    const taints = taintsOf(target.spec, host.ip);
    const config = {
      "node-name": host.node,
      "node-ip": host.ip,
      "node-taint": taints.length > 0 ? taints : undefined,
      ...(isMaster ? serverConfig(target, host, isFirst) : { server: target.server, token: tokenOf(target, "node") }),
    };
    return [
      { path: "/etc/rancher/k3s/config.yaml", content: writeYaml(config) },
      ...registryFiles(target),
      ...k3sSettingsFiles(target.spec, host.role),
      ...(isFirst ? authorityFiles(target) : []),
      ...(isMaster ? await etcdClientFiles(target) : []),
    ];
  },
};

function serverConfig(target: TargetCluster, { ip }: Host, isFirst: boolean): object {
  return {
    token: tokenOf(target, "server"),
    "agent-token": passwordOf(target, "node"),
    "tls-san": [...new Set([new URL(target.server).hostname, ip])],
    "cluster-cidr": target.podCIDR,
    "service-cidr": target.serviceCIDR,
    "cluster-dns": addressAt(target.serviceCIDR, 10),
    ...datastoreConfig(target, isFirst),
  };
}

function datastoreConfig(target: TargetCluster, isFirst: boolean): object {
  const etcd = etcdAccess(target);
  if (!etcd) return isFirst ? { "cluster-init": true } : { server: target.server };
  // Further servers find the cluster's keys in the datastore, encrypted with the token.
  return {
    "datastore-endpoint": etcd.endpoints.join(),
    "datastore-cafile": etcd.caFile,
    "datastore-certfile": etcd.certFile,
    "datastore-keyfile": etcd.keyFile,
  };
}

/** k3s creates only the CAs that it does not find at its first start, and passes them on to further servers. */
function authorityFiles({ cas }: TargetCluster): HostFile[] {
  return ["server-ca", "client-ca"].flatMap((name) =>
    ["crt", "key"].map((half) => ({
      path: `/var/lib/rancher/k3s/server/tls/${name}.${half}`,
      content: cas[`ca.${half}`] ?? "",
    })),
  );
}

/** All images of k3s are on Docker Hub. Without a mirror, the file is left to the owner of the host. */
function registryFiles({ spec: { imageRegistry } }: TargetCluster): HostFile[] {
  const [host, ...path] = imageRegistry?.split("/").filter(Boolean) ?? [];
  const rewrite = path.length > 0 ? { "^(.+)$": `${path.join("/")}/$1` } : undefined;
  const mirrors = { "docker.io": { endpoint: [`https://${host}`], rewrite } };
  return host ? [{ path: "/etc/rancher/k3s/registries.yaml", content: writeYaml({ mirrors }) }] : [];
}

/** The token includes the CA file's hash, so that a host verifies the server before it sends the password. */
function tokenOf(target: TargetCluster, user: User): string {
  return `K10${hashOfCA(target.cas["ca.crt"] ?? "")}::${user}:${passwordOf(target, user)}`;
}

/** k3s hashes the file as it is, unless it holds a chain up to a root. It then hashes that root's DER. */
function hashOfCA(file: string): string {
  const blocks = file.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  const [own, ...above] = blocks.map((block) => new X509Certificate(block));
  return createHash("sha256")
    .update((own && rootOf(own, above)?.raw) ?? file)
    .digest("hex");
}

function rootOf(certificate: X509Certificate, others: X509Certificate[]): X509Certificate | undefined {
  const issuer = others.find((other) => certificate.verify(other.publicKey));
  if (!issuer || issuer.verify(issuer.publicKey)) return issuer;
  const rest = others.filter((other) => other !== issuer);
  return rootOf(issuer, rest);
}

/**
 * The password is derived from the CA's key, so it needs no storage, and is the same for a host that joins years later.
 */
function passwordOf({ cas }: TargetCluster, user: User): string {
  return createHmac("sha256", cas["ca.key"] ?? "")
    .update(`k3s ${user}`)
    .digest("hex");
}
