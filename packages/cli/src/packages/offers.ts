// What the sources offer: every package, or one in detail.
import { Catalog, isExact, isSameVersion, offeredTo, packageNotFound } from "@chandler/channels";
import type { ChannelEntry, Source } from "@chandler/channels";
import type { AddonKind } from "@chandler/declarative";
import { isComposite } from "@chandler/declarative/engine";
import { descriptionOf, isChart, listParameters, type Parameter } from "@chandler/render";
import pLimit from "p-limit";
import { shadowsOn, winnerOf, type Shadow } from "./shadows.ts";
import { SourceContents, describe, newestOf, type Holding } from "./source-contents.ts";

export interface Query {
  sources: Source[];
  kinds: readonly AddonKind[];
  /** The channel to select from. */
  channel: string;
  kubeVersion?: string;
  note: (text: string) => void;
}

/** One package of one source. */
export interface PackageSummary {
  name: string;
  /** The newest that a channel offers. Absent if each is withdrawn, or unsuitable. */
  version?: string;
  channels: string[];
  /** The kind of resource that installs it. */
  kind?: string;
  source: string;
  description?: string;
  shadowed: Shadow[];
}

export interface VersionSummary extends Omit<ChannelEntry, "name"> {
  source: string;
  /** Those that list it with these bounds. With none, it can only be pinned. */
  channels: string[];
  shadowed: Shadow[];
  selected: boolean;
}

export interface PackageDetails {
  name: string;
  kind?: string;
  /** Whether the kind has fields of its own for it. */
  hasOwnKind: boolean;
  channel: string;
  kubeVersion?: string;
  /** What a new addon with no `spec.version` would get. */
  selected?: string;
  versions: VersionSummary[];
  /** The rest is of this version. */
  version: string;
  description?: string;
  isChart: boolean;
  parameters: Parameter[];
}

/** A registry answers for one chart, or one version, at a time. */
const inTurn = pLimit(8);

export async function listPackages(query: Query): Promise<PackageSummary[]> {
  const { kinds, kubeVersion } = query;
  const [catalog, contents] = [new Catalog(query.sources), await contentsOf(query)];
  const names = await Promise.all(contents.map((each) => each.names()));
  for (const [at, { source }] of contents.entries())
    if (names[at]?.length === 0) query.note(`${source.location} lists no packages; ask for one by name`);

  const summarize = async (name: string): Promise<PackageSummary[]> => {
    const holdings = await holdingsOf(name, contents, kubeVersion);
    const usable = await catalog.sourcesOf(name);
    return Promise.all(
      holdings.map(async (holding) => {
        const version = newestOf(holding, kubeVersion);
        return {
          ...{ name, version, channels: [...holding.channels.keys()] },
          kind: usable.includes(holding.source) ? kindOf(name, kinds) : undefined,
          source: holding.source.location,
          description: await describe(holding, version ?? holding.versions[0] ?? ""),
          shadowed: shadowsOn(holding, holdings, usable),
        };
      }),
    );
  };
  return (await inTurn.map([...new Set(names.flat())].sort(), summarize)).flat();
}

/** `asked` is a version or a range. Only the one version whose parameters are shown is downloaded. */
export async function showPackage(name: string, asked: string | undefined, query: Query): Promise<PackageDetails> {
  const { kinds, channel, kubeVersion } = query;
  const [catalog, contents] = [new Catalog(query.sources), await contentsOf(query)];
  const holdings = await holdingsOf(name, contents, kubeVersion);
  if (holdings.length === 0) {
    const names = (await Promise.all(contents.map((each) => each.names()))).flat();
    throw packageNotFound(name, names, query.sources);
  }
  const usable = await catalog.sourcesOf(name);
  const winner = winnerOf(channel, holdings, usable);
  const entries = winner && (winner.channels.get(channel) ?? [...winner.channels.values()].flat());
  const selected = offeredTo(entries ?? [], { kubeVersion })[0]?.version;

  const versions: VersionSummary[] = [];
  for (const holding of holdings) {
    const shadows = shadowsOn(holding, holdings, usable);
    for (const each of await versionsOf(holding)) {
      const isInChannel = holding.source.charts !== undefined || each.channels.includes(channel);
      versions.push({
        ...{ ...each, source: holding.source.location },
        shadowed: holding.source.charts ? shadows : shadows.filter((shadow) => each.channels.includes(shadow.channel)),
        selected: holding === winner && isInChannel && each.version === selected,
      });
    }
  }

  const known = holdings.filter(({ source }) => usable.includes(source)).flatMap((holding) => holding.versions);
  const isPin = asked !== undefined && isExact(asked);
  const pin = isPin ? known.find((each) => isSameVersion(each, asked)) : asked || selected ? undefined : known[0];
  // As the installed version, one that is withdrawn or out of bounds can be read too.
  const wanted = { package: name, channel, version: pin ?? asked, installed: pin, kubeVersion, derived: true };
  const { package: content } = await catalog.resolve(wanted);
  return {
    ...{ name, kind: kindOf(name, kinds), hasOwnKind: ownKindOf(name, kinds) !== undefined },
    ...{ channel, kubeVersion, selected, versions, version: content.version },
    ...{ description: descriptionOf(content), isChart: isChart(content), parameters: listParameters(content) },
  };
}

function contentsOf({ sources, channel, note }: Query): Promise<SourceContents[]> {
  return Promise.all(sources.map((source) => SourceContents.read(source, channel, note)));
}

async function holdingsOf(name: string, contents: SourceContents[], kubeVersion?: string): Promise<Holding[]> {
  const holdings = await Promise.all(contents.map((each) => each.holding(name, kubeVersion)));
  return holdings.filter((holding) => holding !== undefined);
}

type Version = Omit<VersionSummary, "source" | "shadowed" | "selected">;

/** A version comes once for each set of bounds that the channels give it. */
async function versionsOf({ name, source, channels, versions }: Holding): Promise<Version[]> {
  const byVersion = [...channels].map(
    ([channel, entries]) => [channel, new Map(entries.toReversed().map((entry) => [entry.version, entry]))] as const,
  );
  const summarize = async (version: string): Promise<Version[]> => {
    const chart = await source.charts?.entryOf(name, version);
    const byTerms = new Map<string, Version>();
    for (const [channel, entries] of byVersion.filter(([, entries]) => entries.has(version))) {
      const terms = termsOf(version, chart ?? entries.get(version));
      const key = JSON.stringify(terms);
      byTerms.set(key, { ...terms, channels: [...(byTerms.get(key)?.channels ?? []), channel] });
    }
    return byTerms.size > 0 ? [...byTerms.values()] : [{ ...termsOf(version, chart), channels: [] }];
  };
  return (await inTurn.map(versions, summarize)).flat();
}

function termsOf(version: string, entry: Partial<ChannelEntry> = {}): Omit<Version, "channels"> {
  const { kubernetes, upgradeFrom, withdrawn, digest } = entry;
  return { version, kubernetes, upgradeFrom, withdrawn, digest };
}

function ownKindOf(name: string, kinds: readonly AddonKind[]): AddonKind | undefined {
  return kinds.find(({ packageName, packages }) => packageName === name || packages?.includes(name));
}

/** Any other package is for the kind whose resources name theirs. */
function kindOf(name: string, kinds: readonly AddonKind[]): string | undefined {
  return (ownKindOf(name, kinds) ?? kinds.find((kind) => !kind.packageName && !kind.packages && !isComposite(kind)))
    ?.kind;
}
