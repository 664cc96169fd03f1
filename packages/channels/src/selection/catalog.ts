import { nearest, suggest } from "@chandler/input";
import { InputError, fieldError } from "@chandler/object";
import { parseChannel, type ChannelEntry } from "../channel.ts";
import { BUILT_IN, type Package, type Source } from "../source.ts";
import { NAME_PATTERN, compareVersions, isExact, isRange } from "../versions.ts";
import { chartEntries, type Asked } from "./chart-entries.ts";
import { selectNewest, selectPinned, type Choice, type Constraints } from "./select.ts";

export interface VersionQuery extends Constraints {
  package: string;
  channel: string;
  /** Exact, or a range. */
  version?: string;
  /** The version is derived from other fields, so no message may blame `spec.version`. */
  derived?: boolean;
  digest?: string;
}

export interface Release extends Choice {
  package: Package;
}

interface Listing {
  source: Source;
  entries: ChannelEntry[];
}

const NAME = new RegExp(NAME_PATTERN);

/** The sources in order. The first that has what is asked for wins. */
export class Catalog {
  private readonly channels = new Map<string, { content: Buffer; entries: ChannelEntry[] }>();

  constructor(readonly sources: readonly Source[]) {}

  async resolve(query: VersionQuery): Promise<Release> {
    const { package: name, channel, version } = query;
    if (!NAME.test(name)) throw new InputError("PackageNotFound", `"${name}" is not the name of a package`);
    if (version !== undefined && !isExact(version) && !isRange(version)) {
      throw versionNotFound(query, `"${version}" is neither a version nor a semver range`);
    }
    const { source, entries, pinned } = await this.locate(query);
    const choice = inContext(`${name} in channel "${channel}" of ${source.location}`, () =>
      pinned ? selectPinned(entries, pinned, query) : selectNewest(entries, version, query),
    );
    const content = await source.readPackage(name, choice.version);
    if (!content) {
      const folder = `${source.location}/packages/${name}/${choice.version}`;
      throw new InputError(
        "PackageNotFound",
        [`${folder} does not exist`, source.layout, choice.note].filter(Boolean).join("; "),
      );
    }
    const listed = entries.find((entry) => entry.version === choice.version)?.digest;
    if (content.needsDigest && !listed) {
      source.noteUnsigned?.();
      const problem = `channel "${channel}" lists no digest for it, so its signature does not cover the content`;
      throw new InputError(
        "SignatureInvalid",
        `${content.location}: ${problem}; list it with a digest, and sign again`,
      );
    }
    checkDigest(content, listed, `channel "${channel}"`);
    checkDigest(content, query.digest, "spec.digest");
    return { ...choice, package: content };
  }

  private async locate(query: VersionQuery): Promise<Listing & { pinned?: string }> {
    const { package: name, channel, version } = query;
    let channelExists = false;
    let holder: (Listing & { pinned: string }) | undefined;
    for (const source of await this.sourcesOf(name)) {
      const listed = await this.entriesOf(source, channel, name, query);
      channelExists ||= listed !== undefined;
      const entries = listed ?? [];
      const pinned = version === undefined ? undefined : await folderOf(source, name, version);
      if (pinned) holder ??= { source, entries, pinned };
      if (holder && channelExists) return holder;
      const listedPin = entries.find((entry) => version !== undefined && spellingsOf(version).includes(entry.version));
      if (listedPin) return { source, entries, pinned: listedPin.version };
      if (entries.length > 0 && !(version && isExact(version))) return { source, entries };
    }
    throw await this.explainAbsence(query, channelExists);
  }

  /** Those of the first source whose channel lists the package. */
  async entries(channel: string, name: string, asked?: Asked): Promise<ChannelEntry[]> {
    for (const source of this.sources) {
      const listed = await this.entriesOf(source, channel, name, asked);
      if (listed?.length) return listed;
    }
    return [];
  }

  /** The sources that may give a package. A chart repository gives no built-in one, unless its address lists that. */
  async sourcesOf(name: string): Promise<readonly Source[]> {
    const others = this.sources.filter(({ charts }) => !charts || charts.overrides.includes(name));
    if (others.length === this.sources.length) return others;
    const builtIn = await this.sources.find(({ location }) => location === BUILT_IN)?.list({ packages: true });
    return builtIn?.includes(name) ? others : this.sources;
  }

  /**
   * `undefined` if the source has no such channel, or is a chart repository that does not give this package.
   * With `asked`, a chart repository adds the prereleases that it names, and reads only the bounds that it needs.
   */
  async entriesOf(source: Source, channel: string, name: string, asked?: Asked): Promise<ChannelEntry[] | undefined> {
    if (source.charts) {
      const versions = (await this.sourcesOf(name)).includes(source) ? await source.list({ versionsOf: name }) : [];
      return versions.length > 0 ? chartEntries(source.charts, name, versions, asked) : undefined;
    }
    const content = NAME.test(channel) ? await source.readChannel(channel) : undefined;
    if (!content) return undefined;
    const file = `${source.location}/${channel}`;
    let parsed = this.channels.get(file);
    if (!parsed?.content.equals(content)) {
      this.channels.set(file, (parsed = { content, entries: parseChannel(content, file) }));
    }
    const named = parsed.entries.filter((entry) => entry.name === name);
    if (named.length > 0) return named;
    const nameless = parsed.entries.filter((entry) => entry.name === undefined);
    const present = await Promise.all(nameless.map((entry) => source.hasPackage(name, entry.version)));
    if (source.signsEachChannel && present.includes(false)) {
      source.noteUnsigned?.();
      const problem = `an entry has no name, so its signature cannot show that this source lacks ${name}`;
      throw new InputError("SignatureInvalid", `${file}: ${problem}; name each entry, and sign again`);
    }
    return nameless.filter((_, index) => present[index]);
  }

  private async explainAbsence(query: VersionQuery, channelExists: boolean): Promise<InputError> {
    const { package: name, channel, version } = query;
    const sources = await this.sourcesOf(name);
    const known = async (what: Parameters<Source["list"]>[0]): Promise<string[]> => [
      ...new Set((await Promise.all(sources.map((source) => source.list(what)))).flat()),
    ];
    // A chart repository is in every channel, so if no source has the package, its name is at fault.
    const isUnknownChart = async (): Promise<boolean> =>
      sources.some(({ charts }) => charts) && (await known({ versionsOf: name })).length === 0;
    if (!channelExists && !(await isUnknownChart())) {
      const hint = suggest(channel, await known({ channels: true }));
      return fieldError("ChannelNotFound", "spec.channel", `no source has a channel "${channel}"${hint}`);
    }
    const versions = (await known({ versionsOf: name })).sort(compareVersions).slice(-12).join(", ");
    if (!versions) return packageNotFound(name, await known({ packages: true }), this.sources);
    const passedOver =
      sources.length < this.sources.length ? `; to take it from a chart repository, put #${name} after its URL` : "";
    return version && isExact(version)
      ? versionNotFound(query, `${name} has no version ${version}; there are: ${versions}${passedOver}`)
      : new InputError(
          "PackageNotFound",
          `channel "${channel}" does not list ${name}; spec.version can pin: ${versions}`,
        );
  }
}

export function packageNotFound(name: string, known: string[], sources: readonly Source[]): InputError {
  const needsSource = !nearest(name, known) && sources.every(({ location }) => location === BUILT_IN);
  const advice = needsSource ? "; there is only the built-in source, and --channel adds others" : "";
  return new InputError("PackageNotFound", `no source has a package "${name}"${advice}${suggest(name, known)}`);
}

function versionNotFound({ derived }: VersionQuery, problem: string): InputError {
  return derived ? new InputError("VersionNotFound", problem) : fieldError("VersionNotFound", "spec.version", problem);
}

/** `v1.2.3` and `1.2.3` are one version. */
function spellingsOf(version: string): string[] {
  const other = version.startsWith("v") ? version.slice(1) : `v${version}`;
  return isExact(version) && /^v?\d/.test(version) ? [version, other] : [version];
}

/** The folder that a pin names. One called `1.2` is not a range. */
async function folderOf(source: Source, name: string, version: string): Promise<string | undefined> {
  if (!NAME.test(version)) return undefined;
  for (const folder of spellingsOf(version)) {
    if (await source.hasPackage(name, folder)) return folder;
  }
  return undefined;
}

function checkDigest(content: Package, expected: string | undefined, by: string): void {
  if (expected === undefined || expected === content.digest) return;
  throw new InputError(
    "DigestMismatch",
    `${content.location} has digest ${content.digest}, but ${by} wants ${expected}`,
  );
}

function inContext<T>(context: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.reason, `${context}: ${error.message}`) : error;
  }
}
