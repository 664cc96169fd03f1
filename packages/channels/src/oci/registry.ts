import { MiB } from "@chandler/input";
import { blobDigest, isRecord, listAt, textAt, tryParseJson } from "@chandler/object";
import type { Reply } from "../network/http.ts";
import { DIGEST_PATTERN } from "../versions.ts";
import type { Reference } from "./reference.ts";
import { Session, type Actions, type RegistryOptions } from "./session.ts";

export { RegistryError, type RegistryOptions } from "./session.ts";

export interface Descriptor {
  mediaType: string;
  digest: string;
  size: number;
}

export const MANIFEST_TYPE = "application/vnd.oci.image.manifest.v1+json";
export const INDEX_TYPE = "application/vnd.oci.image.index.v1+json";
const DOCKER_TYPES = ["v2", "list.v2"].map((kind) => `application/vnd.docker.distribution.manifest.${kind}+json`);
const ACCEPT = { accept: [MANIFEST_TYPE, INDEX_TYPE, ...DOCKER_TYPES].join(", ") };
const DIGEST = new RegExp(DIGEST_PATTERN);
const PAGE = { maxBytes: 4 * MiB };
const MAX_PAGES = 2000;
const MAX_LIST_BYTES = 64 * MiB;
const MAX_UPLOADS = 3;

/** One repository of a registry, by the OCI distribution API. Whatever has a digest is hashed on arrival. */
export class Registry {
  private readonly session: Session;

  constructor(
    readonly reference: Reference,
    options: RegistryOptions,
    actions: Actions = "pull",
  ) {
    this.session = new Session(reference, options, actions);
  }

  async digestOf(name: string): Promise<string | undefined> {
    const reply = await this.session.send(`manifests/${name}`, { method: "HEAD", headers: ACCEPT }, [200, 404, 405]);
    const digest = reply.header("docker-content-digest") ?? "";
    if (reply.status === 404) return undefined;
    return DIGEST.test(digest) ? digest : (await this.manifest(name))?.digest;
  }

  async manifest(name: string): Promise<(Descriptor & { value: unknown }) | undefined> {
    const reply = await this.session.send(`manifests/${name}`, { headers: ACCEPT, maxBytes: 4 * MiB }, [200, 404]);
    if (reply.status === 404) return undefined;
    const value = tryParseJson(reply.body);
    if (value === undefined) throw new Error("it answers with something else than a manifest; is it a registry?");
    const digest = name.startsWith("sha256:") ? checked(reply.body, name) : blobDigest(reply.body);
    return { mediaType: textAt(value, "mediaType") ?? MANIFEST_TYPE, digest, size: reply.body.length, value };
  }

  async blob(descriptor: unknown, maxBytes: number): Promise<Buffer> {
    const digest = digestIn(descriptor);
    if (!digest) throw new Error("its manifest names a layer with no SHA-256 digest");
    const { body } = await this.session.send(`blobs/${digest}`, { maxBytes }, [200]);
    checked(body, digest);
    return body;
  }

  /** `undefined` if the registry has no such API. */
  async referrers(digest: string): Promise<unknown[] | undefined> {
    const reply = await this.session.send(`referrers/${digest}`, PAGE, [200, 400, 404, 405, 406]);
    return reply.status === 200 && isRecord(tryParseJson(reply.body)) ? this.readPages(reply, "manifests") : undefined;
  }

  /** None if there is no such repository. */
  tags(): Promise<string[]> {
    return this.listAll("tags/list", "tags");
  }

  /** The paths of all repositories in the registry. */
  repositories(): Promise<string[]> {
    return this.listAll("/v2/_catalog", "repositories", "registry:catalog:*");
  }

  async putBlob(mediaType: string, body: Buffer): Promise<Descriptor> {
    const descriptor = { mediaType, digest: blobDigest(body), size: body.length };
    for (let uploads = 1; ; uploads++) {
      const stored = await this.session.send(`blobs/${descriptor.digest}`, { method: "HEAD" }, [200, 404]);
      if (stored.status === 200) return descriptor;
      const started = await this.session.send("blobs/uploads/", { method: "POST" }, [202]);
      const url = new URL(started.header("location") ?? "", started.url);
      url.search += `${url.search && "&"}digest=${descriptor.digest}`;
      // An attempt that broke off, or whose answer was lost, has used up the upload. Then it starts over.
      const spent = uploads < MAX_UPLOADS ? [400, 404, 416] : [];
      const headers = { "content-type": "application/octet-stream" };
      const { status } = await this.session.send(url.href, { method: "PUT", headers, body }, [201, ...spent]);
      if (status === 201) return descriptor;
    }
  }

  /** With no tag, it is stored under its digest alone. */
  async putManifest(manifest: { mediaType: string; [field: string]: unknown }, tag?: string): Promise<Descriptor> {
    const { mediaType } = manifest;
    const body = Buffer.from(JSON.stringify({ schemaVersion: 2, ...manifest }));
    const digest = blobDigest(body);
    await this.session.send(
      `manifests/${tag ?? digest}`,
      { method: "PUT", headers: { "content-type": mediaType }, body },
      [200, 201],
    );
    return { mediaType, digest, size: body.length };
  }

  private async listAll(path: string, field: string, scope?: string): Promise<string[]> {
    const first = await this.session.send(path, PAGE, [200, 404], scope);
    const items = first.status === 404 ? [] : await this.readPages(first, field, scope);
    return items.filter((item) => typeof item === "string");
  }

  private async readPages(first: Reply, field: string, scope?: string): Promise<unknown[]> {
    const pages: unknown[][] = [];
    for (let reply = first, bytes = 0; pages.length < MAX_PAGES && bytes < MAX_LIST_BYTES;) {
      const page = tryParseJson(reply.body);
      if (!isRecord(page)) throw new Error(`it answers with something else than a list of ${field}; is it a registry?`);
      pages.push(listAt(page, field));
      bytes += reply.body.length;
      const next = /<([^>]+)>[^,]*\brel="?next/.exec(reply.header("link") ?? "")?.[1];
      if (!next) return pages.flat();
      // A registry behind a proxy may name itself wrongly, so only the path and the query count.
      const { pathname, search } = new URL(next, reply.url);
      reply = await this.session.send(reply.url.origin + pathname + search, PAGE, [200], scope);
    }
    throw new Error(`its list of ${field} has more than ${MAX_PAGES} pages, or ${MAX_LIST_BYTES / MiB} MiB`);
  }
}

export function digestIn(descriptor: unknown): string | undefined {
  return textAt(descriptor, "digest")?.match(DIGEST)?.[0];
}

function checked(content: Buffer, digest: string): string {
  if (blobDigest(content) !== digest) throw new Error(`what the registry gives for ${digest} has another digest`);
  return digest;
}
