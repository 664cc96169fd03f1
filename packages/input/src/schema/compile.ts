// Loading ajv and compiling would slow every command, so the build precompiles the built-in schemas: hack/validators.ts.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { isRecord, sha256 } from "@chandler/object";
import type { Ajv, Options, ValidateFunction } from "ajv";
import { suggest } from "../suggest.ts";
import { formats } from "./formats.ts";
import { loadAjv } from "./load-ajv.cjs";
import type { Schema } from "./types.ts";

export const ajvOptions: Options = {
  allErrors: true,
  useDefaults: true,
  verbose: true,
  strictTypes: false,
  // A field may be called "constructor".
  ownProperties: true,
  // Compiling the meta-schema would double the time of a render; compiling still refuses unknown keywords.
  validateSchema: false,
  meta: false,
  code: { optimize: false },
  keywords: ["preserve-unknown-fields", "int-or-string", "list-type", "list-map-keys", "validations"].map(
    (name) => `x-kubernetes-${name}`,
  ),
  formats,
};

const TYPES = ["string", "integer", "number", "boolean", "array", "object", "null"];

type Precompiled = (given: typeof formats) => ValidateFunction;

let ajv: Ajv | undefined;
const validators = new WeakMap<Schema, ValidateFunction>();

/** Throws if the schema itself is faulty. */
export function compileSchema(schema: Schema): ValidateFunction {
  let validator = validators.get(schema);
  if (!validator) validators.set(schema, (validator = loadPrecompiled(schema) ?? compile(schema)));
  return validator;
}

/** Relative to the bundle. It is named by its content, so a changed schema never gets an old validator. */
export function validatorFileOf(schema: Schema): string {
  return `validators/${sha256(JSON.stringify(schema)).slice(0, 20)}.cjs`;
}

function loadPrecompiled(schema: Schema): ValidateFunction | undefined {
  const file = fileURLToPath(new URL(validatorFileOf(schema), import.meta.url));
  return existsSync(file) ? (createRequire(import.meta.url)(file) as Precompiled)(formats) : undefined;
}

function compile(schema: Schema): ValidateFunction {
  ajv ??= new (loadAjv().Ajv)(ajvOptions);
  const closed = forAjv(schema);
  const validator = ajv.compile(closed);
  ajv.removeSchema(closed);
  return validator;
}

/** ajv refuses a default at the top. */
export function forAjv(schema: Schema): object {
  return close({ ...schema, default: undefined });
}

/** A CRD has no way to forbid unknown fields, so the validator adds that. */
export function close(schema: Schema): object {
  const { type, properties, items, additionalProperties } = schema;
  // ajv refuses it too, but does not say which types there are.
  if (typeof type === "string" && type && !TYPES.includes(type) && !schema["x-kubernetes-int-or-string"])
    throw new Error(`there is no type "${type}"${suggest(type, TYPES)}`);
  const open = schema["x-kubernetes-preserve-unknown-fields"];
  return {
    ...schema,
    ...(schema["x-kubernetes-int-or-string"] && { type: ["integer", "string"] }),
    ...(items && { items: close(items) }),
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, close(field)])),
      additionalProperties: Boolean(open),
    }),
    ...(additionalProperties !== undefined && {
      additionalProperties: isRecord(additionalProperties) ? close(additionalProperties) : additionalProperties,
    }),
  };
}
