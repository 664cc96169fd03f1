// What the end of a Job means for its hosts.
import { DNS_NAME_PATTERN } from "@chandler/declarative/kit";
import type { JobReport } from "../job/contract.ts";
import type { Care } from "./care.ts";
import { REMEDIES } from "./heal.ts";
import type { Ending, Jobs } from "./jobs.ts";
import { keepHostKeys } from "./login.ts";
import type { Machine, Roster } from "./roster.ts";

export async function takeEnding(
  { context, roster }: Pick<Care, "context" | "roster">,
  jobs: Jobs,
  { job, report, failure }: Ending,
): Promise<void> {
  await keepHostKeys(context, roster.all, report?.knownHosts);
  const { operation, hosts = [], version } = job;
  const machines = roster.all.filter(({ ip }) => hosts.includes(ip));
  if (operation in REMEDIES) {
    // The next remedy may do better, so nothing stops.
    if (failure) return context.warn("RemedyFailed", failure);
    return roster.set(version ? machines : [], { version });
  }
  if (failure) return void jobs.fail(operation === "precheck" ? "PrecheckFailed" : "JobFailed", failure);

  if (operation === "precheck") {
    const faults = takeFacts(roster, machines, report?.results ?? {});
    if (faults.length > 0) jobs.fail("PrecheckFailed", faults.join("\n"));
  } else if (operation === "create" || operation === "join") roster.set(machines, { stage: "Joined", version });
  else if (operation === "upgrade") roster.set(machines, { stage: "Returning", version, since: undefined });
  else if (operation === "delete") roster.remove(roster.all);
  else if (operation === "remove") {
    for (const ip of report?.unreached ?? [])
      await context.warn("HostNotReset", `host ${ip} did not answer, and has left without being reset; wipe it`);
    roster.set(machines, { stage: "Left" });
  }
}

/** A host that has this cluster's mark is one of its nodes already, as after a restore from a backup. */
function takeFacts(roster: Roster, machines: Machine[], results: JobReport["results"]): string[] {
  return machines.flatMap((machine) => {
    const { node = "", machine: id, version } = results[machine.ip] ?? {};
    const others = roster.all.filter((each) => each !== machine && each.stage !== "New");
    const [named, cloned] = [others.find((each) => each.node === node), others.find((each) => id && each.id === id)];
    const fault = (text: string): string[] => [`host ${machine.ip}: ${text}`];
    if (!new RegExp(DNS_NAME_PATTERN).test(node))
      return fault(`its host name ${JSON.stringify(node)} cannot be a Node's`);
    if (named) return fault(`its host name ${node} is also that of ${named.ip}; each needs its own`);
    if (cloned) return fault(`it is the same machine as ${cloned.ip}, or a clone with the same product UUID`);
    const installed = /^1\.\d{1,3}\.\d{1,3}$/.test(version ?? "") && machine.role !== "etcd";
    roster.set([machine], { node, id, ...(installed ? { stage: "Joined", version } : { stage: "Checked" }) });
    return [];
  });
}
