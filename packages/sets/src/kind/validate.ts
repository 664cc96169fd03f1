// What admission checks of a set, beyond its schema.
import type { AddonKind } from "@chandler/declarative";
import { checkWindow, takes } from "@chandler/declarative/engine";
import { addonResource } from "@chandler/declarative/kit";
import { suggest } from "@chandler/input";
import { InputError, errorAt, faultsOf, getField, mergePatch, type Path } from "@chandler/object";
import { REST } from "../clusters/select.ts";
import { hasVariables } from "../members/template.ts";
import { concurrencyOf } from "../rollout/concurrency.ts";
import type { Selector, SetSpec } from "./spec.ts";

/** The fields of an addon that its set decides, and what to use in their place. */
const DECIDED = {
  cluster: "spec.clusterSelector",
  deletionPolicy: "spec.removalPolicy",
  suspend: "spec.suspend",
  "upgrade.approval": "spec.rollout.approval",
  "upgrade.approvedVersion": "spec.rollout.approvedVersion",
  "upgrade.window": "spec.rollout.window",
  "upgrade.rollbackOn": "spec.rollout.onFailure",
};

const invalid = (path: Path, problem: string): InputError => errorAt("InvalidSpec", () => "", path, problem);

export function validateSet(spec: SetSpec, kinds: readonly AddonKind[]): void {
  const { clusterSelector, template, overrides = [], rollout } = spec;
  const kind = kinds.find((each) => each.kind === template.kind);
  if (!kind) {
    const known = kinds.map((each) => each.kind);
    throw invalid(
      ["spec", "template", "kind"],
      `a set cannot roll out ${template.kind}${suggest(template.kind, known)}`,
    );
  }
  checkSelector(clusterSelector, ["spec", "clusterSelector"]);
  checkAddon(kind, template.spec ?? {}, ["spec", "template"]);
  for (const [index, override] of overrides.entries()) {
    checkSelector(override.clusterSelector, ["spec", "overrides", index, "clusterSelector"]);
    checkAddon(kind, mergePatch(template.spec, override.spec) as object, ["spec", "overrides", index]);
  }
  checkRollout(rollout);
}

function checkRollout({ waves = [], maxConcurrent, window }: SetSpec["rollout"]): void {
  for (const [index, { name, clusterSelector }] of waves.entries()) {
    const path = ["spec", "rollout", "waves", index];
    if (name === REST) throw invalid([...path, "name"], `${REST} is the wave of the clusters that no other selects`);
    if (waves.findIndex((wave) => wave.name === name) < index)
      throw invalid([...path, "name"], `${name} is used twice`);
    checkSelector(clusterSelector, [...path, "clusterSelector"]);
  }
  if (concurrencyOf(maxConcurrent, 1) === undefined)
    throw invalid(["spec", "rollout", "maxConcurrent"], "must be a count above zero, or a share from 1% to 100%");
  if (window) checkWindow(window, () => "", ["spec", "rollout", "window"]);
}

function checkSelector({ matchExpressions = [] }: Selector, root: Path): void {
  for (const [index, { operator, values = [] }] of matchExpressions.entries()) {
    const needsValues = operator === "In" || operator === "NotIn";
    if (needsValues !== values.length > 0)
      throw invalid(
        [...root, "matchExpressions", index, "values"],
        `${operator} takes ${needsValues ? "some" : "none"}`,
      );
  }
}

/** A text with a variable can be judged only for a cluster, and so can a rule on the whole spec that may use it. */
function checkAddon(kind: AddonKind, spec: object, root: Path): void {
  for (const [field, instead] of Object.entries(DECIDED)) {
    const [top] = field.split(".") as ["upgrade"];
    if (takes(kind, top) && getField(spec, field) !== undefined)
      throw invalid([...root, "spec", ...field.split(".")], `the set decides this; use ${instead}`);
  }
  try {
    addonResource([kind], { kind: kind.kind, metadata: { name: "sample", namespace: "default" }, spec }, root);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const valueAt = (path: Path = []): unknown =>
      path.slice(root.length + 1).reduce<unknown>((value, step) => (value as Record<string, unknown>)?.[step], spec);
    const isUnknownField = (path: Path = []): boolean =>
      path.length === root.length + 2 && !(String(path.at(-1)) in (kind.specSchema.properties ?? {}));
    const certain = faultsOf(error).filter(({ path }) => isUnknownField(path) || !hasVariables(valueAt(path)));
    if (certain.length > 0) throw new InputError("InvalidSpec", certain);
  }
}
