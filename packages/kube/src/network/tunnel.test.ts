import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, expect, test } from "@jest/globals";
import { KubeClient } from "../client.ts";
import { createAgent } from "./agent.ts";

const stops = [];
afterEach(() => stops.splice(0).forEach((stop) => stop()));

/** A client behind a proxy that opens no tunnel. */
async function behind(onConnect, options) {
  const proxy = createServer().on("connect", (request, socket) => {
    stops.push(() => socket.destroy());
    onConnect(request, socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  stops.push(() => proxy.close());
  const server = "https://[fd00::1]:6443";
  const agent = createAgent({ server, proxy: new URL(`http://me:a%40b@127.0.0.1:${proxy.address().port}`) });
  return new KubeClient({ server, credentials: async () => ({ agent, headers: { Authorization: "x" } }) }, options);
}

test("a proxy gets its own password only, and its 404 is not the server's", async () => {
  let seen;
  const client = await behind((request, socket) => ((seen = request), socket.end("HTTP/1.1 404 Not Found\r\n\r\n")));
  const message = expect.stringMatching(/^cannot reach .*: the proxy 127.0.0.1:\d+: it answered 404$/);
  await expect(client.serverVersion()).rejects.toMatchObject({ code: 0, message });
  const { authorization, "proxy-authorization": login } = seen.headers;
  expect([seen.url, authorization, login]).toEqual(["[fd00::1]:6443", undefined, `Basic ${btoa("me:a@b")}`]);
});

test("a silent proxy holds a request no longer than its time limit, or than its signal", async () => {
  await expect((await behind(() => {}, { timeoutMs: 200 })).serverVersion()).rejects.toThrow("no answer within 0.2 s");
  const stopping = new AbortController();
  const client = await behind(() => stopping.abort(), { signal: stopping.signal });
  await expect(client.serverVersion()).rejects.toThrow("the request was stopped");
});
