import { refOf, type KubeObject, type ObjectRef, type ObjectType } from "@chandler/object";
import type { Connection } from "./connection.ts";
import { Discovery, apiRoot } from "./discovery.ts";
import { ApiError, hasCode, ignoring, isKindMissing } from "./errors.ts";
import { DEFAULT_OPERATOR, Transport, type Request, type TransportOptions } from "./transport.ts";

export const FIELD_MANAGER = "chandler";

/** The objects of one kind to list. With no `namespace`, those of all. */
export interface Selection extends ObjectType {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** For a list: leaves out all of each object but its metadata. */
  metadataOnly?: boolean;
}

/** The field selector for one name. */
export function nameSelector(name: string): string {
  return `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}`;
}

export interface Page<T> {
  items: T[];
  resourceVersion: string;
}

export interface WatchEvent {
  type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  object: KubeObject;
}

/** RFC 6902. */
export type JsonPatch = { op: "add" | "replace" | "remove" | "test"; path: string; value?: unknown }[];

/** How one write is made. */
export interface WriteOptions {
  dryRun?: boolean;
  /** In a step, by default `chandler-steps`, so that an apply takes no field from the package's. */
  fieldManager?: string;
  /** Such as `status`. */
  subresource?: string;
}

/** Reads and writes the objects of one cluster, as plain JSON. A failure rejects with an `ApiError`. */
export interface Client {
  /** The API server's URL. */
  readonly server: string;
  /** @internal The operator that sends the requests, and the user that it impersonates, if any. */
  readonly sender: { operator: string; user?: string };
  /** Such as `v1.34.3`. */
  serverVersion(): Promise<string>;
  /** `undefined` if the object, or its kind, does not exist. */
  get<T extends KubeObject = KubeObject>(ref: ObjectRef): Promise<T | undefined>;
  /** All that match, however many pages they fill. */
  list<T extends KubeObject = KubeObject>(selection: Selection): Promise<T[]>;
  /** Server-side apply, by force. */
  apply<T extends KubeObject>(object: T, options?: WriteOptions): Promise<T>;
  /** A list is a JSON patch, and a mapping a merge patch. */
  patch<T extends KubeObject>(ref: ObjectRef, patch: JsonPatch | object, options?: WriteOptions): Promise<T>;
  /** An object that exists is refused with 409. A subresource, such as an `eviction`, is created under `of`. */
  create<T extends KubeObject>(object: T, options?: WriteOptions & { of?: ObjectRef }): Promise<T>;
  /** Replaces the object. A stale `resourceVersion` is refused with 409. */
  update<T extends KubeObject>(object: T, options?: WriteOptions): Promise<T>;
  /** With `uid`, an object that has taken the name meanwhile is refused with 409. An absent object is no error. */
  delete(ref: ObjectRef, preconditions?: { uid?: string; resourceVersion?: string }): Promise<void>;
}

const METADATA_LIST = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

const PAGE_SIZE = 250;

/** A watch that outlives its own timeout by this long counts as dead. */
const WATCH_GRACE_MS = 3_000;

export class KubeClient implements Client {
  readonly transport: Transport;
  readonly discovery: Discovery;

  constructor(connection: Connection, options: TransportOptions = {}, discovery?: Discovery) {
    this.transport = new Transport(connection, options);
    this.discovery = discovery ?? new Discovery(this.transport);
  }

  get server(): string {
    return this.transport.connection.server;
  }

  get sender(): Client["sender"] {
    const { operator = DEFAULT_OPERATOR, user } = this.transport.options;
    return { operator, user };
  }

  /** The same connections and discovery, with other options. */
  with(options: TransportOptions): KubeClient {
    return new KubeClient(this.transport.connection, { ...this.transport.options, ...options }, this.discovery);
  }

  async serverVersion(): Promise<string> {
    return (await this.transport.json<{ gitVersion: string }>({ method: "GET", path: "/version" })).gitVersion;
  }

  get<T extends KubeObject = KubeObject>(ref: ObjectRef): Promise<T | undefined> {
    return this.read<T>(ref).catch(ignoring(404));
  }

  /** Like `get`, but throws if the object does not exist. */
  read<T extends KubeObject = KubeObject>(ref: ObjectRef): Promise<T> {
    return this.send<T>(ref, { method: "GET" });
  }

  async list<T extends KubeObject = KubeObject>(selection: Selection): Promise<T[]> {
    return (await this.snapshot(selection, (item) => item as T)).items;
  }

  /** All that match, as of one moment. `shrink` gets each page's items as they arrive. */
  async snapshot<T>(selection: Selection, shrink: (item: KubeObject) => T): Promise<Page<T>> {
    let [items, size, next] = [[] as T[], PAGE_SIZE, undefined as string | undefined];
    for (;;) {
      try {
        const page = await this.page(selection, size, next);
        for (const item of page.items) items.push(shrink(item));
        if (!page.next) return { items, resourceVersion: page.resourceVersion };
        next = page.next;
      } catch (error) {
        if (!next || !hasCode(error, 410)) throw error;
        // etcd was compacted meanwhile. As in client-go, the second list has no pages, so that it cannot expire.
        [items, size, next] = [[], 0, undefined];
      }
    }
  }

  /** Gives no object twice, however long the caller takes. If that is very long, later pages are of a later moment. */
  async *pages<T extends KubeObject = KubeObject>(selection: Selection, size = PAGE_SIZE): AsyncGenerator<Page<T>> {
    let next: string | undefined;
    do {
      const page = await this.page<T>(selection, size, next).catch((error: unknown) => {
        if (!hasCode(error, 410) || !error.continueToken) throw error;
        return this.page<T>(selection, size, error.continueToken);
      });
      next = page.next;
      yield page;
    } while (next);
  }

  private async page<T extends KubeObject>(
    selection: Selection,
    size: number,
    token?: string,
  ): Promise<Page<T> & { next?: string }> {
    const { apiVersion, kind, labelSelector, fieldSelector } = selection;
    const query = { labelSelector, fieldSelector, limit: size > 0 ? String(size) : undefined, continue: token };
    const { items, metadata } = await this.send<{
      items: T[] | null;
      metadata: { resourceVersion: string; continue?: string };
    }>(selection, { method: "GET", query, accept: selection.metadataOnly ? METADATA_LIST : undefined });
    return {
      // Items of built-in kinds come without their type.
      items: (items ?? []).map((item) => ({ ...item, apiVersion, kind })),
      resourceVersion: metadata.resourceVersion,
      next: metadata.continue,
    };
  }

  async *watch(selection: Selection, resourceVersion: string, seconds: number): AsyncGenerator<WatchEvent> {
    const { labelSelector, fieldSelector } = selection;
    const watching = { watch: "1", allowWatchBookmarks: "true", resourceVersion, timeoutSeconds: String(seconds) };
    for await (const line of this.transport.lines({
      method: "GET",
      path: await this.pathOf(selection),
      query: { labelSelector, fieldSelector, ...watching },
      timeoutMs: seconds * 1000 + WATCH_GRACE_MS,
    })) {
      const event = JSON.parse(line) as WatchEvent | { type: "ERROR"; object: { code: number } };
      if (event.type === "ERROR") throw new ApiError(event.object.code, event.object);
      yield event;
    }
  }

  apply<T extends KubeObject>(object: T, options: WriteOptions = {}): Promise<T> {
    const query = { ...this.writeQuery(options), force: "true" };
    const request = { method: "PATCH", contentType: "application/apply-patch+yaml", body: object, query } as const;
    return this.send<T>(refOf(object), request, options.subresource);
  }

  patch<T extends KubeObject>(ref: ObjectRef, patch: JsonPatch | object, options: WriteOptions = {}): Promise<T> {
    const contentType = `application/${Array.isArray(patch) ? "json" : "merge"}-patch+json`;
    const request = { method: "PATCH", contentType, body: patch, query: this.writeQuery(options) } as const;
    return this.send<T>(ref, request, options.subresource);
  }

  create<T extends KubeObject>(object: T, options: WriteOptions & { of?: ObjectRef } = {}): Promise<T> {
    const target = options.of ?? { ...refOf(object), name: options.subresource && object.metadata.name };
    const request = { method: "POST", body: object, query: this.writeQuery(options) } as const;
    return this.send<T>(target, { ...request, ref: options.of ?? refOf(object) }, options.subresource);
  }

  update<T extends KubeObject>(object: T, options: WriteOptions = {}): Promise<T> {
    return this.send<T>(
      refOf(object),
      { method: "PUT", body: object, query: this.writeQuery(options) },
      options.subresource,
    );
  }

  async delete(
    ref: ObjectRef,
    preconditions: { uid?: string; resourceVersion?: string } = {},
    propagationPolicy: "Background" | "Orphan" = "Background",
  ): Promise<void> {
    // The server reads a deletion's options from its body alone.
    const body = {
      propagationPolicy,
      preconditions,
      dryRun: this.transport.options.dryRun ? ["All"] : undefined,
    };
    await this.send(ref, { method: "DELETE", body }).catch(ignoring(404));
  }

  private writeQuery(options: WriteOptions): Record<string, string | undefined> {
    const { dryRun, fieldManager = this.transport.options.fieldManager ?? FIELD_MANAGER } = options;
    return { fieldManager, dryRun: dryRun ? "All" : undefined };
  }

  private async send<T>(target: Target, request: Omit<Request, "path">, subresource?: string): Promise<T> {
    const path = (await this.pathOf(target)) + (subresource ? `/${subresource}` : "");
    const { confinedTo } = this.transport.options;
    const changesObject = request.method !== "GET" && target.name !== undefined;
    if (confinedTo && changesObject && !path.startsWith(`${apiRoot(target.apiVersion)}/namespaces/${confinedTo}/`))
      throw new ApiError(403, {
        reason: "Forbidden",
        message: `not written: it is outside the namespace ${confinedTo}`,
      });
    try {
      const ref = changesObject ? (target as ObjectRef) : undefined;
      return await this.transport.json<T>({ ref, ...request, path });
    } catch (error) {
      if (isKindMissing(error)) this.discovery.forget(target.apiVersion);
      throw error;
    }
  }

  private async pathOf(target: Target): Promise<string> {
    const resource = await this.discovery.find(target);
    if (!resource) {
      throw new ApiError(404, { reason: "NotFound", message: `${target.apiVersion} ${target.kind} is not served` });
    }
    const scope = resource.namespaced && target.namespace ? ["namespaces", target.namespace] : [];
    const steps = [...scope, resource.name, ...(target.name ? [target.name] : [])];
    return `${apiRoot(target.apiVersion)}/${steps.map(encodeURIComponent).join("/")}`;
  }
}

type Target = ObjectType & { namespace?: string; name?: string };
