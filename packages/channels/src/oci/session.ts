import { listAt, textAt, tryParseJson } from "@chandler/object";
import { credentialFor } from "../network/credentials.ts";
import type { DownloadOptions } from "../network/download.ts";
import { HttpClient, NoAnswer, statusOf, type Reply, type Request } from "../network/http.ts";
import { PUSH_PAUSES_MS, READ_PAUSES_MS } from "../network/retry.ts";
import { isLoopback } from "../network/settings.ts";
import { bearerChallenge } from "./challenge.ts";
import { dockerLogin, type DockerOptions } from "./docker-config.ts";
import { canonicalHost } from "./docker-keys.ts";
import { answerChallenge, type Lookup } from "./login.ts";
import type { Reference } from "./reference.ts";
import { tokenUserAdvice } from "./token-users.ts";

export type RegistryOptions = DownloadOptions & DockerOptions;
export type Actions = "pull" | "pull,push";

/** The registry answered, with a status that the request does not expect. */
export class RegistryError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Requests to one repository. It logs in whenever the registry asks. */
export class Session {
  /** It turns to plain HTTP for a registry on loopback that has no TLS. */
  private origin: string;
  private readonly http: HttpClient;
  private authorization: string | undefined;
  private lookup: Lookup = {};

  constructor(
    private readonly reference: Reference,
    private readonly options: RegistryOptions,
    private readonly actions: Actions,
  ) {
    this.http = new HttpClient(options, actions === "pull" ? READ_PAUSES_MS : PUSH_PAUSES_MS);
    this.origin = reference.registry.origin;
  }

  async send(path: string, request: Request, expected: number[], scope?: string): Promise<Reply> {
    scope ??= `repository:${this.reference.repository}:${this.actions}`;
    let reply = await this.attempt(path, request);
    for (let logins = 0; this.asksForLogin(reply, logins); logins++) {
      // Read again each time, so that a new password is used as soon as the old one fails.
      this.lookup = await this.findLogin();
      this.authorization = await answerChallenge(this.http, reply, scope, this.lookup.login);
      if (!this.authorization) break;
      reply = await this.attempt(path, request);
    }
    if (reply.status === 401 && reply.url.origin !== this.origin && !request.body) {
      // A redirect may lead to another registry. That gets no login, but may give anyone a token.
      const authorization = await answerChallenge(this.http, reply, undefined, undefined);
      if (authorization) reply = await this.http.send(reply.url, { ...request, authorization });
    }
    if (expected.includes(reply.status)) return reply;
    throw new RegistryError(reply.status, this.explain(reply));
  }

  /** A token can expire while its first request waits to be tried again, so a second one is fetched too. */
  private asksForLogin(reply: Reply, logins: number): boolean {
    if (!isRefusal(reply) || reply.url.origin !== this.origin) return false;
    const challenge = bearerChallenge(reply.header("www-authenticate"));
    return logins === 0 || (logins === 1 && !!challenge && challenge.get("error") !== "insufficient_scope");
  }

  private async findLogin(): Promise<Lookup> {
    const files = this.options.credentials?.map((each) => ({ ...each, host: canonicalHost(each.host) }));
    const password = credentialFor(this.reference.registry, files);
    return password ? { login: { password } } : dockerLogin(this.reference, this.options);
  }

  private explain(reply: Reply): string {
    const code = textAt(listAt(tryParseJson(reply.body), "errors")[0], "code")?.match(/^[A-Z_]{1,40}$/);
    if (reply.url.origin !== this.origin)
      return `${reply.url.host}, where the registry leads, answers ${statusOf(reply)}`;
    const answer = `the registry answers ${statusOf(reply)}`;
    if (!isRefusal(reply)) return code ? `${answer} (${code[0]})` : answer;
    this.authorization = undefined;
    const { login, problem } = this.lookup;
    const { registry, repository } = this.reference;
    return [
      login
        ? `${answer} to the credentials that were given`
        : `${answer}, and there are no credentials for ${registry.host}/${repository}`,
      problem,
      login?.password && !login.password.username && tokenUserAdvice(registry.host),
    ]
      .filter(Boolean)
      .join("; ");
  }

  private async attempt(path: string, request: Request): Promise<Reply> {
    const url = new URL(path, `${this.origin}/v2/${this.reference.repository}/`);
    const authorization = url.origin === this.origin ? this.authorization : undefined;
    try {
      return await this.http.send(url, { ...request, authorization });
    } catch (error) {
      if (!(error instanceof NoAnswer && error.code === "NOT_TLS")) throw error;
      if (!isLoopback(url.hostname))
        throw new Error(`${error.message}, and plain HTTP is allowed only on loopback`, { cause: error });
      if (url.protocol === "http:" || URL.canParse(path)) throw error;
      this.origin = this.origin.replace("https:", "http:");
      return this.attempt(path, request);
    }
  }
}

function isRefusal({ status }: Reply): boolean {
  return status === 401 || status === 403;
}
