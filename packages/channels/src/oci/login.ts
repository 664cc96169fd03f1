import { BlockList, isIP } from "node:net";
import { tryParseJson } from "@chandler/object";
import { basicHeader, type Credential } from "../network/credentials.ts";
import { statusOf, type HttpClient, type Reply } from "../network/http.ts";
import { looseText } from "../network/json.ts";
import { isLoopback } from "../network/settings.ts";
import { bearerChallenge } from "./challenge.ts";

export interface Login {
  password?: Credential;
  /** An OAuth refresh token, for the token service. */
  identityToken?: string;
  /** A bearer token, for the registry itself. */
  registryToken?: string;
}

export interface Lookup {
  login?: Login;
  /** What went wrong on the way. It is told only if the registry then refuses. */
  problem?: string;
}

/** The `Authorization` that answers a registry's 401, if there is one to try. */
export async function answerChallenge(
  http: HttpClient,
  refusal: Reply,
  scope: string | undefined,
  { password, identityToken, registryToken }: Login = {},
): Promise<string | undefined> {
  if (registryToken) return `Bearer ${registryToken}`;
  const basic = password && basicHeader(password);
  const challenge = bearerChallenge(refusal.header("www-authenticate"));
  if (!challenge) return basic;
  const realm = realmOf(challenge.get("realm") ?? "", refusal.url);
  const service = challenge.get("service") ?? "";
  // A mirror may know the repository by another name. Some token services read only the first scope.
  const asked = challenge.get("scope")?.split(" ") ?? [];
  const others = asked.filter((each) => each && resourceOf(each) !== resourceOf(scope ?? ""));
  const scopes = scope ? [...others, scope] : others;

  let reply: Reply | undefined;
  if (identityToken) {
    const grant = { grant_type: "refresh_token", refresh_token: identityToken, client_id: "chandler" };
    const body = Buffer.from(String(new URLSearchParams({ service, scope: scopes.join(" "), ...grant })));
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    reply = await http.send(realm, { method: "POST", headers, body, confidential: true });
  }
  // Not every token service speaks OAuth.
  if (!reply || reply.status === 404 || reply.status === 405) {
    realm.searchParams.set("service", service);
    realm.searchParams.delete("scope");
    for (const each of scopes) realm.searchParams.append("scope", each);
    reply = await http.send(realm, { authorization: basic });
  }
  if (reply.status === 401 || reply.status === 403) return undefined;
  const answer = reply.status === 200 ? tryParseJson(reply.body) : undefined;
  const token = looseText(answer, "token") ?? looseText(answer, "access_token");
  if (!token) throw new Error(`its token service ${realm.host} answers ${statusOf(reply)}, with no token`);
  return `Bearer ${token}`;
}

/** A scope is `TYPE:NAME:ACTIONS`. */
function resourceOf(scope: string): string {
  return scope.replace(/:[^:]*$/, "");
}

/** The registry names the token service that gets the password, so that must use HTTPS and have no private address. */
export function realmOf(text: string, registry: URL): URL {
  const realm = URL.canParse(text) ? new URL(text) : undefined;
  if (!realm) throw new Error("it names no token service");
  const isLocal = isLoopback(registry.hostname) && isLoopback(realm.hostname);
  const isAllowed = realm.hostname === registry.hostname || !isPrivate(realm.hostname);
  if (isLocal || (realm.protocol === "https:" && isAllowed)) return realm;
  throw new Error(`its token service ${realm.protocol}//${realm.host} must use HTTPS, and no private address`);
}

function isPrivate(hostname: string): boolean {
  const ranges = new BlockList();
  for (const range of "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::/127 fc00::/7 fe80::/10".split(
    " ",
  )) {
    const [network = "", length] = range.split("/");
    ranges.addSubnet(network, Number(length), familyOf(network));
  }
  const address = hostname.replace(/^\[|\]$/g, "");
  return isLoopback(hostname) || (isIP(address) !== 0 && ranges.check(address, familyOf(address)));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 6 ? "ipv6" : "ipv4";
}
