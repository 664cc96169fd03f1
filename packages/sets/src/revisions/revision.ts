// A set's revision: all that decides what any cluster gets. Nothing here reads.
import { compareVersions } from "@chandler/channels";
import { askedVersion, type Addon } from "@chandler/declarative/engine";
import { hashOf, isSameJson } from "@chandler/object";
import type { Config } from "../kind/spec.ts";

export interface PinnedRelease {
  package: string;
  version: string;
  digest: string;
}

/** The two tables grow as clusters arrive that ask for something new. No entry ever changes. */
export interface Content {
  config: Config;
  /** By `releaseKey`. */
  releases: Record<string, PinnedRelease>;
  /** By `valueKey`: the name of the value's copy, or `null` for an optional one that is absent. */
  values: Record<string, string | null>;
}

export interface Revision extends Content {
  number: number;
}

export type ValueSource = NonNullable<Addon["spec"]["parametersFrom"]>[number];

/** Clusters that ask the channels the same get the same release. With no `kubeVersion`, the start of such keys. */
export function releaseKey(draft: Addon, kubeVersion = ""): string {
  const { kind, spec } = draft;
  return [kind.packageOf(spec), spec.channel, askedVersion(draft) ?? "", spec.digest ?? "", kubeVersion].join("|");
}

export function valueKey({ kind, name, key, optional }: ValueSource): string {
  return [kind, name, key, optional ? "optional" : ""].join("|");
}

/** The reverse of `valueKey`. */
export function sourceOfValue(valueKey: string): { kind: string; name: string; key: string } {
  const [kind = "", name = "", key = ""] = valueKey.split("|");
  return { kind, name, key };
}

/** Whether the revision gives each of today's clusters what the candidate would. */
export function covers(revision: Content, candidate: Content): boolean {
  const agrees = (table: "releases" | "values"): boolean =>
    Object.entries(candidate[table]).every(([key, value]) => isSameJson(revision[table][key], value));
  return isSameJson(revision.config, candidate.config) && agrees("releases") && agrees("values");
}

/** Names what was tried, whichever clusters asked for it. */
export function fingerprintOf({ config, releases, values }: Content): string {
  const distinct = (items: unknown[]): unknown[] => [...new Set(items)].sort();
  return hashOf([
    config,
    distinct(Object.values(releases).map(({ digest }) => digest)),
    distinct(Object.values(values)),
  ]);
}

/** Each release once, newest first. */
export function releasesIn(...contents: (Content | undefined)[]): PinnedRelease[] {
  const all = contents.flatMap((content) => Object.values(content?.releases ?? {}));
  const distinct = new Map(all.map((release) => [`${release.version} ${release.digest}`, release]));
  return [...distinct.values()].sort((a, b) => compareVersions(b.version, a.version));
}

export function versionsIn(content: Content | undefined): string[] {
  return [...new Set(releasesIn(content).map(({ version }) => version))];
}
