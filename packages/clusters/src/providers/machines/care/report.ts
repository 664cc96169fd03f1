// Says how certificates and snapshots stand. What has failed keeps the cluster from being Ready; a risk is a condition.
import { X509Certificate } from "node:crypto";
import { Problem, getField } from "@chandler/declarative";
import { packageTooOld } from "../jobs/package-version.ts";
import type { MachineContext } from "../state/context.ts";
import { expiredNotice, firstExpiry, timeText, warningsOf, type Notice } from "./expiry.ts";
import { certificatesOf } from "./hosts.ts";
import { CARE_SINCE } from "./routine.ts";
import { snapshotFault } from "./snapshots.ts";

const ON_ONE_DISK: Notice = {
  reason: "SnapshotsOnOneDisk",
  message: "etcd has one member, and its snapshots are on the disk of its data; set spec.snapshots.folder to another",
};

export async function reportCare(context: MachineContext): Promise<void> {
  if (context.controlPlane.hosted || context.states.masters.length === 0) return;
  await reportCertificates(context);
  await reportSnapshots(context);
}

async function reportCertificates(context: MachineContext): Promise<void> {
  const { step, controlPlane, states } = context;
  const all = certificatesOf(context);
  if (all.settings.policy === "Ignore") {
    const read = states.all.filter((each) => each.certificatesExpireAt);
    states.set(read, { certificatesExpireAt: undefined });
    states.noteCare({ certificatesExpireAt: undefined, authoritiesExpireAt: undefined, certificateCheck: undefined });
    return warn(context, "CertificatesAtRisk", []);
  }
  const held = Object.entries(controlPlane.cas).flatMap(([name, pem]) =>
    name.endsWith(".crt") ? [timeText(Date.parse(new X509Certificate(pem).validTo))] : [],
  );
  // k3s makes some of its CAs itself.
  const [authoritiesExpireAt = ""] = held.concat(states.care.authoritiesExpireAt ?? []).sort();
  states.noteCare({ certificatesExpireAt: firstExpiry(all.hosts), authoritiesExpireAt });
  const [expired, tooOld] = [expiredNotice(all), await packageTooOld(step, CARE_SINCE, "reading the certificates")];
  if (expired) step.defer(new Problem(expired.reason, expired.message, { retry: "never" }));
  const unread = tooOld ? [{ reason: "CertificatesUnread", message: tooOld.message }] : [];
  await warn(context, "CertificatesAtRisk", [
    ...(expired ? [expired] : warningsOf(all, authoritiesExpireAt)),
    ...unread,
  ]);
}

async function reportSnapshots(context: MachineContext): Promise<void> {
  const { step, states } = context;
  const settings = step.spec.snapshots;
  if (!settings) states.noteCare({ snapshotAttempt: undefined });
  const last = states.care.snapshotAttempt;
  const tooOld = settings && (await packageTooOld(step, CARE_SINCE, "spec.snapshots"));
  const fault = settings && snapshotFault(settings, last, Date.now());
  const problem = tooOld ?? (fault && new Problem(fault.reason, fault.message, { retry: "never" }));
  if (problem) step.defer(problem);
  // The condition also shows a fault that another problem would hide.
  await warn(context, "SnapshotsAtRisk", [...(fault ? [fault] : []), ...(last?.onOneDisk ? [ON_ONE_DISK] : [])]);
}

/** Sets or clears the condition, and sends an event when its reason is new. */
async function warn({ step }: MachineContext, type: string, notices: Notice[]): Promise<void> {
  const [first] = notices;
  step.setCondition(type, first && { reason: first.reason, message: notices.map(({ message }) => message).join("\n") });
  if (first && getField(step.resource, `status.conditions[type=${type}].reason`) !== first.reason)
    await step.warn(first.reason, first.message);
}
