// Clusters whose control plane runs on hosts. chandler holds their CAs, and signs its own admin certificate.
import { renewCertificate, writeKubeconfig } from "@chandler/declarative/kit";
import { checkNetworks, defaultsApart } from "../../core/own-networks.ts";
import type { Provider, Provision } from "../../core/provider.ts";
import { isClusters, keepSecret, readBeside, readOwnSecret, readSecret, removeBeside } from "../../core/secrets.ts";
import { MADE_FOR, createCAs, faultsOf, type ClusterCAs } from "../../pki/ca.ts";
import { checkClusterSettings, kubeletSince, settingsRules } from "../../settings/check.ts";
import { keepMemberSettings } from "../../settings/member.ts";
import { careRules, checkSchedule } from "./care/spec.ts";
import { coreAddons, coreAddonsSpec } from "./core-addons.ts";
import type { Installer } from "./installers/installer.ts";
import { k3s } from "./installers/k3s.ts";
import { kubeadm } from "./installers/kubeadm.ts";
import { JOB_RBAC } from "./jobs/objects.ts";
import { reconcileMachines } from "./lifecycle/provision.ts";
import { releaseMachines } from "./lifecycle/release.ts";
import { checkHosts, machineRules } from "./rules.ts";
import { k3sSpec, machineSpec, type MachineSpec, type MachineStepContext } from "./spec.ts";
import { isTouched, machinesIn } from "./state/states.ts";
import { ascending, bare } from "./state/versions.ts";
import { machineStatus, type MachineStatus } from "./status.ts";

type MachineProvider = Provider<MachineSpec, unknown, MachineStatus>;

const YEAR_MS = 365 * 24 * 3_600_000;

export const kubeadmProvider: MachineProvider = {
  ...onMachines("Kubeadm", kubeadm),
  spec: { ...machineSpec, ...coreAddonsSpec },
  addons: coreAddons,
};

export const k3sProvider: MachineProvider = {
  // Before 1.32, k3s gives its kubelet arguments, which would win over any file.
  ...onMachines("K3s", k3s, [kubeletSince(32)]),
  spec: { ...machineSpec, ...k3sSpec },
};

function onMachines(name: string, installer: Installer, rules: MachineProvider["rules"] = []): MachineProvider {
  return {
    name,
    spec: machineSpec,
    required: ["kubeVersion", "ssh"],
    immutable: ["etcdList", "controlPlaneEndpoint"],
    rules: [defaultsApart, ...machineRules, ...careRules, ...settingsRules, ...rules],
    validate(spec) {
      checkNetworks(spec);
      checkHosts(spec);
      checkSchedule(spec);
      checkClusterSettings(spec);
    },
    status: machineStatus,
    rbac: JOB_RBAC,
    runsJobs: () => true,
    installedVersion: ({ machines = [] }) => ascending(machines.filter(({ role }) => role === "master"))[0],
    precheck,
    provision: (context) => provision(context, installer),
    configure: keepMemberSettings,
    remove: (context) => remove(context, installer),
  };
}

async function precheck(context: MachineStepContext): Promise<string[]> {
  const { metadata, status } = context.resource;
  if (await hasHostedData(context))
    return [
      `the data of a Hosted cluster is kept under the name ${metadata.name}; choose another, or delete that data`,
    ];
  const secret = `Secret ${metadata.name}-authorities`;
  const cas = (await readSecret(context, `${metadata.name}-authorities`))?.values;
  const made = machinesIn(context.resource).some(isTouched);
  if (cas) return faultsOf(cas, secret, made ? status?.clusterID : undefined);
  return made ? [`${secret} is gone, and new CAs would not be the hosts'; put it back`] : [];
}

/** Whether a hosted cluster's data is kept under this name. If so, the CAs of this name are that cluster's. */
async function hasHostedData(context: MachineStepContext): Promise<boolean> {
  const state = await readBeside(context, "v1", "ConfigMap", `${context.resource.metadata.name}-state`);
  return state !== undefined && isClusters(context, state);
}

async function provision(context: MachineStepContext, installer: Installer): Promise<Provision> {
  const { name } = context.resource.metadata;
  const { kubeVersion = "", controlPlaneEndpoint, masterList = [] } = context.spec;
  const cas = (await readSecret(context, `${name}-authorities`))?.values ?? (await createCAs(context));
  const [host, port = 6443] = (controlPlaneEndpoint ?? masterList[0]?.ip ?? "").split(":");
  const server = `https://${host}:${port}`;
  const kubeconfig = await adminKubeconfig(context, server, cas);
  const controlPlane = { installer, version: bare(kubeVersion), server, cas, kubeconfig };
  const { exists, operation } = await reconcileMachines(context, controlPlane);
  return exists ? { kubeconfig, operation } : { operation, unmade: true };
}

/** The CAs are kept if hosts may still be using them. */
async function remove(context: MachineStepContext, installer: Installer): Promise<void> {
  const { name, uid } = context.resource.metadata;
  const wasReset = await releaseMachines(context, { installer });
  if (await hasHostedData(context)) return;
  await removeBeside(context, "Secret", `${name}-certificates`);
  const madeFor = (await readSecret(context, `${name}-authorities`))?.metadata.annotations?.[MADE_FOR];
  if (wasReset || madeFor === uid) await removeBeside(context, "Secret", `${name}-authorities`);
}

async function adminKubeconfig(context: MachineStepContext, server: string, cas: ClusterCAs): Promise<string> {
  const { name } = context.resource.metadata;
  const stored = await readOwnSecret(context, `${name}-certificates`);
  const pairIn = (values: ClusterCAs | undefined, file: string): { cert: string; key: string } => ({
    cert: values?.[`${file}.crt`] ?? "",
    key: values?.[`${file}.key`] ?? "",
  });
  const authority = pairIn(cas, "ca");
  const subject = { name: "kubernetes-admin", organization: "system:masters", client: true };
  const admin = await renewCertificate({ ...subject, authority, validityMs: YEAR_MS }, pairIn(stored?.values, "admin"));
  await keepSecret(context, `${name}-certificates`, { "admin.crt": admin.cert, "admin.key": admin.key }, stored);
  return writeKubeconfig(name, { server, ca: authority.cert }, admin);
}
