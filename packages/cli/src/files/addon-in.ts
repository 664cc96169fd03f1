import type { AddonKind, AddonResource } from "@chandler/declarative";
import { convert, kindNamed, readAddon, type Addon } from "@chandler/declarative/engine";
import { DNS_LABEL_PATTERN, DNS_NAME_PATTERN } from "@chandler/declarative/kit";
import { didYouMean, validate, type Document } from "@chandler/input";
import { InputError, errorAt, getField, listAt, type Manifest } from "@chandler/object";
import type { Operator } from "../operator.ts";

const anything = {} as const;
export const envelopeSchema = {
  type: "object",
  properties: {
    apiVersion: anything,
    kind: anything,
    spec: anything,
    status: anything,
    metadata: {
      type: "object",
      properties: {
        ...Object.fromEntries(
          `labels annotations finalizers ownerReferences managedFields uid resourceVersion generation generateName selfLink
          creationTimestamp deletionTimestamp deletionGracePeriodSeconds`
            .split(/\s+/)
            .map((name) => [name, anything]),
        ),
        name: { type: "string", maxLength: 253, pattern: DNS_NAME_PATTERN },
        namespace: { type: "string", maxLength: 63, pattern: DNS_LABEL_PATTERN },
      },
    },
  },
} as const;

/** The addon that a document states, or `undefined` if it is some other object. */
export function addonIn(
  { kinds }: Pick<Operator, "kinds">,
  document: Document<Manifest>,
  namespaceFlag?: string,
): Addon | undefined {
  const { value, where } = document;
  const isInGroup = kinds.some(({ group }) => value.apiVersion.startsWith(`${group}/`));
  // Kubernetes itself has only v1 outside a group.
  const lacksGroup = !value.apiVersion.includes("/") && value.apiVersion !== "v1";
  const isMisspelt = ({ kind, group }: AddonKind): boolean =>
    kind === value.kind && (lacksGroup || didYouMean(value.apiVersion.replace(/\/.*/, ""), [group]) !== "");
  if (!isInGroup && !kinds.some(isMisspelt)) return undefined;
  const kind = kindNamed(kinds, value.kind, where);
  const invalid = (path: string[], problem: string): InputError => errorAt("InvalidSpec", where, path, problem);
  const served = kind.versions.map(({ name }) => `${kind.group}/${name}`);
  if (!served.includes(value.apiVersion)) throw invalid(["apiVersion"], `${kind.kind} is in ${served.join(" and ")}`);
  const { namespace = namespaceFlag ?? "default" } = value.metadata;
  if (namespace !== (namespaceFlag ?? namespace))
    throw invalid(["metadata", "namespace"], `is ${namespace}, but -n says ${namespaceFlag}`);
  const placed = { ...value, metadata: { ...value.metadata, namespace } };
  const resource = value.apiVersion === kind.apiVersion ? placed : convert(kind, placed, kind.apiVersion);
  validate(envelopeSchema, { value: resource, where }, "InvalidSpec");
  // As with kubectl apply, a status in the file counts for nothing.
  return readAddon(kind, { ...resource, status: undefined } as AddonResource, where);
}

/** For an object that is no addon. None if the `parametersFrom` of another reads it. */
export function notesOnSkipping({ kind, metadata: { name, namespace } }: Manifest, all: readonly Manifest[]): string[] {
  const isRead = all
    .filter(({ metadata }) => !namespace || (metadata.namespace ?? namespace) === namespace)
    .flatMap((other) => [other, getField(other, "spec.template"), ...listAt(other, "spec.overrides")])
    .flatMap((holder) => listAt(holder, "spec.parametersFrom"))
    .some((source) => getField(source, "kind") === kind && getField(source, "name") === name);
  return isRead ? [] : [`skipped ${kind} ${name}, which is no addon`];
}
