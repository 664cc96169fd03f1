// What one source has, whatever the others have.
import { Catalog, compareVersions, offeredTo, parseChannel, type ChannelEntry, type Source } from "@chandler/channels";
import { InputError, messageOf } from "@chandler/object";
import { descriptionOf } from "@chandler/render";

/** A chart repository's charts are in every channel. */
export const EVERY_CHANNEL = "*";

/** One package in one source. */
export interface Holding {
  name: string;
  source: Source;
  /** Only the channels that list it. */
  channels: Map<string, ChannelEntry[]>;
  /** Newest first, with those that no channel lists. */
  versions: string[];
  /** Whether the source itself lists the package. A web server does not: only a channel's entry names it. */
  isListed: boolean;
}

export class SourceContents {
  private readonly catalog: Catalog;

  private constructor(
    readonly source: Source,
    private readonly channels: string[],
    /** The packages that its channels name. */
    private readonly named: string[],
  ) {
    this.catalog = new Catalog([source]);
  }

  /** A web server lists no channels, so only `wanted` and stable are found there. A fault in another file is a note. */
  static async read(source: Source, wanted: string, note: (text: string) => void): Promise<SourceContents> {
    if (source.charts) return new SourceContents(source, [EVERY_CHANNEL], []);
    const listed = await source.list({ channels: true });
    const channels = new Map<string, ChannelEntry[]>();
    for (const channel of new Set(["stable", wanted, ...listed.sort()])) {
      try {
        const content = await source.readChannel(channel);
        if (content) channels.set(channel, parseChannel(content, `${source.location}/${channel}`));
      } catch (error) {
        if (channel === wanted || !(error instanceof InputError)) throw error;
        note(messageOf(error));
      }
    }
    const named = [...channels.values()].flat().flatMap(({ name }) => name ?? []);
    return new SourceContents(source, [...channels.keys()], named);
  }

  async names(): Promise<string[]> {
    return [...new Set([...(await this.source.list({ packages: true })), ...this.named])];
  }

  /** Of a chart's entries, only those down to the one that would be selected have their bounds. */
  async holding(name: string, kubeVersion: string | undefined): Promise<Holding | undefined> {
    const { source } = this;
    const channels = new Map<string, ChannelEntry[]>();
    for (const channel of this.channels) {
      const entries = await this.catalog.entriesOf(source, channel, name, { kubeVersion });
      if (entries?.length) channels.set(channel, entries);
    }
    const listed = await source.list({ versionsOf: name });
    const versions = [...new Set([...listed, ...[...channels.values()].flat().map(({ version }) => version)])];
    versions.sort((a, b) => compareVersions(b, a));
    return versions.length > 0 ? { name, source, channels, versions, isListed: listed.length > 0 } : undefined;
  }
}

/** The newest version that a channel offers; if no channel lists the package, the newest that can be pinned. */
export function newestOf({ channels, versions }: Holding, kubeVersion: string | undefined): string | undefined {
  return channels.size > 0 ? offeredTo([...channels.values()].flat(), { kubeVersion })[0]?.version : versions[0];
}

/** The package's description. Nothing is downloaded for it, so a package on a web server has none. */
export async function describe({ name, source, isListed }: Holding, version: string): Promise<string | undefined> {
  if (source.charts) return source.charts.descriptionOf(name, version);
  try {
    const content = isListed ? await source.readPackage(name, version) : undefined;
    return content && descriptionOf(content);
  } catch (error) {
    // One broken package must not hide the others. Asking for it by name shows the fault.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
