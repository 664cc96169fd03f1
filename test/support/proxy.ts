import { once } from "node:events";
import { readFileSync } from "node:fs";
import https from "node:https";

/** The sandbox's serving certificate, which is valid for any port on loopback. */
export function servingKeys(plane) {
  return { cert: readFileSync(plane.certificateFile), key: readFileSync(plane.certificateFile.replace(/crt$/, "key")) };
}

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `https://127.0.0.1:${server.address().port}`;
}

/** Passes requests on to a real API server, and breaks those that a test tells it to. */
export class FaultProxy {
  /** Gets each request first, with a function that passes it on. */
  intercept = undefined;
  requests = [];
  watches = new Set();

  static async start(plane) {
    const proxy = new FaultProxy();
    const keys = servingKeys(plane);
    proxy.target = plane.server;
    proxy.agent = new https.Agent({ keepAlive: true, ca: keys.cert });
    proxy.server = https.createServer(keys, (request, response) => {
      proxy.requests.push({ method: request.method, url: request.url, at: performance.now() });
      const forward = (onAnswer) => proxy.forward(request, response, onAnswer);
      if (proxy.intercept) proxy.intercept(request, response, forward);
      else forward();
    });
    proxy.url = await listen(proxy.server);
    return proxy;
  }

  /** With `onAnswer`, the server's answer is swallowed. */
  forward(request, response, onAnswer) {
    const { method, headers, url: path } = request;
    const upstream = https.request(this.target, { method, path, headers, agent: this.agent }, (answer) => {
      if (onAnswer) return void answer.resume().on("end", onAnswer);
      const watch = { path, answer, response };
      if (path.includes("watch=1")) this.watches.add(watch);
      response.on("close", () => this.watches.delete(watch));
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => response.destroy()).pipe(response);
    });
    upstream.on("error", () => response.destroy());
    response.on("close", () => response.writableFinished || upstream.destroy());
    request.pipe(upstream);
  }

  /** Stops passing on what the open watches say, and leaves their sockets open. */
  silenceWatches(partOfPath = "") {
    for (const { path, answer, response } of this.watches)
      if (path.includes(partOfPath)) answer.unpipe(response).resume();
  }

  resetWatches() {
    for (const { response } of this.watches) response.destroy();
  }

  expireWatches() {
    this.silenceWatches();
    const event = {
      type: "ERROR",
      object: { kind: "Status", code: 410, reason: "Expired", message: "too old resource version" },
    };
    for (const { response } of this.watches) response.end(`${JSON.stringify(event)}\n`);
  }

  stop() {
    this.server.close().closeAllConnections();
    this.agent.destroy();
  }
}
