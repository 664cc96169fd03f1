// Turns an order into what Ansible is given.
import { endpointOf } from "@chandler/declarative/kit";
import type { Login, Vars } from "@chandler/job-runner/contract";
import { networksOf } from "../../../core/own-networks.ts";
import { snapshotVars } from "../care/routine.ts";
import { etcdMemberFiles } from "../installers/etcd.ts";
import type { Installer, TargetCluster } from "../installers/installer.ts";
import { kubeedge } from "../installers/kubeedge.ts";
import type { Work } from "../jobs/objects.ts";
import type { HostOperation, MachineContext, Order } from "../state/context.ts";
import type { Machine } from "../status.ts";
import { filesOf, secretsIn } from "./configure.ts";
import { rolloutOf } from "./rollouts.ts";

/** The playbooks that each installer runs for an operation. */
const STAGES: Partial<Record<HostOperation, string[]>> = {
  create: ["create"],
  join: ["join"],
  upgrade: ["upgrade"],
  remove: ["remove"],
  delete: ["remove"],
  rejoin: ["remove", "join"],
};
const FILES_FOR = { create: "create", join: "join", rejoin: "join", upgrade: "upgrade" } as const;

export function installerOf({ controlPlane }: MachineContext, { role }: Machine): Installer | undefined {
  return role === "etcd" ? undefined : role === "edge" ? kubeedge : controlPlane.installer;
}

export async function workFor(
  context: MachineContext,
  order: Order,
  { clusterID, login, token }: { clusterID: string; login: Login; token?: string },
): Promise<Work> {
  const { step, controlPlane, states } = context;
  const { operation, machines, control } = order;
  const onEdge = machines.every(({ role }) => role === "edge");
  const version = (onEdge ? control?.version : order.version) ?? controlPlane.version;
  const target: TargetCluster = {
    ...controlPlane,
    ...networksOf(step.spec),
    name: step.resource.metadata.name,
    spec: step.spec,
    version,
    token,
  };
  const members = (step.spec.etcdList ?? []).map(({ ip }) => ip);
  const etcd = operation === "create" || operation === "delete" ? members : [];
  const installers = [kubeedge, controlPlane.installer].filter((each) =>
    machines.some((one) => installerOf(context, one) === each),
  );
  const stage = FILES_FOR[operation as keyof typeof FILES_FOR] as "create" | "join" | "upgrade" | undefined;

  const hostVars: Record<string, Vars> = {};
  for (const machine of [
    ...states.all.filter(({ ip }) => etcd.includes(ip)),
    ...machines,
    ...(control ? [control] : []),
  ]) {
    const { ip, role, node } = machine;
    const installer = installerOf(context, machine);
    const isInstalled = stage && installer && machines.includes(machine);
    const own = isInstalled ? await installer.files(target, machine, stage) : [];
    hostVars[ip] = {
      ...{ role, installer: installer?.name ?? "", node_name: node, is_etcd: members.includes(ip) },
      files: isInstalled && stage !== "upgrade" ? [...own, ...filesOf(context, machine)] : own,
      etcd_files: operation === "create" && etcd.includes(ip) ? await etcdMemberFiles(target, ip) : [],
    };
  }
  const [first] = machines;
  const rolled = first && (await rolloutOf(operation)?.work?.(context, first, target));
  if (first && rolled?.files) hostVars[first.ip] = { ...hostVars[first.ip], files: rolled.files };
  const files = machines.some(({ role }) => role === "master") ? secretsIn(context.files) : [];
  const under = (name: string): string[] =>
    machines.filter((machine) => installerOf(context, machine)?.name === name).map(({ ip }) => ip);
  const { host, port } = endpointOf(controlPlane.server);
  return {
    playbooks: playbooksFor(operation, installers, etcd.length > 0),
    groups: {
      targets: [...new Set([...machines.map(({ ip }) => ip), ...etcd])],
      ...{ kubeadm: under("kubeadm"), k3s: under("k3s"), kubeedge: under("kubeedge") },
      ...{ etcd, control: control ? [control.ip] : [] },
    },
    vars: {
      ...{ operation, cluster_name: target.name, cluster_id: clusterID, kube_version: version },
      ...{ api_host: host, api_port: port, hosted: controlPlane.hosted ?? false, separate_etcd: members.length > 0 },
      image_registry: step.spec.imageRegistry?.replace(/\/$/, "") ?? "",
      mirror: step.spec.job?.mirror?.replace(/\/$/, "") ?? "",
      upgrade_leader: machines[0]?.role === "master" && !states.masters.some((each) => each.version === version),
      ...(Object.assign({}, ...installers.map((installer) => installer.vars?.(target))) as Vars),
      ...rolled?.vars,
      ...(operation === "snapshot" && snapshotVars(context, clusterID)),
    },
    hostVars,
    login,
    secrets: stage || rolled ? [...secretsOf(target, installers), ...files, ...(rolled?.secrets ?? [])] : [],
  };
}

function playbooksFor(operation: HostOperation, installers: Installer[], withEtcd: boolean): string[] {
  const rollout = rolloutOf(operation);
  if (rollout?.playbook) return [rollout.playbook];
  const stages = rollout ? [operation] : STAGES[operation];
  const own = stages?.flatMap((stage) => installers.map(({ name }) => `${name}-${stage}.yml`));
  if (!own) return [`${operation}.yml`];
  if (!withEtcd) return own;
  return operation === "create" ? ["etcd-create.yml", ...own] : [...own, "etcd-remove.yml"];
}

function secretsOf(target: TargetCluster, installers: Installer[]): string[] {
  const keys = Object.entries(target.cas).flatMap(([name, value]) => (name.endsWith(".key") ? [value] : []));
  const [, token] = target.token?.split(".") ?? [];
  return [...keys, ...(token ? [token] : []), ...installers.flatMap((installer) => installer.secrets?.(target) ?? [])];
}
