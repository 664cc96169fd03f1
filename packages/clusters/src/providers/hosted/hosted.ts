// A control plane that runs as workloads of the management cluster.
import { Problem, type Client } from "@chandler/declarative";
import type { Provider } from "../../core/provider.ts";
import { removeBeside } from "../../core/secrets.ts";
import { partsOf } from "../../core/versions.ts";
import { checkClusterSettings, settingsRules } from "../../settings/check.ts";
import { keepMemberSettings } from "../../settings/member.ts";
import { kubeadm } from "../machines/installers/kubeadm.ts";
import { JOB_RBAC } from "../machines/jobs/objects.ts";
import { releaseMachines } from "../machines/lifecycle/release.ts";
import { checkHosts, nodeRules } from "../machines/rules.ts";
import { nodeSpec } from "../machines/spec.ts";
import { keepEndpoints } from "./endpoints.ts";
import { removeApiServerFiles } from "./api-server-settings.ts";
import { prepareForNodes } from "./join.ts";
import { etcdMembers } from "./names.ts";
import { patches } from "./patches.ts";
import { precheck } from "./precheck.ts";
import { provision, type Values } from "./provision.ts";
import { checkSettings, hostedRules, hostedSchema, settingsOf, type HostedContext, type HostedSpec } from "./spec.ts";
import { changeState } from "./state.ts";
import { hostedStatus, type HostedStatus } from "./status.ts";
import { probeWrites } from "./writes.ts";
import { agentAddons, checkAgents } from "./tunnel/agents.ts";

export const hosted: Provider<HostedSpec, Values, HostedStatus> = {
  name: "Hosted",
  spec: { hosted: hostedSchema, ...nodeSpec },
  required: ["kubeVersion"],
  rules: [...hostedRules, ...nodeRules, ...settingsRules],
  validate(spec) {
    checkSettings(spec);
    checkHosts(spec);
    checkClusterSettings(spec);
  },
  runsJobs: ({ ssh }) => ssh !== undefined,
  status: hostedStatus,
  rbac: [
    {
      apiGroups: [""],
      resources: ["configmaps", "persistentvolumeclaims"],
      verbs: ["get", "create", "patch", "delete"],
    },
    { apiGroups: ["storage.k8s.io"], resources: ["storageclasses"], verbs: ["get"] },
    ...JOB_RBAC,
  ],
  addons: (spec, values) => agentAddons(spec, values?.state.address),
  package: { name: "control-plane", version: rangeOf, patches },
  installedVersion: ({ state }) => state?.settled,
  precheck,
  provision,
  configure,
  remove,
};

/** A minor version alone follows the channel's patch releases, and never leaves that minor version. */
function rangeOf({ kubeVersion = "" }: HostedSpec): string {
  const { minor, patch = "x" } = partsOf(kubeVersion);
  return `1.${minor}.${patch}`;
}

async function configure(context: HostedContext, member: Client, values: Values): Promise<void> {
  const { name } = context.resource.metadata;
  const { access, snapshotFailed } = values;
  const { state, problem } = await probeWrites(name, member, values.state);
  if (!problem) await keepEndpoints(context, member, state, settingsOf(context.spec).port);
  await changeState(context, values.state, problem ? state : { ...state, endpoints: "written" });
  if (problem) throw problem;
  if (access && state.settled)
    await prepareForNodes(context, member, { name, version: state.settled, ...state, ...access });
  await keepMemberSettings(context, member);
  const message = `CronJob ${name}-snapshot: the last snapshot has failed; see its Job, and the claim ${name}-snapshots`;
  if (snapshotFailed) throw new Problem("SnapshotFailed", message, { retry: "never" });
  await checkAgents(context.spec, member);
}

/** Deletes the data before the CAs, so that an interruption never leaves data without its keys. */
async function remove(context: HostedContext): Promise<void> {
  const { metadata } = context.resource;
  await releaseMachines(context, { installer: kubeadm, hosted: true });
  await removeBeside(context, "Secret", `${metadata.name}-certificates`);
  await removeApiServerFiles(context);
  if (!settingsOf(context.spec).deleteData) return;
  for (const claim of [...etcdMembers(metadata, 3).map(({ claim }) => claim), `${metadata.name}-snapshots`])
    await removeBeside(context, "PersistentVolumeClaim", claim);
  await removeBeside(context, "ConfigMap", `${metadata.name}-state`);
  await removeBeside(context, "Secret", `${metadata.name}-authorities`);
}
