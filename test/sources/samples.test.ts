// What `channel add`, `lint` and `rbac` read of a chart, and what they render it with.
import { cpSync, readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { DirectorySource, helmignoreOf, listChartFolder, unpackArchive } from "@chandler/channels";
import { writeYaml } from "@chandler/input";
import { expect } from "@jest/globals";
import { execa } from "execa";
import { longTest } from "../support/long.ts";
import { configMap, deployment, object } from "../support/objects.ts";
import { useWorkingFolder } from "../support/working-folder.ts";

const here = useWorkingFolder();
const read = (version = "1.0.0") => new DirectorySource(`${here.path}/channels`).readPackage("web", version);
const chart = (files) =>
  here.write(
    Object.fromEntries(
      Object.entries({
        "Chart.yaml": [{ apiVersion: "v2", name: "web", version: "1.0.0" }],
        "templates/map.yaml": [configMap("map")],
        ...files,
      }).map(([path, content]) => [`web/${path}`, content]),
    ),
  );
const run = async (line, exitCode = 0) => {
  const result = await here.run(line);
  expect([result.exitCode, result.stderr]).toEqual([exitCode, result.exitCode === exitCode ? result.stderr : ""]);
  return result;
};
const when = (condition, body) =>
  `{{ if ${condition} }}\n${typeof body === "string" ? body : writeYaml(body)}\n{{ end }}\n`;
const addon = (spec, namespace = "apps") => ({
  apiVersion: "addons.x-k8s.io/v1alpha1",
  kind: "Addon",
  metadata: { name: "mine", namespace },
  spec: { package: "web", ...spec },
});

longTest("a .helmignore leaves the files that helm package leaves", async () => {
  const paths = ["a", "b.txt", "d/a", "d/b.txt", "d/d/ab", "e/d", "e/[a]", "ab/é.txt"];
  chart(Object.fromEntries(paths.map((path) => [path, "x"])));
  const parts = ["a", "d", "e", "*.txt", "?", "[a-d]", "[^a]", "a*", "\\[a]", "?.txt", "d/*", "*/d", "*/?", "d/d"];
  let seed = 17;
  const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
  const rule = () => pick(["", "", "/"]) + pick(parts) + pick(["", "", "/"]);
  for (const rules of ["![^d]*", ...Array.from({ length: 10 }, () => `${rule()}\n${rule()}`)]) {
    here.write({ "web/.helmignore": rules });
    await execa("helm", ["package", "web"], { cwd: here.path });
    const packed = [...(await unpackArchive(readFileSync(`${here.path}/web-1.0.0.tgz`), "web")).keys()];
    const folder = `${here.path}/web`;
    expect([rules, listChartFolder(folder, helmignoreOf(folder)).paths.sort()]).toEqual([rules, packed.sort()]);
  }
});

longTest("add follows links, keeps ci/ values, and counts nothing that is ignored", async () => {
  chart({
    ".helmignore": "ci/\n*.bin\ndraft.yaml",
    "templates/draft.yaml": "{{ broken",
    "templates/rc.yaml": '# {{ .Files.Get "files/.rc" }}',
    "files/.rc": "x",
    "ci/a-values.yaml": "a: 1",
    "ci/run.sh": "",
    "big.bin": "",
  });
  here.write({ "shared/more.yaml": [configMap("more")] });
  truncateSync(`${here.path}/web/big.bin`, 200 << 20);
  symlinkSync("../../shared", `${here.path}/web/templates/shared`);
  symlinkSync("..", `${here.path}/web/templates/loop`);
  expect((await run("channel add --chart web", 1)).stderr).toMatch(/templates\/loop: leads back/);
  rmSync(`${here.path}/web/templates/loop`);
  expect((await run("channel add --chart web")).stderr).toMatch(/templates\/shared links to .*files\/.rc is hidden/s);
  expect([...(await read()).files.keys()].sort().join(" ")).toBe(
    "Chart.yaml ci/a-values.yaml templates/map.yaml templates/rc.yaml templates/shared/more.yaml",
  );
});

longTest("a chart that was added with its ignored files keeps its digest", async () => {
  chart({ ".helmignore": "notes.txt", "notes.txt": "x" });
  cpSync(`${here.path}/web`, `${here.path}/channels/packages/web/1.0.0`, { recursive: true });
  const { digest } = await read();
  expect((await run("channel add web 1.0.0")).stderr).toMatch(/has no effect inside a channel, so notes.txt counts/);
  expect((await run("channel add --chart web")).stdout).toBe("channels/stable already lists web 1.0.0");
  expect((await read()).digest).toBe(digest);
});

longTest("ci/ files go on top of the sample values, in a namespace that the chart takes", async () => {
  chart({
    "values.yaml": "app: { label: web }",
    "templates/checks.yaml":
      when('eq .Release.Namespace "kube-system"', '{{ fail "not here" }}') +
      when(".Values.bad", '{{ fail "too bad" }}') +
      '# {{ required "give a host" .Values.app.host }}',
    "templates/web.yaml": [deployment("web", { app: "x{{ .Values.app.label }}" })],
    "templates/quota.yaml": when(".Values.app.quota", object("v1", "ResourceQuota", "quota")),
    "ci/quota-values.yaml": "app: { quota: true, label: other }",
    "ci/bad-values.yaml": "bad: true",
  });
  here.write({ "mine.yaml": "app: { host: a }" });
  expect((await run("channel add --chart web", 1)).stderr).toMatch(
    /not here.*kube-system.*give a host.*sample-values/s,
  );
  const add = "channel add --chart web --sample-values mine.yaml";
  expect((await run(`${add} -n kube-system`, 1)).stderr).toMatch(/not here/);
  expect((await run(add)).stderr).toMatch(/^warning: ci\/bad-values.yaml is no sample.*too bad/m);
  expect((await run("rbac --channel channels -n apps")).stdout).toContain("resourcequotas");
  await run(`${add} --version 1.1.0 -n apps`);
  expect((await run("channel lint -n apps")).stderr).toMatch(/^warning: web 1.1.0: ci\/bad-values.*no problems/ms);
});

longTest("resources are samples for all three commands", async () => {
  chart({
    "templates/checks.yaml": when('ne .Release.Namespace "apps"', '{{ fail "only in apps" }}'),
    "templates/quota.yaml": when(".Values.quota", object("v1", "ResourceQuota", "quota")),
    "templates/bad.yaml": when(".Values.bad", '{{ fail "too bad" }}'),
  });
  here.write({
    "good.yaml": [addon({ parameters: { quota: true } })],
    "bad.yaml": [addon({ parameters: { bad: true } })],
    "old.yaml": [addon({ version: "0.9.0", parameters: { bad: true } })],
    "other.yaml": [addon({ package: "wbe" })],
    "values.yaml": "quota: true",
  });
  expect((await run("channel add --chart web -f values.yaml", 1)).stderr).toMatch(/no addon resource.*--sample-values/);
  expect((await run("channel add --chart web -f other.yaml", 1)).stderr).toMatch(/its package is wbe/);
  await run("channel add --chart web -f good.yaml");
  expect((await run("rbac --channel channels -f good.yaml")).stdout).toContain("resourcequotas");
  expect((await run("channel lint -f good.yaml -f old.yaml")).stderr).toMatch(/another version fails.*too bad/);
  expect((await run("channel lint -f bad.yaml", 1)).stdout).toMatch(/^bad.yaml:\d+: Addon mine.*too bad/);
  chart({
    "package.yaml": "namespace: apps",
    "templates/checks.yaml": when('ne .Release.Namespace "apps"', '{{ fail "only in apps" }}'),
  });
  await run("channel add --chart web --version 1.1.0");
});

longTest("add and lint take --api-versions, and lint looks at hooks", async () => {
  const old = object("batch/v1beta1", "CronJob", "old", { metadata: { annotations: { "helm.sh/hook": "test" } } });
  chart({
    "templates/needs.yaml": when('not (.Capabilities.APIVersions.Has "example.com/v1")', '{{ fail "no CRDs" }}'),
    "templates/old.yaml": [old],
  });
  here.write({ "mine.yaml": [addon({})] });
  expect((await run("channel add --chart web", 1)).stderr).toContain("no CRDs");
  await run("channel add --chart web --api-versions example.com/v1");
  expect((await run("channel lint -f mine.yaml --api-versions example.com/v1", 1)).stdout).toMatch(
    /^\S+ CronJob old is in batch\/v1beta1.*\[removed-api]$/,
  );
});
