// The gateway decides nothing itself: each question goes to the management cluster under the caller's own token.
import type { Agent, IncomingMessage } from "node:http";
import type { AddonKind } from "@chandler/declarative";
import { KubeClient, hasCode, withoutCertificate, type Connection } from "@chandler/kube";
import { HttpError, unauthorized } from "./replies.ts";
import type { Place } from "./route.ts";

export interface Identity {
  username: string;
  groups: string[];
}

export interface Caller extends Identity {
  /** Acts on the management cluster with the caller's permissions. */
  client: KubeClient;
}

const bareAgents = new WeakMap<object, Agent>();

export async function authenticate(management: Connection, { headers }: IncomingMessage): Promise<Caller> {
  const token = /^Bearer +([!-~]+)$/i.exec(headers.authorization ?? "")?.[1];
  if (!token) throw unauthorized("send a token of the management cluster, as Authorization: Bearer TOKEN");
  const client = clientWith(management, token);
  const identity = await whoIs(client);
  if (!identity.groups.includes("system:authenticated")) throw unauthorized("this token names no user");
  return { ...identity, client };
}

export async function whoIs({ transport }: KubeClient): Promise<Identity> {
  const { status } = await transport.json<{ status?: { userInfo?: Partial<Identity> } }>({
    method: "POST",
    path: "/apis/authentication.k8s.io/v1/selfsubjectreviews",
    body: { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" },
  });
  return { username: status?.userInfo?.username ?? "", groups: status?.userInfo?.groups ?? [] };
}

/** For a subresource of a cluster, which only the gateway serves. */
export async function authorize(
  { client, username }: Caller,
  { group, plural: resource }: AddonKind,
  { region: namespace, name }: Place,
  { verb, subresource }: { verb: string; subresource: "proxy" | "log" },
): Promise<void> {
  const resourceAttributes = { verb, group, resource, subresource, namespace, name };
  const { status } = await client.transport.json<{ status: { allowed: boolean } }>({
    method: "POST",
    path: "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
    body: { apiVersion: "authorization.k8s.io/v1", kind: "SelfSubjectAccessReview", spec: { resourceAttributes } },
  });
  if (status.allowed) return;
  const what = `${resource}/${subresource} of "${name}" in the namespace "${namespace}" of the management cluster`;
  throw new HttpError(403, `User "${username}" cannot ${verb} ${what}`);
}

/** Fails unless the server checks tokens. Behind `kubectl proxy`, every caller would get that proxy's permissions. */
export async function requireTokensChecked(management: Connection): Promise<void> {
  const problem = `${management.server} must be an API server that checks each token itself, over HTTPS`;
  if (!management.server.startsWith("https:")) throw new Error(problem);
  const identity = await whoIs(clientWith(management, "not-a-token")).catch((error: unknown) => {
    if (!hasCode(error, 401)) throw error;
  });
  if (identity) throw new Error(problem);
}

function clientWith(management: Connection, token: string): KubeClient {
  const credentials: Connection["credentials"] = async () => ({
    agent: bareAgent((await management.credentials()).agent),
    headers: { Authorization: `Bearer ${token}` },
  });
  return new KubeClient({ server: management.server, credentials }, { retries: 0 });
}

/**
 * An API server prefers a client certificate to a token, so sending the gateway's would give every caller its
 * permissions.
 */
function bareAgent(own: Agent): Agent {
  const agent = bareAgents.get(own) ?? withoutCertificate(own);
  bareAgents.set(own, agent);
  return agent;
}
