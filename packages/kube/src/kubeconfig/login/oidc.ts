// The auth-provider `oidc`, the only one that kubectl still has.
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { json } from "node:stream/consumers";
import { decodeBytes, encodeLike, messageOf } from "@chandler/object";
import { createAgent } from "../../network/agent.ts";
import { systemRoots } from "../../network/system-roots.ts";
import { asFields, textOf, type Fields } from "../document.ts";
import { Entry } from "../entry.ts";
import { basic, bearer, hasExpired, type Login } from "./login.ts";

const TIMEOUT_MS = 30_000;
/** A token must not expire on its way. */
const MARGIN_MS = 10_000;

export async function oidcLogin(user: Entry, fields: Fields): Promise<Login> {
  const config = new Entry(user.file, "auth-provider oidc", fields);
  const [idToken, refreshToken] = [config.text("id-token"), config.text("refresh-token")];
  if (idToken && !hasExpired(loginWith(idToken))) return loginWith(idToken);
  if (!refreshToken) throw user.error("auth-provider: there is no valid id-token, and no refresh-token; log in again");
  try {
    const answer = await refresh(config, refreshToken);
    const renewed = textOf(answer.id_token);
    if (!renewed) throw new Error("the answer has no id_token");
    // A file that cannot be written is refreshed again by the next command.
    await store(user.file, [idToken, renewed], [refreshToken, textOf(answer.refresh_token)]).catch(() => {});
    return loginWith(renewed);
  } catch (error) {
    throw user.error(`auth-provider: cannot refresh the id-token: ${messageOf(error)}`);
  }
}

function loginWith(token: string): Login {
  const claims = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  const seconds = Number(/"exp"\s*:\s*([\d.e+]+)/i.exec(claims)?.[1] ?? 0);
  return { authorization: bearer(token), expiresAt: seconds * 1000 - MARGIN_MS };
}

async function refresh(config: Entry, refreshToken: string): Promise<Fields> {
  const [issuer, id, secret] = ["idp-issuer-url", "client-id", "client-secret"].map((field) => config.text(field));
  if (!issuer || !id) throw new Error("it needs idp-issuer-url and client-id");
  const ca = config.pem("idp-certificate-authority") ?? systemRoots();
  const metadata = await ask(`${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`, ca);
  const endpoint = textOf(metadata.token_endpoint);
  if (!endpoint) throw new Error(`${issuer} names no token_endpoint`);
  const grant = { grant_type: "refresh_token", refresh_token: refreshToken };
  const client = basic(encodeURIComponent(id), encodeURIComponent(secret ?? ""));
  // Providers want the client's name in the header or in the form, and kubectl tries both.
  return ask(endpoint, ca, grant, client).catch(() =>
    ask(endpoint, ca, { ...grant, client_id: id, ...(secret && { client_secret: secret }) }),
  );
}

async function ask(url: string, ca: string, form?: Record<string, string>, authorization?: string): Promise<Fields> {
  const agent = createAgent({ server: url, tls: { ca } });
  const request = (new URL(url).protocol === "http:" ? http : https).request(url, {
    ...{ method: form ? "POST" : "GET", agent, signal: AbortSignal.timeout(TIMEOUT_MS) },
    headers: {
      ...(form && { "Content-Type": "application/x-www-form-urlencoded" }),
      ...(authorization && { Authorization: authorization }),
    },
  });
  try {
    const sent = request.end(form && new URLSearchParams(form).toString());
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    const answer = asFields(await json(response).catch(() => undefined));
    if (response.statusCode === 200) return answer;
    throw new Error(`${url} answered ${response.statusCode} ${textOf(answer.error) ?? ""}`.trim());
  } finally {
    agent.destroy();
  }
}

/** A refresh token may be good only once, so kubectl must find the new one. The rest of the file stays as it is. */
async function store(file: string, ...changes: [before?: string, after?: string][]): Promise<void> {
  const bytes = await readFile(file);
  const text = decodeBytes(bytes);
  let changed = text;
  for (const [before, after] of changes) {
    // Any other character might need quoting.
    if (!before || !after || !/^\w[\w.~+/=!*$-]*$/.test(after)) continue;
    changed = changed.replace(
      /((?:id|refresh)-token["']?\s*:\s*(?:[>|]-?\s+)?["']?)([^\s"',}]+)/g,
      (all, key, value) => (value === before ? `${key}${after}` : all),
    );
  }
  if (changed !== text) await writeFile(file, encodeLike(bytes, changed));
}
