import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { issue } from "@chandler/kube/certificates";
import { expect } from "@jest/globals";
import { execa } from "execa";
import { ROOT } from "../support/cli.ts";
import { longTest } from "../support/long.ts";
import { WebServer, tunnellingProxy } from "../support/web.ts";

longTest("calls to the clouds and downloads go through HTTPS_PROXY, but for a redirect to loopback", async () => {
  const folder = mkdtempSync(join(tmpdir(), "chandler-proxied-"));
  const write = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));
  const validity = { now: Date.now(), validityMs: 3_600_000 };
  const ca = await issue({ name: "ca" }, validity);
  const { cert, key } = await issue({ name: "cloud", hosts: ["0.0.0.0", "127.0.0.1"] }, validity, ca);
  const web = await WebServer.start(folder, { certificate: write("tls.crt", cert), key: write("tls.key", key) });
  const proxy = await tunnellingProxy();
  // It leads to this host, yet is no loopback address, which would never go through a proxy.
  const endpoint = web.url.replace("127.0.0.1", "0.0.0.0");
  const answers = {
    "/": "<DescribeVpcsResponse/>",
    "/program": "text",
    "/sums": createHash("sha256").update("text").digest("hex"),
  };
  const [paths, sockets] = [[], new Set()];
  web.intercept = ({ url, socket, headers }, response) => {
    paths.push(url);
    if (headers.host !== web.host) sockets.add(socket);
    if (url === "/moved") return response.writeHead(302, { Location: `${web.url}/sums` }).end();
    response.setHeader("Content-Type", "application/json");
    return response.end(answers[url] ?? JSON.stringify({ access_token: "token", expires_in: 3600 }));
  };
  try {
    const env = { PATH: process.env.PATH, HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: write("ca.crt", ca.cert) };
    const args = ["--import", "tsx", "test/clusters/proxied-calls.ts", endpoint, join(folder, "program")];
    await execa(process.execPath, args, { cwd: ROOT, env, extendEnv: false });
    const google = ["/token", "/compute/v1/projects/ours/global/networks", "/token", "/clusters"];
    expect(paths).toEqual(["/", ...google, "/moved", "/sums", "/program"]);
    expect(proxy.tunnels).toEqual([...sockets].map(() => new URL(endpoint).host));
    expect(readFileSync(join(folder, "program"), "utf8")).toBe("text");
  } finally {
    for (const server of [web, proxy]) server.stop();
    rmSync(folder, { recursive: true });
  }
});
