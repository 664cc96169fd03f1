import { isRecord } from "./json.ts";

/** Merges mappings key by key, as Helm does with files of values. Anything else in `over` replaces what was there. */
export function mergeDeep(base: unknown, over: unknown): unknown {
  if (!isRecord(base) || !isRecord(over)) return over;
  const entries = Object.entries(over).map(
    ([key, value]) => [key, mergeDeep(Object.hasOwn(base, key) && base[key], value)] as const,
  );
  return { ...base, ...Object.fromEntries(entries) };
}

/** A JSON merge patch (RFC 7386): as `mergeDeep`, but `null` removes a key. */
export function mergePatch(base: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const fields = new Map(Object.entries(isRecord(base) ? base : {}));
  for (const [key, value] of Object.entries(patch))
    if (value === null) fields.delete(key);
    else fields.set(key, mergePatch(fields.get(key), value));
  return Object.fromEntries(fields);
}
