// An external etcd runs as a system service, so it may share a host with a master or a node.
import { renewCertificate, urlOf } from "@chandler/declarative/kit";
import type { HostFile, TargetCluster } from "./installer.ts";

const FOLDER = "/etc/chandler/etcd";
const CLIENT_FOLDER = "/etc/chandler/etcd-client";
/** As long as their CA. */
const VALIDITY_MS = 3650 * 24 * 3_600_000;

/** How API servers reach the external etcd. `undefined` if etcd is stacked on the masters. */
export function etcdAccess({
  spec: { etcdList = [] },
}: TargetCluster): { endpoints: string[]; caFile: string; certFile: string; keyFile: string } | undefined {
  if (etcdList.length === 0) return undefined;
  return {
    endpoints: etcdList.map(({ ip }) => urlOf(ip, 2379)),
    caFile: `${CLIENT_FOLDER}/ca.crt`,
    certFile: `${CLIENT_FOLDER}/tls.crt`,
    keyFile: `${CLIENT_FOLDER}/tls.key`,
  };
}

/** For a master: the files that `etcdAccess` names. */
export async function etcdClientFiles(target: TargetCluster): Promise<HostFile[]> {
  return etcdAccess(target) ? keyFiles(target, CLIENT_FOLDER, "kube-apiserver-etcd-client") : [];
}

export async function etcdMemberFiles(target: TargetCluster, ip: string): Promise<HostFile[]> {
  const security = {
    "cert-file": `${FOLDER}/tls.crt`,
    "key-file": `${FOLDER}/tls.key`,
    "trusted-ca-file": `${FOLDER}/ca.crt`,
    "client-cert-auth": true,
  };
  const config = {
    name: ip,
    // Not /var/lib/etcd, which `kubeadm reset` empties.
    "data-dir": "/var/lib/chandler-etcd",
    "listen-client-urls": urlOf(ip, 2379),
    "advertise-client-urls": urlOf(ip, 2379),
    "listen-peer-urls": urlOf(ip, 2380),
    "initial-advertise-peer-urls": urlOf(ip, 2380),
    "initial-cluster": target.spec.etcdList?.map((member) => `${member.ip}=${urlOf(member.ip, 2380)}`).join(),
    "initial-cluster-token": target.name,
    "client-transport-security": security,
    "peer-transport-security": security,
  };
  return [
    { path: `${FOLDER}/config.yaml`, content: `${JSON.stringify(config, undefined, 2)}\n` },
    ...(await keyFiles(target, FOLDER, "etcd", [ip])),
  ];
}

async function keyFiles({ cas }: TargetCluster, folder: string, name: string, hosts?: string[]): Promise<HostFile[]> {
  const authority = { cert: cas["etcd-ca.crt"] ?? "", key: cas["etcd-ca.key"] ?? "" };
  const { cert, key } = await renewCertificate({ name, hosts, client: true, authority, validityMs: VALIDITY_MS });
  const files = { "ca.crt": authority.cert, "tls.crt": cert, "tls.key": key };
  return Object.entries(files).map(([file, content]) => ({ path: `${folder}/${file}`, content }));
}
