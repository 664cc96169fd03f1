// What a new schema would do to a stored object. Import this file lazily, as it loads RE2 and CEL.
import { excerpt, isRecord, isSameJson, type KubeObject, type Path } from "@chandler/object";
import { LRUCache } from "lru-cache";
import { compile, type Expression } from "../health/cel/expression.ts";
import { KEYWORDS } from "./keywords.ts";
import { ANYTHING, fieldSchema, itemSchema, withDefaults, type Schema } from "./schema.ts";

/** A field of a stored object that a new schema would drop or refuse. Its value is left out, since it may be secret. */
export interface Loss {
  path: Path;
  /** The rule that the value would break. Absent if it would be dropped. */
  breaks?: string;
}

const MOST_QUOTED = 120;
const COMBINATIONS = {
  allOf: (value: unknown, { allOf = [] }: Schema) => allOf.every((each) => conforms(value, each)),
  anyOf: (value: unknown, { anyOf }: Schema) => !anyOf || anyOf.some((each) => conforms(value, each)),
  oneOf: (value: unknown, { oneOf }: Schema) => !oneOf || oneOf.filter((each) => conforms(value, each)).length === 1,
  not: (value: unknown, { not }: Schema) => !not || !conforms(value, not),
};
const expressions = new LRUCache<string, Expression | false>({ max: 1024, memoMethod: (rule) => compileRule(rule) });

/** Only what is new counts: not a rule that the object breaks already. Both schemas are in their `essenceOf`. */
export function lossesOf(object: KubeObject, before: Schema, after: Schema): Loss[] {
  const [from, to] = [before, after].map((schema) => ({ ...schema, "x-kubernetes-embedded-resource": true }));
  return [...lossesIn(withDefaults(object, to as Schema), from as Schema, to as Schema, [])];
}

function* lossesIn(value: unknown, before: Schema, after: Schema, path: Path): Generator<Loss> {
  if (value === null || after === ANYTHING) return;
  const broken = brokenRules(value, after, before);
  if (broken.size > 0) {
    const already = brokenRules(value, before, {});
    for (const [rule, breaks] of broken) if (!already.has(rule)) yield { path, breaks };
    if (broken.has("type")) return;
  }
  if (Array.isArray(value)) {
    const [from, to] = [itemSchema(before), itemSchema(after)];
    for (const [index, item] of value.entries()) yield* lossesIn(item, from, to, [...path, index]);
  }
  for (const [key, item] of isRecord(value) ? Object.entries(value) : []) {
    const [from, to] = [fieldSchema(before, key), fieldSchema(after, key)];
    if (to) yield* lossesIn(item, from ?? ANYTHING, to, [...path, key]);
    else if (from && !saysNothing(item, from)) yield { path: [...path, key] };
  }
}

/** A default is in every object, whether anyone has set it or not. An empty mapping may mean something, such as a choice. */
function saysNothing(value: unknown, schema: Schema): boolean {
  if (value === null || isSameJson(value, [])) return true;
  return schema.default !== undefined && isSameJson(value, withDefaults(schema.default, schema));
}

/** In words, by a key for each rule. CEL is costly, so a rule that `known` has too is not run. */
function brokenRules(value: unknown, schema: Schema, known: Schema): Map<string, string> {
  const broken = new Map<string, string>();
  for (const [keyword, stated] of Object.entries(schema)) {
    if (Object.hasOwn(KEYWORDS, keyword) && !KEYWORDS[keyword]?.(value, stated as never, schema))
      broken.set(
        keyword,
        `${keyword}: ${excerpt(typeof stated === "string" ? stated : JSON.stringify(stated), MOST_QUOTED)}`,
      );
  }
  for (const [keyword, allows] of Object.entries(COMBINATIONS))
    if (!allows(value, schema)) broken.set(keyword, keyword);
  for (const key of isRecord(value) ? (schema.required ?? []) : [])
    if (!Object.hasOwn(value as object, key)) broken.set(`required ${key}`, `required: ${key}`);
  for (const { rule, message } of schema["x-kubernetes-validations"] ?? []) {
    if (known["x-kubernetes-validations"]?.some((each) => each.rule === rule)) continue;
    // By its message, a rule is still known after its expression has been reworded.
    if (isFalse(rule, value))
      broken.set(`rule ${message ?? rule}`, `the rule "${excerpt(message ?? rule, MOST_QUOTED)}"`);
  }
  return broken;
}

function conforms(value: unknown, schema: Schema): boolean {
  return [...lossesIn(value, ANYTHING, schema, [])].every(({ breaks }) => breaks === undefined);
}

/** A rule that cannot be evaluated here, such as one with Kubernetes' own functions, holds nothing up. */
function isFalse(rule: string, self: unknown): boolean {
  const expression = expressions.memo(rule);
  const result = expression && expression.evaluate({ self });
  return result && "value" in result && !result.value;
}

/** A rule with `oldSelf` is about changes, and one with `__` reads a field under an escaped name. */
function compileRule(rule: string): Expression | false {
  try {
    return !/\boldSelf\b|__/.test(rule) && compile(rule);
  } catch {
    return false;
  }
}
