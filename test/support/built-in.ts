import { readFileSync } from "node:fs";
import { readDocument } from "@chandler/input";
import semver from "semver";
import { ROOT, chandler } from "./cli.ts";
import { object } from "./objects.ts";

export const listedIn = (channel) => readDocument(readFileSync(`${ROOT}channels/${channel}`), channel).value.manifests;

/** A built-in package's entries in `stable`, oldest first. */
export const stableEntries = (name) =>
  listedIn("stable")
    .filter((entry) => entry.name === name)
    .sort((a, b) => semver.compareBuild(a.version, b.version));

export const newestOf = (name) => stableEntries(name).at(-1).version;

/** The objects of one resource of this kind for each spec. */
export async function renderedItems(kind, ...specs) {
  const resources = specs.map((spec, index) => object("addons.x-k8s.io/v1alpha1", kind, `main${index}`, { spec }));
  const input = resources.map((resource) => JSON.stringify(resource)).join("\n---\n");
  const { stdout } = await chandler(["render", "-f-", "-ojson"], { input, reject: true });
  return JSON.parse(stdout).items;
}
