// Works out what the spec and the sources ask for now, and fills the stored revisions in for clusters that are new.
import { compareVersions } from "@chandler/channels";
import type { AddonResource, Problem } from "@chandler/declarative";
import type { Addon, Resolver } from "@chandler/declarative/engine";
import { asProblem } from "@chandler/declarative/kit";
import type { Config, SetSpec } from "../kind/spec.ts";
import type { SetRecord } from "./record.ts";
import { offerFor, provenReleaseFor, storedOffer } from "./releases.ts";
import { releaseKey, valueKey, type Content, type PinnedRelease, type Revision, type ValueSource } from "./revision.ts";

export interface Asker {
  kubeVersion?: string;
  member?: AddonResource;
  /** The cluster's addon under this configuration, or why there is none. */
  draft(config: Config): Addon | Problem;
}

export interface Tools {
  catalog: Resolver;
  copy(source: ValueSource): Promise<string | null>;
}

export interface Revised {
  record: SetRecord;
  candidate: Content;
  /** What could not be read, by its key. The newest revision's entry stands in, if it has one. */
  problems: Map<string, Problem>;
  /** The newest version that waits for approval. */
  held?: string;
}

/** Reads each release and value at most once in a pass, and notes what cannot be read. */
class Reader {
  readonly problems = new Map<string, Problem>();
  private readonly copies = new Map<string, string | null | undefined>();

  constructor(private readonly tools: Tools) {}

  async read<T>(key: string, ask: (catalog: Resolver) => Promise<T>): Promise<T | undefined> {
    if (this.problems.has(key)) return undefined;
    return ask(this.tools.catalog).catch((error) => void this.problems.set(key, asProblem(error)));
  }

  async copyOf(source: ValueSource): Promise<string | null | undefined> {
    const key = valueKey(source);
    if (!this.copies.has(key)) this.copies.set(key, await this.read(key, () => this.tools.copy(source)));
    return this.copies.get(key);
  }
}

export async function revise(
  stored: SetRecord,
  spec: SetSpec,
  askers: readonly Asker[],
  tools: Tools,
): Promise<Revised> {
  const reader = new Reader(tools);
  const good = stored.good && (await filledIn(stored.good, spec, askers, reader));
  const newest = stored.target ?? good;
  const config = { template: spec.template, ...(spec.overrides && { overrides: spec.overrides }) };
  const candidate: Content = { config, releases: {}, values: {} };
  const held: string[] = [];
  for (const [key, { draft, kubeVersion, from }] of questionsOf(config, good, askers)) {
    const offer = await reader.read(key, (catalog) =>
      offerFor(draft, kubeVersion, from, spec.rollout, catalog).catch((error) => storedOffer(draft, stored, error)),
    );
    const release = offer?.release ?? newest?.releases[key] ?? good?.releases[key];
    if (release) candidate.releases[key] = release;
    if (offer?.held) held.push(offer.held);
  }
  for (const source of sourcesOf(config, askers)) {
    const key = valueKey(source);
    const name = [await reader.copyOf(source), newest?.values[key], good?.values[key]].find(
      (each) => each !== undefined,
    );
    if (name !== undefined) candidate.values[key] = name;
  }
  // A release or value that the target lacks, as for a new cluster, is added to it, and makes no new revision.
  const target = stored.target && {
    ...stored.target,
    releases: { ...candidate.releases, ...stored.target.releases },
    values: { ...candidate.values, ...stored.target.values },
  };
  const { problems } = reader;
  return { record: { ...stored, good, target }, candidate, problems, held: held.sort(compareVersions).at(-1) };
}

/** The good revision, with a release and values for each cluster that it has not met. */
async function filledIn(good: Revision, spec: SetSpec, askers: readonly Asker[], reader: Reader): Promise<Revision> {
  const filled = { ...good, releases: { ...good.releases }, values: { ...good.values } };
  for (const [key, question] of questionsOf(good.config, undefined, askers)) {
    if (key in filled.releases) continue;
    const { draft, kubeVersion } = question;
    const release = await reader.read(
      key,
      async (catalog) =>
        (await provenReleaseFor(good, draft, question, catalog)) ??
        (await offerFor(draft, kubeVersion, undefined, spec.rollout, catalog)).release,
    );
    if (release) filled.releases[key] = release;
  }
  for (const source of sourcesOf(good.config, askers)) {
    const name = valueKey(source) in filled.values ? undefined : await reader.copyOf(source);
    if (name !== undefined) filled.values[valueKey(source)] = name;
  }
  return filled;
}

interface Question {
  draft: Addon;
  kubeVersion: string;
  member?: AddonResource;
  /** The newest release that the good revision gives a cluster that asks this. None goes down by itself. */
  from?: PinnedRelease;
}

function questionsOf(config: Config, good: Content | undefined, askers: readonly Asker[]): Map<string, Question> {
  const questions = new Map<string, Question>();
  for (const asker of askers) {
    const { kubeVersion, member } = asker;
    const [draft, old] = [asker.draft(config), good && asker.draft(good.config)];
    if (draft instanceof Error || !kubeVersion) continue;
    const key = releaseKey(draft, kubeVersion);
    const question = questions.get(key) ?? { draft, kubeVersion };
    const from = old && !(old instanceof Error) ? good?.releases[releaseKey(old, kubeVersion)] : undefined;
    const isNewer = from && (!question.from || compareVersions(from.version, question.from.version) > 0);
    questions.set(key, { ...question, member: question.member ?? member, from: isNewer ? from : question.from });
  }
  return questions;
}

function sourcesOf(config: Config, askers: readonly Asker[]): ValueSource[] {
  const sources = askers.flatMap((asker) => {
    const draft = asker.draft(config);
    return draft instanceof Error ? [] : (draft.spec.parametersFrom ?? []);
  });
  return [...new Map(sources.map((source) => [valueKey(source), source])).values()];
}
