import { DIGEST_PATTERN, NAME_PATTERN } from "@chandler/channels";
import type { InferFields } from "@chandler/input";
import { healthChecksSchema, targetSchema } from "@chandler/render";
import { DURATION_PATTERN } from "./duration.ts";
import type { packageSpec } from "./package-spec.ts";
import { DNS_LABEL_PATTERN, DNS_NAME_PATTERN } from "./patterns.ts";

export const DEFAULT_TIMEOUT = "5m";
const duration = { type: "string", pattern: DURATION_PATTERN, maxLength: 20 } as const;

/** The fields that every kind shares. */
export const commonSpec = {
  channel: {
    type: "string",
    default: "stable",
    pattern: NAME_PATTERN,
    maxLength: 100,
    description: "The channel to follow.",
  },
  version: {
    type: "string",
    minLength: 1,
    maxLength: 100,
    description: "An exact version, or a semver range. By default, the channel's newest that suits the cluster.",
  },
  digest: { type: "string", pattern: DIGEST_PATTERN, description: "Refuses a package with any other content." },
  patches: {
    type: "array",
    maxItems: 500,
    description:
      "Applied last, in order. Each is a partial object, or kustomize's {patch, target} with a strategic merge or JSON patch. One that matches nothing is an error.",
    items: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  },
  images: {
    type: "array",
    description: "Image overrides, as in kustomize. One that matches nothing is an error.",
    items: {
      type: "object",
      required: ["name"],
      properties: {
        name: { type: "string", minLength: 1, description: "The image as the package names it, without its tag." },
        newName: { type: "string", minLength: 1, description: "The name to use in its place." },
        newTag: { type: "string", pattern: "^\\w[\\w.-]*$", description: "The tag to use." },
        minTag: {
          type: "string",
          pattern: "^v?\\d+\\.\\d+(\\.\\d+)?(-[\\w.-]+)?$",
          description: "A tag to use only while the package's is an older version. Not with newTag or digest.",
        },
        digest: { type: "string", pattern: "^[a-z0-9]+:[0-9a-f]+$", description: "The digest to use." },
      },
    },
  },
  imageRegistry: {
    type: "string",
    pattern: "^[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?(/[a-z0-9._-]+)*/?$",
    description: "A mirror, as HOST[:PORT][/PATH], that takes the place of every image's registry.",
  },
  apiServerEndpoint: {
    type: "object",
    required: ["host"],
    description: "Sets KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT in every container.",
    properties: {
      host: {
        type: "string",
        pattern: "^[A-Za-z0-9.:-]+$",
        maxLength: 253,
        description: "A host name or an IP address.",
      },
      port: { type: "integer", minimum: 1, maximum: 65535, default: 6443, description: "The API server's port." },
    },
  },
  tolerateControlPlane: {
    type: "boolean",
    description: "Adds the control-plane, master and not-ready tolerations to those that the pods have.",
  },
  nodeSelector: {
    type: "object",
    additionalProperties: { type: "string" },
    description: "Added to every pod template.",
  },
  ignoreFields: {
    type: "array",
    description: "Fields that are left to others once their object exists.",
    items: {
      type: "object",
      properties: {
        target: targetSchema,
        paths: {
          type: "array",
          minItems: 1,
          items: { type: "string" },
          description: "Such as spec.replicas, /spec/replicas or data[config.yaml]. If absent, the whole object.",
        },
      },
    },
  },
  healthChecks: healthChecksSchema,
  driftPolicy: {
    type: "string",
    enum: ["Repair", "Strict"],
    description:
      "What kubectl adds to an object is reported in the condition Drifted (Repair, the default), or removed (Strict).",
  },
  suspend: { type: "boolean", description: "Writes none of the addon's objects until it is unset." },
  dependsOn: {
    type: "array",
    maxItems: 64,
    description: "Addons that must be Ready before this one is installed or changed, and that outlive it.",
    items: {
      type: "object",
      required: ["kind", "name"],
      properties: {
        kind: { type: "string", description: "The addon's kind." },
        name: { type: "string", description: "The addon's name." },
        namespace: { type: "string", description: "The addon's namespace; by default, this resource's." },
        sameVersion: { type: "boolean", description: "It must also run the version that this one would take." },
      },
    },
  },
  upgrade: {
    type: "object",
    description: "When a new version is taken, and what happens if it does not get healthy.",
    properties: {
      approval: {
        type: "string",
        enum: ["Automatic", "Manual"],
        default: "Automatic",
        description: "With Manual, a new version waits in status.availableVersion until approvedVersion names it.",
      },
      approvedVersion: { type: "string", maxLength: 100, description: "The version that may be taken." },
      timeout: { ...duration, default: DEFAULT_TIMEOUT, description: "How long a new version has to get healthy." },
      rollback: {
        type: "boolean",
        default: true,
        description: "Restores the last healthy revision after the timeout.",
      },
      // `rollbackOn` and `soak` have no schema default, since one would change every stored request's hash.
      rollbackOn: {
        type: "string",
        enum: ["Upgrade", "AnyChange"],
        description:
          "Upgrade, the default, rolls back a new version. AnyChange also rolls back a change of the spec, or of a value that it refers to.",
      },
      soak: {
        ...duration,
        description:
          "How long a change that can be rolled back must stay healthy before it counts. Ready waits for it.",
      },
      test: {
        type: "boolean",
        description: "Runs a chart's test hooks after an install or upgrade. A failure is unhealthy.",
      },
      window: {
        type: "object",
        required: ["schedule", "duration"],
        description: "Upgrades start only while it is open, unless spec.version asks for them.",
        properties: {
          schedule: {
            type: "string",
            minLength: 1,
            maxLength: 200,
            description: 'When it opens, in cron: "0 2 * * sat".',
          },
          duration: { ...duration, description: "How long it stays open, such as 2h." },
          timeZone: { type: "string", default: "UTC", maxLength: 100, description: "Such as Europe/Berlin." },
        },
      },
    },
  },
  adopt: { type: "boolean", description: "Takes over objects that exist and belong to no addon." },
  deletionPolicy: {
    type: "string",
    enum: ["Delete", "Orphan"],
    default: "Delete",
    description: "Whether the objects go with this resource, or stay.",
  },
  serviceAccountName: {
    type: "string",
    pattern: DNS_NAME_PATTERN,
    maxLength: 253,
    description: "An account in this namespace, whose permissions are used in place of the operator's.",
  },
  cluster: {
    type: "object",
    required: ["kubeconfigSecretRef"],
    description: "Installs into another cluster, which needs no operator. It cannot be changed.",
    properties: {
      kubeconfigSecretRef: {
        type: "object",
        required: ["name"],
        description: "A Secret in this namespace, with a kubeconfig that names no program and no file.",
        properties: {
          name: { type: "string", pattern: DNS_NAME_PATTERN, maxLength: 253, description: "The Secret's name." },
          key: { type: "string", default: "value", maxLength: 253, description: "The key that holds the kubeconfig." },
        },
      },
      namespace: {
        type: "string",
        pattern: DNS_LABEL_PATTERN,
        maxLength: 63,
        description: "The namespace there; by default, the one named like this resource's.",
      },
    },
  },
} as const;

/** The fields of `spec` that every addon has. */
export type CommonSpec = InferFields<typeof commonSpec & typeof packageSpec>;
export type UpgradeSpec = NonNullable<CommonSpec["upgrade"]>;
