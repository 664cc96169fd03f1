import { expect, test } from "@jest/globals";
import { parameterPatches, readSettings } from "./settings.ts";

function patchesWith(schema, values = {}) {
  const text = `parameters:\n  size:\n    schema: ${schema}\n    sets: [{target: {kind: Service}, path: a}]\n`;
  return parameterPatches(readSettings(text, "package.yaml"), values, () => "addon.yaml:1");
}

test.each([
  ["{type: String}", ': there is no type "String"; did you mean "string"?'],
  ["{type: array, items: {type: int}}", ': there is no type "int"; known: string, integer,'],
  ["{type: string, default: 1.10}", ".default: must be text; put it in quotes"],
  ['{type: integer, default: "2"}', ".default: must be a whole number; remove the quotes"],
])("the faulty schema %s is blamed on the package", (schema, message) => {
  expect(() => patchesWith(schema)).toThrow(`package.yaml:3: parameters.size.schema${message}`);
});

test("a faulty default does not count for a resource that gives the value", () => {
  const schema = '{type: integer, default: "2"}';
  expect(patchesWith(schema, { size: 3 })).toHaveLength(1);
  expect(() => patchesWith(schema, { size: "x" })).toThrow(
    /^addon.yaml:1: spec.parameters.size: must be a whole number$/,
  );
});
