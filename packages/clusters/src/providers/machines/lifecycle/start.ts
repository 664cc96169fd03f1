import { parseDuration } from "@chandler/declarative/kit";
import { grantToken, newToken } from "../../../pki/bootstrap-token.ts";
import { fingerprintOf } from "../../../pki/ca.ts";
import type { Jobs } from "../jobs/jobs.ts";
import { readLogin } from "../jobs/login.ts";
import type { Work } from "../jobs/objects.ts";
import { blockOf } from "../spec.ts";
import type { MachineContext, Order } from "../state/context.ts";
import { describe, visitMember } from "../state/nodes.ts";
import type { Machine } from "../status.ts";
import { installedSettings } from "./configure.ts";
import { REMEDIES, isRemedy } from "./heal.ts";
import { rolloutOf } from "./rollouts.ts";
import { installerOf, workFor } from "./work.ts";

/** Added to the token's life, for the time that a Job's pod takes to start. */
const TOKEN_MARGIN_MS = 600_000;

/** Starts the order's Job if it can, and says what is under way. */
export async function start(context: MachineContext, jobs: Jobs, order: Order): Promise<string> {
  const { step, controlPlane, states } = context;
  const { operation, machines, version } = order;
  const [login, clusterID] = [await readLogin(step), fingerprintOf(controlPlane.cas)];
  const work = async (): Promise<Work> =>
    workFor(context, order, { clusterID, login, token: await tokenFor(context, order) });
  const before = jobs.latest;
  const message = await jobs.start({ operation, hosts: machines.map(({ ip }) => ip), version }, work, () => {
    step.report({ clusterID });
    if (operation === "create" || operation === "join" || operation === "rejoin")
      for (const machine of machines) states.set([machine], { settings: installedSettings(context, machine) });
    const isInEtcd = ({ ip }: Machine): boolean => step.spec.etcdList?.some((member) => member.ip === ip) === true;
    if (operation === "create") states.set(states.all.filter(isInEtcd), { stage: "Joining" });
    if (operation === "create" || operation === "join") states.set(machines, { stage: "Joining" });
    const rollout = rolloutOf(operation);
    if (rollout)
      for (const machine of machines)
        states.set([machine], { rolling: rollout.operation, since: undefined, ...rollout.begun?.(context, machine) });
  });
  if (isRemedy(operation) && jobs.latest !== before) {
    const { reason, words } = REMEDIES[operation];
    await step.warn(reason, `${machines.map(describe).join()} is not Ready; ${words}, in Job ${jobs.latest?.name}`);
  }
  return message;
}

async function tokenFor(context: MachineContext, { operation, machines: [first] }: Order): Promise<string | undefined> {
  const group = first && installerOf(context, first)?.tokenGroup;
  if (group && operation === "create") return newToken();
  if (!group || (operation !== "join" && operation !== "rejoin")) return undefined;
  const lifetime = parseDuration(blockOf(context.step.spec, "job").timeout) + TOKEN_MARGIN_MS;
  return visitMember(context, (member) => grantToken(member, group, lifetime));
}
