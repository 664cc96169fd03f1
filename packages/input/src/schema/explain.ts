// A validator's error, in plain words.
import { pathOfPointer, type Path } from "@chandler/object";
import type { ErrorObject } from "ajv";
import { suggest } from "../suggest.ts";
import type { Schema } from "./types.ts";

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
};

const QUOTED: Record<string, RegExp> = { integer: /^-?\d+$/, number: /^-?\d+(\.\d+)?$/, boolean: /^(true|false)$/ };

const DURATION = "^(?:([0-9]+(?:\\.[0-9]+)?)(ms|s|m|h))+$";

/** The patterns that many schemas share. Any other is shown as it is. */
const PATTERN_NAMES: Record<string, string> = {
  "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$": "small letters and digits, with only dashes between them",
  "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$":
    "small letters and digits, with only dashes or a dot between them",
  [DURATION]: "a duration such as 30s, 5m or 1h30m",
};

/** Never quotes a value, which may be a secret. */
export function explain(error: ErrorObject, root: unknown): { path: Path; problem: string } {
  const path = pathOfPointer(error.instancePath, root);
  const params = error.params as Record<string, string>;
  const schema = error.parentSchema as Schema;
  const shape = PATTERN_NAMES[schema.pattern ?? ""];
  switch (error.keyword) {
    case "additionalProperties": {
      const name = params.additionalProperty ?? "";
      return { path: [...path, name], problem: `unknown field${suggest(name, Object.keys(schema.properties ?? {}))}` };
    }
    case "required":
      return { path: [...path, params.missingProperty ?? ""], problem: "is required" };
    case "enum":
      return { path, problem: `must be one of ${schema.enum?.join(", ")}` };
    case "type":
      // Quotes would not mend a bare number of seconds.
      return {
        path,
        problem: `must be ${schema.pattern === DURATION ? shape : wrongType(String(params.type), error.data)}`,
      };
    case "pattern":
      return { path, problem: shape ? `must be ${shape}` : `must match pattern "${params.pattern}"` };
    default:
      return { path, problem: error.message ?? "is not valid" };
  }
}

function wrongType(type: string, given: unknown): string {
  const name = TYPE_NAMES[type] ?? type;
  if (type === "string" && typeof given !== "object") return `${name}; put it in quotes`;
  if (typeof given === "string" && QUOTED[type]?.test(given)) return `${name}; remove the quotes`;
  // YAML reads `size:2` as one word.
  const lacksSpace = type === "object" && typeof given === "string" && /^\w+:[^\s/]/.test(given);
  return lacksSpace ? `${name}; put a space after each colon` : name;
}
