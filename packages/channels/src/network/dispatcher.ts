import { setMaxListeners } from "node:events";
import { createSecureContext } from "node:tls";
import { InputError } from "@chandler/object";
import type { Dispatcher } from "undici";
import { withDefaultCAs } from "./settings.ts";

/** Connections that are kept alive, directly or through the proxy that the environment names. */
export interface Connections {
  cas: string;
  dispatcher: Promise<Dispatcher>;
  /** Ends every socket. Aborting a request leaves one that is still connecting, which would keep the process alive. */
  cut: AbortController;
}

export function openConnections(cas: string): Connections {
  const cut = new AbortController();
  setMaxListeners(0, cut.signal);
  // As in Go and curl, a CA that is given need not be a root.
  const trust = { ca: withDefaultCAs(cas), allowPartialTrustChain: true };
  const secureContext = cas ? createSecureContext(trust) : undefined;
  const socket = { secureContext, signal: cut.signal, timeout: 0 };
  // Plain HTTP goes only to loopback, and never through a proxy, which would send its credentials over the network.
  const proxies = { httpProxy: "", httpsProxy: httpsProxy() };
  // Once bundled, a CommonJS library has only its default export.
  const dispatcher = import("undici").then(
    ({ default: { EnvHttpProxyAgent } }) =>
      new EnvHttpProxyAgent({
        ...{ connect: socket, requestTls: socket, proxyTls: socket, ...proxies },
        ...{ headersTimeout: 0, bodyTimeout: 0 },
      }),
  );
  return { cas, dispatcher, cut };
}

/** As for curl, the scheme may be left out. */
function httpsProxy(): string {
  const value = process.env.https_proxy || process.env.HTTPS_PROXY;
  if (!value) return "";
  const url = value.includes("://") ? value : `http://${value}`;
  if (URL.canParse(url)) return url;
  throw new InputError("InvalidFlag", "HTTPS_PROXY is not a URL, such as http://proxy.example.com:3128");
}
