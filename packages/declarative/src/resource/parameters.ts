// `spec.parametersFrom`: from the referenced objects to an addon's parameters.
import { isUtf8 } from "node:buffer";
import { MiB, limits, readDocument, weightOf } from "@chandler/input";
import {
  InputError,
  copy,
  describeRef,
  errorAt,
  getField,
  isRecord,
  listAt,
  mergeDeep,
  messageOf,
  scalarsIn,
} from "@chandler/object";
import type { KubeObject, ObjectRef } from "@chandler/object";
import { setField, type ChartRender } from "@chandler/render";
import type { Addon, Referenced } from "./read.ts";

type Source = NonNullable<Addon["spec"]["parametersFrom"]>[number];

type Invalid = (problem: string) => InputError;

/** Gives an object if it exists. */
export type ReadObject = (ref: ObjectRef) => Promise<KubeObject | undefined>;

/** The addon, with the values that it refers to. With `mayBeAbsent`, an object that is not found is skipped. */
export async function withReferenced(addon: Addon, read: ReadObject, { mayBeAbsent = false } = {}): Promise<Addon> {
  const { spec, resource, where } = addon;
  if (!spec.parametersFrom?.length) return addon;
  const referenced: Referenced = { values: {}, literals: [] };
  for (const [index, source] of spec.parametersFrom.entries()) {
    const { kind, name, key, targetPath, optional } = source;
    const ref = { apiVersion: "v1", kind, namespace: resource.metadata.namespace, name };
    const refuse = (reason: string, problem: string): InputError =>
      errorAt(reason, where, ["spec", "parametersFrom", index], `${describeRef(ref)} ${problem}`);
    const invalid: Invalid = (problem) => refuse("InvalidParameters", problem);
    const object = await read(ref);
    const content = object && contentOf(object, source, invalid);
    if (!content && (optional || (mayBeAbsent && !object))) continue;
    if (!content) throw refuse("ParametersNotFound", object ? `has no key ${key}` : "does not exist");
    if (!targetPath) referenced.values = mergeDeep(referenced.values, valuesIn(content, key, invalid)) as object;
    else if (isUtf8(content)) referenced.literals.push({ path: targetPath, value: content.toString() });
    else throw invalid(`holds no UTF-8 text at ${key}`);
    if (weightOf(referenced) > limits.referenced)
      throw refuse("LimitExceeded", `takes the values over the limit of ${limits.referenced / MiB} MiB`);
  }
  return { ...addon, referenced };
}

/** Reads from objects that were given beside the resource, and only then with `otherwise`. */
export function preferring(given: readonly KubeObject[], { resource }: Addon, otherwise: ReadObject): ReadObject {
  const { namespace } = resource.metadata;
  const isIt = ({ apiVersion, kind, metadata }: KubeObject, ref: ObjectRef): boolean =>
    apiVersion === "v1" &&
    kind === ref.kind &&
    metadata.name === ref.name &&
    (metadata.namespace ?? namespace) === namespace;
  return async (ref) => given.findLast((object) => isIt(object, ref)) ?? otherwise(ref);
}

/** The referenced mappings, the resource's own parameters over them, and last the single values. */
export function mergeParameters(referenced: Referenced | undefined, own: object | undefined): object | undefined {
  if (!referenced) return own;
  const parameters = copy(mergeDeep(referenced.values, own ?? {})) as object;
  for (const { path, value } of referenced.literals) {
    try {
      setValue(parameters, path, value);
    } catch (error) {
      throw new InputError("InvalidSpec", `spec.parametersFrom: targetPath: ${messageOf(error)}`);
    }
  }
  return parameters;
}

/** What no message may hold. */
export function referencedValues({ referenced }: Pick<Addon, "referenced">): string[] {
  return referenced ? [...scalarsIn(referenced.values), ...referenced.literals.map(({ value }) => value)] : [];
}

/** The referenced mappings, if a Secret is among them. Even their keys may be secret. */
export function confidentialValues({ spec, referenced }: Pick<Addon, "spec" | "referenced">): object | undefined {
  const hasSecret = spec.parametersFrom?.some(({ kind, targetPath }) => kind === "Secret" && !targetPath);
  return hasSecret ? referenced?.values : undefined;
}

/** With the referenced values, what a chart's `lookup` has read from Secrets. */
export function valuesReadBy(addon: Pick<Addon, "referenced" | "chart">): string[] {
  const chart = addon.chart && (JSON.parse(addon.chart.toString()) as ChartRender);
  return [...referencedValues(addon), ...(chart?.secrets ?? [])];
}

/** As with Helm's --set, a position in brackets may begin a list or add to its end. */
function setValue(parameters: object, path: string, value: string): void {
  if (path.includes("\\."))
    throw new Error(`${path}: put a key with dots in brackets, such as labels[example.com/tier]`);
  for (const { index, 1: position } of path.matchAll(/(?<=.)\[(\d+)\]/g)) {
    const list = path.slice(0, index);
    if (isRecord(getField(parameters, list))) continue;
    const items = listAt(parameters, list);
    if (Number(position) > items.length) throw new Error(`cannot set ${path}: ${list} has no item ${items.length}`);
    if (Number(position) === items.length) setField(parameters, list, [...items, null]);
  }
  setField(parameters, path, value);
}

/** An object from a file has not been checked by an API server. */
export function contentOf(object: KubeObject, { kind, key }: Source, invalid: Invalid): Buffer | undefined {
  const fields = kind === "Secret" ? ["stringData", "data"] : ["data", "binaryData"];
  const [plain, encoded] = fields.map((field) => {
    const entries = getField(object, field);
    if (!isRecord(entries) || !Object.hasOwn(entries, key)) return undefined;
    const value = entries[key] ?? "";
    if (typeof value === "string") return value;
    throw invalid(`${field}.${key} must be text; quote it, or begin it with |`);
  });
  if (plain !== undefined) return Buffer.from(plain);
  if (encoded === undefined) return undefined;
  const content = Buffer.from(encoded, "base64");
  if (content.toString("base64") === encoded.replace(/[\r\n]/g, "")) return content;
  throw invalid(`${fields[1]}.${key} is not base64; plain text goes in ${fields[0]}`);
}

function valuesIn(content: Buffer, key: string, invalid: Invalid): object {
  try {
    const { value, where } = readDocument(content, key);
    if (isRecord(value)) return value;
    throw new Error(`${where()}: must be a mapping; to use the text as one value, set targetPath`);
  } catch (error) {
    throw invalid(`has a fault at ${messageOf(error)}`);
  }
}
