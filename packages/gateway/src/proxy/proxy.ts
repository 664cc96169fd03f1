import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { request as httpsRequest } from "node:https";
import type { Socket } from "node:net";
import { pipeline } from "node:stream";
import type { Connection } from "@chandler/kube";
import { readBody } from "../http/body.ts";
import { authorize, type Caller } from "../http/callers.ts";
import { forwarded, returned, upgradeOf } from "./headers.ts";
import { impersonating, inMember } from "./identity.ts";
import type { Members } from "./members.ts";
import { HttpError, TRY_AGAIN, notAllowed } from "../http/replies.ts";
import { proxyPath, type ProxyRoute } from "../http/route.ts";

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** The caller asks for another protocol, and its socket is no longer read as HTTP. */
  upgrade: boolean;
  /** Aborts when the caller's connection is done with this exchange. */
  signal: AbortSignal;
}

export const VERBS: Record<string, string> = {
  ...{ GET: "get", HEAD: "get", POST: "create" },
  ...{ PUT: "update", PATCH: "patch", DELETE: "delete" },
};

/** An API server takes 3 MiB. */
export const MAX_PROXIED_MIB = 4;
/** An API server gives up on a request after 60 s. */
const ANSWER_MS = 70_000;
/** The paths whose answer comes from a pod or a node, and is only passed on by the API server. */
const PASSED_ON = /^\/api\/v1\/(nodes|namespaces\/[^/]+\/(pods|services))\/[^/]+\/proxy(\/|$)/;

export async function proxy(exchange: Exchange, route: ProxyRoute, caller: Caller, members: Members): Promise<void> {
  const { request, response, upgrade } = exchange;
  const verb = VERBS[request.method ?? ""];
  if (!verb) throw notAllowed(Object.keys(VERBS));
  // `kubectl exec` over a WebSocket starts with a GET, and is no read.
  await authorize(caller, members.kind, route, { verb: upgrade ? "create" : verb, subresource: "proxy" });
  const identity = inMember(caller);
  const headers = {
    ...forwarded(request.headers),
    ...(upgrade && upgradeOf(request.headers)),
    ...impersonating(identity),
    "X-Forwarded-For": request.socket.remoteAddress ?? "",
  };
  const member = await members.connect(route, identity);
  const body = upgrade ? Buffer.alloc(0) : await readBody(request, MAX_PROXIED_MIB);
  const answer = await ask(member, route, exchange, headers, body);
  if (answer.statusCode === 101 && upgrade) return tunnel(response, answer);
  try {
    response.writeHead(answer.statusCode ?? 502, answerHeaders(answer, member, route)).flushHeaders();
  } catch (error) {
    answer.destroy();
    throw error;
  }
  pipeline(answer, response, () => {});
}

async function ask(
  member: Connection,
  route: ProxyRoute,
  exchange: Exchange,
  headers: OutgoingHttpHeaders,
  body: Buffer,
): Promise<IncomingMessage> {
  const { request, signal } = exchange;
  const credentials = await member.credentials();
  return new Promise((resolve, reject) => {
    const outgoing = httpsRequest(member.server, {
      ...{ method: request.method, path: baseOf(member) + route.rest + route.search, agent: credentials.agent },
      headers: { ...headers, ...credentials.headers, ...(body.length > 0 && { "Content-Length": body.length }) },
    });
    const giveUp = (): void => void outgoing.destroy(new Error(`no answer within ${ANSWER_MS / 1000} s`));
    const deadline = setTimeout(giveUp, ANSWER_MS);
    let answered = false;
    const onAnswer = (answer: IncomingMessage): void => {
      answered = true;
      clearTimeout(deadline);
      // A watch may be silent for long, so only TCP can tell that the member has gone.
      answer.socket.setKeepAlive(true, 30_000);
      resolve(answer);
    };
    outgoing.on("response", onAnswer).on("close", () => clearTimeout(deadline));
    outgoing.on("upgrade", (answer, socket, head) => (socket.unshift(head), onAnswer(answer)));
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      if (answered) return;
      // The member may close an idle socket just as it is reused. Only a read is safe to send twice.
      const cut = error.code === "ECONNRESET" && request.method === "GET" && !exchange.upgrade;
      if (cut && outgoing.reusedSocket && !signal.aborted) return resolve(ask(member, route, exchange, headers, body));
      // A client that dialled the member itself would repeat a read that was cut off.
      const message = `the cluster ${route.name} cannot be reached: ${error.message || error.code}`;
      reject(new HttpError(502, message, { headers: cut ? TRY_AGAIN : undefined }));
    });
    const stop = (): void => void (answered || outgoing.destroy(new Error("the caller has gone")));
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    outgoing.end(body);
  });
}

function answerHeaders(answer: IncomingMessage, member: Connection, route: ProxyRoute): OutgoingHttpHeaders {
  const { statusCode = 0, headers } = answer;
  // A member's 401 is not passed on, since the caller would take its own token for invalid.
  if (statusCode === 401 && !PASSED_ON.test(route.rest))
    throw new HttpError(502, `the cluster ${route.name} refuses the credentials of its kubeconfig`);
  if (statusCode < 200) throw new HttpError(502, `the cluster ${route.name} switched protocols unasked`);
  if (!headers.location) return returned(headers);
  // kubectl sends its token wherever a redirect leads, so none may lead out of this cluster's proxy.
  const base = `${new URL(member.server).origin}${baseOf(member)}/`;
  const from = base + route.rest.slice(1);
  const to = URL.canParse(headers.location, from) ? new URL(headers.location, from).href : "";
  if (!to.startsWith(base)) throw new HttpError(502, `the cluster ${route.name} redirects to another address`);
  return { ...returned(headers), location: `${proxyPath(route)}/${to.slice(base.length)}` };
}

/** Only after a 101: a socket that still spoke HTTP would carry the caller's next request past every check. */
function tunnel(response: ServerResponse, answer: IncomingMessage): void {
  const [near, far] = [response.socket as Socket, answer.socket];
  const upgrade = answer.headers.upgrade ?? "";
  response.writeHead(101, { ...returned(answer.headers), connection: "Upgrade", upgrade }).flushHeaders();
  pipeline(near, far, () => far.destroySoon());
  pipeline(far, near, () => near.destroySoon());
}

function baseOf({ server }: Connection): string {
  return new URL(server).pathname.replace(/\/$/, "");
}
