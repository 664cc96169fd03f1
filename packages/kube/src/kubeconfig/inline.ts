// A kubeconfig that comes from a user, and not from the operator's own environment.
import { isSameJson, messageOf } from "@chandler/object";
import type { Connection, Credentials } from "../connection.ts";
import { createAgent, type TlsSettings } from "../network/agent.ts";
import { entriesOf, isTrue, parseDocument, textOf, type EntryKind, type Fields } from "./document.ts";
import { fromBase64 } from "./entry.ts";
import { basic, bearer } from "./login/login.ts";

const REFRESH_MS = 30_000;
const MAX_BYTES = 1024 * 1024;
/** Refused, since each would run a program, read a local file, redirect requests or impersonate someone. */
const REFUSED = `exec auth-provider tokenFile client-certificate client-key certificate-authority proxy-url as as-uid
  as-groups as-user-extra`.split(/\s+/);

export class InlineKubeconfigError extends Error {
  override name = "InlineKubeconfigError";
}

export interface InlineKubeconfig {
  server: string;
  namespace?: string;
  tls: TlsSettings;
  headers: Record<string, string>;
}

/** The current context, or the only one. No message quotes a value. */
export function readInline(text: string): InlineKubeconfig {
  const config = parse(text);
  const named = (kind: EntryKind, name: unknown): Fields | undefined =>
    entriesOf(config, kind).find((entry) => entry.name === (textOf(name) ?? ""))?.fields;
  const [first, second] = entriesOf(config, "context");
  const context = named("context", config["current-context"] || (second ? undefined : first?.name));
  if (!context) throw new InlineKubeconfigError("it has no current context");
  const [cluster, user = {}] = [named("cluster", context.cluster), named("user", context.user)];
  const refused = REFUSED.find((field) => cluster?.[field] || user[field]);
  if (refused) {
    throw new InlineKubeconfigError(
      `it may not use ${refused}; put a token, or certificates as data, in the file itself`,
    );
  }
  const server = textOf(cluster?.server) ?? "";
  if (!/^https:\/\/[^@]+$/.test(server) || !URL.canParse(server))
    throw new InlineKubeconfigError("its context needs a cluster whose server is an https:// address");
  const pem = (value: unknown): string | undefined => textOf(value) && fromBase64(String(value));
  const [token, username, password] = [user.token, user.username, user.password].map(textOf);
  const authorization = token ? bearer(token) : username && basic(username, password);
  return {
    server,
    namespace: textOf(context.namespace),
    tls: {
      ca: pem(cluster?.["certificate-authority-data"]),
      cert: pem(user["client-certificate-data"]),
      key: pem(user["client-key-data"]),
      servername: textOf(cluster?.["tls-server-name"]),
      rejectUnauthorized: !isTrue(cluster?.["insecure-skip-tls-verify"]),
    },
    headers: authorization ? { Authorization: authorization } : {},
  };
}

/** `read` is called again every 30 s of use, and after a 401. Credentials for another server are never taken. */
export async function connectInline(read: () => Promise<string>): Promise<Connection> {
  let config = readInline(await read());
  let [current, readAt] = [{ agent: agentFor(config), headers: config.headers }, performance.now()];
  let refreshing: Promise<Credentials> | undefined;
  const refresh = async (): Promise<Credentials> => {
    try {
      const next = readInline(await read());
      if (next.server !== config.server) return current;
      current = { agent: isSameJson(next.tls, config.tls) ? current.agent : agentFor(next), headers: next.headers };
      config = next;
    } catch {
      // The last credentials are used while the new ones cannot be read.
    } finally {
      readAt = performance.now();
    }
    return current;
  };
  return {
    server: config.server,
    namespace: config.namespace,
    async credentials(refused) {
      if (refused !== current && performance.now() - readAt < REFRESH_MS) return current;
      return (refreshing ??= refresh().finally(() => (refreshing = undefined)));
    },
  };
}

function agentFor(config: InlineKubeconfig): Credentials["agent"] {
  try {
    return createAgent(config);
  } catch (error) {
    throw new InlineKubeconfigError(messageOf(error));
  }
}

function parse(text: string): Fields {
  if (text.length > MAX_BYTES) throw new InlineKubeconfigError("it is over the limit of 1 MiB");
  try {
    return parseDocument(text);
  } catch {
    // The parser's message quotes the file, with its keys and tokens.
    throw new InlineKubeconfigError("it is not valid YAML or JSON");
  }
}
