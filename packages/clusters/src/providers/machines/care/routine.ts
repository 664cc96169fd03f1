// The Jobs that come by the clock: reading certificates, and taking snapshots. They restart nothing, so they have no
// phase, the cluster stays Ready while they run, and their failure stops no other work.
import { hashOf, requestOf } from "@chandler/declarative/kit";
import type { JobReport, Vars } from "@chandler/job-runner/contract";
import type { Operation } from "../jobs/jobs.ts";
import { packageTooOld } from "../jobs/package-version.ts";
import type { MachineContext, Order } from "../state/context.ts";
import { hashOfHosts, isCheckDue, reportedTime, timeText } from "./expiry.ts";
import { certificatesOf, etcdMembers } from "./hosts.ts";
import { isSnapshotDue, listSnapshots, snapshotName } from "./snapshots.ts";

/** The first version of the package `machines` that has these playbooks. */
export const CARE_SINCE = "1.1.0";

export const isRoutine = (operation: string | undefined): boolean =>
  operation === "inspect" || operation === "snapshot";

const askedOf = ({ step }: MachineContext): string => hashOf(requestOf(step.resource));

/** `idle` says that no other work is under way. */
export async function nextRoutine(context: MachineContext, idle: boolean): Promise<Order | undefined> {
  const { step, states } = context;
  const [certificates, { snapshots }, asked] = [certificatesOf(context), step.spec, askedOf(context)];
  if (certificates.hosts.length === 0 || (await packageTooOld(step, CARE_SINCE, ""))) return undefined;
  if (isCheckDue(certificates, { asked, idle })) return { operation: "inspect", machines: certificates.hosts };
  if (snapshots && isSnapshotDue(snapshots, states.care.snapshotAttempt, asked, Date.now()))
    return { operation: "snapshot", machines: etcdMembers(context) };
  return undefined;
}

export function snapshotVars({ step: { resource, spec } }: MachineContext, clusterID: string): Vars {
  return {
    // The ID keeps a new cluster of this name from deleting the old one's snapshots.
    snapshot_folder: `${spec.snapshots?.folder}/${resource.metadata.name}-${clusterID.slice(0, 8)}`,
    snapshot_name: snapshotName(Date.now()),
    snapshot_keep: spec.snapshots?.keep,
  };
}

/** Takes what each host has reported, even if others have failed. */
export function noteRoutine(context: MachineContext, job: Operation, report?: JobReport, failure?: string): void {
  const { step, states } = context;
  const [results, hosts] = [report?.results ?? {}, job.hosts ?? []];
  const missed = hosts.filter((ip) => !results[ip]?.[job.operation === "inspect" ? "expires" : "snapshots"]);
  const error = failure ?? (missed.length > 0 ? `its Job has no result for ${missed.join(", ")}` : undefined);
  const attempt = { time: timeText(Date.now()), asked: askedOf(context), ...(error && { error }) };
  const reported = (fact: string): string[] => hosts.flatMap((ip) => results[ip]?.[fact] ?? []);

  if (job.operation === "snapshot") {
    const held = new Map(hosts.map((ip) => [ip, results[ip]?.snapshots?.split(" ")]));
    const [folder = states.care.snapshotAttempt?.folder] = reported("folder");
    const onOneDisk = hosts.length === 1 && reported("same_disk")[0] === "true";
    return states.noteCare({
      snapshots: listSnapshots(states.care.snapshots ?? [], held),
      snapshotAttempt: { ...attempt, ...(folder && { folder: folder.slice(0, 300) }), onOneDisk },
    });
  }
  for (const machine of states.all) {
    const certificatesExpireAt = reportedTime(results[machine.ip]?.expires);
    if (certificatesExpireAt) states.set([machine], { certificatesExpireAt });
  }
  const [first = step.resource.status?.authoritiesExpireAt] = reported("authority_expires")
    .flatMap((seconds) => reportedTime(seconds) ?? [])
    .sort();
  const found = hashOfHosts(certificatesOf(context).hosts);
  states.noteCare({
    authoritiesExpireAt: first,
    certificateCheck: { ...attempt, found, ...(missed.length > 0 && { missed }) },
  });
}
