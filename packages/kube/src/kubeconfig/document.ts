// The format of a kubeconfig. Nothing here reads a file, and an entry is judged only once it is used.
import { cleanLines, isRecord } from "@chandler/object";
import { CORE_SCHEMA, loadAll, mergeTag } from "js-yaml";

export type Fields = Record<string, unknown>;
export type EntryKind = "cluster" | "context" | "user";

const SCHEMA = CORE_SCHEMA.withTags(mergeTag);

/** As in kubectl, only the first document counts, and the last of two equal keys. */
export function parseDocument(text: string): Fields {
  const [content] = loadAll(cleanLines(text), { json: true, schema: SCHEMA });
  if (content != null && !isRecord(content)) throw new Error("it is not a kubeconfig");
  return asFields(content);
}

export function entriesOf(document: Fields, kind: EntryKind): { name: string; fields: Fields }[] {
  return listOf(document[`${kind}s`])
    .filter(isRecord)
    .map((entry) => ({ name: textOf(entry.name) ?? "", fields: asFields(entry[kind]) }));
}

export function asFields(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return value == null ? [] : [value].flat();
}

/** An empty text counts as none. */
export function textOf(value: unknown): string | undefined {
  return ["string", "number", "boolean"].includes(typeof value) && value !== "" ? String(value) : undefined;
}

/** kubectl reads YAML 1.1, which has more words for it. */
export function isTrue(value: unknown): boolean {
  return value === true || (typeof value === "string" && /^(y|yes|on)$/i.test(value));
}
