import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureProgram, eventually } from "@chandler/testkit";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "@jest/globals";
import { longTest } from "../support/long.ts";
import {
  clusterRole,
  configMap,
  containerOf,
  deployment,
  inNamespace,
  job,
  role,
  secret,
  service,
  workload,
} from "../support/objects.ts";
import { FaultProxy } from "../support/proxy.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld({ operator: false });
const settings = configMap("settings");
let proxy;
let steady;

beforeAll(async () => {
  proxy = await FaultProxy.start(world.plane);
  await restart();
  steady = await world.install([
    settings,
    service("web"),
    deployment("web"),
    secret("login", { a: "b" }),
    clusterRole("steady"),
  ]);
  await steady.ready();
});
afterEach(() => void (proxy.intercept = undefined));
afterAll(() => proxy.stop());

async function restart(args = [], options = {}) {
  await world.operator?.stop();
  await world.startOperator(args, { server: proxy.url, ...options }).ready();
  await world.operator.idle(steady ? 1 : 0);
}

const damage = () => world.client.delete(world.ref(settings, steady.namespace));
const repaired = () => eventually(() => steady.object(settings), 60_000);

test("nothing is written at rest, nor after a restart", async () => {
  for (const [kind, namespace] of [
    ["CoreDNS", "kube-system"],
    ["KubeProxy", "kube-system"],
    ["Memcached", "default"],
  ]) {
    await (await world.create(kind, {}, { namespace })).ready();
  }
  await (await world.install([job("once", "example.com/once")])).waiting("Progressing");
  await world.operator.idle();
  const before = world.writes().length;
  expect(before).toBeGreaterThan(20);
  await world.resync();
  await restart(["--leader-elect"]);
  await world.operator.idle(5);
  await world.resync();
  expect(world.writes(before)).toEqual([]);
});

test("drift made while the operator was down is repaired", async () => {
  await world.operator.stop();
  await damage();
  await world.kubectl("-n", steady.namespace, "set", "image", "deployment/web", "app=example.com/oops");
  await world.patch(secret("login"), steady.namespace, { data: { a: "eA==" } });
  await restart();
  await repaired();
  await until(async () => expect(containerOf(await steady.object(deployment("web"))).image).toBe("example.com/app:1"));
  await until(async () => expect((await steady.object(secret("login"))).data).toEqual({ a: "Yg==" }));
});

test("429 is retried no sooner than Retry-After says", async () => {
  const isRepair = ({ method, url }) => method === "PATCH" && url.includes("/configmaps/settings");
  const from = proxy.requests.length;
  let refusals = 2;
  proxy.intercept = (request, response, forward) =>
    isRepair(request) && refusals-- > 0 ? response.writeHead(429, { "Retry-After": "1" }).end() : forward();
  await damage();
  await repaired();
  const [first, second, third] = proxy.requests.slice(from).filter(isRepair);
  expect(Math.min(second.at - first.at, third.at - second.at)).toBeGreaterThan(950);
});

test("an install and an upgrade get through 5xx answers, resets and lost replies", async () => {
  const faults = [
    (response) => response.writeHead(500).end("oops"),
    (response) => response.writeHead(503).end("<html>bad gateway</html>"),
    (response) => response.destroy(),
    (response, forward) => forward(() => response.destroy()),
  ];
  // Each distinct request fails once, in one of these ways.
  const seen = new Set();
  proxy.intercept = ({ method, url }, response, forward) => {
    if (url.includes("watch=1") || seen.has(method + url)) return forward();
    faults[seen.add(method + url).size % faults.length](response, forward);
  };
  const addon = await world.install({
    "1.0.0": [deployment("web"), clusterRole("shaky-old")],
    "2.0.0": [deployment("web"), clusterRole("shaky-new")],
  });
  await addon.ready("1.0.0", 80_000);
  await addon.update({ version: "2.0.0" });
  await addon.ready("2.0.0", 80_000);
  expect(await addon.inventory()).toEqual(["ClusterRole/shaky-new", "Deployment/web"]);
  expect(await world.get(clusterRole("shaky-old"))).toBeUndefined();
});

const BROKEN_WATCH = "a deletion that a broken watch missed is repaired: %s";
test.each(["resetWatches"])(BROKEN_WATCH, repairsAfter);
longTest.each(["expireWatches", "silenceWatches"])(BROKEN_WATCH, repairsAfter);

async function repairsAfter(fault) {
  await restart(fault === "silenceWatches" ? ["--watch-timeout=2s"] : []);
  await eventually(() => [...proxy.watches].some(({ path }) => path.includes("/configmaps")));
  proxy.silenceWatches();
  await damage();
  proxy[fault]();
  await repaired();
}

describe("a change or a retry is judged on the objects as they are, even behind a dead watch", () => {
  const [web, odd] = [deployment("web"), role("a=b", [])];
  const versions = { "1.0.0": [settings, web, odd], "2.0.0": [settings, web, odd, configMap("new")] };
  beforeAll(() => restart());
  afterEach(() => proxy.resetWatches());

  async function installUnwatched() {
    const addon = await world.install(versions);
    await addon.ready();
    const paths = ["configmaps", "deployments", "roles"].map((plural) => `/${plural}?`);
    await until(() => paths.every((part) => [...proxy.watches].some(({ path }) => path.includes(part))));
    await world.operator.idle();
    for (const part of paths) proxy.silenceWatches(part);
    return addon;
  }

  test("an upgrade repairs what was deleted or edited before it", async () => {
    const addon = await installUnwatched();
    await world.client.delete(world.ref(odd, addon.namespace));
    await world.patch(settings, addon.namespace, { data: { key: "edited" } });
    await addon.update({ version: "2.0.0" });
    await addon.ready("2.0.0");
    expect([await addon.object(odd), await addon.object(settings)]).toMatchObject([{ kind: "Role" }, settings]);
  });

  test("a retry finds a workload that has failed, and later passes do not forget it", async () => {
    const addon = await installUnwatched();
    const status = { readyReplicas: 0, availableReplicas: 0 };
    await world.patch(web, addon.namespace, { status }, { subresource: "status" });
    await addon.retry();
    expect((await addon.status({ lastRetry: expect.any(String) })).healthy).toBe(false);
    await world.resync();
    expect((await addon.status()).errors).toEqual([expect.stringContaining(`Deployment ${addon.namespace}/web`)]);
  });
});

longTest(
  "after the API server and etcd restart, several times, there is one watch for each kind, and quiet",
  async () => {
    await restart();
    const watched = () => [...proxy.watches].map(({ path }) => path.split("?")[0]).sort();
    await until(() => expect(watched()).toContain("/apis/batch/v1/jobs"));
    const before = watched();
    const [from, began] = [proxy.requests.length, performance.now()];
    for (const daemon of [world.plane.apiServer, world.plane.etcd, world.plane.apiServer]) {
      await daemon.stop();
      await daemon.start();
      await until(damage, 60_000);
      await repaired();
    }
    await until(() => expect(watched()).toEqual(before));
    const attempts = proxy.requests.slice(from).filter(({ url }) => url.startsWith("/api/v1/configmaps?"));
    expect(attempts.length).toBeLessThan(20 + (performance.now() - began) / 1000);
    await steady.ready();
    await world.operator.idle();
    const writes = world.writes().length;
    await world.resync();
    expect(world.writes(writes)).toEqual([]);
  },
);

longTest.each(["a token file", "an exec plugin"])(
  "a token from %s that is revoked and rotated is loaded again",
  async (source) => {
    const file = join(world.plane.folder, "rotating-token");
    const issue = async (name) => {
      await world.apply(inNamespace(secret(name, {}), "chandler-system"));
      const token = await world.token("--bound-object-kind=Secret", `--bound-object-name=${name}`);
      const credential = { kind: "ExecCredential", status: { token, expirationTimestamp: "2999-01-01T00:00:00Z" } };
      writeFileSync(`${file}.next`, source === "a token file" ? `${token}\n` : JSON.stringify(credential));
      renameSync(`${file}.next`, file);
    };
    const old = world.unique("token");
    await issue(old);
    await restart(["--leader-elect"], {
      user: source === "a token file" ? { tokenFile: file } : { exec: { command: "cat", args: [file] } },
    });
    await issue(world.unique("token"));
    await world.client.delete(world.ref(secret(old), "chandler-system"));
    await eventually(async () => /code="401"/.test(await world.operator.metrics()));

    proxy.resetWatches();
    await damage();
    await repaired();
    expect(await world.operator.stop()).toBe(0);
  },
);

test("a hung kustomize is stopped, with all that it started, and delays no other addon", async () => {
  const bin = join(world.plane.folder, "bin");
  const [hang, pids] = [join(bin, "hang"), join(bin, "pids")];
  mkdirSync(bin);
  writeFileSync(hang, "");
  const script = `if [ -e '${hang}' ] && grep -rq tarpit .; then sleep 600 & echo $! >> '${pids}'; wait; fi\nexec '${await ensureProgram("kustomize")}' "$@"`;
  writeFileSync(join(bin, "kustomize"), `#!/bin/sh\n${script}\n`);
  chmodSync(join(bin, "kustomize"), 0o755);
  const env = { PATH: `${bin}:${process.env.PATH}` };
  const sleepers = () => (existsSync(pids) ? readFileSync(pids, "utf8").trim().split("\n") : []);
  const isAlive = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

  // More addons hang than there are workers, and none of them times out.
  await restart(["--concurrency=2", "--render-timeout=1h"], { env });
  const tarpit = { "kustomization.yaml": { resources: ["all.yaml"] }, "all.yaml": configMap("tarpit") };
  const stuck = [
    await world.install({ "1.0.0": tarpit }),
    await world.install({ "1.0.0": tarpit }),
    await world.install({ "1.0.0": tarpit }),
  ];
  await until(() => expect(sleepers()).toHaveLength(3));
  await (await world.create("Memcached", {})).ready();
  expect(await world.operator.stop()).toBe(0);
  await until(() => expect(sleepers().filter(isAlive)).toEqual([]));

  await world.startOperator(["--render-timeout=3s"], { env }).ready();
  expect((await stuck[0].waiting("ProgramFailed")).message).toContain("did not finish within 3 s");
  rmSync(hang);
  for (const addon of stuck) await addon.ready();
});

longTest("an addon's CRD that is deleted and made again needs no restart", async () => {
  await restart();
  await world.kubectl("delete", "kubeproxies", "--all", "-A");
  await until(() => world.kubectl("delete", "crd", "kubeproxies.addons.x-k8s.io"));
  await (await world.create("Memcached", {})).ready();
  await world.kubectl("apply", "--server-side", "-k", new URL("../../manifests/crds", import.meta.url).pathname);
  // The API server's admission may take 30 s to learn of the kind again, and the operator's next try as long again.
  await (await eventually(() => world.create("KubeProxy", {}))).ready(undefined, 90_000);
});

longTest("a running KubeProxy follows each version that its API server reports", async () => {
  await restart(["--channel-interval=200ms"]);
  const addon = await world.create("KubeProxy", {});
  for (const [gitVersion, tag] of [
    ["v1.34.10", "v1.34.10"],
    ["v1.35.0-eks-a64ea69", "v1.35.0"],
    ["v1.38.0-rc.1", "v1.38.0-rc.1"],
    ["v1.38.1+k3s1", "v1.38.1"],
    ["v1.36.2-gke.1200", "v1.36.2"],
  ]) {
    proxy.intercept = ({ url }, response, forward) =>
      url.startsWith("/version")
        ? response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ gitVersion }))
        : forward();
    await until(async () =>
      expect(containerOf(await addon.object(workload("DaemonSet", "kube-proxy"))).image).toBe(
        `registry.k8s.io/kube-proxy:${tag}`,
      ),
    );
    await addon.ready();
  }
});
