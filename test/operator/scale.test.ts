// Shards, the cost of an addon in writes, and what can be seen of it all.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readObjects, writeYaml } from "@chandler/input";
import { expect } from "@jest/globals";
import { execa } from "execa";
import { Vacancies } from "../../packages/declarative/src/targets/vacancies.ts";
import { ROOT } from "../support/cli.ts";
import { testWith } from "../support/debian.ts";
import { longTest } from "../support/long.ts";
import { configMap, deployment, object, service } from "../support/objects.ts";
import { FaultProxy } from "../support/proxy.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld();
const SHARD = "addons.x-k8s.io/shard";
const served = async (operator) =>
  [...(await operator.metrics()).matchAll(/^chandler_addon_ready.*,name="(.*?)"/gm)].map(([, name]) => name);

longTest("from creation to Ready, a Memcached costs its two children and three more writes", async () => {
  await (await world.create("Memcached", {})).ready();
  const namespace = await world.namespace();
  await world.operator.idle();
  const before = world.writes().length;
  await (await world.create("Memcached", { size: 2 }, { namespace })).ready();
  await world.operator.idle();
  await until(() => expect(world.writes(before).filter((write) => write.includes("/events"))).toHaveLength(1));
  expect(world.writes(before).length).toBeLessThanOrEqual(5);
});

longTest(
  "installs that wait together share their reads, and one with an object in its way writes nothing",
  async () => {
    const namespace = await world.namespace();
    await world.operator.stop();
    const inTheWay = deployment("z");
    await world.client.create({ ...inTheWay, metadata: { name: "z", namespace } });
    const caches = [];
    for (const name of "abcdefghz") caches.push(await world.create("Memcached", {}, { namespace, name }));
    await world.startOperator().ready();

    const blocked = caches.pop();
    for (const cache of caches) await cache.ready();
    await blocked.status({ phase: "Failed", message: expect.stringContaining(`Deployment ${namespace}/z`) });
    expect(await blocked.object(service("z"))).toBeUndefined();
    const isRead = ({ verb, objectRef: at }) =>
      verb === "get" && at?.resource === "services" && at.namespace === namespace;
    expect(world.plane.auditLog().filter((event) => isRead(event) && event.objectRef.name !== "z")).toHaveLength(2);
  },
);

longTest("a list vouches for a name only once, and only to those who asked before it", async () => {
  const [namespace, vacancies, since] = [await world.namespace(), new Vacancies(world.client), performance.now()];
  const ref = (name) => ({ apiVersion: "v1", kind: "ConfigMap", namespace, name });
  await world.client.create({ ...configMap("taken"), metadata: { name: "taken", namespace } });
  const answers = [];
  for (const name of ["a", "b", "c", "taken", "d", "d"]) answers.push(await vacancies.isVacant(ref(name), since));
  expect(answers).toEqual([false, false, true, false, true, false]);
  expect(await vacancies.isVacant(ref("e"), performance.now())).toBe(false);
});

longTest("objects of a first install that was cut short before any status are still pruned", async () => {
  const proxy = await FaultProxy.start(world.plane);
  proxy.intercept = ({ url }, _, forward) => url.includes("/status") || forward();
  await world.operator.stop();
  await world.startOperator([], { server: proxy.url }).ready();
  const cache = await world.create("Memcached", {});
  await until(async () => expect(await cache.object(deployment("main"))).toBeDefined());
  await world.operator.stop("SIGKILL");
  proxy.stop();
  expect((await cache.get()).status.inventory).toBeUndefined();

  await cache.update({ patches: [{ ...object("v1", "Service", "main"), $patch: "delete" }] });
  await world.startOperator().ready();
  await cache.ready();
  expect([await cache.inventory(), await cache.object(service("main"))]).toEqual([["Deployment/main"], undefined]);
});

testWith("promtool", "prometheus")(
  "promtool accepts the metrics, alerts and dashboard, which use only metrics that exist",
  async () => {
    await (await world.install([configMap("a")])).ready();
    await (await world.install([configMap("a")], { version: "7.7.7" })).stalled("VersionNotFound");
    await world.operator.idle();
    const metrics = await world.operator.metrics();
    // prom-client's own gauges end in _total.
    await execa("promtool", ["check", "metrics"], { input: metrics.replace(/^(# \w+ )?nodejs_.*\n/gm, "") });
    await execa("promtool", ["check", "rules", `${ROOT}manifests/monitoring/alerts.yaml`]);
    await execa("promtool", ["test", "rules", `${ROOT}test/fixtures/alerts.test.yaml`]);

    const { panels } = JSON.parse(readFileSync(`${ROOT}manifests/monitoring/dashboard.json`, "utf8"));
    const queries = panels.flatMap(({ targets }) => targets.map(({ expr }) => expr.replace("$__rate_interval", "5m")));
    const file = join(world.plane.folder, "panels.yaml");
    writeFileSync(
      file,
      writeYaml({
        groups: [{ name: "panels", rules: queries.map((expr, index) => ({ record: `panel${index}`, expr })) }],
      }),
    );
    await execa("promtool", ["check", "rules", file]);

    const texts = queries.join() + readFileSync(`${ROOT}manifests/monitoring/alerts.yaml`, "utf8");
    const used = new Set(texts.match(/\b(chandler|workqueue|controller|leader|rest|process)_\w+/g));
    expect([...used].filter((name) => !metrics.includes(`# TYPE ${name.replace(/_bucket$/, "")} `))).toEqual([]);
    expect(metrics).toMatch(/^chandler_addon_stalled\{.*reason="VersionNotFound"\} 1$/m);
    expect(metrics).toMatch(/^chandler_stage_duration_seconds_count\{stage="render"\} [1-9]/m);
  },
);

longTest("two shards each serve their share under a lease of their own, and an addon moves between them", async () => {
  const plain = world.operator;
  const [a, b] = await Promise.all(
    ["a", "b"].map((name) => world.startOperator([`--shard=${name}`, "--leader-elect"]).ready()),
  );
  const namespace = await world.namespace();
  const first = await world.create("Memcached", {}, { namespace, name: "first", labels: { [SHARD]: "a" } });
  const dependsOn = [{ kind: "Memcached", name: "first" }];
  await first.ready();
  const second = await world.create(
    "Memcached",
    { dependsOn },
    { namespace, name: "second", labels: { [SHARD]: "b" } },
  );
  await second.ready();
  expect([await served(a), await served(b)]).toEqual([["first"], ["second"]]);
  expect(await served(plain)).not.toContain("first");
  const leases = await world.client.list({
    apiVersion: "coordination.k8s.io/v1",
    kind: "Lease",
    namespace: "chandler-system",
  });
  expect(leases.map(({ metadata }) => metadata.name)).toEqual(["chandler-shard-a", "chandler-shard-b"]);

  const before = await first.object(deployment("first"));
  await world.client.patch(first.ref, { metadata: { labels: { [SHARD]: "b" } } });
  await until(async () => expect([await served(a), (await served(b)).sort()]).toEqual([[], ["first", "second"]]));
  await until(async () => expect((await first.object(deployment("first"))).metadata.labels[SHARD]).toBe("b"));
  expect(await first.object(deployment("first"))).toMatchObject({
    metadata: { uid: before.metadata.uid, generation: 1 },
  });
  await a.stop();
  await world.client.delete(world.ref(service("first"), namespace));
  await until(async () => expect(await first.object(service("first"))).toBeDefined());

  // Another shard's addon exists, although it is not in this one's cache.
  const thief = await world.install([service("first")], { adopt: true }, { namespace });
  await thief.waiting("OwnedByAnother");
  await world.client.patch(first.ref, { metadata: { labels: { [SHARD]: null } } });
  await until(async () => expect((await first.object(service("first"))).metadata.labels[SHARD]).toBeUndefined());
});

longTest("the shard's overlay adds one Deployment, which the install's patches reach", async () => {
  const copy = join(world.plane.folder, "install");
  for (const path of ["manifests", "patches"]) cpSync(ROOT + path, join(copy, path), { recursive: true });
  const kustomization = readFileSync(`${ROOT}kustomization.yaml`, "utf8").replace(
    "  - manifests\n",
    "$&  - manifests/shard\n",
  );
  writeFileSync(join(copy, "kustomization.yaml"), kustomization);
  const output = await world.kubectl("apply", "--server-side", "--dry-run=server", "-o", "yaml", "-k", copy);
  const shard = readObjects(output, "output").find(({ value }) => value.metadata.name === "chandler-shard-a").value;
  const [{ args, env, image }] = shard.spec.template.spec.containers;
  expect([args[1], image, env.map(({ name }) => name)]).toEqual([
    "--shard=a",
    `localhost/chandler:${JSON.parse(readFileSync(`${ROOT}package.json`, "utf8")).version}`,
    expect.arrayContaining(["CHANDLER_CHANNELS"]),
  ]);
});
