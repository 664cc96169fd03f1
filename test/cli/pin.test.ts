import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { writeYaml } from "@chandler/input";
import { digestOf } from "@chandler/object";
import { beforeEach, expect } from "@jest/globals";
import { longTest } from "../support/long.ts";
import { configMap, object } from "../support/objects.ts";
import { useWorkingFolder } from "../support/working-folder.ts";

const here = useWorkingFolder();
const content = (version) => writeYaml(configMap("web", { version }));
const digest = (version) => digestOf(new Map([["web.yaml", Buffer.from(content(version))]]));
const addon = (spec, name = "web") =>
  object("addons.x-k8s.io/v1alpha1", "Addon", name, { spec: { package: "web", ...spec } });
const pinnedTo = (version, name) => addon({ version, digest: digest(version) }, name);
const run = (line, options) => here.run(`${line} --channel channels`, options);

beforeEach(() => {
  const manifests = [
    { version: "1.0.0", withdrawn: "loses data" },
    { version: "1.1.0" },
    { version: "1.2.0" },
    { version: "2.0.0", upgradeFrom: ">=1.2", kubernetes: ">=1.33" },
  ];
  here.write({ "channels/stable": [{ manifests: manifests.map((entry) => ({ name: "web", ...entry })) }] });
  for (const { version } of manifests) here.write({ [`channels/packages/web/${version}/web.yaml`]: content(version) });
});

longTest("pin changes nothing but the pins, in any form of file, and a second run changes nothing", async () => {
  const text = (first, second) =>
    `\uFEFF# Ours\n---\nkind: Note\n--- # the addon
apiVersion: addons.x-k8s.io/v1alpha1
kind: Addon
metadata: {name: a}
spec:
    package: web   # why
${first}---
kind: List
items:
- {apiVersion: addons.x-k8s.io/v1alpha1, kind: Addon, metadata: {name: b}, spec: {package: web, version: ${second}}}
`.replaceAll("\n", "\r\n");
  const json = (value) => JSON.stringify(value, null, "\t");
  here.write({ "real.yaml": text("", "'~1.1'"), "addons/deep/b.json": json(addon()), "addons/t.yaml": "a: {{ b }}" });
  symlinkSync("../real.yaml", `${here.path}/addons/a.yaml`);
  chmodSync(`${here.path}/real.yaml`, 0o640);

  for (const outcome of ["pinned to", "unchanged at"]) {
    const result = await run("pin -R -f addons --kube-version 1.34");
    expect(result).toMatchObject({
      exitCode: 0,
      stderr: "",
      stdout: expect.stringContaining(`Addon a ${outcome} 2.0.0`),
    });
    expect(here.read("real.yaml")).toBe(
      text(`    version: 2.0.0\n    digest: ${digest("2.0.0")}\n`, `'1.1.0', digest: '${digest("1.1.0")}'`),
    );
    expect(here.read("addons/deep/b.json")).toBe(json(pinnedTo("2.0.0")));
  }
  expect(lstatSync(`${here.path}/addons/a.yaml`).isSymbolicLink()).toBe(true);
  expect(statSync(`${here.path}/real.yaml`).mode & 0o777).toBe(0o640);
});

longTest(
  "as a filter, it gives a typed kind with no spec the built-in version for the cluster, and that renders",
  async () => {
    const input = writeYaml(object("addons.x-k8s.io/v1alpha1", "KubeProxy", "main"));
    const { stdout } = await here.run("pin -f - --kube-version v1.32.9-acme.1", { input });
    expect(stdout).toMatch(new RegExp(`^${input}spec:\n  version: 1.32.3\n  digest: sha256:\\w{64}$`));
    expect((await here.run("render -f -", { input: stdout })).stdout).toContain("kube-proxy:v1.32.3");
  },
);

longTest("--update follows the upgrade path, within the cluster's bounds, and never goes back", async () => {
  here.write({ "a.yaml": [pinnedTo("1.0.0")] });
  for (const [flags, version] of [
    [" --dry-run", "1.0.0"],
    ["", "1.2.0"],
    [" --kube-version 1.32", "1.2.0"],
    ["", "2.0.0"],
    [" --kube-version 1.32", "2.0.0"],
  ]) {
    expect((await run(`pin -f a.yaml --update${flags}`)).exitCode).toBe(0);
    expect(here.read("a.yaml")).toBe(writeYaml(pinnedTo(version)));
  }
});

longTest("one fault leaves every file as it was, and changed content is taken only with --force", async () => {
  const changed = addon({ version: "2.0.0", digest: digest("other") });
  here.write({ "in/a.yaml": [addon()], "in/b.yaml": [changed], "in/c.yaml": [addon({ version: "1.0.0" })] });
  const { exitCode, stderr } = await run("pin -f in");
  expect([exitCode, ...stderr.split("\n")]).toEqual([
    1,
    "warning: in/a.yaml:5: Addon web: 2.0.0 needs Kubernetes >=1.33; --kube-version checks that",
    expect.stringMatching(/^error: in\/b.yaml:7: Addon web: .* has digest .*--force$/),
    expect.stringMatching(/^error: in\/c.yaml:7: .*withdrawn: loses data$/),
    "error: no file was changed",
  ]);
  expect([here.read("in/a.yaml"), readdirSync(`${here.path}/in`).length]).toEqual([writeYaml(addon()), 3]);
  expect((await run("pin -f in/b.yaml --update")).exitCode).toBe(1);
  await run("pin -f in/b.yaml --force");
  expect(here.read("in/b.yaml")).toBe(writeYaml(pinnedTo("2.0.0")));
});

longTest("the digest follows a version that was edited by hand, and a lone digest keeps its version", async () => {
  here.write({ "a.yaml": [addon({ version: "1.2.0", digest: digest("1.1.0") }), addon({ digest: digest("1.1.0") })] });
  expect((await run("pin -f a.yaml")).stderr).toContain("spec.digest was that of 1.1.0");
  expect(here.read("a.yaml")).toBe(writeYaml(pinnedTo("1.2.0"), addon({ digest: digest("1.1.0"), version: "1.1.0" })));
});

longTest("outdated says how each pin stands, and exits with 1", async () => {
  const specs = [pinnedTo("1.0.0"), pinnedTo("1.1.0"), addon({ version: "~1.1" }), addon({ version: "0.9.0" })];
  here.write({ "a.yaml": [...specs, pinnedTo("2.0.0"), addon()] });
  const { exitCode, stdout } = await run("outdated -f a.yaml -o json");
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout).items.map((item) => [item.current, item.next, item.latest, item.status].join(" "))).toEqual(
    [
      "1.0.0 1.2.0 2.0.0 withdrawn",
      "1.1.0 1.2.0 2.0.0 outdated",
      "1.1.0 1.1.0 2.0.0 outdated",
      "0.9.0 1.2.0 2.0.0 missing",
      "2.0.0 2.0.0 2.0.0 current",
      "2.0.0 2.0.0 2.0.0 unpinned",
    ],
  );
  const table = (await run("outdated -f a.yaml --kube-version 1.32")).stdout.split("\n");
  expect([table[0], table[1], table[5]]).toEqual([
    "FILE     KIND    NAME   CHANNEL   CURRENT   LATEST   STATUS",
    "a.yaml   Addon   web    stable    1.0.0     1.2.0    withdrawn: loses data",
    "a.yaml   Addon   web    stable    2.0.0     1.2.0    unsuitable: needs Kubernetes >=1.33",
  ]);
});

longTest.each([
  [0, "--kube-version 1.32", pinnedTo("1.2.0"), /^$/],
  [2, "--no-such-flag", addon(), /unknown option/],
  [2, "--channel nowhere", addon(), /nowhere is unavailable/],
  [2, "-o json", addon({ package: "wbe" }), /a.yaml:5: .*did you mean "web"/],
  [2, "-o json", addon({ version: "2.0.0", digest: digest("other") }), /spec.digest wants/],
])("outdated exits with %i for %s", async (exitCode, flags, resource, stderr) => {
  here.write({ "a.yaml": [resource] });
  expect(await run(`outdated -f a.yaml ${flags}`)).toMatchObject({ exitCode, stderr: expect.stringMatching(stderr) });
});
