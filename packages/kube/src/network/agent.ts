import { X509Certificate } from "node:crypto";
import http from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { createSecureContext, type ConnectionOptions } from "node:tls";
import { keepAlive } from "../connection.ts";
import { proxyFor } from "./proxy.ts";
import { tunnelling } from "./tunnel.ts";

/** Certificates and the key are in PEM. */
export interface TlsSettings {
  ca?: string;
  cert?: string;
  key?: string;
  /** The name or IP address that the server's certificate must have, if not the one that is dialled. */
  servername?: string;
  rejectUnauthorized?: boolean;
}

export interface AgentSettings {
  server: string;
  tls?: TlsSettings;
  /** In place of the environment's. */
  proxy?: URL;
}

const settingsOf = new WeakMap<http.Agent, AgentSettings>();

/** Keeps connections to one API server alive. Throws if the client's certificate or key is unusable. */
export function createAgent(settings: AgentSettings): http.Agent {
  const url = new URL(settings.server);
  const proxy = settings.proxy ?? proxyFor(url);
  const agent =
    url.protocol === "http:" ? new http.Agent(keepAlive) : new https.Agent({ ...keepAlive, ...tlsOptions(settings) });
  // Node.js would build the socket pool's key from all the TLS settings, on every request.
  Object.assign(agent, { getName: () => "server" });
  settingsOf.set(agent, settings);
  return proxy ? tunnelling(agent, () => proxy) : agent;
}

/** A new agent that trusts and reaches the server as this one does, and shows it no client certificate. */
export function withoutCertificate(agent: http.Agent): http.Agent {
  const settings = settingsOf.get(agent);
  if (!settings) throw new Error("the agent was not made from a kubeconfig");
  return createAgent({ ...settings, tls: { ...settings.tls, cert: undefined, key: undefined } });
}

/** One by one, since Node.js would stop reading a bundle at its first faulty certificate. */
export function certificatesIn(pem: string): string[] {
  return pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
}

function tlsOptions({ tls = {} }: AgentSettings): ConnectionOptions {
  const { ca, cert, key, servername, rejectUnauthorized = true } = tls;
  const anchors = ca ? certificatesIn(ca) : undefined;
  if (anchors?.length === 0 && rejectUnauthorized)
    throw new Error("the certificate authority holds no PEM certificate");
  try {
    // To Go, any certificate that is given is an anchor, an intermediate one too.
    const secureContext = createSecureContext({ ca: anchors, cert, key, allowPartialTrustChain: true });
    return { secureContext, rejectUnauthorized, ...(servername && expecting(servername)) };
  } catch (error) {
    const { reason, message } = error as Error & { reason?: string };
    throw new Error(`the client's certificate and key are no PEM pair: ${reason ?? message}`, { cause: error });
  }
}

/** TLS cannot ask for an IP address by name, so one is only looked for in the certificate. */
function expecting(name: string): ConnectionOptions {
  const address = name.replace(/^\[|\]$/g, "");
  if (!isIP(address)) return { servername: name };
  return {
    servername: "",
    checkServerIdentity: (_, { raw }) =>
      new X509Certificate(raw).checkIP(address) ? undefined : new Error(`its certificate is not for ${address}`),
  };
}
