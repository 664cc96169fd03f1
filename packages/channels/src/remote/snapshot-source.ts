import { InputError, messageOf, sha256 } from "@chandler/object";
import { SIDECARS } from "../channel.ts";
import { TrustedKeys } from "../signing/keys.ts";
import { SourceUnavailable, type Package, type Source } from "../source.ts";
import { ContentCache } from "./content-cache.ts";
import { Snapshot } from "./snapshot.ts";
import type { Tree } from "./tree.ts";

export interface Fetched {
  /** A commit or a digest. */
  id: string;
  tree: Tree;
}

/** A place that gives all its content at once: a git repository, or a registry. */
export interface Remote {
  readonly location: string;
  /** The current commit or digest, found without downloading the content. */
  head(): Promise<string>;
  fetch(head: string): Promise<Fetched>;
  /** Whether a signature covers the whole. */
  isSigned?(id: string, keys: TrustedKeys): Promise<boolean>;
}

interface State {
  id: string;
  revision: string;
  snapshot: Snapshot;
  /** Its files' own signatures have been enough so far, so no poll looks for a signature of the whole. */
  filesSuffice: boolean;
}

/** Answers from memory. Only the first use and each poll reach the remote. */
export class SnapshotSource implements Source {
  readonly location: string;
  private readonly cache = new ContentCache();
  private state: State | undefined;
  private outage: SourceUnavailable | undefined;
  private polling: Promise<State> | undefined;
  /** Content that was refused is not downloaded again. */
  private refused: { head: string; error: InputError } | undefined;

  constructor(
    private readonly remote: Remote,
    private readonly keyFiles: string[] = [],
  ) {
    this.location = remote.location;
  }

  get signsEachChannel(): boolean {
    return this.state?.snapshot.keys !== undefined;
  }

  async readChannel(name: string): Promise<Buffer | undefined> {
    return (await this.snapshot()).readChannel(name).catch((error: unknown) => {
      this.noteUnsigned();
      throw error;
    });
  }

  noteUnsigned(): void {
    if (this.state) this.state.filesSuffice = false;
  }

  async readPackage(name: string, version: string): Promise<Package | undefined> {
    return (await this.snapshot()).readPackage(name, version);
  }

  async hasPackage(name: string, version: string): Promise<boolean> {
    return (await this.snapshot()).hasPackage(name, version);
  }

  async list(what: Parameters<Source["list"]>[0]): Promise<string[]> {
    return (await this.snapshot()).list(what);
  }

  async revision(): Promise<string> {
    return (await this.poll()).revision;
  }

  private async snapshot(): Promise<Snapshot> {
    if (this.outage) throw this.outage;
    return (this.state ?? (await this.poll())).snapshot;
  }

  private poll(): Promise<State> {
    return (this.polling ??= this.look()
      .then(
        (state) => {
          this.outage = undefined;
          return (this.state = state);
        },
        (error) => {
          throw (this.outage = new SourceUnavailable(this.location, messageOf(error)));
        },
      )
      .finally(() => (this.polling = undefined)));
  }

  private async look(): Promise<State> {
    const { state, remote } = this;
    const keys = this.keyFiles.length > 0 ? new TrustedKeys(this.keyFiles) : undefined;
    const head = await remote.head();
    const revisionOf = (id: string, whole: boolean): string =>
      keys ? `${id} ${whole ? "signed" : "unsigned"} ${sha256(keys.stamp)}` : id;
    if (state?.revision === revisionOf(head, true)) return state;
    if (state?.filesSuffice && state.revision === revisionOf(head, false)) return state;

    const { id, tree } = state?.id === head ? { id: head, tree: state.snapshot.tree } : await this.download(head);
    const whole = !keys || ((await remote.isSigned?.(id, keys)) ?? false);
    const revision = revisionOf(id, whole);
    if (state?.revision === revision) return state;
    const snapshot = new Snapshot(this.location, tree, this.cache, whole ? undefined : keys);
    const filesSuffice = tree.names("file").some((name) => SIDECARS.some((suffix) => name.endsWith(suffix)));
    return { id, revision, snapshot, filesSuffice };
  }

  private async download(head: string): Promise<Fetched> {
    if (this.refused?.head === head) throw this.refused.error;
    try {
      const { id, tree } = await this.remote.fetch(head);
      const root = [tree, tree.within("channels"), tree.unwrapped("packages")].find((each) => each?.within("packages"));
      if (root) return { id, tree: root };
      throw new InputError("InvalidPackage", "it has no packages folder");
    } catch (error) {
      if (error instanceof InputError && error.reason !== "InvalidFlag") this.refused = { head, error };
      throw error;
    }
  }
}
