// The operator's process: endpoints, leadership, and a clean end.
import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Server } from "node:http";
import { hostname } from "node:os";
import { Catalog, type Source } from "@chandler/channels";
import { KubeClient, Lease, type Connection } from "@chandler/kube";
import { messageOf } from "@chandler/object";
import { removeAbandonedFiles } from "@chandler/programs";
import { Renderer } from "@chandler/render";
import type { Logger } from "pino";
import type { AddonKind } from "../kind/options.ts";
import { Webhooks, type WebhookOptions } from "../webhooks/webhooks.ts";
import { Controller, type ControllerOptions } from "./controller.ts";
import { serve, type Routes } from "./endpoints.ts";
import { Metrics } from "./metrics.ts";
import { whyNoStandby, whyNotReconciling } from "./readiness.ts";

export interface OperateOptions {
  kinds: readonly AddonKind[];
  sources: readonly Source[];
  connection: Connection;
  log: Logger;
  /** Ends the operator cleanly. */
  signal: AbortSignal;
  /** Names the lease, the uninstall guard and the stored content. */
  name: string;
  /** The operator's own, which holds the lease and is trusted. By default, `NAME-system`. */
  namespace?: string;
  /** Serves only the addons with this shard label. By default, those with none. */
  shard?: string;
  leaderElect?: boolean;
  leaseSeconds?: number;
  /** `[HOST]:PORT`; absent or `0` for none. */
  metricsAddress?: string;
  healthAddress?: string;
  concurrency?: number;
  channelIntervalMs?: number;
  renderTimeoutMs?: number;
  /** What the running kustomize and helm processes may take together. */
  renderMemoryBytes?: number;
  watchSeconds?: number;
  /** With neither a URL nor a Service, they are off. */
  webhooks?: WebhookOptions;
  onPass?: ControllerOptions["onPass"];
}

/** How long the passes under way may go on after a stop. Any that is cut short is safe to run again. */
const GRACE_MS = 750;

/** Runs until the signal aborts. Rejects if the lease is lost. */
export async function operate(options: OperateOptions): Promise<void> {
  const { name, namespace = `${name}-system`, connection, log, signal, kinds } = options;
  const { shard, concurrency = 16 } = options;
  const leaseName = shard ? `${name}-shard-${shard}` : name;
  const metrics = new Metrics(leaseName, concurrency);
  const halting = new AbortController();
  // Every request under way listens to this signal.
  setMaxListeners(0, halting.signal);
  const plain = new KubeClient(connection, {
    operator: name,
    onResponse: (method, code) => metrics.requests.inc({ method, code }),
  });
  const lease = options.leaderElect ? leaseFor(plain, { ...options, name: leaseName, namespace }) : undefined;
  const client = plain.with({ signal: halting.signal, mayWrite: lease && (() => lease.held) });
  lease?.lost.addEventListener("abort", () => halting.abort());
  signal.addEventListener("abort", () => setTimeout(() => halting.abort(), GRACE_MS).unref());

  let controller: Controller | undefined;
  const resync = (): void => controller?.resync();
  process.on("SIGUSR2", resync);
  const servers = await listen(options, metrics, async () =>
    !controller && lease ? whyNoStandby(client, lease, `${namespace}/${leaseName}`) : whyNotReconciling(controller),
  );
  try {
    log.info({ server: connection.server, sources: options.sources.map(({ location }) => location) }, "starting");
    await removeAbandonedFiles();
    const shared = {
      name,
      namespace,
      kinds,
      client,
      log,
      signal: halting.signal,
      catalog: new Catalog(options.sources),
      watchSeconds: options.watchSeconds,
    };
    const webhooks = new Webhooks(shared, options.webhooks);
    await webhooks.serve();
    if (lease) log.info({ lease: `${namespace}/${leaseName}` }, "waiting for the lease");
    await lease?.acquire(signal);
    if (signal.aborted) return;
    metrics.source = controller = new Controller({
      ...shared,
      metrics,
      renderer: new Renderer({
        timeoutMs: options.renderTimeoutMs,
        memoryBytes: options.renderMemoryBytes,
        signal: halting.signal,
      }),
      shard,
      concurrency,
      channelIntervalMs: options.channelIntervalMs ?? 15_000,
      onPass: options.onPass,
    });
    log.info({ kinds: kinds.map(({ kind }) => kind) }, "reconciling");
    const stopping = AbortSignal.any([signal, halting.signal]);
    // Webhooks are for all addons, so a named shard neither registers nor withdraws them.
    await Promise.all([controller.run(stopping), shard ? undefined : webhooks.keep(stopping)]);
    if (lease?.lost.aborted) throw new Error("the lease was lost, so this process has stopped writing");
  } finally {
    halting.abort();
    process.off("SIGUSR2", resync);
    await lease?.release();
    for (const server of servers) server.close().closeAllConnections();
    log.info("stopped");
  }
}

function leaseFor(client: KubeClient, options: OperateOptions & { namespace: string }): Lease {
  const { name, namespace, leaseSeconds: durationSeconds, log } = options;
  const identity = `${hostname()}_${randomUUID()}`;
  return new Lease(client, {
    name,
    namespace,
    identity,
    durationSeconds,
    onError: (error) => log.warn(`lease: ${messageOf(error)}`),
  });
}

async function listen(
  options: OperateOptions,
  { registry }: Metrics,
  whyNotReady: () => Promise<string | undefined>,
): Promise<Server[]> {
  const health: Routes = {
    "/healthz": () => ({ body: "ok\n" }),
    "/readyz": async () => {
      const cause = await whyNotReady();
      return cause ? { status: 503, body: `${cause}\n` } : { body: "ok\n" };
    },
  };
  const metrics: Routes = { "/metrics": async () => ({ type: registry.contentType, body: await registry.metrics() }) };
  const servers: Server[] = [];
  for (const [flag, address, routes] of [
    ["--health-probe-bind-address", options.healthAddress, health],
    ["--metrics-bind-address", options.metricsAddress, metrics],
  ] as const) {
    if (address === undefined || address === "0") continue;
    const { server, port } = await serve(address, routes, flag);
    servers.push(server.unref());
    options.log.info({ port, paths: Object.keys(routes) }, "listening");
  }
  return servers;
}
