// Which fields an edit changes, and who states them. Nothing here reads or writes.
import { ownerOf } from "@chandler/declarative/kit";
import { FIELD_MANAGER } from "@chandler/kube";
import {
  LAST_APPLIED,
  copy,
  fieldAt,
  isRecord,
  isSameJson,
  tryParseJson,
  type KubeObject,
  type ManagedFields,
} from "@chandler/object";

export const EDIT_MANAGER = "chandler-edit";

export type FieldPath = string[];

/** A list counts as one field. */
export function changedFields(before: unknown, after: unknown, path: FieldPath = []): FieldPath[] {
  if (isSameJson(before, after)) return [];
  const [old, current] = [before ?? {}, after ?? {}];
  if (!isRecord(old) || !isRecord(current)) return [path];
  const keys = new Set([...Object.keys(old), ...Object.keys(current)]);
  return [...keys].flatMap((key) => changedFields(old[key], current[key], [...path, key]));
}

export function owns({ fieldsV1 }: ManagedFields, path: FieldPath): boolean {
  return fieldAt(fieldsV1, asFieldSet(path)) !== undefined;
}

/**
 * The managers as if the edit had been no one's, so that the next server-side apply meets no conflict: it sets the
 * fields that it states, and leaves the others. The operator's own entry is not restored, since by its loss the owner
 * of an addon sees the edit.
 */
export function managersAfterEdit(
  before: readonly ManagedFields[],
  now: readonly ManagedFields[],
  changed: readonly FieldPath[],
): ManagedFields[] {
  const isApplier = ({ manager, operation, subresource }: ManagedFields): boolean =>
    operation === "Apply" && manager !== FIELD_MANAGER && !subresource;
  const appliers = copy(before.filter(isApplier));
  for (const { fieldsV1 } of appliers)
    for (const spec of pinnedSpecs(changed)) {
      const fields = fieldAt(fieldsV1, asFieldSet(spec));
      if (isRecord(fields) && "f:version" in fields) fields["f:digest"] = {};
    }
  return [...appliers, ...now.filter((each) => !isApplier(each) && each.manager !== EDIT_MANAGER)];
}

/** The same for a client-side apply, which removes only what this annotation lists. */
export function lastAppliedAfterEdit(edited: KubeObject, changed: readonly FieldPath[]): Record<string, string> {
  const text = edited.metadata.annotations?.[LAST_APPLIED];
  const applied = tryParseJson(text);
  const stating = pinnedSpecs(changed).filter((spec) => fieldAt(applied, [...spec, "version"]) !== undefined);
  for (const spec of stating)
    Object.assign(fieldAt(applied, spec) as object, { digest: fieldAt(edited, [...spec, "digest"]) });
  return stating.length > 0 ? { [LAST_APPLIED]: `${JSON.stringify(applied)}\n` } : {};
}

/**
 * Whether someone would put back this spec's version and leave a new digest beside it, which would stall the addon.
 * Helm's record of what it states, and an owner's, cannot be given the digest as an applier's can.
 */
export function wouldStrandDigest(resource: KubeObject, spec: FieldPath): boolean {
  const strands = ({ manager, operation }: ManagedFields): boolean =>
    operation === "Update"
      ? ["helm", "helm-controller"].includes(manager)
      : manager === FIELD_MANAGER && ownerOf(resource) !== undefined;
  return (resource.metadata.managedFields ?? []).some(
    (entry) => strands(entry) && owns(entry, [...spec, "version"]) && !owns(entry, [...spec, "digest"]),
  );
}

/** The specs whose digest has changed. Whoever states the version gets the digest too, or it would outlive its version. */
function pinnedSpecs(changed: readonly FieldPath[]): FieldPath[] {
  return changed
    .filter((path) => ["spec.digest", "spec.template.spec.digest"].includes(path.join(".")))
    .map((path) => path.slice(0, -1));
}

function asFieldSet(path: FieldPath): string[] {
  return path.map((key) => `f:${key}`);
}
