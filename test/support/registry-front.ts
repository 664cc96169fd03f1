import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import { PASSWORD, USER } from "./registry.ts";

/**
 * Stands before a real registry, with a token service of its own that takes any login. A token is the identity that it
 * was given to, such as `ada:hush`, `refresh:TOKEN` or `anonymous`, and a serial number.
 */
export class RegistryFront {
  /** `{method, path, at, identity}`, of each request. */
  requests = [];
  /** `bearer`, `basic` or `none`. */
  scheme = "bearer";
  /** Whether an identity may use the registry. */
  admits = () => true;
  /** Tokens with a lower number have expired. */
  oldestToken = 0;
  tokens = 0;
  /** Gets each exchange first, and returns true if it has dealt with it. */
  intercept = undefined;

  static async start(registry, fields) {
    const front = Object.assign(new RegistryFront(), { registry }, fields);
    front.server = http.createServer((request, response) => {
      front.handle(request, response).catch(() => response.destroy());
    });
    await once(front.server.listen(0, "127.0.0.1"), "listening");
    front.host = `127.0.0.1:${front.server.address().port}`;
    return Object.assign(front, { url: `http://${front.host}` });
  }

  async handle(request, response) {
    const { method, headers } = request;
    const url = new URL(request.url, this.url);
    const body = await buffer(request);
    const [kind, value = ""] = headers.authorization?.split(" ") ?? [];
    const [identity, serial] = kind === "Basic" ? [atob(value)] : kind ? decodeURIComponent(value).split("#") : [];
    const exchange = {
      ...{ method, url, path: url.pathname, identity, response, front: this, at: performance.now() },
      send: (status, fields = {}, content = "") => !!response.writeHead(status, fields).end(content),
      forward: () => this.forward(request, body),
    };
    this.requests.push(exchange);
    if (await this.intercept?.(exchange)) return;
    const { send } = exchange;
    if (url.pathname === "/token") {
      const refresh = new URLSearchParams(String(body)).get("refresh_token");
      const token = encodeURIComponent(
        `${refresh ? `refresh:${refresh}` : (identity ?? "anonymous")}#${this.tokens++}`,
      );
      return send(200, {}, JSON.stringify({ [refresh ? "access_token" : "token"]: token }));
    }
    const isAdmitted = identity && this.admits(identity) && !(serial < this.oldestToken);
    if (this.scheme !== "none" && !isAdmitted) return send(401, { "www-authenticate": this.challenge() });
    const answer = await exchange.forward();
    return send(answer.status, answer.headers, answer.body);
  }

  challenge() {
    return this.scheme === "basic" ? 'Basic realm="front"' : `Bearer realm="${this.url}/token",service="front"`;
  }

  async forward({ method, url, headers }, body) {
    const fields = { ...headers, authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}` };
    const onward = http.request(`http://${this.registry.host}${url}`, { method, headers: fields, agent: false });
    const [answer] = await once(onward.end(body), "response");
    delete answer.headers.connection;
    return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}
