import { asGoJson, asQuery, asQuoted } from "./escapes.ts";
import { isRecord } from "./json.ts";

/** Shorter values are not redacted, since they also occur as parts of ordinary words. */
const SHORTEST = 4;

/** kubectl apply copies the whole object into this annotation, a Secret's data too. */
export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

export function isSecret(object: { apiVersion?: unknown; kind?: unknown }): boolean {
  return object.kind === "Secret" && (object.apiVersion ?? "v1") === "v1";
}

/** Every scalar in a value, as text. */
export function scalarsIn(value: unknown): string[] {
  if (typeof value === "object") return value ? Object.values(value).flatMap(scalarsIn) : [];
  return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
}

/** The values that the Secrets among the objects hold, however malformed those are. */
export function secretValues(objects: readonly unknown[]): string[] {
  return objects.flatMap((object) =>
    isRecord(object) && isSecret(object) ? scalarsIn([object.data, object.stringData]) : [],
  );
}

/** Removes each value from a message: plain, escaped, line by line, and base64-encoded or decoded. */
export function redact(message: string, values: readonly string[]): string {
  const forms = [...new Set(values)]
    .flatMap((value) => [value, Buffer.from(value).toString("base64"), Buffer.from(value, "base64").toString()])
    .flatMap((value) => [value, ...value.split("\n").map((line) => line.trim())])
    .filter((value) => value.length >= SHORTEST && value.length <= message.length)
    .flatMap((value) => [value, asQuoted(value), asGoJson(value), asQuery(value)])
    // A diff or a message may quote the text that holds it once more.
    .flatMap((value) => [value, asQuoted(value), value.replaceAll("'", "''")]);
  return [...new Set(forms)]
    .filter((form) => message.includes(form))
    .sort((a, b) => b.length - a.length)
    .reduce((text, form) => text.replaceAll(form, "***"), message);
}
