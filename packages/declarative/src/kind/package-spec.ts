import { DNS_LABEL_PATTERN, DNS_NAME_PATTERN } from "./patterns.ts";

const HOOK_EVENTS = [
  "pre-install",
  "post-install",
  "pre-upgrade",
  "post-upgrade",
  "pre-rollback",
  "post-rollback",
  "pre-delete",
  "post-delete",
  "test",
] as const;

/** The fields for installing other people's packages. Only a kind with `packageFields` has them. */
export const packageSpec = {
  parametersFrom: {
    type: "array",
    maxItems: 64,
    description:
      "Secrets and ConfigMaps beside this resource that hold parameters. They merge in order, under parameters.",
    items: {
      type: "object",
      required: ["kind", "name"],
      properties: {
        kind: { type: "string", enum: ["Secret", "ConfigMap"], description: "The object's kind." },
        name: { type: "string", pattern: DNS_NAME_PATTERN, maxLength: 253, description: "The object's name." },
        key: { type: "string", default: "values.yaml", maxLength: 253, description: "The key to read." },
        targetPath: {
          type: "string",
          minLength: 1,
          maxLength: 250,
          description: "Such as auth.password. The key's text is then this one value, and is set last.",
        },
        optional: { type: "boolean", description: "A missing object or key is skipped." },
      },
    },
  },
  targetNamespace: {
    type: "string",
    pattern: DNS_LABEL_PATTERN,
    maxLength: 63,
    description: "Where the objects go. It is made if it is missing, and never deleted. It cannot be changed.",
  },
  releaseName: {
    type: "string",
    pattern: DNS_NAME_PATTERN,
    maxLength: 53,
    description: "A chart's release name; by default, this resource's name. It cannot be changed.",
  },
  skipCRDs: { type: "boolean", description: "Leaves the package's CRDs to someone else." },
  skipHooks: {
    type: "array",
    maxItems: 9,
    items: { type: "string", enum: HOOK_EVENTS },
    description: "The events whose hooks are not run.",
  },
} as const;
