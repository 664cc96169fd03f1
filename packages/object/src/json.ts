/** Whether a value is a mapping, and neither a list nor `null`. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A copy in which no two places share an object, as they do after a YAML alias. */
export function copy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}

/** JSON that a YAML parser reads too: YAML forbids some characters, and takes others for line breaks. */
export function writeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Gives `undefined` for anything that is not JSON. */
export function tryParseJson(content: Buffer | string = ""): unknown {
  try {
    return JSON.parse(content.toString());
  } catch {
    return undefined;
  }
}
