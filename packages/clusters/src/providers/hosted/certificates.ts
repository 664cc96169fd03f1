// The leaf certificates, which the cluster's CAs sign. Any of them may be replaced at any time.
import { X509Certificate } from "node:crypto";
import { hashOf, parseDuration, renewCertificate, urlOf, writeKubeconfig } from "@chandler/declarative/kit";
import type { KeyPair, Subject } from "@chandler/declarative/kit";
import { addressAt } from "../../core/networks.ts";
import { keepSecret, readSecret } from "../../core/secrets.ts";
import type { ClusterCAs, CAName } from "../../pki/ca.ts";
import { etcdMembers, serviceHost, type ClusterName } from "./names.ts";
import type { HostedContext, Settings } from "./spec.ts";
import { SERVER_USER } from "./tunnel/spec.ts";

interface LeafCertificate extends Subject {
  signer: CAName;
  /** The workload that must start again to use a new one. */
  usedBy?: string;
}

export interface LeafCertificates {
  admin: KeyPair;
  /** For each workload, a hash of its certificates. */
  hashes: Record<string, string>;
  expireAt: string;
}

const LOCAL = ["localhost", "127.0.0.1"];
const IN_CLUSTER = [
  "kubernetes",
  "kubernetes.default",
  "kubernetes.default.svc",
  "kubernetes.default.svc.cluster.local",
];

function leafCertificatesOf(
  cluster: ClusterName,
  settings: Settings,
  address: string,
): Record<string, LeafCertificate> {
  const { host = address, extraHosts = [], serviceCIDR, members } = settings;
  const service = serviceHost(cluster, "apiserver");
  const api = [...IN_CLUSTER, addressAt(serviceCIDR, 1), service, `${service}.cluster.local`, address, host];
  const etcd = [
    ...etcdMembers(cluster, members).map(({ host }) => host),
    serviceHost(cluster, "etcd-client"),
    ...LOCAL,
  ];
  const client = (name: string, signer: CAName, usedBy?: string): LeafCertificate => ({
    name,
    signer,
    usedBy,
    client: true,
  });
  return {
    etcd: { ...client("etcd", "etcd-ca", "etcd"), hosts: etcd },
    apiserver: {
      name: "kube-apiserver",
      signer: "ca",
      usedBy: "apiserver",
      hosts: [...new Set([...api, ...extraHosts, ...LOCAL])],
    },
    "etcd-client": client("kube-apiserver-etcd-client", "etcd-ca", "apiserver"),
    "kubelet-client": client("kube-apiserver-kubelet-client", "ca", "apiserver"),
    "front-proxy-client": client("front-proxy-client", "front-proxy-ca", "apiserver"),
    "controller-manager": client("system:kube-controller-manager", "ca", "controller-manager"),
    scheduler: client("system:kube-scheduler", "ca", "scheduler"),
    ...(settings.konnectivity && { konnectivity: client(SERVER_USER, "ca", "apiserver") }),
    admin: { ...client("kubernetes-admin", "ca"), organization: "system:masters" },
  };
}

export async function ensureLeafCertificates(
  context: HostedContext,
  settings: Settings,
  cas: ClusterCAs,
  address: string,
): Promise<LeafCertificates> {
  const cluster = context.resource.metadata;
  const stored = await readSecret(context, `${cluster.name}-certificates`);
  const validityMs = parseDuration(settings.certificateValidity);
  const server = { server: urlOf(serviceHost(cluster, "apiserver"), settings.port), ca: cas["ca.crt"] };
  const pairIn = (values: Record<string, string> | undefined, name: string): KeyPair => ({
    cert: values?.[`${name}.crt`] ?? "",
    key: values?.[`${name}.key`] ?? "",
  });

  const values: Record<string, string> = {};
  const hashes: LeafCertificates["hashes"] = {};
  let expiry = Infinity;
  for (const [name, leaf] of Object.entries(leafCertificatesOf(cluster, settings, address))) {
    const [old, authority] = [pairIn(stored?.values, name), pairIn(cas, leaf.signer)];
    const pair = await renewCertificate({ ...leaf, validityMs, authority }, old);
    Object.assign(values, { [`${name}.crt`]: pair.cert, [`${name}.key`]: pair.key });
    const dials = leaf.name.startsWith("system:");
    if (dials) values[`${name}.conf`] = writeKubeconfig(cluster.name, server, pair);
    if (leaf.usedBy) hashes[leaf.usedBy] = hashOf([hashes[leaf.usedBy], pair.cert, dials && server]);
    expiry = Math.min(expiry, ...[pair, authority].map(({ cert }) => Date.parse(new X509Certificate(cert).validTo)));
  }
  await keepSecret(context, `${cluster.name}-certificates`, values, stored);
  return { admin: pairIn(values, "admin"), hashes, expireAt: new Date(expiry).toISOString().replace(".000", "") };
}
