import { unescape } from "node:querystring";
import { asFields, textOf } from "../document.ts";
import type { Entry } from "../entry.ts";
import type { Selected } from "../files.ts";
import { basic, bearer, hasExpired, type Login } from "./login.ts";
import { oidcLogin } from "./oidc.ts";
import { runPlugin } from "./plugin.ts";

/** Gives a user's login. What a plugin or a provider gave is kept until it expires, is refused, or its settings change. */
export function loginKeeper(): (selected: Selected, refused: boolean) => Promise<Login> {
  let kept: { settings: string; login: Login } | undefined;
  return async ({ cluster, user }, refused) => {
    const written = writtenLogin(user, cluster);
    const { exec, "auth-provider": provider } = user.fields;
    // As in kubectl, a certificate beside a plugin keeps it from running, and one beside a provider does not.
    if (written.authorization || (exec ? written.cert : !provider)) return written;
    const settings = JSON.stringify([exec, provider, cluster.fields]);
    if (refused || kept?.settings !== settings || hasExpired(kept.login))
      kept = { settings, login: await (exec ? runPlugin(user, cluster) : providerLogin(user)) };
    return { ...written, ...kept.login };
  };
}

function writtenLogin(user: Entry, cluster: Entry): Login {
  const cert = user.pem("client-certificate");
  const key = cert && user.pem("client-key");
  if (cert && !key) throw user.error("client-certificate needs client-key or client-key-data");
  const token = tokenOf(user);
  return { cert, key, authorization: token ? bearer(token) : passwordOf(user, cluster) };
}

/** The file wins, since it is what rotates. */
function tokenOf(user: Entry): string | undefined {
  const token = user.text("token");
  try {
    const content = user.read("tokenFile")?.trim();
    if (content === "") throw user.error("tokenFile: the file is empty");
    return content ?? token;
  } catch (error) {
    if (!token) throw error;
    return token;
  }
}

function passwordOf(user: Entry, cluster: Entry): string | undefined {
  if (user.text("username")) return basic(user.text("username"), user.text("password"));
  const { username, password } = new URL(cluster.text("server") ?? "");
  return username ? basic(unescape(username), unescape(password)) : undefined;
}

function providerLogin(user: Entry): Promise<Login> {
  const { name, config } = asFields(user.fields["auth-provider"]);
  if (name === "oidc") return oidcLogin(user, asFields(config));
  const advice = "use a login plugin, such as gke-gcloud-auth-plugin or kubelogin";
  throw user.error(`auth-provider: kubectl has no provider "${textOf(name) ?? ""}" any more; ${advice}`);
}
