import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { decodeBytes, messageOf } from "@chandler/object";
import { entriesOf, parseDocument, textOf, type EntryKind, type Fields } from "./document.ts";
import { Entry, KubeconfigError } from "./entry.ts";

const ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

export interface KubeconfigOptions {
  kubeconfig?: string;
  context?: string;
}

/** What one context refers to. */
export interface Selected {
  context?: string;
  namespace?: string;
  cluster: Entry;
  user: Entry;
}

/** Looks where kubectl looks, and then at the pod's own account. */
export function loadKubeconfig({ kubeconfig, context }: KubeconfigOptions): Selected {
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  const candidates = listed.length > 0 ? listed : [join(homedir(), ".kube", "config")];
  const files = (kubeconfig ? [kubeconfig] : candidates).filter((file) => existsSync(file));
  const documents = files.map((file) => ({ file, content: readDocument(file) }));
  const name = context || documents.map(({ content }) => textOf(content["current-context"])).find(Boolean) || "";
  // Whoever names a file means another cluster than the pod's, even if the name is mistyped.
  if (!name && !kubeconfig && listed.length === 0 && process.env.KUBERNETES_SERVICE_HOST) return podAccount();
  if (files.length === 0) {
    if (kubeconfig) throw new KubeconfigError(`${kubeconfig}: there is no such kubeconfig`);
    const advice = listed.length > 0 ? ", where KUBECONFIG points" : "; give --kubeconfig, or set KUBECONFIG";
    throw new KubeconfigError(`no kubeconfig at ${candidates.join(" or ")}${advice}`);
  }

  const all = (kind: EntryKind): { name: string; file: string; fields: Fields }[] =>
    documents.flatMap(({ file, content }) => entriesOf(content, kind).map((entry) => ({ ...entry, file })));
  // The first file to set a name wins, with its whole entry.
  const named = (kind: EntryKind, wanted = ""): Entry | undefined => {
    const found = all(kind).find((entry) => entry.name === wanted);
    return found && new Entry(found.file, `${kind} "${wanted}"`, found.fields);
  };
  const chosen = named("context", name);
  const cluster = chosen && named("cluster", chosen.text("cluster"));
  if (chosen && cluster) {
    const user = named("user", chosen.text("user")) ?? new Entry(chosen.file, "no user", {});
    return { context: name, namespace: chosen.text("namespace")?.trim(), cluster, user };
  }
  const known = all("context").map((entry) => entry.name);
  if (!name && known.length === 0)
    throw new KubeconfigError(`${files.join(", ")}: it has no contexts; is it a kubeconfig?`);
  const problem = name ? `no cluster for context "${name}"` : "no current context";
  throw new KubeconfigError(`${files.join(", ")}: ${problem}; its contexts: ${known.join(", ") || "none"}`);
}

function readDocument(file: string): Fields {
  try {
    return parseDocument(decodeBytes(readFileSync(file)));
  } catch (error) {
    // Below its first line, a parser's message quotes the file, with its keys and tokens.
    throw new KubeconfigError(`${file}: ${messageOf(error).split("\n")[0]}`);
  }
}

function podAccount(): Selected {
  const { KUBERNETES_SERVICE_HOST: host = "", KUBERNETES_SERVICE_PORT: port = "443" } = process.env;
  const account = new Entry(ACCOUNT, "the pod's account", {
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    "certificate-authority": `${ACCOUNT}/ca.crt`,
    tokenFile: `${ACCOUNT}/token`,
    namespace: existsSync(`${ACCOUNT}/namespace`) ? `${ACCOUNT}/namespace` : undefined,
  });
  return { namespace: account.read("namespace")?.trim(), cluster: account, user: account };
}
