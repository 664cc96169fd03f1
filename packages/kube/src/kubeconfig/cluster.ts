import { messageOf } from "@chandler/object";
import { certificatesIn, type AgentSettings } from "../network/agent.ts";
import { parseProxy } from "../network/proxy.ts";
import { isTrue } from "./document.ts";
import type { Entry } from "./entry.ts";

/** As in kubectl, an address with no scheme is plain HTTP. */
export function serverOf(cluster: Entry): string {
  const written = cluster.text("server")?.trim();
  if (!written) throw cluster.error("server: is missing");
  const server = written.includes("://") ? written : `http://${written}`;
  const url = URL.canParse(server) ? new URL(server) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw cluster.error("server: must be a URL, such as https://host:6443");
  // The address is logged, so it must hold no password.
  return url.username || url.password ? url.origin + url.pathname : server;
}

/** How to reach the cluster's server, and what to trust. */
export function routeTo(cluster: Entry): AgentSettings {
  const ca = cluster.pem("certificate-authority");
  const rejectUnauthorized = !isTrue(cluster.fields["insecure-skip-tls-verify"]);
  if (ca && rejectUnauthorized && certificatesIn(ca).length === 0)
    throw cluster.error("certificate-authority: holds no PEM certificate");
  const tls = { ca, servername: cluster.text("tls-server-name"), rejectUnauthorized };
  return { server: serverOf(cluster), tls, proxy: proxyOf(cluster) };
}

function proxyOf(cluster: Entry): URL | undefined {
  const proxy = cluster.text("proxy-url");
  try {
    return proxy ? parseProxy(proxy, "proxy-url") : undefined;
  } catch (error) {
    throw cluster.error(messageOf(error));
  }
}
