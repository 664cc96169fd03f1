import { InputError, messageOf } from "@chandler/object";
import { authorizationOf, credentialFor } from "../network/credentials.ts";
import { contentOf, type DownloadOptions } from "../network/download.ts";
import { HttpClient, NoAnswer, shown, type Reply } from "../network/http.ts";

/** A file's parsed value, and the headers for a conditional request for it. */
export interface Known<T> {
  value: T;
  conditions: Record<string, string>;
}

/** The files under one URL. */
export class Site {
  readonly location: string;
  private readonly http: HttpClient;

  constructor(
    private readonly base: URL,
    private readonly options: DownloadOptions,
    private readonly maxBytes?: number,
  ) {
    this.location = shown(base).replace(/\/+$/, "");
    this.http = new HttpClient(options);
  }

  /** Returns `earlier` if the file has not changed, and `undefined` only if the server says that there is none. */
  async get<T>(
    path: string,
    earlier: Known<T> | undefined,
    read: (content: Buffer) => T | Promise<T>,
  ): Promise<Known<T> | undefined> {
    // Object stores read a plus as a space.
    const url = new URL(`${this.location}/${path.replaceAll("+", "%2B")}${this.base.search}`);
    const credential = credentialFor(this.base, this.options.credentials);
    try {
      const reply = await this.http.send(url, {
        headers: earlier?.conditions,
        authorization: authorizationOf(credential),
        maxBytes: this.maxBytes,
      });
      if (reply.status === 304 && earlier) return earlier;
      if (reply.status === 404 || reply.status === 410) return undefined;
      if (reply.status === 401 && !credential)
        throw new Error(`401 Unauthorized, and there are no credentials for ${url.host}`);
      return { value: await read(contentOf(reply, this.maxBytes)), conditions: conditionsOf(reply) };
    } catch (error) {
      if (error instanceof InputError || error instanceof NoAnswer) throw error;
      throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
    }
  }
}

/**
 * The headers for a conditional request. `Last-Modified` counts whole seconds, and would hide a second change within
 * the same second. So it is used only once that second is over, and so is an ETag made from it, as nginx's are.
 */
function conditionsOf(reply: Reply): Record<string, string> {
  const [tag, modified] = [reply.header("etag"), reply.header("last-modified")];
  const changedAt = Date.parse(modified ?? "");
  const fresh = Math.abs((Date.parse(reply.header("date") ?? "") || Date.now()) - changedAt) < 1000;
  if (tag && !(fresh && tag.includes(`"${(changedAt / 1000).toString(16)}-`))) return { "if-none-match": tag };
  return modified && !fresh ? { "if-modified-since": modified } : {};
}
