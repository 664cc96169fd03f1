import type { Agent } from "node:http";
import { messageOf } from "@chandler/object";
import type { Credentials } from "../connection.ts";
import { createAgent } from "../network/agent.ts";
import { systemRoots } from "../network/system-roots.ts";
import { routeTo } from "./cluster.ts";
import type { Selected } from "./files.ts";
import { impersonationOf } from "./impersonation.ts";
import type { Login } from "./login/login.ts";
import { loginKeeper } from "./login/user.ts";

export type Issued = Credentials & Pick<Login, "expiresAt">;

/** Turns a context into credentials. The agent, and so its connections, are kept until their settings change. */
export function credentialIssuer(): (selected: Selected, refused: boolean) => Promise<Issued> {
  const loginOf = loginKeeper();
  let kept: { settings: string; agent: Agent } | undefined;
  return async (selected, refused) => {
    const { cluster, user } = selected;
    const route = routeTo(cluster);
    const impersonation = impersonationOf(user);
    // As in kubectl, no credential is sent in the clear.
    const isSecure = new URL(route.server).protocol === "https:";
    const { authorization, cert, key, expiresAt }: Login = isSecure ? await loginOf(selected, refused) : {};
    if (/[^\t -~]/.test(authorization ?? "")) throw user.error("its token must be one line of ASCII");
    const settings = JSON.stringify([route, cert, key]);
    if (kept?.settings !== settings) {
      const ca = route.tls?.ca ?? (isSecure && route.tls?.rejectUnauthorized ? systemRoots() : undefined);
      try {
        kept = { settings, agent: createAgent({ ...route, tls: { ...route.tls, ca, cert, key } }) };
      } catch (error) {
        throw user.error(messageOf(error));
      }
    }
    const headers = { ...impersonation, ...(authorization && { Authorization: authorization }) };
    return { agent: kept.agent, headers, expiresAt };
  };
}
