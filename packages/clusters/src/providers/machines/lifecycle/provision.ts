// The state machine of a cluster's hosts, from top to bottom. A pass makes at most one move, and never waits.
import { Problem } from "@chandler/declarative";
import { ApiError, asProblem, endpointOf } from "@chandler/declarative/kit";
import { precheckFailed } from "../../../core/precheck-failed.ts";
import type { Provision } from "../../../core/provider.ts";
import type { ClusterStatus } from "../../../core/spec.ts";
import { digestOf, readFiles } from "../../../settings/files.ts";
import { keepKubeletConfig } from "../../../settings/kubelet-config.ts";
import { isRenewalUrgent, renewUrgently } from "../care/renewal.ts";
import { reportCare } from "../care/report.ts";
import { isRoutine } from "../care/routine.ts";
import type { MachineContext, ControlPlane, Move } from "../state/context.ts";
import { takenAmong } from "../state/claims.ts";
import { applyJobResult } from "./job-result.ts";
import { edgeNodes, keepEdgeTaint } from "./edge-taint.ts";
import { heal } from "./heal.ts";
import { Jobs } from "../jobs/jobs.ts";
import { keepHostKeys, loginVersion } from "../jobs/login.ts";
import { Nodes, visitMember } from "../state/nodes.ts";
import { MachineStates, isTouched } from "../state/states.ts";
import { LAST_MASTER } from "../rules.ts";
import { heldUp, isRolling, resume, roll } from "./roll.ts";
import { startRoutine } from "./start-routine.ts";
import { scale } from "./scale.ts";
import { blockOf, type MachineStepContext } from "../spec.ts";
import { start } from "./start.ts";
import { isOutdated, upgrade } from "./upgrade.ts";
import { versionError } from "../state/versions.ts";

export interface MachinesProgress {
  /** Whether the cluster has a control plane. */
  exists: boolean;
  operation?: Provision["operation"];
}

/** Errors are deferred, so that the cluster's other objects are still reconciled. */
export async function reconcileMachines(
  step: MachineStepContext,
  controlPlane: ControlPlane,
): Promise<MachinesProgress> {
  const defer = (error: unknown): undefined => {
    if (!(error instanceof Problem || error instanceof ApiError) || asProblem(error).options.fleeting) throw error;
    step.defer(asProblem(error));
  };
  const files = controlPlane.hosted ? [] : await readFiles(step).catch(defer);
  const context: MachineContext = { step, controlPlane, states: new MachineStates(step), files };
  const [login, content] = [await loginVersion(step), digestOf(controlPlane.cas, { files })];
  const message = await advance(context, new Jobs(step, content ? [login, content] : login)).catch(defer);
  const [phase, exists] = [phaseOf(context), hasControlPlane(context)];
  // A remedy has no phase of its own.
  if (!phase && message) step.defer(new Problem("NodeUnhealthy", message, { retry: "never" }));
  await reportCare(context);
  return { exists, operation: phase && { phase, message: message ?? "the next step follows", serving: exists } };
}

/** Says what is under way. */
async function advance(context: MachineContext, jobs: Jobs): Promise<string | undefined> {
  const running = await jobs.follow((result) => applyJobResult(context, jobs, result));
  // The Nodes are still looked at during a routine Job, so that it hides none of their problems.
  if (running && !isRoutine(jobs.latest?.operation)) return running;
  if (jobs.problem) throw jobs.problem;
  if (!context.files) return undefined;
  keepMasters(context);
  const error = versionError(context);
  if (error) context.step.defer(new Problem("VersionRefused", `spec.kubeVersion: ${error}`, { stalled: true }));
  await enrol(context);
  const routine = async (): Promise<string | undefined> => running ?? startRoutine(context, jobs, phaseOf(context));
  const move = await nextMove(context, jobs).catch(async (error: unknown) => {
    // Expired certificates may be the cause, and reading them needs no API server.
    if (error instanceof Problem && error.reason === "ClusterUnreachable") await routine();
    throw error;
  });
  if (move && "failed" in move) throw jobs.fail(move.failed.reason, move.failed.message);
  // A routine Job goes first, so that snapshots are still taken during a long upgrade.
  const busy = await routine();
  return move && ("waiting" in move ? move.waiting : (busy ?? start(context, jobs, move.order)));
}

async function nextMove(context: MachineContext, jobs: Jobs): Promise<Move | undefined> {
  return (
    prepare(context) ??
    (await renewUrgently(context)) ??
    (await resume(context, "master")) ??
    maintainNodes(context, jobs)
  );
}

/** Refuses to remove a host that the cluster depends on. Admission cannot tell which masters have finished joining. */
function keepMasters({ step, controlPlane, states }: MachineContext): void {
  const going = states.masters.filter((master) => !states.isWanted(master));
  if (going.length > 0 && going.length === states.masters.length)
    throw precheckFailed([`spec.masterList: ${LAST_MASTER}`]);
  const endpointHost = going.find(({ ip }) => ip === endpointOf(controlPlane.server).host);
  if (endpointHost)
    throw precheckFailed([`spec.masterList: ${endpointHost.ip} is the controlPlaneEndpoint, and cannot be removed`]);
  const hub = states.all.find((each) => each.ip === step.spec.kubeEdge?.address && !states.isWanted(each));
  if (hub && step.spec.edgeList?.length)
    throw precheckFailed([
      `spec.kubeEdge.address: edge nodes reach the cluster through ${hub.ip}, so it cannot be removed`,
    ]);
}

async function enrol(context: MachineContext): Promise<void> {
  const { step, states } = context;
  const known = states.all;
  if (!hasControlPlane(context)) states.remove(states.at("Left"));
  states.follow();
  if (known.some((machine) => !states.all.includes(machine))) await keepHostKeys(step, states.all);
  const untouched = states.all.filter((machine) => !isTouched(machine));
  if (untouched.length === 0) return;
  const taken = await takenAmong(step, untouched);
  states.remove([...taken.keys()]);
  if (taken.size > 0) throw precheckFailed([...taken.values()]);
}

/** The moves that need no API server. */
function prepare(context: MachineContext): Move | undefined {
  const { controlPlane, states } = context;
  // An etcd-only host needs no more work once the cluster exists, so a dead one blocks nothing.
  const etcd = states.all.filter(({ role, stage }) => role === "etcd" && stage !== "Joined");
  if (hasControlPlane(context)) states.set(etcd, { stage: "Joined" });
  const fresh = states.at("New");
  if (fresh.length > 0) return { order: { operation: "precheck", machines: fresh } };
  if (hasControlPlane(context)) return undefined;

  // A master that failed to make the cluster, and has been replaced.
  const failed = states.all.filter((machine) => !states.isWanted(machine));
  if (failed.length > 0) return { order: { operation: "remove", machines: failed } };
  const masters = [...states.at("Joining"), ...states.at("Checked")].filter(({ role }) => role === "master");
  const machines = masters.slice(0, 1);
  return { order: { operation: "create", machines, version: controlPlane.version } };
}

async function maintainNodes(context: MachineContext, jobs: Jobs): Promise<Move | undefined> {
  const { step, states } = context;
  const healing = blockOf(step.spec, "selfHealing").enabled;
  const isWatched = healing || edgeNodes(context).length > 0;
  // After a precheck, hosts that were already nodes may still have a cordon that chandler set.
  if (!isWatched && !phaseOf(context) && jobs.latest?.operation !== "precheck") return undefined;
  return visitMember(context, async (member) => {
    const nodes = await Nodes.of(member);
    await keepEdgeTaint(context, nodes);
    await keepKubeletConfig(step.spec, member);
    const planned = await plan(context, nodes);
    // Healing also runs while other work waits, since it may be waiting for the unhealthy node.
    const remedy = healing && (!planned || "waiting" in planned) ? heal(context, nodes) : undefined;
    if (remedy instanceof Problem && (!planned || remedy.options.stalled)) step.defer(remedy);
    const move = !remedy || remedy instanceof Problem ? planned : { order: remedy };
    if (!move || !("order" in move)) return move;
    const others = states.masters.filter((master) => !move.order.machines.includes(master));
    return { order: { ...move.order, control: others.find((master) => nodes.isReady(master)) ?? others[0] } };
  });
}

/**
 * Hosts leave before a rollout, which a dead one would hold up. They join after it, and so find the cluster as the spec
 * has it. An upgrade comes last, since it may need a setting changed.
 */
async function plan(context: MachineContext, nodes: Nodes): Promise<Move | undefined> {
  const scaling = await scale(context, nodes);
  if (scaling && !("order" in scaling && scaling.order.operation === "join")) return scaling;
  return (await roll(context, nodes)) ?? scaling ?? (await upgrade(context, nodes)) ?? heldUp(context, nodes);
}

function hasControlPlane({ controlPlane, states }: MachineContext): boolean {
  return controlPlane.hosted === true || states.masters.length > 0;
}

function phaseOf(context: MachineContext): ClusterStatus["operation"] {
  const { step, states } = context;
  if (states.at("New").length > 0) return "Prechecking";
  if (!hasControlPlane(context)) return "Creating";
  if (states.at("Checked", "Joining").length > 0 || states.all.some((machine) => !states.isWanted(machine)))
    return step.resource.status?.operation === "Creating" ? "Creating" : "Scaling";
  if (states.all.some((each) => each.stage !== "Joined" || isOutdated(context, each))) return "Upgrading";
  return isRolling(context) || isRenewalUrgent(context) ? "Updating" : undefined;
}
