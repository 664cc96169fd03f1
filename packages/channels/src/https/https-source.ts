import { sha256 } from "@chandler/object";
import { unpackArchive } from "../remote/archive.ts";
import { ContentCache } from "../remote/content-cache.ts";
import type { DownloadOptions } from "../network/download.ts";
import { TrustedKeys } from "../signing/keys.ts";
import { checkChannel } from "../signing/sidecars.ts";
import { SourceUnavailable, type Package, type Source } from "../source.ts";
import { Site, type Known } from "./site.ts";
import { Watchlist, type Stamped } from "./watchlist.ts";

interface ChannelFiles extends Stamped {
  /** The channel's own file, under "", and its signatures, by suffix. */
  files: Map<string, Known<Buffer> | undefined>;
}

/** A package's stamp is its digest. */
interface PackageFile extends Stamped, Known<string> {
  path: string;
}

/** Channels on a web server. Each file is fetched when it is first asked for, and watched from then on. */
export class HttpsSource implements Source {
  readonly location: string;
  readonly signsEachChannel: boolean;
  readonly layout = "on a web server, a package is VERSION.tar.gz or VERSION/manifest.yaml";
  private readonly site: Site;
  private readonly watchlist: Watchlist;
  private readonly cache = new ContentCache();

  constructor(
    base: URL,
    options: DownloadOptions = {},
    private readonly keyFiles: string[] = [],
  ) {
    this.site = new Site(base, options);
    this.location = this.site.location;
    this.signsEachChannel = keyFiles.length > 0;
    this.watchlist = new Watchlist(this.location);
    // Gives the poll a file to request before any addon has asked for one.
    this.watchlist.watch<ChannelFiles>("stable", (earlier) => this.loadChannel("stable", earlier));
  }

  async readChannel(name: string): Promise<Buffer | undefined> {
    const channel = await this.watchlist.read<ChannelFiles>(name, (earlier) => this.loadChannel(name, earlier));
    if (channel) return channel.files.get("")?.value;
    // A wrong path, a deployment under way or a denied request gives 404 for every file, so a 404 counts only if stable
    // exists.
    if (name !== "stable" && (await this.readChannel("stable"))) return undefined;
    const advice =
      "check the URL, and put helm+ before that of a chart repository; " +
      'a site of channels must have this file, even if it only says "manifests: []"';
    throw new SourceUnavailable(this.location, `stable was not found; ${advice}`);
  }

  async hasPackage(name: string, version: string): Promise<boolean> {
    return (await this.findPackage(`packages/${name}/${version}`)) !== undefined;
  }

  async readPackage(name: string, version: string): Promise<Package | undefined> {
    const folder = `packages/${name}/${version}`;
    for (let tries = 0; tries < 3; tries++) {
      const found = await this.findPackage(folder);
      if (!found) return undefined;
      const files = this.cache.get(found.value);
      const location = `${this.location}/${folder}`;
      if (files) return { name, version, files, digest: found.value, location, needsDigest: this.signsEachChannel };
      this.watchlist.forget(folder, found);
    }
    throw new SourceUnavailable(this.location, "more of its packages are in use than its cache can hold");
  }

  /** A web server lists nothing. */
  list(): Promise<string[]> {
    return Promise.resolve([]);
  }

  revision(): Promise<string> {
    return this.watchlist.poll();
  }

  private async loadChannel(name: string, earlier: ChannelFiles | undefined): Promise<ChannelFiles | undefined> {
    const files: ChannelFiles["files"] = new Map();
    const get = async (suffix: string): Promise<Buffer | undefined> => {
      files.set(suffix, await this.site.get(name + suffix, earlier?.files.get(suffix), (content) => content));
      return files.get(suffix)?.value;
    };
    const content = await get("");
    if (this.signsEachChannel)
      await checkChannel(`${this.location}/${name}`, content, new TrustedKeys(this.keyFiles), get);
    const bytes = [...files.values()].reduce((sum, file) => sum + (file?.value.length ?? 0), 0);
    return content && { files, bytes, stamp: sha256(content) };
  }

  private findPackage(folder: string): Promise<PackageFile | undefined> {
    return this.watchlist.read<PackageFile>(folder, async (earlier, wanted) => {
      for (const path of [`${folder}.tar.gz`, `${folder}/manifest.yaml`]) {
        // If a reader waits for content that has left the cache, the request must not be conditional.
        const usable = earlier?.path === path && (!wanted || this.cache.get(earlier.value));
        const known = await this.site.get(path, usable ? earlier : undefined, (content) => this.store(path, content));
        if (known) return { ...known, path, stamp: known.value };
      }
      return undefined;
    });
  }

  private async store(path: string, content: Buffer): Promise<string> {
    const files = path.endsWith(".tar.gz")
      ? await unpackArchive(content, `${this.location}/${path}`)
      : new Map([["manifest.yaml", content]]);
    return this.cache.add(files).digest;
  }
}
