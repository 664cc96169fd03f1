// A revision's configuration with its versions written in, so that a channel which has moved on leaves it as it was.
import type { AddonKind } from "@chandler/declarative";
import { commonSpec, takes, type Addon } from "@chandler/declarative/engine";
import { mergePatch } from "@chandler/object";
import type { Config } from "../kind/spec.ts";
import { releaseKey, releasesIn, type Content } from "./revision.ts";

type Spec = Record<string, unknown>;

/** `undefined` if the kind has no field to pin, or a cluster's label chooses some version. */
export function pinnedConfig(kind: AddonKind, revision: Content, withDigest = true): Config | undefined {
  if (!takes(kind, "version") || !takes(kind, "digest")) return undefined;
  const { template, overrides } = revision.config;
  const base: Spec = template.spec ?? {};
  const questionOf = (spec: unknown): string =>
    releaseKey({ kind, spec: { channel: commonSpec.channel.default, ...(spec as Spec) } } as Addon);
  const questions = [base, ...(overrides ?? []).map(({ spec }) => mergePatch(base, spec))].map(questionOf);
  const answers = Object.entries(revision.releases);
  if (answers.some(([key]) => !questions.some((question) => key.startsWith(question)))) return undefined;

  /** Clusters on different Kubernetes may have different versions. Each then takes the newest of those that suits it. */
  const pinFor = (question: string): Spec | undefined => {
    const own = Object.fromEntries(answers.filter(([key]) => key.startsWith(question)));
    const releases = releasesIn({ ...revision, releases: own });
    const [newest, other] = releases;
    const version = releases.map((each) => each.version).join(" || ");
    return newest && { version, digest: other || !withDigest ? undefined : newest.digest };
  };
  const pinOverride = (spec: Spec): Spec => {
    const merged = mergePatch(base, spec) as Spec;
    const question = questionOf(merged);
    if (question === questionOf(base) && !("version" in spec)) return spec;
    // It must not inherit the template's pin.
    const { version, digest } = pinFor(question) ?? merged;
    return { ...spec, version: version ?? null, digest: digest ?? null };
  };
  return {
    template: { ...template, spec: { ...base, ...pinFor(questionOf(base)) } },
    overrides: overrides?.map((override) => ({ ...override, spec: pinOverride(override.spec) })),
  };
}
