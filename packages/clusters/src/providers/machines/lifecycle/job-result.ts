// Updates the machines' states from a Job's result. A cancelled Job has no result, and changes no state.
import { DNS_NAME_PATTERN } from "@chandler/declarative/kit";
import type { JobReport } from "@chandler/job-runner/contract";
import { isRoutine, noteRoutine } from "../care/routine.ts";
import type { JobResult, Jobs } from "../jobs/jobs.ts";
import { keepHostKeys } from "../jobs/login.ts";
import type { MachineContext } from "../state/context.ts";
import type { MachineStates } from "../state/states.ts";
import type { Machine } from "../status.ts";
import { isRemedy } from "./heal.ts";
import { rolloutOf } from "./rollouts.ts";

export async function applyJobResult(
  context: MachineContext,
  jobs: Jobs,
  { job, report, failure }: JobResult,
): Promise<void> {
  const { step, states } = context;
  await keepHostKeys(step, states.all, report?.knownHosts);
  const { operation, hosts = [], version } = job;
  if (isRoutine(operation)) return noteRoutine(context, job, report, failure);
  const machines = states.all.filter(({ ip }) => hosts.includes(ip));
  if (isRemedy(operation)) {
    // A failed remedy does not stop the work, since the next one may succeed.
    if (failure) await step.warn("RemedyFailed", failure);
    return states.set(machines, { remedy: operation, since: undefined, ...(version && !failure && { version }) });
  }
  if (operation === "precheck") {
    const results = report?.results ?? {};
    const faults = machines.flatMap((machine) => takeFacts(states, machine, results[machine.ip], !failure));
    if (failure || faults.length > 0) jobs.fail("PrecheckFailed", failure ?? faults.join("\n"));
    return;
  }
  // A retry skips the workers that have joined, so the first attempt's version is recorded even after a failure.
  if (operation === "join")
    states.set(
      machines.filter((each) => each.role !== "master" && !each.version),
      { version },
    );
  if (operation === "remove") states.set(machines, { stage: "Leaving" });
  if (failure) return void jobs.fail("JobFailed", failure);

  const rollout = rolloutOf(operation);
  if (rollout)
    for (const machine of machines)
      states.set([machine], rollout.done(context, machine, report?.results[machine.ip] ?? {}));
  else if (operation === "create" || operation === "join")
    for (const machine of machines) states.set([machine], { stage: "Joined", version: machine.version ?? version });
  else if (operation === "upgrade") states.set(machines, { stage: "Returning", version, since: undefined });
  else if (operation === "delete") states.remove(states.all);
  else if (operation === "remove") {
    const unreached = report?.unreached ?? [];
    for (const ip of unreached)
      await step.warn("HostNotReset", `host ${ip} did not answer, and has left without being reset; wipe it`);
    states.noteLeft(machines, unreached);
  }
}

/**
 * Records a host's precheck facts. A host with this cluster's mark is already a node, as after a restore from a backup,
 * and is recorded even if another host has failed the precheck.
 */
function takeFacts(
  states: MachineStates,
  machine: Machine,
  facts: JobReport["results"][string] = {},
  passed: boolean,
): string[] {
  const { node = "", machine: id, version = "" } = facts;
  const installed = /^1\.\d{1,3}\.\d{1,3}$/.test(version) && machine.role !== "etcd";
  if (!passed && !installed) return [];
  const others = states.all.filter((each) => each !== machine && each.stage !== "New");
  const [named, cloned] = [others.find((each) => each.node === node), others.find((each) => id && each.id === id)];
  const twin = named ?? cloned;
  const advice =
    twin && !states.isWanted(twin) ? `; remove ${twin.ip} in one change, and add this host in the next` : "";
  const fault = (text: string): string[] => [`host ${machine.ip}: ${text}${advice}`];
  if (!new RegExp(DNS_NAME_PATTERN).test(node))
    return fault(`its host name ${JSON.stringify(node)} cannot be a Node's`);
  if (named) return fault(`its host name ${node} is also that of ${named.ip}`);
  if (cloned) return fault(`it is the same machine as ${cloned.ip}, or a clone with the same product UUID`);
  // This host left without a reset, so it is no longer in etcd and has no Node. It is reset first, and then joins as a
  // new host.
  if (installed && states.unreset.includes(machine.ip)) states.set([machine], { node, id, stage: "Leaving" });
  else states.set([machine], { node, id, ...(installed ? { stage: "Joined", version } : { stage: "Checked" }) });
  return [];
}
