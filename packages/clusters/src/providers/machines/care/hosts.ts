// The hosts whose certificates and data are looked after. A hosted cluster does that for itself.
import type { MachineContext } from "../state/context.ts";
import { isMember } from "../state/states.ts";
import type { Machine } from "../status.ts";
import type { Certificates } from "./expiry.ts";
import { certificateSettings } from "./spec.ts";

const separateEtcd = ({ step }: MachineContext): string[] => (step.spec.etcdList ?? []).map(({ ip }) => ip);

/** KubeEdge has its own CA, and rotates its own certificates. */
function tended({ controlPlane, states }: MachineContext): Machine[] {
  if (controlPlane.hosted || states.masters.length === 0) return [];
  return states.all.filter(
    (host) => host.role !== "edge" && (isMember(host) || host.role === "etcd") && states.isWanted(host),
  );
}

export function certificatesOf(context: MachineContext): Certificates {
  const { step, states } = context;
  return {
    hosts: tended(context),
    etcd: separateEtcd(context),
    settings: certificateSettings(step.spec),
    check: states.care.certificateCheck,
    now: Date.now(),
  };
}

export function etcdMembers(context: MachineContext): Machine[] {
  const separate = separateEtcd(context);
  if (separate.length > 0) return context.states.all.filter(({ ip }) => separate.includes(ip));
  return tended(context).filter(({ role }) => role === "master");
}
