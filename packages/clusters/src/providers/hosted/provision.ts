import { Problem } from "@chandler/declarative";
import { urlOf, writeKubeconfig } from "@chandler/declarative/kit";
import type { Provision } from "../../core/provider.ts";
import { readBeside, readSecret } from "../../core/secrets.ts";
import { createCAs, fingerprintOf, pinOf, type ClusterCAs } from "../../pki/ca.ts";
import { kubeadm } from "../machines/installers/kubeadm.ts";
import { reconcileMachines } from "../machines/lifecycle/provision.ts";
import type { ControlPlane } from "../machines/state/context.ts";
import { machinesIn } from "../machines/state/states.ts";
import { serviceAddress } from "./address.ts";
import { keepApiServerFiles } from "./api-server-settings.ts";
import { ensureLeafCertificates } from "./certificates.ts";
import { quotaFor, withQuota } from "./quota.ts";
import { afterRestore, readBump } from "./restore-jobs.ts";
import { restoreStage, type RestoreStage } from "./restore.ts";
import { hasFailed, snapshotsIn, withScheduled } from "./snapshots.ts";
import { settingsOf, type HostedContext, type Settings } from "./spec.ts";
import { keepState, readState } from "./state.ts";
import type { State } from "./status.ts";
import { advance, upgradeUnderWay } from "./upgrade.ts";
import { readWorkloads, type Workloads } from "./workloads.ts";

/** What a render needs to know of the live cluster. None of it is secret. */
export interface Values {
  state: State;
  restore?: RestoreStage;
  /** What the restore adds to the snapshot's revision. */
  bump?: string;
  snapshotFailed?: boolean;
  /** The digest of `spec.apiServer` and its files. */
  settings?: string;
  /** Absent until the API server has an address. */
  access?: { server: string; ca: string; certificates: Record<string, string> };
}

const UPDATING = { phase: "Updating", message: "the API server is given its new settings" } as const;

export async function provision(context: HostedContext): Promise<Provision<Values>> {
  const { name } = context.resource.metadata;
  const settings = settingsOf(context.spec);
  const stored = await readState(context);
  const cas = await readOrCreateCAs(context, stored.state);
  const live = await readWorkloads(context, settings);
  const cronJob = await readBeside(context, "batch/v1", "CronJob", `${name}-snapshot`);

  let state = await withQuota(context, withScheduled(stored.state ?? firstState(settings, cas), cronJob));
  state = { ...state, address: settings.address ?? (await serviceAddress(context, settings)) ?? state.address };
  const restore = await restoreStage(context, settings, state, live);
  const bump = restore && (await readBump(context, settings, state));
  if (bump && restore === "done") state = afterRestore(state, settings, bump);
  else if (!restore || restore === "failed" || !state.etcd) state = await advance(context, state, live);
  await keepState(context, state, stored);
  if (state.etcd !== stored.state?.etcd) context.wakeIn(0);

  const ca = cas["ca.crt"] ?? "";
  context.report({ snapshots: snapshotsIn(state).map(({ name, time }) => ({ name, time })), caCertHash: pinOf(ca) });
  if (!state.address) {
    const message = `waiting until Service ${name}-apiserver has an IP address; spec.hosted.address can state one`;
    return { values: { state }, operation: { phase: "Creating", message } };
  }
  const { admin, hashes, expireAt } = await ensureLeafCertificates(context, settings, cas, state.address);
  const server = urlOf(settings.host ?? state.address, settings.port);
  context.report({ certificatesExpireAt: expireAt });
  const kubeconfig = writeKubeconfig(name, { server, ca }, admin);
  const { digest, changed } = await keepApiServerFiles(context, cas);
  const own: Provision["operation"] =
    restore && restore !== "failed"
      ? { phase: "Restoring", message: `restoring the snapshot ${settings.restore?.snapshot}` }
      : (upgradeUnderWay(context, state) ?? (changed ? UPDATING : rolloutUnderWay(context, settings, state, live)));
  return {
    kubeconfig,
    values: {
      state,
      restore,
      settings: digest,
      bump,
      snapshotFailed: hasFailed(cronJob),
      access: { server, ca, certificates: hashes },
    },
    operation: own ?? (await reconcileNodes(context, state.settled ?? "", { server, cas, kubeconfig })),
  };
}

/**
 * Reconciles the worker hosts, but only after a pass has seen the control plane on this version and written kubeadm's
 * objects.
 */
async function reconcileNodes(
  context: HostedContext,
  version: string,
  access: Pick<ControlPlane, "server" | "cas" | "kubeconfig">,
): Promise<Provision["operation"]> {
  if (!context.spec.nodeList?.length && machinesIn(context.resource).length === 0) return undefined;
  const kubeVersion = context.resource.status?.kubeVersion;
  if (kubeVersion === version)
    return (await reconcileMachines(context, { installer: kubeadm, hosted: true, version, ...access })).operation;
  context.wakeIn(1_000);
  const message = `waiting until the API server answers as ${version}`;
  return { phase: kubeVersion ? "Upgrading" : "Creating", message, serving: true };
}

async function readOrCreateCAs(context: HostedContext, state: State | undefined): Promise<ClusterCAs> {
  const name = `${context.resource.metadata.name}-authorities`;
  const cas = (await readSecret(context, name))?.values ?? (state ? undefined : await createCAs(context));
  if (!cas) throw new Problem("Retrying", `Secret ${name} has just gone`);
  return cas;
}

function firstState({ podCIDR, serviceCIDR, members, restore, etcd }: Settings, cas: ClusterCAs): State {
  // A new cluster has no snapshots, so a restore in its spec is left over from an earlier cluster, and counts as done.
  const counts = { members: String(members), restored: String(restore?.number ?? 0) };
  const own = { quota: String(quotaFor(etcd.size)), endpoints: "written" };
  return { authorities: fingerprintOf(cas), podCIDR, serviceCIDR, etcdState: "new", ...counts, ...own };
}

/** The pods that a restore, a change of replicas or a new resource has asked for are not all there yet. */
function rolloutUnderWay(
  { resource }: HostedContext,
  { replicas }: Settings,
  { settled }: State,
  live: Workloads,
): Provision["operation"] {
  if ((["etcd", "apiServer", "controllers"] as const).every((tier) => live.run(tier, settled))) return undefined;
  const operation = resource.status?.operation;
  const scaling = Boolean(live.replicas) && live.replicas !== replicas;
  const phase = scaling ? "Scaling" : (operation ?? (live.replicas === undefined ? "Creating" : undefined));
  return phase && { phase, message: "waiting for the control plane's pods" };
}
