import http, { type ClientRequest, type IncomingMessage } from "node:http";
import https from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { writeJson, type ObjectRef } from "@chandler/object";
import { asUser, type Connection, type Credentials } from "./connection.ts";
import { ApiError } from "./errors.ts";
import { hostOf } from "./network/proxy.ts";
import { warningsIn } from "./warnings.ts";

export interface Request {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: Record<string, string | undefined>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  timeoutMs?: number;
  /** The object that it is for. */
  ref?: ObjectRef;
}

export interface TransportOptions {
  /** Ends every request, those under way too. */
  signal?: AbortSignal;
  /** Limits each request with its response, since a dead connection raises no error. */
  timeoutMs?: number;
  /** How often to send again when the server says Retry-After. */
  retries?: number;
  /** Called just before each write is sent. */
  mayWrite?: () => boolean;
  /** The client changes and deletes no object outside this namespace. */
  confinedTo?: string;
  /** Makes every write a dry run. */
  dryRun?: boolean;
  /** Goes into the User-Agent, and so into the audit log. */
  operator?: string;
  /** The field manager for a write that names none. */
  fieldManager?: string;
  /** The user to impersonate. */
  user?: string;
  onResponse?: (method: string, code: number) => void;
  /** Gets each warning that the server gives with a write that it accepts. */
  onWarning?: (warning: { ref: ObjectRef; text: string; dryRun: boolean }) => void;
}

export const DEFAULT_OPERATOR = "chandler";

/** Admission webhooks may take 30 s. */
const TIMEOUT_MS = 35_000;
const MAX_RETRY_AFTER_S = 30;

const STOPPED = "the request was stopped";
const requests = new WeakMap<AbortSignal, Set<ClientRequest>>();

/** One listener for all of a signal's requests costs far less than one for each. */
function requestsUnder(signal: AbortSignal): Set<ClientRequest> {
  const known = requests.get(signal);
  if (known) return known;
  const all = new Set<ClientRequest>();
  requests.set(signal, all);
  signal.addEventListener("abort", () => all.forEach((request) => end(request, STOPPED)));
  return all;
}

function end(request: ClientRequest, why: string): void {
  request.destroy(new Error(why));
  // A request that waits for a proxy's tunnel would report nothing until it has one.
  if (!request.socket) request.emit("error", new Error(why));
}

/** Sends plain JSON over kept-alive connections. */
export class Transport {
  private readonly url: URL;
  private readonly address: { hostname: string; port: string };

  constructor(
    readonly connection: Connection,
    readonly options: TransportOptions = {},
  ) {
    this.url = new URL(connection.server);
    this.address = { hostname: hostOf(this.url), port: this.url.port };
  }

  async json<T>(request: Request): Promise<T> {
    const body = await this.read(await this.open(request));
    try {
      return JSON.parse(body) as T;
    } catch {
      throw new ApiError(0, { message: `${this.url.origin} did not answer ${request.path} with JSON` });
    }
  }

  async *lines(request: Request): AsyncGenerator<string> {
    let pending = "";
    for await (const chunk of this.chunks(await this.open(request))) {
      const [first = "", ...rest] = chunk.split("\n");
      pending += first;
      for (const next of rest) {
        if (pending) yield pending;
        pending = next;
      }
    }
  }

  private async open(request: Request): Promise<IncomingMessage> {
    const isWrite = request.method !== "GET" && !this.options.dryRun && !request.query?.dryRun;
    if (isWrite && this.connection.beforeWrite) await this.connection.beforeWrite(request);
    let credentials = await this.connection.credentials();
    for (let attempt = 0, reloaded = false; ; attempt++) {
      const response = await this.send(request, credentials);
      const code = response.statusCode ?? 0;
      if (code >= 200 && code < 300) {
        const { ref } = request;
        if (ref && request.method !== "GET" && response.headers.warning)
          for (const text of warningsIn(response.headers.warning))
            this.options.onWarning?.({ ref, text, dryRun: !isWrite });
        return response;
      }
      const error = ApiError.fromResponse(code, await this.read(response));
      const retryAfter = code === 429 || code >= 500 ? Number(response.headers["retry-after"] ?? NaN) : NaN;
      if (code === 401 && !reloaded) {
        [credentials, reloaded] = [await this.connection.credentials(credentials), true];
      } else if (retryAfter >= 0 && attempt < (this.options.retries ?? 10)) {
        await sleep(Math.min(retryAfter, MAX_RETRY_AFTER_S) * 1000, undefined, { signal: this.options.signal });
      } else throw error;
    }
  }

  private send(request: Request, credentials: Credentials): Promise<IncomingMessage> {
    const { method, timeoutMs = this.options.timeoutMs ?? TIMEOUT_MS } = request;
    const { signal, operator = DEFAULT_OPERATOR, user, mayWrite, dryRun, onResponse } = this.options;
    if (method !== "GET" && mayWrite?.() === false) {
      return Promise.reject(new ApiError(0, { message: "not written: this process is no longer the leader" }));
    }
    const query = Object.entries({ ...request.query, ...(dryRun && method !== "GET" && { dryRun: "All" }) }).filter(
      (entry): entry is [string, string] => !!entry[1],
    );
    const search = query.length > 0 ? `?${new URLSearchParams(query).toString()}` : "";
    // The server reads the body of an apply as YAML.
    const body = request.body === undefined ? undefined : Buffer.from(writeJson(request.body));
    return new Promise((resolve, reject) => {
      const outgoing = (this.url.protocol === "http:" ? http : https).request({
        ...this.address,
        method,
        path: this.url.pathname.replace(/\/$/, "") + request.path + search,
        agent: credentials.agent,
        headers: {
          ...(user ? asUser(credentials.headers, user) : credentials.headers),
          ...(body && { "Content-Type": request.contentType ?? "application/json", "Content-Length": body.length }),
          Accept: request.accept ?? "application/json",
          "User-Agent": operator,
        },
      });
      const deadline = setTimeout(() => {
        end(outgoing, `no answer within ${timeoutMs / 1000} s`);
        // Whatever killed this connection has most likely killed the idle ones.
        for (const socket of Object.values(credentials.agent.freeSockets).flat()) socket?.destroy();
      }, timeoutMs);
      let answered = false;
      const underWay = signal && requestsUnder(signal).add(outgoing);
      outgoing.on("close", () => (clearTimeout(deadline), underWay?.delete(outgoing)));
      outgoing.on("response", (response) => {
        answered = true;
        onResponse?.(method, response.statusCode ?? 0);
        resolve(response);
      });
      outgoing.on("error", (error: NodeJS.ErrnoException) => {
        // The server may close an idle socket just as it is reused. Only a read is safe to send twice.
        const stale = outgoing.reusedSocket && error.code === "ECONNRESET" && method === "GET";
        if (stale && !answered) resolve(this.send(request, credentials));
        else reject(this.unreachable(error));
      });
      if (signal?.aborted) end(outgoing, STOPPED);
      else outgoing.end(body);
    });
  }

  private async *chunks(response: IncomingMessage): AsyncGenerator<string> {
    try {
      yield* response.setEncoding("utf8") as AsyncIterable<string>;
    } catch (error) {
      throw this.unreachable(error as Error);
    }
  }

  private read(response: IncomingMessage): Promise<string> {
    const chunks: Buffer[] = [];
    return new Promise((resolve, reject) => {
      response
        .on("data", (chunk: Buffer) => chunks.push(chunk))
        .on("end", () => resolve(Buffer.concat(chunks).toString()));
      response.on("error", (error) => reject(this.unreachable(error)));
    });
  }

  private unreachable(error: NodeJS.ErrnoException): ApiError {
    // OpenSSL's message holds a memory address that differs each time, and a line break.
    const cause = error.message.includes("wrong version number")
      ? "it does not speak TLS"
      : error.message.replace(/\w+:error:\w+:/, "").trim();
    return new ApiError(0, { message: `cannot reach ${this.url.origin}: ${cause || error.code}` });
  }
}
