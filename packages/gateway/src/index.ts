import { once } from "node:events";
import { ServerResponse, type IncomingMessage } from "node:http";
import { createServer } from "node:https";
import type { Socket } from "node:net";
import type { AddonKind } from "@chandler/declarative";
import { parseAddress } from "@chandler/declarative/engine";
import { messageOf } from "@chandler/declarative/kit";
import { KubeClient, type Connection } from "@chandler/kube";
import type { Logger } from "pino";
import { requireTokensChecked } from "./http/callers.ts";
import { followCertificate, type CertificateFiles } from "./certificate.ts";
import { handle } from "./handle.ts";
import { Members } from "./proxy/members.ts";
import { HttpError, failure } from "./http/replies.ts";

export interface GatewayOptions {
  /** KubernetesCluster. */
  kind: AddonKind;
  connection: Connection;
  /** The operator's namespace, which is always trusted. */
  namespace: string;
  bindAddress: string;
  files: CertificateFiles;
  log: Logger;
  signal: AbortSignal;
}

/** The time limit for receiving a request. An answer has none. */
const RECEIVE_MS = 30_000;
/** How long requests in progress may continue after a stop. */
const GRACE_MS = 5_000;
/** As much as an API server takes. `kubectl exec` puts its whole command into the request line. */
const MAX_HEADER_BYTES = 2 ** 20;
/**
 * A query that asks for a stream. To an API server, any value but 0 and false is true, such as the Python client's
 * `True`.
 */
const LASTING = /[?&](watch|follow)(?!=(0|false)(&|$))(=|&|$)/i;

/** Serves until the signal, and settles when every connection is closed. */
export async function runGateway(options: GatewayOptions): Promise<void> {
  const { kind, connection: management, bindAddress, log, signal } = options;
  const { host, port } = parseAddress(bindAddress, "--bind-address");
  const ending = new AbortController();
  const members = new Members(
    kind,
    new KubeClient(management, { signal: ending.signal, retries: 0 }),
    options.namespace,
  );
  const sockets = new Set<Socket>();
  /** Watches and tunnels, which a stop does not wait for. */
  const lasting = new Set<ServerResponse>();

  const serve = (request: IncomingMessage, response: ServerResponse, upgrade = false): void => {
    const done = new AbortController();
    if (upgrade || LASTING.test(request.url ?? "")) lasting.add(response);
    response.on("close", () => {
      done.abort();
      lasting.delete(response);
      if (signal.aborted) server.closeIdleConnections();
    });
    void handle({ kind, management, members, log }, { request, response, upgrade, signal: done.signal });
  };
  const timeouts = { handshakeTimeout: 10_000, headersTimeout: 10_000, requestTimeout: RECEIVE_MS };
  const probing = { connectionsCheckingInterval: 5_000, keepAlive: true, keepAliveInitialDelay: 30_000 };
  // Longer than Go's clients keep an idle connection, so that it is they who close it.
  const server = createServer(
    { ...timeouts, ...probing, keepAliveTimeout: 100_000, maxHeaderSize: MAX_HEADER_BYTES },
    serve,
  )
    .on("upgrade", (request, socket, head) => serve(request, responseOn(request, socket as Socket, head), true))
    .on("clientError", (error, socket) => refuseMalformed(error, socket as Socket))
    .on("connection", (socket: Socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));

  await followCertificate(server, options.files, log);
  await requireTokensChecked(management);
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new Error(`--bind-address: cannot listen on ${bindAddress}: ${messageOf(error)}`, { cause: error });
  }
  log.info(server.address(), "serving");

  if (!signal.aborted) await once(signal, "abort");
  const closed = once(server.close(), "close");
  for (const response of lasting) response.destroy();
  const impatience = setTimeout(() => sockets.forEach((socket) => socket.destroy()), GRACE_MS);
  await closed;
  clearTimeout(impatience);
  ending.abort();
  log.info("stopped");
}

/** Node.js hands over a bare socket for an upgrade. Unless it becomes a tunnel, it carries this one answer. */
function responseOn(request: IncomingMessage, socket: Socket, head: Buffer): ServerResponse {
  const response = new ServerResponse(request);
  socket.on("error", () => socket.destroy()).unshift(head);
  socket.on("drain", () => response.emit("drain"));
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  return response.on("finish", () => socket.destroySoon());
}

function refuseMalformed(error: NodeJS.ErrnoException, socket: Socket): void {
  // In the middle of another answer, or with no TLS yet, there is no way to say why.
  if (!socket.writable || socket.bytesWritten > 0 || !error.code?.startsWith("HPE_")) return void socket.destroy();
  const body = JSON.stringify(
    failure(new HttpError(400, "the request is not valid HTTP, or its headers are too large")),
  );
  const headers = `Content-Type: application/json\r\nContent-Length: ${body.length}\r\nConnection: close`;
  socket.write(`HTTP/1.1 400 Bad Request\r\n${headers}\r\n\r\n${body}`);
  socket.destroySoon();
}
