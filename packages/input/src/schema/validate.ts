import { InputError, copy, faultAt, isRecord, type Path } from "@chandler/object";
import type { Document } from "../yaml/read.ts";
import { compileSchema } from "./compile.ts";
import { explain } from "./explain.ts";
import type { Infer, Schema } from "./types.ts";

const MAX_PROBLEMS = 10;

/**
 * A copy of the document's value with defaults filled in, or else an `InputError` with this `reason`.
 * `root` is the value's place in its file or resource.
 */
export function validate<const S extends Schema>(
  schema: S,
  document: Partial<Document> & { value: unknown },
  reason = "InvalidSpec",
  root: Path = [],
): Infer<S> {
  const value = dropNulls(copy(document.value), schema);
  const check = compileSchema(schema);
  if (check(value)) return value as Infer<S>;
  const faults = (check.errors ?? []).slice(0, MAX_PROBLEMS).map((error) => {
    const { path, problem } = explain(error, value);
    const field = [...root, ...path];
    return faultAt(document.where?.(field), field, problem);
  });
  throw new InputError(reason, faults);
}

/** The API server reads a known field that is left empty as absent. */
function dropNulls(value: unknown, schema: Schema): unknown {
  if (Array.isArray(value)) for (const item of value) dropNulls(item, schema.items ?? {});
  if (!isRecord(value)) return value;
  for (const [key, item] of Object.entries(value)) {
    const field = schema.properties?.[key] ?? schema.additionalProperties;
    if (field && item === null) delete value[key];
    else if (field) dropNulls(item, field);
  }
  return value;
}
