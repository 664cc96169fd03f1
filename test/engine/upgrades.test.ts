import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { longTest } from "../support/long.ts";
import {
  claim,
  configMap,
  containerOf,
  crd,
  custom,
  deployment,
  job,
  object,
  pruning,
  secret,
} from "../support/objects.ts";
import { FaultProxy } from "../support/proxy.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld();
const web = (tag) => deployment("web", { container: { image: `example.com/web:${tag}` } });
/** With no nodes, a Job never completes. */
const broken = (tag) => [web(tag), job("migrate", "example.com/migrate")];
const following = (upgrade, spec) => ({ version: undefined, upgrade, ...spec });
const tagOf = async (addon) => containerOf(await addon.object(web())).image.split(":")[1];
const saying = (text) => expect.stringContaining(text);

function relist(addon, change) {
  world.channels.list(
    world.channels.entries.flatMap((entry) => (entry.name === addon.package ? change(entry) : entry)),
  );
}

function unpublish(addon, version) {
  relist(addon, (entry) => (entry.version === version ? [] : entry));
  rmSync(join(world.channels.path, "packages", addon.package, version), { recursive: true });
}

async function restart() {
  await world.operator.stop("SIGKILL");
  await world.startOperator().ready();
}

test("Manual holds a version until it is named, even once the channel has moved on, and Automatic frees it", async () => {
  const addon = await world.install([web("1")], following({ approval: "Manual" }));
  await addon.ready("1.0.0");
  world.channels.add(addon.package, "2.0.0", [web("2")]);
  await addon.status({
    healthy: true,
    version: "1.0.0",
    availableVersion: "2.0.0",
    message: saying("approvedVersion"),
  });

  await addon.update({ upgrade: { approvedVersion: "9.0.0" }, nodeSelector: { disk: "ssd" } });
  await addon.ready("1.0.0");
  expect((await addon.object(web())).spec.template.spec.nodeSelector).toEqual({ disk: "ssd" });

  world.channels.add(addon.package, "3.0.0", [web("3")]);
  await addon.status({ availableVersion: "3.0.0" });
  await addon.update({ upgrade: { approvedVersion: "2.0.0" } });
  await addon.status({ healthy: true, version: "2.0.0", availableVersion: "3.0.0" });

  await addon.update({ upgrade: { approval: "Automatic" } });
  expect((await addon.ready("3.0.0")).availableVersion).toBeUndefined();
});

test("an upgrade path is taken step by step, each healthy before the next", async () => {
  const addon = await world.install([web("1")], following({ approval: "Manual" }));
  await addon.ready("1.0.0");
  world.channels.add(addon.package, "2.0.0", broken("2"));
  world.channels.add(addon.package, "3.0.0", [web("3")], { upgradeFrom: ">=2" });
  world.channels.add(addon.package, "3.0.1", [web("3.1")], { upgradeFrom: ">=2" });
  await addon.update({ upgrade: { approvedVersion: "3.0.0" } });
  await addon.status({ version: "2.0.0", reason: "Progressing", message: saying("3.0.1 needs a healthy >=2 first") });

  const now = new Date().toISOString();
  const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }));
  const status = { conditions, startTime: now, completionTime: now, succeeded: 1 };
  await world.patch(job("migrate"), addon.namespace, { status }, { subresource: "status" });
  expect((await addon.ready("3.0.0")).history.map(({ version }) => version)).toEqual(["3.0.0", "2.0.0", "1.0.0"]);
});

longTest("a window holds an upgrade until it opens by itself, and holds no pin", async () => {
  const closed = { schedule: `0 ${(new Date().getUTCHours() + 12) % 24} * * *`, duration: "1h" };
  const addon = await world.install([web("1")], following({ window: closed }));
  await addon.ready("1.0.0");
  world.channels.add(addon.package, "2.0.0", [web("2")]);
  world.channels.add(addon.package, "3.0.0", [web("3")]);
  await addon.status({ healthy: true, version: "1.0.0", availableVersion: "3.0.0", message: saying("opens at") });
  await addon.update({ version: "2.0.0" });
  await addon.ready("2.0.0");

  const opening = new Date(Math.ceil(Date.now() / 1000) * 1000 + 2000);
  const schedule = `${opening.getUTCSeconds()} ${opening.getUTCMinutes()} ${opening.getUTCHours()} * * *`;
  await addon.update({ version: null, upgrade: { window: { schedule } } });
  const { history } = await addon.ready("3.0.0");
  expect(Date.parse(history[0].time)).toBeGreaterThanOrEqual(opening.getTime());
});

test("a version that never gets healthy is rolled back, and tried once until something changes", async () => {
  const addon = await world.install([web("1"), configMap("old")], following({ timeout: "1s" }));
  await addon.ready("1.0.0");
  world.channels.add(addon.package, "2.0.0", broken("2"));
  const status = await addon.stalled("RolledBack");
  expect(status).toMatchObject({ version: "1.0.0", availableVersion: "2.0.0", attempt: { version: "2.0.0" } });
  expect(status.message).toMatch(/rolled back to 1.0.0, since 2.0.0 was not healthy within 1s: .*Job .*migrate/);
  expect([await tagOf(addon), await addon.inventory()]).toEqual(["1", ["ConfigMap/old", "Deployment/web"]]);
  expect((await addon.event("RolledBack")).type).toBe("Warning");

  await addon.status({ errors: [saying("rolled back"), saying("tried again")] });
  await world.operator.idle();
  const writes = world.writes().length;
  await restart();
  await world.operator.idle(1);
  await world.resync();
  expect(world.writes(writes)).toEqual([]);

  await world.client.patch(addon.ref, { metadata: { annotations: { "addons.x-k8s.io/retry": "1" } } });
  const again = expect.objectContaining({ startedAt: expect.not.stringContaining(status.attempt.startedAt) });
  await addon.status({ reason: "RolledBack", attempt: again });

  relist(addon, (entry) => (entry.version === "2.0.0" ? { ...entry, withdrawn: "never starts" } : entry));
  expect((await addon.ready("1.0.0")).attempt).toBeUndefined();
});

test("with AnyChange, a bad change of the spec alone is rolled back, and going back makes it Ready", async () => {
  const addon = await world.install([web("1")], { upgrade: { rollbackOn: "AnyChange", timeout: "1s" } });
  await addon.ready();
  await addon.update({ images: [{ name: "example.com/web", newTag: "no-such-tag" }] });
  const { message } = await addon.stalled("RolledBack");
  expect([message, await tagOf(addon)]).toEqual([saying("the changed configuration of 1.0.0 was not healthy"), "1"]);
  await addon.update({ images: null });
  expect((await addon.ready()).attempt).toBeUndefined();
});

test("a rollback restores the old spec too, after a restart and with the old version gone from the channel", async () => {
  const patches = [object("v1", "Secret", "keys", { stringData: { password: "first-password" } })];
  const versions = { "1.0.0": [web("1"), secret("keys", {})], "2.0.0": broken("2") };
  const addon = await world.install(versions, { patches, upgrade: { timeout: "3s" } });
  expect(JSON.stringify(await addon.ready("1.0.0"))).not.toContain("first-password");

  await world.operator.stop("SIGKILL");
  unpublish(addon, "1.0.0");
  await addon.update({ version: "2.0.0", patches: null });
  await world.startOperator().ready();
  await addon.status({ attempt: { version: "2.0.0" } });
  await restart();

  expect(await addon.stalled("RolledBack")).toMatchObject({ version: "1.0.0" });
  expect((await addon.object(secret("keys"))).data).toEqual({ password: btoa("first-password") });
});

test("a fix interrupts the wait on a broken version, and with rollback off that version stays", async () => {
  const addon = await world.install([web("1")], following({ timeout: "1s", rollback: false }));
  await addon.ready();
  world.channels.add(addon.package, "2.0.0", broken("2"));
  expect(await addon.stalled("UpgradeTimedOut")).toMatchObject({ version: "2.0.0" });
  world.channels.add(addon.package, "2.0.1", [web("2.1")]);
  expect((await addon.ready("2.0.1")).attempt).toBeUndefined();
});

test("a rollback leaves a newer CRD, and what is stored in it", async () => {
  const withFields = (...names) => {
    const properties = Object.fromEntries(names.map((name) => [name, { type: "integer" }]));
    return crd("Gadget", { schema: { type: "object", properties: { spec: { type: "object", properties } } } });
  };
  const added = pruning(crd("Gizmo"), "enabled");
  const addon = await world.install(
    { "1.0.0": [web("1"), withFields("size")], "2.0.0": [...broken("2"), withFields("size", "colour"), added] },
    { upgrade: { timeout: "1s" } },
  );
  await addon.ready();
  await addon.update({ version: "2.0.0" });
  const { message } = await addon.stalled("RolledBack");
  expect(message).toMatch(/stay as 2.0.0 left them: .*gadgets.example.com, .*gizmos.example.com/);
  expect([await tagOf(addon), await world.get(added)]).toEqual(["1", expect.anything()]);

  await addon.update({ version: "1.0.0" });
  await addon.ready("1.0.0");
  const gadget = custom("Gadget", "mine", { metadata: { namespace: addon.namespace }, spec: { colour: 3 } });
  expect((await world.apply(gadget)).spec).toEqual({ colour: 3 });
});

longTest("a big package is stored in parts, rolls back from them, and leaves no part behind", async () => {
  const stored = () =>
    world.client.list({ apiVersion: "v1", kind: "Secret", namespace: "chandler-system", metadataOnly: true });
  const partsOf = async (digest) =>
    (await stored()).filter(({ metadata }) => metadata.name.includes(digest.slice(7, 39)));
  const big = () =>
    [..."ABCDEFGH"].map((letter) =>
      crd(`Big${letter}`, { schema: { type: "object", description: randomBytes(450_000).toString("base64") } }),
    );
  const versions = { "1.0.0": [web("1"), ...big()], "2.0.0": [...broken("2"), ...big()] };
  const addon = await world.install(versions, { upgrade: { timeout: "1s" } });
  const { digest } = await addon.ready("1.0.0", 60_000);
  expect((await partsOf(digest)).length).toBeGreaterThan(4);

  unpublish(addon, "1.0.0");
  await restart();
  await addon.update({ version: "2.0.0" });
  const status = await addon.status({ reason: "RolledBack", version: "1.0.0" }, 90_000);
  expect([await tagOf(addon), JSON.stringify(status).length < 10_000]).toEqual(["1", true]);
  await until(async () => expect(await partsOf(status.attempt.digest)).toEqual([]));
  await addon.delete();
  await until(async () => expect(await partsOf(digest)).toEqual([]));
});

test("a version that has left its source keeps running, and is repaired, after a restart too", async () => {
  const addon = await world.install([web("1")], following());
  await addon.ready();
  unpublish(addon, "1.0.0");
  await restart();
  await addon.status({ healthy: true, version: "1.0.0", message: saying("stored copy") });
  await world.client.delete(world.ref(web(), addon.namespace));
  await until(async () => expect(await tagOf(addon)).toBe("1"));
});

test("drift is repaired while a change is stalled, and the change is not applied", async () => {
  const addon = await world.install([web("1"), configMap("settings")], { nodeSelector: { disk: "ssd" } });
  await addon.ready();
  await addon.update({ nodeSelector: { disk: "tape" }, patches: [object("apps/v1", "Deployment", "wbe")] });
  await addon.stalled("PatchFailed");
  await restart();
  await world.client.delete(world.ref(web(), addon.namespace));
  await until(async () => expect((await addon.object(web())).spec.template.spec.nodeSelector).toEqual({ disk: "ssd" }));
  await addon.stalled("PatchFailed");
});

test("a change in a channel wakes only the addons that it affects", async () => {
  const [moving, pinned] = [await world.install([configMap("a")], following()), await world.create("Memcached", {})];
  await Promise.all([moving.ready(), pinned.ready()]);
  await world.operator.idle();
  const passes = () => world.operator.metric('controller_runtime_reconcile_total{controller="memcached"');
  const before = await passes();
  world.channels.add(moving.package, "2.0.0", [configMap("b")]);
  await moving.ready("2.0.0");
  await world.operator.idle();
  expect(await passes()).toBe(before);
});

test("a write that the operator died before recording is still undone", async () => {
  const addon = await world.install({
    "1.0.0": [configMap("a", { key: "1" })],
    "2.0.0": [configMap("a", { key: "2" })],
  });
  await addon.ready();
  const { status } = await addon.get();
  await addon.update({ version: "2.0.0" });
  await addon.ready("2.0.0");
  await world.operator.stop("SIGKILL");
  await world.client.patch(addon.ref, [{ op: "add", path: "/status", value: status }], { subresource: "status" });
  await addon.update({ version: "1.0.0" });
  await world.startOperator().ready();
  await addon.ready("1.0.0");
  expect((await addon.object(configMap("a"))).data).toEqual({ key: "1" });
});

test.each([
  ["is held", [web("3")], { approval: "Manual", approvedVersion: "2.0.0" }, "RolledBack"],
  ["is refused", [deployment("web", { replicas: -1 })], {}, "Rejected"],
])("a failed version is rolled back although a newer one %s", async (_, third, upgrade, reason) => {
  const addon = await world.install([web("1")], following({ timeout: "1h", ...upgrade }));
  await addon.ready();
  world.channels.add(addon.package, "2.0.0", broken("2"));
  await addon.status({ version: "2.0.0" });
  world.channels.add(addon.package, "3.0.0", third);
  await addon.update({ upgrade: { timeout: "1s" } });
  await addon.status({ reason, version: "1.0.0", attempt: { version: "2.0.0", restored: true } });
  expect(await tagOf(addon)).toBe("1");
});

test("a version that is healthy has passed its trial, although a leftover has yet to go", async () => {
  const held = object("v1", "ConfigMap", "held", { metadata: { finalizers: ["example.com/hold"] } });
  const addon = await world.install({ "1.0.0": [web("1"), held], "2.0.0": [web("2")] });
  await addon.ready();
  await addon.update({ version: "2.0.0" });
  await until(async () => {
    const { attempt, history } = await addon.waiting("Pruning");
    expect([attempt, history[0].version]).toEqual([undefined, "2.0.0"]);
  });
});

test("Secrets that data may depend on outlast a failed upgrade", async () => {
  const versions = { "1.0.0": [web("1"), secret("old", {})], "2.0.0": [web("2"), claim("data"), secret("new", {})] };
  const addon = await world.install(versions, { upgrade: { timeout: "1s" } });
  await addon.ready();
  const { uid } = (await addon.object(secret("old"))).metadata;
  await addon.update({ version: "2.0.0" });
  await addon.stalled("RolledBack");
  expect((await addon.object(secret("old"))).metadata.uid).toBe(uid);
  expect([await addon.object(secret("new")), await addon.object(claim("data"))]).not.toContain(undefined);
});

longTest("an edit is acted on although the answer to a status write shows it before any watch does", async () => {
  const addon = await world.install([configMap("a"), job("slow", "example.com/slow")]);
  await addon.waiting("Progressing");
  const proxy = await FaultProxy.start(world.plane);
  await world.operator.stop();
  await world.startOperator([], { server: proxy.url }).ready();
  await world.operator.idle(1);
  for (const { path, answer, response } of proxy.watches)
    if (path.includes("/addons?")) answer.unpipe(response).resume();

  await addon.update({ patches: [configMap("a", { key: "edited" })] });
  const conditions = ["FailureTarget", "Failed"].map((type) => ({ type, status: "True" }));
  const status = { conditions, startTime: new Date().toISOString() };
  await world.patch(job("slow"), addon.namespace, { status }, { subresource: "status" });
  await until(async () => expect((await addon.object(configMap("a"))).data).toEqual({ key: "edited" }), 20_000);
  await world.operator.stop();
  proxy.stop();
});
