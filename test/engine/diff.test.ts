import { writeYaml } from "@chandler/input";
import { expect, test } from "@jest/globals";
import { chandler } from "../support/cli.ts";
import {
  annotated,
  autoscaler,
  claim,
  configMap,
  crd,
  custom,
  deployment,
  object,
  secret,
} from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld();
const web = (tag, more) => deployment("web", { container: { image: `example.com/web:${tag}` }, ...more });

function diff({ package: name, namespace }, spec, ...flags) {
  const resource = object("addons.x-k8s.io/v1alpha1", "Addon", "main", {
    metadata: { namespace },
    spec: { package: name, ...spec },
  });
  const args = ["diff", "-f", "-", "--kubeconfig", world.plane.kubeconfig, "--channel", world.channels.path, ...flags];
  return chandler(args, { input: writeYaml(resource) });
}

test("it shows changes, new objects and prunes, masks Secrets, and writes nothing", async () => {
  const first = [
    web("1"),
    configMap("old"),
    claim("data"),
    secret("keys", { same: "steady-value", word: "old-password" }),
  ];
  const addon = await world.install({
    "1.0.0": first,
    "2.0.0": [web("2"), configMap("new"), secret("keys", { same: "steady-value", word: "new-password" })],
  });
  await addon.status({ version: "1.0.0" });
  expect(await diff(addon, { version: "1.0.0" })).toMatchObject({ exitCode: 0, stdout: "" });

  const versions = () => Promise.all(first.map(async (each) => (await addon.object(each)).metadata.generation));
  const before = await versions();
  const { exitCode, stdout, stderr } = await diff(addon, { version: "2.0.0" });
  expect([exitCode, stdout.match(/^#.*/gm)]).toEqual([
    1,
    [
      `# ConfigMap ${addon.namespace}/new would be created`,
      `# Secret ${addon.namespace}/keys would be changed`,
      `# Deployment ${addon.namespace}/web would be changed`,
      `# ConfigMap ${addon.namespace}/old would be pruned`,
    ],
  ]);
  expect(stdout).toMatch(/^- +- image: example.com\/web:1\n\+ +- image: example.com\/web:2$/m);
  expect(stdout).toContain('   same: "***"\n-  word: "*** (before)"\n+  word: "*** (after)"');
  for (const value of ["steady-value", "old-password", "new-password"]) {
    for (const form of [value, btoa(value)]) expect(stdout + stderr).not.toContain(form);
  }
  expect(stderr).toContain(`PersistentVolumeClaim ${addon.namespace}/data leaves the addon, and is kept`);
  expect([await versions(), await addon.object(configMap("new"))]).toEqual([before, undefined]);
  expect((await diff(addon, { version: "2.0.0" }, "--color=always")).stdout).toContain("\x1b[32m+");
});

test("it works before the install, even for a CRD with its objects, and is empty after it", async () => {
  const objects = [custom("Planet", "earth"), crd("Planet", { scope: "Cluster" }), web("1")];
  const place = {
    package: world.channels.add(world.unique("package"), "1.0.0", objects),
    namespace: await world.namespace(),
  };
  const { exitCode, stdout } = await diff(place);
  expect([exitCode, stdout.match(/would be created/g).length]).toEqual([1, 3]);
  expect(await world.get(crd("Planet"))).toBeUndefined();

  await (await world.create("Addon", { package: place.package }, place)).ready();
  expect(await diff(place)).toMatchObject({ exitCode: 0, stdout: "" });
});

test("a field that leaves a custom object is shown, although its CRD changes too", async () => {
  const addon = await world.install({
    "1.0.0": [crd("Stove"), custom("Stove", "one", { spec: { size: 1, fuel: "wood" } })],
    "2.0.0": [annotated(crd("Stove"), { new: "yes" }), custom("Stove", "one")],
  });
  await addon.ready();
  expect((await diff(addon, { version: "2.0.0" })).stdout).toContain("\n-  fuel: wood\n");
});

test("an autoscaler's count, and a version that is held, are no change", async () => {
  const addon = await world.install({ "1.0.0": [web("1", { replicas: 2 }), autoscaler("web")], "2.0.0": [web("2")] });
  await addon.ready();
  await world.patch(web(), addon.namespace, { spec: { replicas: 6 } }, { subresource: "scale", fieldManager: "hpa" });
  const held = await diff(addon, { upgrade: { approval: "Manual" } });
  expect(held).toMatchObject({ exitCode: 0, stdout: "", stderr: expect.stringContaining("2.0.0 waits until") });
});

test("a switch of strategy and a recreation are shown, and what would stall is an error", async () => {
  const moved = web("1", { app: "other" });
  const addon = await world.install({
    "1.0.0": [web("1")],
    "2.0.0": [web("1", { strategy: { type: "Recreate" } })],
    "3.0.0": [annotated(moved, { "addons.x-k8s.io/recreate": "enabled" })],
    "4.0.0": [moved],
  });
  await addon.ready();
  const { managedFields } = (await addon.object(web())).metadata;
  expect(await diff(addon, { version: "2.0.0" })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("+    type: Recreate"),
  });
  expect((await addon.object(web())).metadata.managedFields).toEqual(managedFields);
  expect((await diff(addon, { version: "3.0.0" })).stdout).toContain("would be deleted and made again");
  expect(await diff(addon, { version: "4.0.0" })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("spec.selector is immutable"),
  });
  expect((await diff(addon, { version: "9.9.9" })).exitCode).toBe(2);
  expect((await diff(addon, {}, "--no-such-flag")).exitCode).toBe(2);
});

test("a Secret's values, old and new, are masked in other objects and in errors", async () => {
  const using = (word, container) => [
    secret("keys", { word }),
    deployment("web", { container: { env: [{ name: "URL", value: `db://u:${word}@db` }], ...container } }),
  ];
  const addon = await world.install({
    "1.0.0": using("old-password"),
    "2.0.0": using("new-password"),
    "3.0.0": using("new-password", { imagePullPolicy: "new-password" }),
  });
  await addon.ready();
  const results = [await diff(addon, { version: "2.0.0" }), await diff(addon, { version: "3.0.0" })];
  expect(results.map(({ exitCode }) => exitCode)).toEqual([1, 2]);
  expect(results.map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain("-password");
});

test("a kind with steps is compared by its spec, which shows no nested value", async () => {
  const metadata = { namespace: await world.namespace() };
  const spec = { suspend: true, brokerConfig: { publicAPIServerURL: "https://first.example.com" } };
  const broker = (more) =>
    object("addons.x-k8s.io/v1alpha1", "Submariner", "main", { metadata, spec: { ...spec, ...more } });
  await world.apply(broker());
  const input = writeYaml(broker({ leaveTimeoutSeconds: 7 }));
  const { exitCode, stdout } = await chandler(["diff", "-f", "-", "--kubeconfig", world.plane.kubeconfig], { input });
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("+  leaveTimeoutSeconds: 7")]);
  expect(stdout).not.toMatch(/first.example.com|^[-+].*brokerConfig/m);
});

test("a warning of the server is shown once by diff, and once in an event", async () => {
  const namespace = await world.namespace();
  await world.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/warn=restricted");
  const addon = await world.install({ "1.0.0": [web("1")], "2.0.0": [web("2")] }, {}, { namespace });
  await addon.status({ version: "1.0.0" });
  const warning = `Deployment ${namespace}/web: would violate PodSecurity "restricted:latest": allowPrivilegeEscalation`;
  const { stderr } = await diff(addon, { version: "2.0.0" });
  expect(stderr.split("\n")).toEqual([expect.stringContaining(`the server warns of ${warning}`)]);

  await addon.update({ version: "2.0.0" });
  const events = (reason) =>
    world.client.list({ apiVersion: "v1", kind: "Event", namespace, fieldSelector: `reason=${reason}` });
  await until(async () => (await events("Upgraded")).length > 0);
  await world.operator.idle();
  expect(await events("ServerWarning")).toMatchObject([
    { type: "Warning", involvedObject: { kind: "Addon" }, message: expect.stringContaining(warning) },
  ]);
});
