// For calls to servers other than Kubernetes, such as a cloud's.
import { Agent } from "node:https";
import type { Dispatcher, RequestInit as ProxiedInit } from "undici";
import { proxyFor } from "./proxy.ts";
import { tunnelling } from "./tunnel.ts";

let dispatcher: Dispatcher | undefined;

/** `fetch` that honours `HTTPS_PROXY` and `NO_PROXY`. Plain HTTP goes directly, so that no proxy can read it. */
export async function proxiedFetch(url: string | URL, options: RequestInit = {}): Promise<Response> {
  const target = new URL(url);
  if (!secureProxyFor(target)) return fetch(target, options);
  // The built-in fetch takes only dispatchers of its own version. Once bundled, the library has only a default export.
  const undici = (await import("undici")).default;
  // This picks the proxy anew for each redirect, which may lead to a host in NO_PROXY.
  dispatcher ??= new undici.Agent({
    factory(origin, settings) {
      const proxy = secureProxyFor(new URL(origin));
      return proxy ? new undici.ProxyAgent(proxy.href) : new undici.Pool(origin, settings);
    },
  });
  return undici.fetch(target, { ...(options as ProxiedInit), dispatcher });
}

function secureProxyFor(target: URL): URL | undefined {
  return target.protocol === "https:" ? proxyFor(target) : undefined;
}

/** An `Agent` of `node:https` that honours `HTTPS_PROXY` and `NO_PROXY`, and keeps no idle socket. */
export function proxiedAgent(): object {
  return tunnelling(new Agent({ keepAlive: false }), proxyFor);
}
