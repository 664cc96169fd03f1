// Renews one host's certificates at a time: as a rollout while there is time, and without the API server once there is none.
import { renewCertificate } from "@chandler/declarative/kit";
import { etcdClientFiles, etcdMemberFiles } from "../installers/etcd.ts";
import type { HostFile, TargetCluster } from "../installers/installer.ts";
import { orderFor } from "../jobs/rollout-order.ts";
import type { MachineContext, Move } from "../state/context.ts";
import type { Rollout } from "../state/rollout.ts";
import type { Machine } from "../status.ts";
import { DAY_MS, canBeHealthy, isRenewalDue, leadOf, nextUrgent, reportedTime } from "./expiry.ts";
import { certificatesOf } from "./hosts.ts";
import { certificateSettings } from "./spec.ts";

export const renewal: Rollout = {
  operation: "renew",
  title: "the renewal of certificates",
  since: "1.1.0",
  playbook: "renew.yml",
  isDue: ({ step }, machine) =>
    machine.certificatesExpireAt !== undefined &&
    isRenewalDue({ settings: certificateSettings(step.spec), now: Date.now() }, machine),
  async work(context, machine, target) {
    const all = certificatesOf(context);
    const files = await signedFiles(target, machine, context.controlPlane.installer.name);
    // The extra day keeps the host from being due again as soon as its Job has ended.
    const validUntil = all.now + leadOf(all.settings, machine) + DAY_MS;
    return {
      files,
      vars: { valid_until: Math.ceil(validUntil / 1000), await_health: canBeHealthy(all, machine) },
      secrets: files.flatMap(({ content }) => /-----BEGIN PRIVATE KEY[^]*/.exec(content) ?? []),
    };
  },
  done: (_, { role }, facts) => ({
    certificatesExpireAt: reportedTime(facts.expires),
    // It has no Node to wait for.
    ...(role === "etcd" && { rolling: undefined }),
  }),
};

export const isRenewalUrgent = (context: MachineContext): boolean => nextUrgent(certificatesOf(context)) !== undefined;

export async function renewUrgently(context: MachineContext): Promise<Move | undefined> {
  const machine = nextUrgent(certificatesOf(context));
  return machine && orderFor(context, renewal, machine);
}

/** Those that no installer renews. */
export async function signedFiles(target: TargetCluster, host: Machine, installer: string): Promise<HostFile[]> {
  const isInEtcd = target.spec.etcdList?.some(({ ip }) => ip === host.ip);
  const etcd = [
    ...(isInEtcd ? await etcdMemberFiles(target, host.ip) : []),
    ...(host.role === "master" ? await etcdClientFiles(target) : []),
  ];
  const pairs = etcd.filter(({ path }) => /\/tls\.(crt|key)$/.test(path));
  return installer === "kubeadm" && host.role !== "etcd" ? [...pairs, await kubeletFile(target, host)] : pairs;
}

async function kubeletFile({ cas }: TargetCluster, { node }: Machine): Promise<HostFile> {
  const authority = { cert: cas["ca.crt"] ?? "", key: cas["ca.key"] ?? "" };
  const subject = { name: `system:node:${node}`, organization: "system:nodes", client: true };
  const { cert, key } = await renewCertificate({ ...subject, authority, validityMs: 365 * DAY_MS });
  return { path: "/var/lib/kubelet/pki/kubelet-client-chandler.pem", content: cert + key };
}
