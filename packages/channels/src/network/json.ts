import { isRecord } from "@chandler/object";

/** A field as Go's programs read it: in any case of letters. */
export function looseField(value: unknown, name: string): unknown {
  const fields = isRecord(value) ? Object.entries(value) : [];
  return fields.findLast(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

/** `undefined` if it is empty, or no text. */
export function looseText(value: unknown, name: string): string | undefined {
  const field = looseField(value, name);
  return typeof field === "string" && field !== "" ? field : undefined;
}
