import { renameSync } from "node:fs";
import { writeYaml } from "@chandler/input";
import { expect, test } from "@jest/globals";
import { Channels } from "../support/channel.ts";
import { clusterRole, configMap, containerOf, deployment, object } from "../support/objects.ts";
import { useWorld } from "../support/world.ts";

const world = useWorld();
const web = (tag) => deployment("web", { container: { image: `example.com/web:${tag}` } });

test("an upgrade from 1.9.0 to 1.10.0 prunes what the new version lacks", async () => {
  const addon = await world.install({
    "1.9.0": [web("1.9"), configMap("old"), clusterRole("old-role")],
    "1.10.0": [web("1.10"), configMap("new")],
  });
  expect(await addon.ready("1.9.0")).toMatchObject({ availableVersion: "1.10.0" });
  const { uid } = (await addon.object(web())).metadata;

  await addon.update({ version: null });
  const status = await addon.ready("1.10.0");
  expect(status.availableVersion).toBeUndefined();
  expect(status.history.map(({ version }) => version)).toEqual(["1.10.0", "1.9.0"]);
  expect(await addon.inventory()).toEqual(["ConfigMap/new", "Deployment/web"]);
  expect(await addon.object(configMap("old"))).toBeUndefined();
  expect(await world.get(clusterRole("old-role"))).toBeUndefined();
  expect((await addon.object(web())).metadata.uid).toBe(uid);
  expect((await addon.get()).metadata.finalizers).toBeUndefined();
});

test("a range follows the channel within it, and a channel that goes back downgrades nothing", async () => {
  const addon = await world.install({ "1.2.0": [web("1.2")], "2.0.0": [web("2")] }, { version: "^1.2" });
  await addon.ready("1.2.0");
  world.channels.add(addon.package, "1.3.0", [web("1.3")]);
  await addon.ready("1.3.0");

  world.channels.list(
    world.channels.entries.filter(({ name, version }) => name !== addon.package || version === "1.2.0"),
  );
  await addon.status({
    version: "1.3.0",
    healthy: true,
    message: expect.stringContaining("offers nothing as new as 1.3.0"),
  });
  await addon.update({ version: "1.2.0" });
  await addon.ready("1.2.0");
});

test("new content under the same version is applied, unless a digest is pinned", async () => {
  const settings = {
    parameters: {
      size: {
        schema: { type: "integer", default: 1 },
        sets: [{ target: { kind: "Deployment" }, path: "spec.replicas" }],
      },
    },
  };
  const addon = await world.install({ "1.0.0": { "web.yaml": web("a"), "package.yaml": settings } });
  const first = await addon.ready();
  const edit = (tag) => world.channels.write(`packages/${addon.package}/1.0.0/web.yaml`, writeYaml(web(tag)));
  edit("b");
  const second = await addon.status({ healthy: true, digest: expect.not.stringContaining(first.digest) });

  await addon.update({ digest: second.digest, parameters: { size: 4 } });
  await addon.ready();
  expect((await addon.object(web())).spec.replicas).toBe(4);
  edit("c");
  expect((await addon.stalled("DigestMismatch")).message).toContain(`spec.digest wants ${second.digest}`);
  expect(containerOf(await addon.object(web())).image).toBe("example.com/web:b");
});

test.each([
  [
    "an unknown channel",
    { channel: "stabel" },
    "ChannelNotFound",
    'no source has a channel "stabel"; did you mean "stable"?',
  ],
  ["an unknown version", { version: "7.7.7" }, "VersionNotFound", "has no version 7.7.7"],
  ["an unknown package", { package: "memcashed" }, "PackageNotFound", 'did you mean "memcached"?'],
  ["an unknown parameter", { parameters: { colour: 1 } }, "InvalidSpec", "spec.parameters.colour: unknown field"],
  ["broken YAML", { version: "2.0.0" }, "InvalidYAML", "2.0.0/web.yaml:3: "],
  ["an empty package", { version: "3.0.0" }, "EmptyRender", "renders no objects"],
  ["a removed API", { version: "4.0.0" }, "KindNotServed", "the cluster serves policy/v1"],
  [
    "a patch that matches nothing",
    { patches: [object("apps/v1", "Deployment", "wbe")] },
    "PatchFailed",
    'spec.patches[0] matches nothing: the package has no Deployment wbe; did you mean "Deployment web"?',
  ],
  [
    "a patch that fails",
    { patches: [{ target: { kind: "Deployment" }, patch: "[{op: remove, path: /spec/nothing}]" }] },
    "PatchFailed",
    "spec.patches[0]: kustomize: ",
  ],
  [
    "an unknown field in a patch",
    {
      patches: [
        configMap("settings", { key: "new" }),
        object("apps/v1", "Deployment", "web", { spec: { replica: 2 } }),
      ],
    },
    "Rejected",
    ".spec.replica: field not declared in schema",
  ],
])("%s stalls one addon, and leaves its objects running", async (_, change, reason, message) => {
  const good = [web("1"), configMap("settings")];
  const addon = await world.install({
    "1.0.0": good,
    "2.0.0": { "web.yaml": "kind: Deployment\nmetadata:\n\tname: web\n" },
    "3.0.0": { "web.yaml": "# nothing\n---\n" },
    "4.0.0": [configMap("settings", { key: "new" }), object("policy/v1beta1", "PodDisruptionBudget", "web")],
  });
  await addon.ready();
  const before = await Promise.all(good.map(addon.object));

  await addon.update(change);
  expect(await addon.stalled(reason)).toMatchObject({ version: "1.0.0", message: expect.stringContaining(message) });
  expect((await addon.event(reason)).type).toBe("Warning");
  await (await world.create("Memcached", {}, { namespace: addon.namespace })).ready();
  expect(await Promise.all(good.map(addon.object))).toEqual(before);

  await addon.update({
    ...Object.fromEntries(Object.keys(change).map((field) => [field, null])),
    package: addon.package,
    version: "1.0.0",
  });
  await addon.ready("1.0.0");
});

test("a source that is down at the start is named, is not stood in for, and needs no restart", async () => {
  const cache = await world.create("Memcached", {});
  await cache.ready("1.6.45+r.1");
  const first = new Channels();
  renameSync(first.path, `${first.path}-away`);
  await world.operator.stop();
  await world.startOperator(["--channel", first.path]).ready();

  const fresh = await world.create("Memcached", {});
  expect((await fresh.waiting("SourceUnavailable")).message).toContain(first.path);
  expect(await fresh.object(deployment("main"))).toBeUndefined();
  await cache.status({ healthy: true, version: "1.6.45+r.1", message: expect.stringContaining(first.path) });

  renameSync(`${first.path}-away`, first.path);
  await fresh.ready();
  first.remove();
});
