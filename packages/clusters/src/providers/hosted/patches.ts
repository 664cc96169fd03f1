import { edit, getField, omit, set, setField, type Patch } from "@chandler/declarative";
import { formatImage, listAt, parseImage, podTemplateOf, postpone, urlOf } from "@chandler/declarative/kit";
import { CLUSTER_LABEL } from "../../core/secrets.ts";
import { noEndpointReconciler } from "./endpoints.ts";
import { apiServerSettings } from "./api-server-settings.ts";
import {
  APPLIED_FOR,
  TIERS,
  etcdMembers,
  restoreJob,
  serviceHost,
  upgradeJob,
  type ClusterName,
  type Tier,
} from "./names.ts";
import type { Values } from "./provision.ts";
import { restoreCommand } from "./restore-jobs.ts";
import { nextName } from "./snapshots.ts";
import { defragmentation, etcdLimits } from "./space.ts";
import { settingsOf, type HostedSpec, type Settings } from "./spec.ts";
import { tunnelPatches } from "./tunnel/server.ts";
import { checkMove } from "./upgrade.ts";

interface Context extends ClusterName {
  spec: HostedSpec;
  version: string;
  values?: Values;
}

const CERTIFICATES = "addons.x-k8s.io/certificates";
const POD = "spec.template.spec";
const LABELS = ["spec.selector.matchLabels", "spec.template.metadata.labels"];

export function patches(context: Context): Patch[] {
  const { version, values } = context;
  const settings = settingsOf(context.spec);
  if (values) checkMove(values.state, version);
  // A certificate must name the Service's address, so at first there are only the Services.
  const early = values && !(values.access && values.state.etcd);
  return [
    named(context.name),
    service(settings, values),
    ...(Object.keys(TIERS) as Tier[]).flatMap((tier) => workloads(tier, context, settings)),
    volume("StatefulSet", "spec.volumeClaimTemplates[0].spec", settings.etcd),
    volume("PersistentVolumeClaim", "spec", settings.snapshots),
    ...snapshots(context, settings),
    ...restores(context, settings),
    environment(context, settings),
    noEndpointReconciler(values?.state),
    etcdLimits(settings, values?.state),
    defragmentation(context, settings, values?.state),
    ...tunnelPatches(context.name, settings),
    apiServerSettings(context.name, context.spec, values?.settings),
    ...(early ? ["StatefulSet", "Deployment", "CronJob", "Job"].map((kind) => postpone({ kind })) : []),
  ];
}

/** Puts the cluster's name before every name, and into every selector. */
function named(cluster: string): Patch {
  return edit({}, (object) => {
    if (object.kind === "Role") return;
    const prefix = (root: unknown, field: string): void => {
      const name = getField(root, field);
      if (typeof name === "string") setField(root as object, field, `${cluster}-${name}`);
    };
    const pod = podTemplateOf(object)?.spec;
    for (const field of ["metadata.name", "spec.serviceName"]) prefix(object, field);
    for (const volume of listAt(pod, "volumes")) {
      prefix(volume, "persistentVolumeClaim.claimName");
      for (const source of listAt(volume, "projected.sources")) prefix(source, "secret.name");
    }
    for (const variable of listAt(pod, "containers[0].env")) prefix(variable, "valueFrom.configMapKeyRef.name");
    const spread = `${POD}.topologySpreadConstraints[0].labelSelector.matchLabels`;
    const selectors = object.kind === "Service" ? ["spec.selector"] : [...LABELS, spread];
    for (const path of ["metadata.labels", ...selectors.filter((path) => getField(object, path))])
      setField(object, `${path}[${CLUSTER_LABEL}]`, cluster);
  });
}

function service({ serviceType, port, address }: Settings, values: Values | undefined): Patch {
  return set(
    { kind: "Service", name: "apiserver" },
    {
      "spec.type": serviceType,
      "spec.ports[0].port": port,
      "spec.ports[0].nodePort": serviceType === "NodePort" ? port : undefined,
      // Nodes know the cluster by this address, so a Service that is made again must get it back.
      "spec.clusterIP": serviceType === "ClusterIP" && !address ? values?.state.address : undefined,
    },
  );
}

function workloads(tier: Tier, { version, values }: Context, { replicas, members, port }: Settings): Patch[] {
  const allowed = values?.state[tier] ?? version;
  const stopped = values?.restore === "stopping" || values?.restore === "copying";
  const heldTag = tier === "etcd" ? values?.state.etcdTag : `v${allowed}`;
  return TIERS[tier].map((name) =>
    edit({ kind: tier === "etcd" ? "StatefulSet" : "Deployment", name }, (object) => {
      setField(object, "spec.replicas", stopped ? 0 : tier === "etcd" ? members : replicas);
      setField(object, `metadata.annotations[${APPLIED_FOR}]`, allowed);
      if (values?.access)
        setField(object, `spec.template.metadata.annotations[${CERTIFICATES}]`, values.access.certificates[name]);
      if (tier === "apiServer") setField(object, `${POD}.containers[0].ports[0].containerPort`, port);
      if (allowed === version || !heldTag) return;
      const image = parseImage(String(getField(object, `${POD}.containers[0].image`)));
      setField(object, `${POD}.containers[0].image`, formatImage({ ...image, tag: heldTag, digest: undefined }));
    }),
  );
}

function volume(kind: string, path: string, { size, storageClassName }: Settings["etcd"]): Patch {
  return set(
    { kind },
    { [`${path}.resources.requests.storage`]: size, [`${path}.storageClassName`]: storageClassName },
  );
}

function snapshots({ name, version, values }: Context, { snapshots: { schedule, keep } }: Settings): Patch[] {
  const restoring = values?.restore === "stopping" || values?.restore === "copying";
  const upgrading = values !== undefined && values.state.etcd !== version && !restoring;
  const job = { kind: "Job", name: "snapshot" };
  return [
    set({ kind: "CronJob" }, { "spec.schedule": schedule, "spec.suspend": restoring }),
    setEnv({ kind: "CronJob" }, { SNAPSHOT: nextName(values?.state ?? {}, keep) }),
    set(job, { "metadata.name": `${name}-${upgradeJob(version)}` }),
    setEnv(job, { SNAPSHOT: `before-${version}` }),
    ...(upgrading ? [] : [omit(job)]),
  ];
}

function restores(context: Context, { restore, members }: Settings): Patch[] {
  const shown = context.values?.restore === "copying" || context.values?.restore === "failed";
  const { state, bump } = context.values ?? {};
  return etcdMembers(context, 3).flatMap(({ pod, claim }, member) => {
    const job = { kind: "Job", name: `restore-${member}` };
    if (!restore || !shown || member >= members) return [omit(job)];
    return [
      set(job, {
        "metadata.name": `${context.name}-${restoreJob(restore.number, member)}`,
        [`${POD}.volumes[name=data].persistentVolumeClaim.claimName`]: claim,
      }),
      setEnv(job, { SNAPSHOT: restore.snapshot.replace(/\.db$/, ""), RESTORED: String(restore.number), POD: pod }),
      restoreCommand(job, bump, state?.etcd === context.version ? undefined : state?.etcdTag),
    ];
  });
}

function environment(context: Context, { address, port, podCIDR, serviceCIDR, members }: Settings): Patch {
  const etcd = etcdMembers(context, members);
  return setEnv(
    {},
    {
      CLUSTER: context.name,
      ADDRESS: context.values?.state.address ?? address,
      PORT: String(port),
      POD_CIDR: podCIDR,
      SERVICE_CIDR: serviceCIDR,
      DOMAIN: serviceHost(context, "etcd"),
      PEERS: etcd.map(({ pod, host }) => `${pod}=${urlOf(host, 2380)}`).join(),
      ETCD_SERVERS: etcd.map(({ host }) => urlOf(host, 2379)).join(),
      ENDPOINT: urlOf(serviceHost(context, "etcd-client"), 2379),
    },
  );
}

/** Sets only the variables that a container has. */
function setEnv(target: { kind?: string; name?: string }, values: Record<string, string | undefined>): Patch {
  return edit(target, (object) => {
    for (const variable of listAt(podTemplateOf(object)?.spec, "containers[0].env") as {
      name: string;
      value?: string;
    }[])
      if (values[variable.name] !== undefined) variable.value = values[variable.name];
  });
}
