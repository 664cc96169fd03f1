// The agents on npm hand a proxy's refusal on as the server's answer, where a 404 would say that an object is gone.
import http from "node:http";
import https from "node:https";
import { isIPv6, type Socket } from "node:net";
import { unescape } from "node:querystring";
import { hostOf } from "./proxy.ts";

const TIMEOUT_MS = 15_000;

type Connect = (
  options: http.ClientRequestArgs & { socket?: Socket },
  done?: (error: Error | null, socket?: Socket) => void,
) => Socket | undefined;

/** Makes an agent dial each server through the proxy that `proxyOf` gives for it, if any. */
export function tunnelling<T extends http.Agent>(agent: T, proxyOf: (server: URL) => URL | undefined): T {
  const isSecure = agent instanceof https.Agent;
  const direct = (agent as unknown as { createConnection: Connect }).createConnection.bind(agent);
  const createConnection: Connect = (options, done) => {
    const [host, port] = [options.host ?? "", Number(options.port)];
    const proxy = proxyOf(new URL(`${isSecure ? "https" : "http"}://${authority(host, port)}`));
    if (!proxy) return direct(options);
    (proxy.protocol.startsWith("socks") ? bySocks : byConnect)(proxy, host, port)
      .then((socket) => (isSecure ? direct({ ...options, socket }) : socket))
      .then(
        (socket) => done?.(null, socket),
        (error: NodeJS.ErrnoException) => done?.(new Error(`the proxy ${proxy.host}: ${error.message || error.code}`)),
      );
    return undefined;
  };
  return Object.assign(agent, { createConnection });
}

function authority(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function byConnect(proxy: URL, host: string, port: number): Promise<Socket> {
  const path = authority(host, port);
  const login = Buffer.from(`${unescape(proxy.username)}:${unescape(proxy.password)}`).toString("base64");
  return new Promise((resolve, reject) => {
    const request = (proxy.protocol === "https:" ? https : http).request({
      ...{ method: "CONNECT", host: hostOf(proxy), port: proxy.port, path, agent: false },
      // Otherwise the proxy's certificate would be checked against the Host header.
      servername: /^[\d.]+$|:/.test(proxy.hostname) ? "" : proxy.hostname,
      headers: { Host: path, ...(proxy.username && { "Proxy-Authorization": `Basic ${login}` }) },
    });
    const deadline = setTimeout(
      () => request.destroy(new Error(`no tunnel within ${TIMEOUT_MS / 1000} s`)),
      TIMEOUT_MS,
    );
    request.on("error", (error) => (clearTimeout(deadline), reject(error)));
    request.on("connect", ({ statusCode }, socket) => {
      clearTimeout(deadline);
      if (statusCode === 200) return resolve(socket);
      socket.destroy();
      reject(new Error(`it answered ${statusCode}`));
    });
    request.end();
  });
}

async function bySocks(proxy: URL, host: string, port: number): Promise<Socket> {
  // Once bundled, a CommonJS library has only its default export.
  const { SocksClient } = (await import("socks")).default;
  const login = { userId: unescape(proxy.username), password: unescape(proxy.password) };
  const { socket } = await SocksClient.createConnection({
    proxy: { type: 5, host: hostOf(proxy), port: Number(proxy.port || 1080), ...login },
    ...{ command: "connect", destination: { host, port }, timeout: TIMEOUT_MS },
  });
  return socket;
}
