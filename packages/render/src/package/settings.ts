import { compileSchema, readDocument, validate, type Document, type Infer, type Schema } from "@chandler/input";
import { errorAt, messageOf, parseFieldPath, type Path } from "@chandler/object";
import { checkSpread } from "../patches/allowance.ts";
import { isTarget, matchesNothing, set, targetSchema, type Patch } from "../patches/draft.ts";

export const SETTINGS_FILE = "package.yaml";

const test = {
  type: "object",
  properties: {
    condition: { type: "string", description: "A type in status.conditions." },
    path: { type: "string", description: "A field path, in place of a condition." },
    equals: { description: 'The value to look for; "True" if absent.' },
  },
} as const;

const expression = { type: "string", minLength: 1, maxLength: 2000 } as const;

export const healthChecksSchema = {
  type: "array",
  maxItems: 32,
  description:
    "Health rules in CEL, in place of the built-in ones. The first of inProgress, failed and current that is true decides.",
  items: {
    type: "object",
    required: ["apiVersion", "current"],
    properties: {
      apiVersion: { type: "string", minLength: 1, maxLength: 320, description: "Only its group counts." },
      kind: { type: "string", minLength: 1, maxLength: 63, description: "If absent, every kind of the group." },
      current: { ...expression, description: "True if the object is healthy." },
      inProgress: { ...expression, description: "True while it is too early to tell." },
      failed: { ...expression, description: "True if the object has failed." },
    },
  },
} as const;

export const settingsSchema = {
  type: "object",
  properties: {
    description: { type: "string" },
    namespace: {
      type: "string",
      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$",
      maxLength: 63,
      description: "The package's home. Its objects move with the addon, and those of other namespaces stay.",
    },
    parameters: {
      type: "object",
      default: {},
      additionalProperties: {
        type: "object",
        required: ["schema", "sets"],
        properties: {
          description: { type: "string" },
          required: { type: "boolean" },
          schema: { type: "object", description: "An OpenAPI schema, as in a CRD; it may give a default." },
          sets: {
            type: "array",
            minItems: 1,
            items: {
              type: "object",
              required: ["target", "path"],
              properties: {
                target: targetSchema,
                path: { type: "string" },
                remove: {
                  type: "boolean",
                  description: "Removes the field when the parameter has a value, in place of setting it.",
                },
              },
            },
          },
        },
      },
    },
    health: {
      type: "array",
      default: [],
      items: {
        type: "object",
        required: ["kind", "ready"],
        properties: { kind: { type: "string" }, group: { type: "string" }, ready: test, failed: test },
      },
    },
    healthChecks: healthChecksSchema,
  },
} as const;

type SettingsFile = Infer<typeof settingsSchema>;
export type HealthRule = SettingsFile["health"][number];

/** What a package's `package.yaml` says. */
export interface Settings extends SettingsFile {
  /** Checks `spec.parameters`. */
  schema: Schema;
  where: Document["where"];
}

export function readSettings(content: Uint8Array | string, file: string): Settings {
  const document = readDocument(content, file);
  const settings = validate(settingsSchema, document, "InvalidPackage");
  const check = (path: Path, run: () => unknown): void => {
    try {
      run();
    } catch (error) {
      throw errorAt("InvalidPackage", document.where, path, messageOf(error));
    }
  };
  for (const [name, { schema, sets }] of Object.entries(settings.parameters)) {
    check(["parameters", name, "schema"], () => compileSchema({ type: "object", properties: { [name]: schema } }));
    sets.forEach(({ path }, index) => check(["parameters", name, "sets", index, "path"], () => parseFieldPath(path)));
  }
  for (const [index, rule] of settings.health.entries()) {
    for (const name of ["ready", "failed"] as const) check(["health", index, name], () => checkTest(rule[name]));
  }
  return { ...settings, schema: parametersSchema(settings.parameters), where: document.where };
}

export function parametersSchema(parameters: SettingsFile["parameters"]): Schema {
  const entries = Object.entries(parameters);
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([name, { schema }]) => [name, schema])),
    required: entries.filter(([, { required }]) => required).map(([name]) => name),
  };
}

function checkTest(given: Infer<typeof test> | undefined): void {
  if (!given) return;
  if (!given.condition === !given.path) throw new Error("needs either condition or path");
  if (given.path && parseFieldPath(given.path)[0] !== "status") throw new Error("path must lead into status");
}

/** Checks the values of a package's parameters, and gives the patches that set them. */
export function parameterPatches(settings: Settings, values: object, where: Document["where"]): Patch[] {
  const checked = checkValues(settings, values, where);
  return Object.entries(settings.parameters).flatMap(([name, { sets }]) =>
    sets.map(({ target, path, remove }): Patch => (drafts) => {
      const value = checked[name];
      const objects = drafts.map(({ origin }) => origin);
      // Checked even if the parameter has no value, so that `channel add` and `lint` find a wrong target.
      const places = objects.filter((object) => isTarget(target, object)).length;
      if (places === 0) throw matchesNothing(`${SETTINGS_FILE}: parameters.${name}`, target, objects);
      checkSpread("spec.parameters", value, places);
      set(target, { [path]: remove && value !== undefined ? null : value })(drafts);
    }),
  );
}

function checkValues(settings: Settings, values: object, where: Document["where"]): Record<string, unknown> {
  try {
    const checked = validate(settings.schema, { value: values, where }, "InvalidSpec", ["spec", "parameters"]);
    return checked as Record<string, unknown>;
  } catch (error) {
    // A faulty default is shown where it stands, and not in the resource. A mapping may be the user's to complete.
    for (const [name, { schema }] of Object.entries(settings.parameters)) {
      const { default: value } = schema as Schema;
      if (value === undefined || typeof value === "object" || name in values) continue;
      const path = ["parameters", name, "schema", "default"];
      validate(schema as Schema, { value, where: settings.where }, "InvalidSpec", path);
    }
    throw error;
  }
}
