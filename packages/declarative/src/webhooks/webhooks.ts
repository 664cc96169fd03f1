import { once } from "node:events";
import type { Server } from "node:https";
import { isIP } from "node:net";
import { createWebhookServer, nameSelector, pause } from "@chandler/kube";
import type { ServingKeys } from "@chandler/kube/certificates";
import { messageOf, type KubeObject, type ObjectRef } from "@chandler/object";
import { parseAddress } from "../operator/endpoints.ts";
import { watch, type Watching } from "../watches/watching.ts";
import { endpointOf } from "../targets/cluster-facts.ts";
import { register, type Registrant } from "./registration.ts";
import { reviewersFor, type ReviewContext } from "./reviewers.ts";

export interface WebhookOptions {
  /** Where the API server reaches this process, from outside a cluster. */
  url?: string;
  /** Or else a Service in the operator's namespace, whose port 443 leads here. */
  service?: string;
  /** By default, the URL's port, or 9443. */
  bindAddress?: string;
  /** A TLS Secret that something else keeps. If absent, the operator issues its own certificates. */
  secret?: string;
  validityMs?: number;
}

const RECHECK_MS = 60_000;
const RETRY_MS = 5_000;
const NINETY_DAYS_MS = 90 * 24 * 3_600_000;

/** Every replica serves the webhooks, from one shared Secret. The leader also renews that, and registers them. */
export class Webhooks {
  private readonly secret: ObjectRef;
  private server: Server | undefined;
  private changed = new AbortController();

  constructor(
    private readonly context: Watching & Registrant & ReviewContext,
    private readonly options: WebhookOptions = {},
  ) {
    this.secret = {
      apiVersion: "v1",
      kind: "Secret",
      namespace: context.namespace,
      name: options.secret ?? `${context.name}-webhook-tls`,
    };
  }

  /** A port that is taken leaves the webhooks off, and the operator running. */
  async serve(): Promise<void> {
    const { log, signal } = this.context;
    if (!this.options.url && !this.options.service) return;
    const address = this.options.bindAddress ?? defaultBindAddress(this.options.url);
    const { host, port } = parseAddress(address, "--webhook-bind-address");
    const server = createWebhookServer(reviewersFor(this.context), (error) => log.warn(`webhook: ${messageOf(error)}`));
    try {
      await once(server.listen(port, host), "listening");
    } catch (error) {
      return log.error(`webhooks are off: cannot listen on ${address}: ${messageOf(error)}`);
    }
    this.server = server.unref();
    signal.addEventListener("abort", () => server.close().closeAllConnections());
    watch(this.context, {
      selection: {
        apiVersion: "v1",
        kind: "Secret",
        namespace: this.secret.namespace,
        fieldSelector: nameSelector(this.secret.name),
      },
      shrink: (secret) => secret,
      onChange: (_, secret) => {
        this.present(keysIn(secret));
        this.changed.abort();
      },
    });
  }

  /** With webhooks off, this removes what an earlier run has registered, so that nothing waits for it. */
  async keep(stopping: AbortSignal): Promise<void> {
    stopping.addEventListener("abort", () => this.changed.abort());
    for (let lastError = ""; !stopping.aborted;) {
      this.changed = new AbortController();
      let wait = RETRY_MS;
      try {
        if (!this.server) return await register(this.context, undefined);
        wait = Math.min(RECHECK_MS, await this.renewAndRegister());
      } catch (error) {
        if (!stopping.aborted && lastError !== (lastError = messageOf(error)))
          this.context.log.warn(`webhooks are not registered: ${lastError}`);
      }
      await pause(Math.max(wait, 100), this.changed.signal);
    }
  }

  /** Returns how long the certificate can be left. */
  private async renewAndRegister(): Promise<number> {
    const { client, namespace } = this.context;
    const { url, service = "", validityMs = NINETY_DAYS_MS } = this.options;
    const live = await client.get(this.secret);
    let keys = keysIn(live);
    let wait = Infinity;
    if (!this.options.secret) {
      const { renewed, renewalTime } = await import("@chandler/kube/certificates");
      const issuance = {
        hosts: [url ? endpointOf(url).host : `${service}.${namespace}.svc`],
        validityMs,
        now: Date.now(),
      };
      if (keys !== (keys = await renewed(keys, issuance))) await this.store(keys, live);
      wait = renewalTime(keys, issuance) - Date.now();
    }
    if (!keys["ca.crt"]) throw new Error(`the Secret ${this.secret.name} has no ca.crt yet`);
    this.present(keys);
    await register(this.context, {
      ...(url ? { url } : { service }),
      caBundle: Buffer.from(keys["ca.crt"]).toString("base64"),
    });
    return wait;
  }

  private async store(keys: Partial<ServingKeys>, live: KubeObject | undefined): Promise<void> {
    const { name, namespace } = this.secret;
    const data = Object.fromEntries(
      Object.entries(keys).map(([key, pem]) => [key, Buffer.from(pem).toString("base64")]),
    );
    const metadata = { name, namespace, resourceVersion: live?.metadata.resourceVersion ?? "1" };
    await this.context.client.apply({ apiVersion: "v1", kind: "Secret", type: "kubernetes.io/tls", metadata, data });
    this.context.log.info({ secret: name }, "issued a certificate for the webhooks");
  }

  private present({ "tls.crt": cert, "tls.key": key }: Partial<ServingKeys>): void {
    try {
      if (cert && key) this.server?.setSecureContext({ cert, key });
    } catch (error) {
      this.context.log.warn(`the Secret ${this.secret.name} holds no usable certificate: ${messageOf(error)}`);
    }
  }
}

function keysIn(secret: KubeObject | undefined): Partial<ServingKeys> {
  const data = Object.entries((secret?.data ?? {}) as Record<string, string>);
  return Object.fromEntries(data.map(([key, value]) => [key, Buffer.from(value, "base64").toString()]));
}

/** A webhook that is registered on loopback is served on loopback alone. */
function defaultBindAddress(url: string | undefined): string {
  if (!url) return ":9443";
  const { host, port } = endpointOf(url);
  const isLoopback = host === "localhost" || host === "::1" || (isIP(host) === 4 && host.startsWith("127."));
  return `${isLoopback ? host : ""}:${port}`;
}
