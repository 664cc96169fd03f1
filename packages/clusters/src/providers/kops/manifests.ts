// kops' own objects, with the names and most of the defaults that `kops create cluster` would give them. Each update
// replaces them whole, so what kops would otherwise assign anew, such as a subnet's range, is stated here.
import { isRecord } from "@chandler/declarative/kit";
import type { Value, Vars } from "@chandler/job-runner/contract";
import { bare } from "../machines/state/versions.ts";
import { regionOf, type KopsSpec } from "./spec.ts";

/** The playbooks change and delete only what has this annotation, with the resource's own value. */
const OWNER_ANNOTATION = "addons.x-k8s.io/owner";
const API_VERSION = "kops.k8s.io/v1alpha2";

type Kops = KopsSpec["kops"];

export function clusterOf(
  { kops, kubeVersion = "", podCIDR, serviceCIDR, imageRegistry }: KopsSpec,
  owner: string,
): Vars {
  const onAws = kops.cloud === "aws";
  const spec = {
    kubernetesVersion: bare(kubeVersion),
    cloudProvider: kops.cloud,
    project: kops.project,
    configBase: `${kops.stateStore.replace(/\/$/, "")}/${kops.name}`,
    channel: "stable",
    api: { loadBalancer: { type: "Public", class: onAws ? "Network" : undefined } },
    kubernetesApiAccess: ["0.0.0.0/0", "::/0"],
    topology: { dns: { type: "None" } },
    authorization: { rbac: {} },
    iam: { legacy: false, allowContainerRegistry: true },
    kubelet: { anonymousAuth: false },
    etcdClusters: ["main", "events"].map((name) => etcdOf(kops, name)),
    networkCIDR: onAws ? "172.20.0.0/16" : undefined,
    subnets: subnetsOf(kops),
    // The default is left out if the user gives one, since merging would configure two network plugins.
    networking: kops.cluster?.networking ? undefined : { cilium: {} },
    nonMasqueradeCIDR: podCIDR ?? "100.64.0.0/10",
    podCIDR,
    serviceClusterIPRange: serviceCIDR,
    assets: imageRegistry && { containerProxy: imageRegistry },
  };
  const metadata = { name: kops.name, annotations: { [OWNER_ANNOTATION]: owner } };
  return { apiVersion: API_VERSION, kind: "Cluster", metadata, spec: overlay(spec, kops.cluster ?? {}) };
}

export function groupsOf({ kops }: KopsSpec, owner: string): Vars[] {
  const { zones, nodeCount, instanceGroups = [] } = kops;
  const group = (role: string, within: string[], size: number): object => ({
    role,
    machineType: role === "Master" ? kops.controlPlaneType : kops.nodeType,
    ...{ minSize: size, maxSize: size },
    ...(kops.cloud === "aws" ? { subnets: within } : { subnets: [regionOf(zones[0] ?? "")], zones: within }),
  });
  const specs = new Map<string, unknown>();
  for (const zone of controlPlaneZones(kops)) specs.set(`control-plane-${zone}`, group("Master", [zone], 1));
  for (const [index, zone] of zones.entries())
    specs.set(`nodes-${zone}`, group("Node", [zone], Math.max(0, Math.ceil((nodeCount - index) / zones.length))));
  for (const { name, spec } of instanceGroups)
    specs.set(name, overlay(specs.get(name) ?? group("Node", zones, 1), spec));
  return [...specs].map(([name, spec]) => ({
    apiVersion: API_VERSION,
    kind: "InstanceGroup",
    metadata: { name, labels: { "kops.k8s.io/cluster": kops.name }, annotations: { [OWNER_ANNOTATION]: owner } },
    spec: spec as Value,
  }));
}

function controlPlaneZones({ zones, controlPlaneCount }: Kops): string[] {
  return zones.slice(0, controlPlaneCount);
}

function etcdOf(kops: Kops, name: string): object {
  const etcdMembers = controlPlaneZones(kops).map((zone) => ({
    name: zone.at(-1),
    instanceGroup: `control-plane-${zone}`,
    encryptedVolume: kops.cloud === "aws" || undefined,
  }));
  const requests = { cpuRequest: name === "main" ? "200m" : "100m", memoryRequest: "100Mi" };
  return { name, etcdMembers, ...requests, manager: { backupRetentionDays: 90 } };
}

/** On AWS, each zone has an equal part of the network. On GCE, a subnet spans the region. */
function subnetsOf({ cloud, zones }: Kops): object[] {
  const region = regionOf(zones[0] ?? "");
  if (cloud === "gce") return [{ name: region, region, type: "Public", cidr: "10.0.16.0/20" }];
  const bits = Math.ceil(Math.log2(zones.length));
  return zones
    .toSorted()
    .map((zone, index) => ({ name: zone, zone, type: "Public", cidr: `172.20.${index << (8 - bits)}.0/${16 + bits}` }));
}

/** As a JSON merge patch. */
function overlay(base: unknown, patch: unknown): Value {
  if (!isRecord(patch)) return patch as Value;
  const fields = new Map(Object.entries(isRecord(base) ? base : {}));
  for (const [name, value] of Object.entries(patch))
    if (value === null) fields.delete(name);
    else fields.set(name, overlay(fields.get(name), value));
  return Object.fromEntries(fields) as Vars;
}
