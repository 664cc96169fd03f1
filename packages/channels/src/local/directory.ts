import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readdirSync, statSync, type Stats } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { checkBytes } from "@chandler/input";
import { InputError, digestOf, messageOf } from "@chandler/object";
import { isChannelName } from "../channel.ts";
import { SAMPLE_VALUES_SUFFIX, SourceUnavailable, type Package, type Source } from "../source.ts";
import { listPackageFolder, type FolderEntry } from "./folder.ts";

const QUIET_MS = 200;
const MAX_WAITS = 25;

/** Channels in a folder. Each call looks at the disk, so an edit counts at once. */
export class DirectorySource implements Source {
  private readonly packages = new Map<string, { stamp: string; content: Package }>();

  constructor(
    private readonly root: string,
    readonly location: string = root,
  ) {}

  readChannel(name: string): Promise<Buffer | undefined> {
    return this.access(() => {
      const stats = this.stat(name);
      if (!stats && lstatSync(join(this.root, name), { throwIfNoEntry: false }))
        throw new InputError("InvalidChannel", `${this.location}/${name}: is a link to nothing`);
      if (!stats?.isFile()) return undefined;
      checkBytes(`${this.location}/${name}`, stats.size);
      return readFileSync(join(this.root, name));
    });
  }

  hasPackage(name: string, version: string): Promise<boolean> {
    return this.access(() => this.stat("packages", name, version)?.isDirectory() ?? false);
  }

  async readPackage(name: string, version: string): Promise<Package | undefined> {
    if (!(await this.hasPackage(name, version))) return undefined;
    const folder = join(this.root, "packages", name, version);
    const entries = await this.settled(folder);
    return this.access(() => {
      const values = this.stat("packages", name, version + SAMPLE_VALUES_SUFFIX);
      const stamp = JSON.stringify([entries, values?.ctimeMs]);
      const known = this.packages.get(folder);
      if (known?.stamp === stamp) return known.content;
      const files = new Map(entries.map(({ path }) => [path, readFileSync(join(folder, path))]));
      const location = join(this.location, "packages", name, version);
      const content: Package = { name, version, files, digest: digestOf(files), location };
      if (values?.isFile()) {
        checkBytes(location + SAMPLE_VALUES_SUFFIX, values.size);
        content.sampleValues = readFileSync(folder + SAMPLE_VALUES_SUFFIX);
      }
      this.packages.set(folder, { stamp, content });
      return content;
    });
  }

  list(what: Parameters<Source["list"]>[0]): Promise<string[]> {
    if ("channels" in what) return this.access(() => this.names([], "file").filter(isChannelName));
    return this.access(() => this.names("packages" in what ? ["packages"] : ["packages", what.versionsOf], "folder"));
  }

  revision(): Promise<string> {
    return this.access(() => {
      const hash = createHash("sha256");
      for (const name of this.names([], "file")) hash.update(`${name}:${this.stat(name)?.ctimeMs}\n`);
      for (const name of this.names(["packages"], "folder")) {
        for (const version of this.names(["packages", name], "folder")) {
          hash.update(`${name}/${version}:${stampOf(join(this.root, "packages", name, version))}\n`);
        }
      }
      return hash.digest("hex");
    });
  }

  /** A package that is read in the middle of a copy or a save would lack objects, and those would be pruned. */
  private async settled(folder: string): Promise<FolderEntry[]> {
    for (let waited = 0; waited < MAX_WAITS; waited++) {
      const entries = await this.access(() => listPackageFolder(folder));
      if (entries.every(({ changedAt }) => Math.abs(Date.now() - changedAt) >= QUIET_MS)) return entries;
      await sleep(QUIET_MS);
    }
    throw new SourceUnavailable(this.location, `${folder} keeps changing`);
  }

  private names(folder: string[], type: "file" | "folder"): string[] {
    if (!this.stat(...folder)?.isDirectory()) return [];
    return readdirSync(join(this.root, ...folder)).filter(
      (name) => !name.startsWith(".") && this.stat(...folder, name)?.isDirectory() === (type === "folder"),
    );
  }

  private stat(...path: string[]): Stats | undefined {
    return statSync(join(this.root, ...path), { throwIfNoEntry: false });
  }

  /** An empty folder counts as unavailable: that is what a volume looks like before it is mounted. */
  private access<T>(read: () => T): Promise<T> {
    try {
      const root = this.stat();
      if (!root?.isDirectory()) throw new Error(root ? "it is a file; name its folder" : absence(this.root));
      if (!this.stat("packages")?.isDirectory()) throw new Error("it has no packages folder");
      return Promise.resolve(read());
    } catch (error) {
      return Promise.reject(
        error instanceof InputError ? error : new SourceUnavailable(this.location, messageOf(error)),
      );
    }
  }
}

/** What is no path is most likely a channel's name, or an address without its scheme. */
function absence(root: string): string {
  const advice = "; a source is a folder or a whole URL, and a channel's name goes in spec.channel";
  return `there is no such folder${/^[./]/.test(root) ? "" : advice}`;
}

/** A faulty package is reported to its own users, and does not make the whole source unavailable. */
function stampOf(folder: string): string {
  try {
    return JSON.stringify(listPackageFolder(folder));
  } catch (error) {
    return messageOf(error);
  }
}
