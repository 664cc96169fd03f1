import type { Files } from "@chandler/object";
import type { ChannelEntry } from "./channel.ts";

/** The location of the channels that come with the operator. */
export const BUILT_IN = "built-in";

export interface Package {
  name: string;
  version: string;
  files: Files;
  digest: string;
  /** Where its folder is, for messages. */
  location: string;
  /** It may be used only if a signed channel file lists its digest. */
  needsDigest?: boolean;
  /** In a folder source, the values to check a chart with. They lie beside the package, so its digest does not cover them. */
  sampleValues?: Buffer;
}

/** After the name of a package's folder, that of its `sampleValues`. */
export const SAMPLE_VALUES_SUFFIX = ".sample-values.yaml";

/** What a chart repository has in place of channel files. Each of its charts is in every channel. */
export interface Charts {
  /** The built-in packages whose place its charts may take. */
  readonly overrides: readonly string[];
  /** The entry has no digest, since only a download gives a package's. */
  entryOf(name: string, version: string): Promise<ChannelEntry | undefined>;
  /** As its Chart.yaml has it, with no download. */
  descriptionOf(name: string, version: string): Promise<string | undefined>;
}

/** A place that holds channel files and packages. It answers `undefined` only for what it certainly lacks. */
export interface Source {
  readonly location: string;
  /** Only its channel files are signed, so its packages, and even their absence, cannot be trusted by themselves. */
  readonly signsEachChannel?: boolean;
  /** Where it looks for a package, if not in a folder, for messages. */
  readonly layout?: string;
  /** Present if it is a chart repository. `Catalog.entriesOf` gives a package's entries in any source. */
  readonly charts?: Charts;
  readChannel(name: string): Promise<Buffer | undefined>;
  readPackage(name: string, version: string): Promise<Package | undefined>;
  hasPackage(name: string, version: string): Promise<boolean>;
  /** What can be listed of the source, for suggestions. */
  list(what: { channels: true } | { packages: true } | { versionsOf: string }): Promise<string[]>;
  /** Hears that something of it was refused for want of a signature, which the next poll may then look for. */
  noteUnsigned?(): void;
  /** Polls. The value changes whenever what has been read may have. The other methods prefer what is cached. */
  revision(): Promise<string>;
}

/** The source cannot be read now. A later source must not be used in its place. */
export class SourceUnavailable extends Error {
  override name = "SourceUnavailable";

  constructor(location: string, cause: string) {
    super(`the channel source ${location} is unavailable: ${cause}`);
  }
}
