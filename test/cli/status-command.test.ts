import { createInterface } from "node:readline";
import { expect, test } from "@jest/globals";
import { execa } from "execa";
import { drawTree } from "../../packages/cli/src/status/tree.ts";
import { newestOf } from "../support/built-in.ts";
import { CHANDLER, chandler } from "../support/cli.ts";
import { configMap } from "../support/objects.ts";
import { ask, startUi } from "../support/ui.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld();
const status = (...args) => chandler(["status", "--kubeconfig", world.plane.kubeconfig, ...args]);

test("status draws addons under their dependencies, with versions and the reason for each wait", async () => {
  const where = (name) => ({ namespace: "kube-system", name });
  await (await world.create("CoreDNS", { version: "1.11.3" }, where("dns"))).ready();
  await (await world.create("Memcached", { channel: "stabel" }, where("cache"))).stalled("ChannelNotFound");
  await (
    await world.install([configMap("a")], { dependsOn: [{ kind: "Memcached", name: "cache" }] }, where("web"))
  ).waiting("DependencyNotReady");

  expect((await status("-A")).stdout.split("\n")).toEqual([
    "kube-system",
    `├─ ✔ CoreDNS/dns      1.11.3 (${newestOf("coredns")} available)  Ready`,
    "└─ ✘ Memcached/cache  -                          Stalled: ChannelNotFound",
    '   ├─ spec.channel: no source has a channel "stabel"; did you mean "stable"?',
    "   └─ … Addon/web     -                          Waiting: DependencyNotReady",
    "      └─ waiting for Memcached kube-system/cache to be Ready",
  ]);
  expect((await status("-n", "kube-system", "--objects")).stdout).toContain("│  ├─ Service kube-system/kube-dns\n");
  expect(await status()).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: expect.stringContaining("No addons in the namespace default"),
  });

  const { items } = JSON.parse((await status("-A", "-o", "json")).stdout);
  expect(items).toMatchObject([
    { name: "web", ready: false, dependsOn: ["Memcached/kube-system/cache"] },
    { name: "dns", ready: true, version: "1.11.3", availableVersion: newestOf("coredns") },
    { name: "cache", state: "Stalled", reason: "ChannelNotFound" },
  ]);
  expect(drawTree(items, { colour: true })).toContain("\x1b[31m✘");
});

test("--watch shows each change, until it is interrupted", async () => {
  const cache = await world.create("Memcached", { version: "0.0.1" });
  const watcher = execa(
    process.execPath,
    [CHANDLER, "status", "--kubeconfig", world.plane.kubeconfig, "-n", cache.namespace, "--watch"],
    { reject: false },
  );
  const lines = [];
  createInterface(watcher.stdout).on("line", (line) => lines.push(line));
  await until(() => expect(lines.join()).toContain("Stalled: VersionNotFound"));
  await cache.update({ version: null });
  await until(() => expect(lines.at(-1)).toMatch(/Memcached\/main +1.6.45\+r.1 +Ready$/));
  watcher.kill("SIGINT");
  expect((await watcher).exitCode).toBe(0);
});

test("ui answers only a GET with its token and its own Host, and lets the page reach no other host", async () => {
  const ui = await startUi(world.plane.kubeconfig);
  try {
    const { origin, port } = new URL(ui.url);
    const { code, headers } = await ask(ui.url);
    expect([code, headers["referrer-policy"]]).toEqual([200, "no-referrer"]);
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';.*connect-src 'self';/);
    for (const path of ["", "page.js", "updates", "objects?id=Addon/default/main"]) {
      const answers = await Promise.all([
        ask(`${origin}/${path}`),
        ask(`${ui.url.slice(0, -2)}/${path}`),
        ask(ui.url + path, { headers: { Host: `example.com:${port}` } }),
        ask(ui.url + path, { method: "POST" }),
      ]);
      expect(answers.map(({ code }) => code)).toEqual([403, 403, 403, 405]);
    }
    expect((await ask(`${ui.url}detail?id=none`)).code).toBe(404);
    const second = await chandler(["ui", "--kubeconfig", world.plane.kubeconfig, "--port", port]);
    expect([second.exitCode, second.stderr]).toEqual([1, expect.stringContaining(`cannot listen on port ${port}`)]);
  } finally {
    expect((await ui.stop()).exitCode).toBe(0);
  }
});
