import type { KubeObject } from "@chandler/object";
import type { AddonKind, PrinterColumn } from "../options.ts";
import { statusSchema } from "../status.ts";

const READY = '.status.conditions[?(@.type=="Ready")]';
const CHANNEL: PrinterColumn = { name: "Channel", type: "string", jsonPath: ".spec.channel", priority: 1 };

export function crdName({ plural, group }: AddonKind): string {
  return `${plural}.${group}`;
}

export function crdOf(addon: AddonKind): KubeObject {
  const { kind, group, plural } = addon;
  const usual: PrinterColumn[] = [
    { name: "Version", type: "string", jsonPath: ".status.version" },
    { name: "Ready", type: "string", jsonPath: `${READY}.status` },
    { name: "Reason", type: "string", jsonPath: `${READY}.reason` },
    { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
    ...(addon.specSchema.properties?.channel ? [CHANNEL] : []),
    { name: "Message", type: "string", jsonPath: `${READY}.message`, priority: 1 },
  ];
  const columns = [...addon.columns, ...usual.filter(({ name }) => !addon.columns.some((own) => own.name === name))];
  const scale = addon.scale && {
    specReplicasPath: `.spec.${addon.scale}`,
    statusReplicasPath: ".status.replicas",
    labelSelectorPath: ".status.selector",
  };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: crdName(addon) },
    spec: {
      group,
      scope: "Namespaced",
      names: {
        kind,
        listKind: `${kind}List`,
        plural,
        singular: kind.toLowerCase(),
        shortNames: addon.shortNames,
        categories: ["addons"],
      },
      versions: addon.versions.map(({ name, lacks }) => ({
        name,
        served: true,
        storage: `${group}/${name}` === addon.apiVersion,
        subresources: { status: {}, ...(scale && { scale }) },
        additionalPrinterColumns: columns,
        schema: { openAPIV3Schema: schemaOf(addon, lacks) },
      })),
    },
  };
}

/** An older version's schema keeps the newer fields, or the API server would drop them while conversion is `None`. */
function schemaOf(addon: AddonKind, lacks: readonly string[]): object {
  const { apiVersion, description, specSchema, name, status, transitions = [] } = addon;
  const fields = Object.entries(specSchema.properties ?? {}).map(([field, schema]): [string, object] => [
    field,
    lacks.includes(field)
      ? { ...schema, default: undefined, description: `A field of ${apiVersion}, kept here so that it is not lost.` }
      : schema,
  ]);
  // The rule applies on creation only, so that a resource from before the rule can still be changed and deleted.
  const naming = name && {
    rule: `oldSelf.hasValue() || self.metadata.name.matches(${JSON.stringify(name.pattern)})`,
    optionalOldSelf: true,
    message: `metadata.name ${name.message}`,
  };
  const changes = transitions.map(({ cel, message, optionalOldSelf }) => ({
    rule: cel,
    message,
    ...(optionalOldSelf && { optionalOldSelf }),
  }));
  const validations = [...(naming ? [naming] : []), ...changes];
  return {
    type: "object",
    description,
    ...(specSchema.required && { required: ["spec"] }),
    properties: {
      apiVersion: { type: "string" },
      kind: { type: "string" },
      metadata: { type: "object" },
      spec: { ...specSchema, properties: Object.fromEntries(fields) },
      status: { ...statusSchema, properties: { ...statusSchema.properties, ...status } },
    },
    ...(validations.length > 0 && { "x-kubernetes-validations": validations }),
  };
}
