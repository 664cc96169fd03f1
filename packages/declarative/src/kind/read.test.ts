import { readDocument } from "@chandler/input";
import { expect, test } from "@jest/globals";
import { InputError, defineAddon } from "../index.ts";
import { addonResource, readAddon } from "../resource/read.ts";

const odd = defineAddon({
  kind: "Odd",
  group: "example.com",
  description: "Takes only odd sizes.",
  package: "odd",
  reach: "namespace",
  spec: { size: { type: "integer", description: "How many." } },
  validate({ size }) {
    if (size % 2 === 0) throw new InputError("EvenSize", "spec.size: must be odd");
  },
});

function errorOf(run) {
  try {
    run();
  } catch (error) {
    return error;
  }
}

test("a kind's error that starts with a field gets that field's file and line", () => {
  const { value, where } = readDocument("metadata: { name: a }\nspec:\n  channel: stable\n  size: 2\n", "odd.yaml");
  expect(errorOf(() => readAddon(odd, value, where))).toMatchObject({
    reason: "EvenSize",
    message: "odd.yaml:4: spec.size: must be odd",
    where: "odd.yaml:4",
    path: ["spec", "size"],
  });
});

test("an addon inside another resource reports each fault at its field there", () => {
  const given = { kind: "Odd", metadata: { name: "a" }, spec: { size: "1", channel: 1 } };
  const error = errorOf(() => addonResource([odd], given, ["spec", "addons", 3]));
  expect(error.message.split("\n").sort()).toEqual([
    "spec.addons[3].spec.channel: must be text; put it in quotes",
    "spec.addons[3].spec.size: must be a whole number; remove the quotes",
  ]);
  expect(error.path.slice(0, 4)).toEqual(["spec", "addons", 3, "spec"]);
});
