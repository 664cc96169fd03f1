import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { MiB, limits, tooLarge } from "@chandler/input";
import { InputError, messageOf } from "@chandler/object";
import { openConnections, type Connections } from "./dispatcher.ts";
import { Backoff, READ_PAUSES_MS, isBroken, isTransientCode, isTransientStatus, retryAfterMs } from "./retry.ts";
import { DEFAULT_TIMEOUT_MS, extraCAs, refusePlainHttp, type NetworkOptions } from "./settings.ts";

export interface Request {
  method?: "HEAD" | "POST" | "PUT";
  headers?: Record<string, string>;
  /** Goes to the origin of the first URL only, wherever a redirect leads. */
  authorization?: string;
  body?: Buffer;
  /** The body holds a secret, so a redirect to another origin is refused. */
  confidential?: boolean;
  maxBytes?: number;
}

export interface Reply {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  header(name: string): string | undefined;
  body: Buffer;
}

/** The server could not be reached, or did not finish its answer. */
export class NoAnswer extends Error {
  override name = "NoAnswer";

  constructor(
    message: string,
    readonly code = "",
  ) {
    super(message);
  }
}

const MAX_REDIRECTS = 10;
const OUTAGE_MS = 10_000;

/**
 * Requests with a deadline, a bound on size, and retries. A timeout ends all that are under way, so use one for each
 * server.
 */
export class HttpClient {
  private connections: Connections | undefined;
  /** Until then, or until a good answer, nothing is retried: a poll of many files must not wait for each of them. */
  private outageEnds = 0;

  constructor(
    private readonly options: NetworkOptions,
    private readonly pauses = READ_PAUSES_MS,
  ) {}

  /** After the last attempt, gives that one's reply or error. */
  async send(url: URL, request: Request = {}): Promise<Reply> {
    const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = this.options;
    const backoff = new Backoff(this.pauses, timeoutMs);
    for (;;) {
      const outcome = await this.follow(url, request).catch((error: unknown) => {
        if (error instanceof NoAnswer && isTransientCode(error.code)) return error;
        throw error;
      });
      const isReply = !(outcome instanceof NoAnswer);
      if (isReply && !isTransientStatus(outcome.status)) {
        this.outageEnds = 0;
        return outcome;
      }
      const isOut = performance.now() < this.outageEnds;
      const pause = isOut ? undefined : backoff.next(isReply ? askedPause(outcome) : undefined);
      if (pause === undefined) {
        if (!isOut) this.outageEnds = performance.now() + OUTAGE_MS;
        if (isReply) return outcome;
        throw outcome;
      }
      await sleep(pause, undefined, { signal }).catch(() => {
        throw new NoAnswer("it was stopped");
      });
    }
  }

  private async follow(first: URL, request: Request): Promise<Reply> {
    refusePlainHttp(first);
    let url = first;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const authorization = url.origin === first.origin ? request.authorization : undefined;
      const reply = await this.withDeadline((connections) => ask(connections, url, { ...request, authorization }));
      const location = [301, 302, 303, 307, 308].includes(reply.status) && reply.header("location");
      if (!location || !URL.canParse(location, url.href)) return reply;
      const next = new URL(location, url);
      if (next.protocol !== "https:" && (url.protocol === "https:" || next.protocol !== "http:")) {
        throw new Error(`${shown(url)} redirects away from HTTPS`);
      }
      if (request.confidential && next.origin !== first.origin)
        throw new Error(`${shown(url)} redirects to another host`);
      refusePlainHttp((url = next));
    }
    throw new Error(`${shown(first)} redirects more than ${MAX_REDIRECTS} times`);
  }

  private async withDeadline(run: (connections: Connections) => Promise<Reply>): Promise<Reply> {
    const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = this.options;
    signal?.throwIfAborted();
    const cas = extraCAs(this.options);
    if (this.connections?.cas !== cas || this.connections.cut.signal.aborted) {
      this.connections = openConnections(cas);
    }
    const { cut } = this.connections;
    const stop = (): void => cut.abort(new NoAnswer("it was stopped"));
    const timer = setTimeout(() => cut.abort(new NoAnswer(`no answer within ${timeoutMs / 1000} s`)), timeoutMs);
    signal?.addEventListener("abort", stop);
    try {
      return await run(this.connections);
    } catch (error) {
      if (cut.signal.aborted) throw cut.signal.reason;
      throw error instanceof InputError ? error : explained(error);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
  }
}

/** With no credentials and no query, which may hold some. */
export function shown(url: URL): string {
  return `${url.protocol}//${url.host}${url.pathname}`;
}

/** It names no time to wait, since a message that changes at each poll would count as news. */
export function statusOf(reply: Reply): string {
  const { status } = reply;
  const asksToWait = isTransientStatus(status) && askedPause(reply);
  return `${status} ${STATUS_CODES[status] ?? ""}`.trim() + (asksToWait ? ", and asks to try again later" : "");
}

function askedPause(reply: Reply): number | undefined {
  return retryAfterMs(reply.header("retry-after"), reply.header("date"));
}

/** A server may close an idle connection just as a request takes it. That is no outage. */
function ask(connections: Connections, url: URL, request: Request): Promise<Reply> {
  return exchange(connections, url, request).catch((error: NodeJS.ErrnoException) => {
    const isRead = request.method === undefined || request.method === "HEAD";
    if (isRead && isBroken(error.code)) return exchange(connections, url, request);
    throw error;
  });
}

async function exchange({ dispatcher, cut }: Connections, url: URL, request: Request): Promise<Reply> {
  const { method = "GET", authorization, body, maxBytes = limits.bytes } = request;
  const headers = { "user-agent": "chandler", ...request.headers, ...(authorization && { authorization }) };
  const target = { origin: url.origin, path: url.pathname + url.search };
  const response = await (await dispatcher).request({ ...target, method, headers, body, signal: cut.signal });
  const chunks: Buffer[] = [];
  const announced = Number(response.headers["content-length"]) || 0;
  let bytes = 0;
  for await (const chunk of response.body as AsyncIterable<Buffer>) {
    if (Math.max(announced, (bytes += chunk.length)) > maxBytes) throw tooLarge(shown(url), `${maxBytes / MiB} MiB`);
    chunks.push(chunk);
  }
  const header = (name: string): string | undefined => response.headers[name]?.toString();
  return { url, status: response.statusCode, header, body: Buffer.concat(chunks) };
}

function explained(error: unknown): NoAnswer {
  const { code = "" } = error as { code?: string };
  if (/^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/.test(code)) return new NoAnswer("it does not speak HTTPS", "NOT_TLS");
  const advice = /SELF_SIGNED|UNABLE_TO_(GET|VERIFY)/.test(code) ? "; give its CA with --channel-ca" : "";
  return new NoAnswer(`${messageOf(error).trim() || code}${advice}`, code);
}
