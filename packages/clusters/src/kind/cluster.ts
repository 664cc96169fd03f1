import { defineAddon, set } from "@chandler/declarative";
import type { AddonKind, AddonResource, CommonSpec, Patch } from "@chandler/declarative";
import { addonsOf } from "./addons.ts";
import { hosted } from "../providers/hosted/hosted.ts";
import { nodePortTransitions } from "../providers/hosted/node-ports.ts";
import { kubeconfigSecretOf } from "../pki/kubeconfig.ts";
import { jobAddon, jobImages } from "../providers/machines/jobs/addon.ts";
import { machineTransitions } from "../providers/machines/rules.ts";
import type { Provider } from "../core/provider.ts";
import { providers as others } from "../providers/index.ts";
import { rulesFor, versionTransitions } from "./rules.ts";
import { clusterSpec, clusterStatus, type ClusterSpec, type ClusterStatus } from "../core/spec.ts";
import { stepsFor } from "./steps.ts";
import { specInForce } from "./upgrade-check.ts";

type Package = NonNullable<Provider["package"]>;

const ATTACHED: Package = { name: "attached-cluster", version: () => "1.0.0", patches: () => [] };
const providers: readonly Provider[] = [hosted, ...others];
const MANAGE = ["get", "list", "watch", "create", "patch", "delete"];
const SAFE_FOR_A_CLUSTER: (keyof CommonSpec)[] = [
  "patches",
  "imageRegistry",
  "nodeSelector",
  "tolerateControlPlane",
  "suspend",
  "dependsOn",
  "deletionPolicy",
  "adopt",
];

/** `addonKinds` are those that `spec.addons` may name. */
export function clusterKind(addonKinds: readonly AddonKind[]): AddonKind {
  const names: string[] = providers.map(({ name }) => name);
  return defineAddon({
    kind: "KubernetesCluster",
    description: "KubernetesCluster runs another cluster, or attaches to one, and installs addons into it.",
    shortNames: ["ecs"],
    package: (spec) => packageOf(spec).name,
    packages: providers.map((provider) => (provider.package ?? ATTACHED).name),
    version: (spec, status?: ClusterStatus) => packageOf(spec).version(specInForce(spec, status?.kubeUpgrade)),
    reach: "cluster",
    spec: {
      provider: { type: "string", enum: names, description: "How the cluster is made. It cannot be changed." },
      ...clusterSpec,
      ...fieldsOf("spec"),
    },
    required: ["provider"],
    shared: (field) => SAFE_FOR_A_CLUSTER.includes(field),
    status: { ...clusterStatus, ...fieldsOf("status") },
    name: {
      // A CronJob's name has at most 52 characters, and a Service's must start with a letter.
      pattern: "^[a-z]([-a-z0-9]{0,34}[a-z0-9])?$",
      message: "must start with a letter, and have at most 36 letters, digits and dashes",
    },
    rules: rulesFor(providers),
    transitions: [...versionTransitions(), ...machineTransitions, ...nodePortTransitions],
    validate(spec) {
      providerOf(spec).validate?.(spec);
      addonsOf({ name: "cluster", namespace: "default", spec }, providerOf(spec), addonKinds);
    },
    columns: [
      { name: "Provider", type: "string", jsonPath: ".spec.provider" },
      { name: "Phase", type: "string", jsonPath: ".status.phase" },
      { name: "Version", type: "string", jsonPath: ".status.kubeVersion" },
      { name: "Nodes", type: "integer", jsonPath: ".status.nodes" },
    ],
    phase: phaseOf,
    rights: [
      { apiGroups: [""], resources: ["secrets"], verbs: MANAGE },
      ...addonKinds.map(({ group, plural }) => ({ apiGroups: [group], resources: [plural], verbs: MANAGE })),
      ...providers.flatMap(({ rbac = [] }) => rbac),
    ],
    steps: stepsFor(providerOf),
    patches: (context) => [
      kubeconfigReader(context.name),
      ...packageOf(context.spec).patches({ ...context, values: context.found.values }),
    ],
    images: ({ spec }) => (providerOf(spec).runsJobs?.(spec) ? jobImages(spec) : {}),
    objects: (context) => [
      ...(providerOf(context.spec).runsJobs?.(context.spec) ? [jobAddon(context, addonKinds)] : []),
      ...(context.found.unmade ? [] : addonsOf(context, providerOf(context.spec), addonKinds)),
    ],
  });
}

function providerOf({ provider }: Pick<ClusterSpec, "provider">): Provider {
  return providers.find(({ name }) => name === provider) as Provider;
}

function packageOf(spec: Pick<ClusterSpec, "provider">): Package {
  return providerOf(spec).package ?? ATTACHED;
}

function fieldsOf(part: "spec" | "status"): object {
  return Object.fromEntries(providers.flatMap((provider) => Object.entries(provider[part] ?? {})));
}

/** Every provider's package has this Role. */
function kubeconfigReader(cluster: string): Patch {
  const fields = { "metadata.name": `${cluster}-admin`, "rules[0].resourceNames": [kubeconfigSecretOf(cluster)] };
  return set({ kind: "Role", name: "admin" }, fields);
}

function phaseOf({ phase, operation, kubeVersion }: ClusterStatus, { metadata }: AddonResource): string {
  if (metadata.deletionTimestamp) return "Terminating";
  if (phase === "Failed") return phase;
  return operation ?? (kubeVersion ? "Running" : "Prechecking");
}
