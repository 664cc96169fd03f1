// Helm never gets a cluster's credentials. It asks this loopback server, which answers from a view, and only reads.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { getField, groupOf, listAt, secretValues } from "@chandler/object";
import type { ClusterView, Lookup } from "./types.ts";

const RESOURCE = /^\/(?:api\/(v1)|apis\/([^/]+\/[^/]+))(?:(?:\/namespaces\/([^/]+))?\/([^/]+)(?:\/([^/]+))?)?$/;
const DISCOVERY = "APIGroupDiscoveryList";

export class ViewServer {
  readonly lookups: Lookup[] = [];
  /** The values of the Secrets that were read. */
  readonly secrets: string[] = [];
  /** The first error of the view. Helm's own account of it says less. */
  failure: Error | undefined;
  /** Other users of the machine cannot guess this. A token would not do, since helm sends none over plain HTTP. */
  private readonly prefix = `/${randomUUID()}`;
  /** Each run of helm gets the same answers, so that only what is generated differs between them. */
  private readonly answers = new Map<string, Promise<object | undefined>>();

  private readonly server = createServer((request, response) => {
    const send = (code: number, body: object): void => {
      const type = getField(body, "kind") === DISCOVERY ? discoveryTypeIn(request) : "application/json";
      response.writeHead(code, { "Content-Type": type }).end(JSON.stringify(body));
    };
    const refuse = (code: number, reason: string): void =>
      send(code, { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message: reason });
    this.answer(request).then(
      (body) => (body ? send(200, body) : refuse(404, "NotFound")),
      (error: Error) => ((this.failure ??= error), refuse(403, "Forbidden")),
    );
  });

  constructor(private readonly view: ClusterView) {}

  /** Gives a kubeconfig that leads here. */
  async start(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    const server = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${this.prefix}`;
    return JSON.stringify({
      ...{ apiVersion: "v1", kind: "Config", "current-context": "view" },
      clusters: [{ name: "view", cluster: { server } }],
      contexts: [{ name: "view", context: { cluster: "view" } }],
    });
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage): Promise<object | undefined> {
    const { method, url = "" } = request;
    if (method !== "GET" || !url.startsWith(`${this.prefix}/`)) return undefined;
    const [path = ""] = url.slice(this.prefix.length).split("?");
    const { version, apis } = this.view;
    if (path === "/version") return version;
    // A `lookup` of an unknown kind also ends up at /api, but does not accept discovery's format.
    if (/^\/apis?$/.test(path)) return discoveryTypeIn(request) ? discoveryOf(apis, path === "/api") : undefined;

    const [, core, apiVersion = core, namespace, resource, name] = RESOURCE.exec(path) ?? [];
    if (!apiVersion) return undefined;
    // With no cluster, an unknown API is only one more thing that `lookup` does not find.
    const resources = apis.get(apiVersion) ?? (this.view.read ? undefined : []);
    if (!resource) return resources && { kind: "APIResourceList", groupVersion: apiVersion, resources };
    const kind = resources?.find((each) => each.name === resource)?.kind;
    if (!kind) return undefined;
    const answer =
      this.answers.get(path) ??
      this.read({
        ...{ apiVersion, kind, apiGroup: groupOf(apiVersion), resource, verb: name ? "get" : "list" },
        namespace: namespace && decodeURIComponent(namespace),
        name: name && decodeURIComponent(name),
      });
    this.answers.set(path, answer);
    return answer;
  }

  private async read(lookup: Lookup): Promise<object | undefined> {
    this.lookups.push(lookup);
    const found = await this.view.read?.(lookup);
    for (const value of secretValues([found, ...listAt(found, "items")])) this.secrets.push(value);
    return found;
  }
}

function discoveryTypeIn({ headers }: IncomingMessage): string | undefined {
  return headers.accept?.split(",").find((type) => type.includes(DISCOVERY));
}

/** Aggregated discovery, which spares helm a request for each API. */
function discoveryOf(apis: ClusterView["apis"], isCore: boolean): object {
  const groups = new Map<string, object[]>();
  for (const [apiVersion, served] of apis) {
    const [group, version] = [groupOf(apiVersion), apiVersion.split("/").at(-1)];
    if (isCore !== (group === "")) continue;
    const resources = served.map(({ name, kind, namespaced }) => {
      return { resource: name, responseKind: { group, version, kind }, scope: namespaced ? "Namespaced" : "Cluster" };
    });
    groups.set(group, [...(groups.get(group) ?? []), { version, resources }]);
  }
  return { kind: DISCOVERY, items: [...groups].map(([name, versions]) => ({ metadata: { name }, versions })) };
}
