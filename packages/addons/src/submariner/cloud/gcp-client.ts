import type { Agent } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { CloudError, REQUEST_MS, googleSettings } from "@chandler/clouds";
import { getField } from "@chandler/declarative";
import { listAt, messageOf, proxiedAgent, textAt, within } from "@chandler/declarative/kit";
import { JWT } from "google-auth-library";
import type { Access } from "./firewall.ts";

const API = "https://compute.googleapis.com/compute/v1/projects";
const PASSING = ["rateLimitExceeded", "userRateLimitExceeded", "resourceNotReady", "conditionNotMet"];

/** Compute Engine's REST API, one call at a time. Each path starts with a project. */
export class Compute {
  private readonly account: JWT;
  /** The signal of the current call, which also covers its request for a token. */
  private signal: AbortSignal | undefined;

  constructor(private readonly access: Access) {
    const { endpoint } = access;
    this.account = new JWT({
      ...googleSettings(access),
      scopes: ["https://www.googleapis.com/auth/compute"],
      // The library's own rules for proxies differ from those of every other call.
      transporterOptions: { noProxy: [/./] },
    });
    this.account.transporter.interceptors.request.add({
      resolved: (request) => {
        const url = endpoint ? new URL(request.url.pathname + request.url.search, endpoint) : request.url;
        const agent = url.protocol === "https:" ? (proxiedAgent() as Agent) : undefined;
        return Promise.resolve({ ...request, url, agent, signal: this.signal, redirect: "error" as const });
      },
    });
  }

  /** `undefined` if there is no such thing. */
  get<T>(path: string, params?: object): Promise<T | undefined> {
    return this.send<T>("GET", path, { params }, true);
  }

  /** Settles when the operation that the write has started is done. */
  async write(method: "POST" | "PUT" | "DELETE", path: string, data?: object): Promise<void> {
    const scope = /^[^/]+\/(global|zones\/[^/]+)/.exec(path)?.[0];
    let operation = await this.send<object>(method, path, { data }, method === "DELETE");
    for (let wait = 100; operation && textAt(operation, "status") !== "DONE"; wait = Math.min(wait * 2, 2_000)) {
      await sleep(wait, undefined, { signal: this.access.signal });
      const name = encodeURIComponent(textAt(operation, "name") ?? "");
      operation = await this.send<object>("GET", `${scope}/operations/${name}`, {}, false);
    }
    const errors = listAt(operation, "error.errors").map((error) => textAt(error, "message"));
    // An operation can fail as a request can, and then says with which status.
    const code = Number(getField(operation, "httpErrorStatusCode") ?? 400);
    if (errors.length > 0) throw new CloudError(code, `GCP: ${method} ${path}: ${errors.join("; ")}`);
  }

  private async send<T>(method: string, path: string, options: object, mayBeAbsent: boolean): Promise<T | undefined> {
    try {
      return await within(REQUEST_MS, this.access.signal, async (signal) => {
        this.signal = signal;
        const request = { method, url: `${API}/${path}`, retry: method === "GET", ...options };
        return (await this.account.request<T>(request)).data;
      });
    } catch (error) {
      const code = Number((error as { status?: unknown }).status ?? 0);
      const body = (error as { response?: { data?: unknown } }).response?.data;
      const reason = String(getField(body, "error.errors.0.reason"));
      if (code === 404 && reason === "notFound" && mayBeAbsent) return undefined;
      throw new CloudError(
        code,
        `GCP: ${method} ${path}: ${textAt(body, "error.message") ?? messageOf(error)}`,
        PASSING.includes(reason),
      );
    }
  }
}
