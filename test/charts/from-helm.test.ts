// Real helm installs a release, and chandler takes it over.
import { join } from "node:path";
import { readObjects, writeYaml } from "@chandler/input";
import { until } from "@chandler/testkit";
import { expect, test } from "@jest/globals";
import { execa } from "execa";
import { chandler } from "../support/cli.ts";
import { longTest } from "../support/long.ts";
import { annotated, claim, configMap, deployment, object, secret } from "../support/objects.ts";
import { Handle, useWorld } from "../support/world.ts";

const world = useWorld();

const hook = (event) => annotated(configMap(`${event}-{{ .Release.Revision }}`), { "helm.sh/hook": event });
const HOOKS = ["pre-install", "post-install", "pre-upgrade", "post-upgrade"].map(hook);
const DATABASE = [
  secret("db", { password: "{{ randAlphaNum 20 }}" }),
  configMap("settings", { values: "{{ toJson .Values | b64enc }}", release: "{{ .Release.Name }}" }),
  deployment("db", { pod: { volumes: [{ name: "password", secret: { secretName: "db" } }] } }),
];

/** Publishes a chart with these versions, in a namespace of its own. */
async function release(versions, where) {
  const [name, namespace] = [world.unique("chart"), await world.namespace(where)];
  for (const [version, objects] of Object.entries(versions)) {
    world.channels.add(name, version, {
      "Chart.yaml": { apiVersion: "v2", name, version },
      "values.yaml": { limits: { cpu: 1, memory: 2 } },
      "templates/all.yaml": writeYaml(...HOOKS, ...objects),
    });
  }
  const cluster = ["--kubeconfig", world.plane.kubeconfig, "-n", namespace];
  const helm = (args, input = "") => execa("helm", [...cluster, ...args], { input });
  const folder = (version) => join(world.channels.path, "packages", name, version);
  const list = (kind) => world.client.list({ apiVersion: "v1", kind, namespace });
  return {
    ...{ name, namespace, helm },
    put: (version, values = {}, ...flags) =>
      helm(["upgrade", "--install", "shop", folder(version), "-f", "-", ...flags], writeYaml(values)),
    adopt: (...args) => chandler(["adopt", "helm", ...cluster, "--channel", world.channels.path, ...args]),
    create: (spec) => world.create("Addon", { package: name, adopt: true, ...spec }, { namespace, name: "shop" }),
    get: (sample) => world.get(sample, namespace),
    hooksRun: async () =>
      (await list("ConfigMap")).map(({ metadata }) => metadata.name).filter((each) => /^(pre|post)-/.test(each)),
  };
}

/** What a takeover must not change. */
function essentials({ get }) {
  return Promise.all(
    DATABASE.map(async (sample) => {
      const { metadata, data, spec } = await get(sample);
      return { uid: metadata.uid, data, spec };
    }),
  );
}

async function applied(text) {
  await execa("kubectl", ["--kubeconfig", world.plane.kubeconfig, "apply", "-f", "-"], { input: text });
  const { apiVersion, kind, metadata } = readObjects(text, "output").at(-1).value;
  return new Handle(world, { apiVersion, kind, ...metadata });
}

test.concurrent("the printed resource takes a release over in place, and Helm can have it back", async () => {
  const shop = await release({ "1.0.0": DATABASE });
  await shop.put("1.0.0");
  await shop.put("1.0.0", {
    limits: { cpu: null },
    auth: { password: "hunter22" },
    mode: "0644",
    note: "a: {{ b }}\n",
  });
  const [before, hooks] = [await essentials(shop), await shop.hooksRun()];

  const { stdout, stderr } = await shop.adopt("shop", "--name", "mine");
  expect(stderr.split("\n")).toEqual([
    expect.stringContaining("the values that are null are in a ConfigMap"),
    expect.stringContaining("may be secret: auth.password;"),
  ]);
  const addon = await applied(stdout);
  expect((await addon.ready("1.0.0")).chartRelease).toMatchObject({ action: "Adopt", revision: 2, pending: [] });
  expect([await essentials(shop), await shop.hooksRun()]).toEqual([before, hooks]);
  await expect(shop.helm(["uninstall", "shop"])).rejects.toThrow("not found");

  await addon.update({ deletionPolicy: "Orphan" });
  await addon.ready();
  await addon.delete();
  await addon.gone();
  await world.kubectl(
    "-n",
    shop.namespace,
    "label",
    "secret",
    "-l",
    "owner=retired,name=shop",
    "owner=helm",
    "--overwrite",
  );
  await shop.put("1.0.0", {}, "--force-conflicts");
  expect((await shop.get(deployment("db"))).metadata.uid).toBe(before.at(-1).uid);
});

test.concurrent("another version is an upgrade, and prunes what is still the release's alone", async () => {
  const kept = annotated(configMap("kept"), { "helm.sh/resource-policy": "keep" });
  const old = [configMap("dropped"), configMap("given-away"), kept, claim("old")];
  const shop = await release({ "1.0.0": [...DATABASE, ...old], "2.0.0": DATABASE });
  await shop.put("1.0.0");
  const marks = { metadata: { annotations: { "meta.helm.sh/release-name": "other" } } };
  await world.patch(configMap("given-away"), shop.namespace, marks);
  const before = await essentials(shop);

  const addon = await shop.create({ version: "2.0.0" });
  await addon.ready("2.0.0");
  expect(await essentials(shop)).toEqual(before);
  expect(await shop.hooksRun()).toEqual(["post-install-1", "post-upgrade-2", "pre-install-1", "pre-upgrade-2"]);
  const left = await Promise.all(old.map(shop.get));
  expect(left.map((each) => each?.metadata.name)).toEqual([undefined, "given-away", "kept", "old"]);
});

test.concurrent("an object that Helm's hook had completed is not Ready without that", async () => {
  const shop = await release({ "1.0.0": [configMap("settings"), deployment("web")] });
  await shop.put("1.0.0");
  await world.kubectl("-n", shop.namespace, "rollout", "restart", "deployment/web");
  const complete = () =>
    world.patch(configMap("settings"), shop.namespace, { data: { ca: "x" } }, { fieldManager: "job" });
  await complete();
  const addon = await shop.create({ version: "1.0.0" });
  await addon.ready();
  await world.kubectl("-n", shop.namespace, "delete", "--wait=false", "deployment/web", "configmap/settings");
  expect((await addon.stalled("HookResultLost")).message).not.toContain("Deployment");
  expect(await shop.hooksRun()).toContain("post-upgrade-1");
  await complete();
  await addon.ready();
});

longTest("a pending release stalls, and nothing is written until helm has finished", async () => {
  const shop = await release({ "1.0.0": [configMap("settings")] });
  await shop.put("1.0.0");
  // No controller counts this Job's end, so helm waits for it.
  const job = {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name: "slow", annotations: { "helm.sh/hook": "pre-upgrade" } },
  };
  const template = { spec: { restartPolicy: "Never", containers: [{ name: "run", image: "example.com/run:1" }] } };
  world.channels.add(shop.name, "2.0.0", {
    "Chart.yaml": { apiVersion: "v2", name: shop.name, version: "2.0.0" },
    "templates/job.yaml": { ...job, spec: { template, suspend: true } },
  });
  const upgrading = shop.put("2.0.0");
  await until(async () => expect(await shop.get(job)).toBeDefined());

  expect((await shop.adopt("shop")).stderr).toContain("the Helm release shop is pending-upgrade");
  const addon = await shop.create({ version: "1.0.0" });
  expect((await addon.stalled("ReleasePending")).message).toContain(`helm -n ${shop.namespace} rollback shop`);
  expect((await shop.get(configMap("settings"))).metadata.ownerReferences).toBeUndefined();

  upgrading.kill("SIGKILL");
  await upgrading.catch(() => undefined);
  await shop.helm(["rollback", "shop"]);
  await addon.update({ upgrade: { timeout: "1m" } });
  await addon.ready("1.0.0");
});

longTest("a volume that only the release had stays for as long as its claim does", async () => {
  await world.grant("volumes", [{ apiGroups: [""], resources: ["persistentvolumes"], verbs: ["get", "delete"] }]);
  const volume = (claimName) =>
    object("v1", "PersistentVolume", world.unique("disk"), {
      spec: {
        ...{ capacity: { storage: "1Gi" }, accessModes: ["ReadWriteOnce"], hostPath: { path: "/data" } },
        claimRef: { namespace: "{{ .Release.Namespace }}", name: claimName },
      },
    });
  const volumes = [volume("old"), volume("absent")];
  const shop = await release({ "1.0.0": [configMap("a"), claim("old"), ...volumes], "2.0.0": [configMap("a")] });
  await shop.put("1.0.0");

  await (await shop.create({ version: "2.0.0" })).ready("2.0.0");
  const live = await Promise.all(
    volumes.map(({ apiVersion, kind, metadata: { name } }) => world.client.get({ apiVersion, kind, name })),
  );
  expect(live.map((each) => each !== undefined && !each.metadata.deletionTimestamp)).toEqual([true, false]);
});

longTest("without adopt a release is left alone, and one made after the install is not retired", async () => {
  const shop = await release({ "1.0.0": [configMap("first")], "2.0.0": [configMap("second")] });
  await shop.put("1.0.0", {}, "--no-hooks");
  const addon = await shop.create({ version: "1.0.0", adopt: false });
  await addon.stalled("AlreadyExists");
  await shop.helm(["uninstall", "shop"]);
  await addon.update({ adopt: true });
  await addon.ready();

  await shop.put("2.0.0", {}, "--no-hooks");
  await addon.update({ parameters: { changed: true } });
  await addon.ready();
  expect((await shop.helm(["list", "-q"])).stdout).toBe("shop");
  expect(await shop.get(configMap("second"))).toBeDefined();
});

longTest("adopt helm says what is missing", async () => {
  const shop = await release({ "1.0.0": [configMap("settings")] }, { trusted: false });
  await shop.put("1.0.0");
  await world.apply({
    ...secret("sh.helm.release.v1.torn.v1", { release: "hunter22" }),
    metadata: {
      name: "sh.helm.release.v1.torn.v1",
      namespace: shop.namespace,
      labels: { owner: "helm", name: "torn" },
    },
  });
  for (const [args, exitCode, ...texts] of [
    [[], 1, "name the release"],
    [["a,b"], 1, "a,b"],
    [["none"], 1, "there is no Helm release none", "helm list -A"],
    [["shop", "-n", "default"], 1, `-n ${shop.namespace}`],
    [["torn"], 1, "sh.helm.release.v1.torn.v1 has the labels of a Helm release, but holds none"],
    [["shop", "--package", "other"], 0, `channel add --chart ${shop.name}-1.0.0.tgz`, "is not labelled as trusted"],
  ]) {
    const result = await shop.adopt(...args);
    expect({ args, exitCode: result.exitCode }).toEqual({ args, exitCode });
    for (const text of texts) expect(result.stderr).toContain(text);
  }
});
