// From the template and its overrides to one cluster's spec.
import { errorAt, isRecord, mergePatch, scalarsIn, type Path } from "@chandler/object";
import { selects } from "../clusters/select.ts";
import type { Cluster } from "../clusters/sources.ts";
import type { Config } from "../kind/spec.ts";

const VARIABLE = /\$\{cluster\.(?:name|(labels|annotations)\.([^{}]+))\}/g;
/** A value may land in YAML, a chart's `tpl` or a configuration file. With only these characters it stays one word. */
const PLAIN = /^[A-Za-z0-9._:/-]*$/;

export function specFor({ template, overrides = [] }: Config, cluster: Cluster): Record<string, unknown> {
  const merged = overrides
    .filter(({ clusterSelector }) => selects(clusterSelector, cluster))
    .reduce<unknown>((spec, override) => mergePatch(spec, override.spec), template.spec ?? {});
  return filled(merged, cluster, ["spec"]) as Record<string, unknown>;
}

export function hasVariables(value: unknown): boolean {
  return scalarsIn(value).some((text) => text.search(VARIABLE) >= 0);
}

/** The keys of the labels, or of the annotations, that the variables in a value read. */
export function keysReadBy(value: unknown, group: "labels" | "annotations"): string[] {
  const variables = scalarsIn(value).flatMap((text) => [...text.matchAll(VARIABLE)]);
  return variables.flatMap(([, named, key = ""]) => (named === group ? key : []));
}

function filled(value: unknown, cluster: Cluster, path: Path): unknown {
  if (Array.isArray(value)) return value.map((item, index) => filled(item, cluster, [...path, index]));
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(item, cluster, [...path, key])]));
  if (typeof value !== "string") return value;
  return value.replace(VARIABLE, (variable, group?: "labels" | "annotations", key: string = "") => {
    const refuse = (problem: string): Error =>
      errorAt("InvalidClusterValue", () => "", path, `${variable}: ${problem}`);
    if (group && !Object.hasOwn(cluster[group], key)) throw refuse(`the cluster has no such ${group.slice(0, -1)}`);
    const text = group ? (cluster[group][key] as string) : cluster.name;
    if (!PLAIN.test(text)) throw refuse("its value may hold only letters, digits and . _ : / -");
    return text;
  });
}
