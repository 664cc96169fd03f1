import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { DirectorySource, parseChannel } from "@chandler/channels";
import { writeYaml } from "@chandler/input";
import { expect } from "@jest/globals";
import { execa } from "execa";
import { ROOT, chandler } from "../support/cli.ts";
import { longTest } from "../support/long.ts";
import { annotated, configMap, deployment, object } from "../support/objects.ts";
import { useWorkingFolder } from "../support/working-folder.ts";

const here = useWorkingFolder();
const read = (name, version) => new DirectorySource(`${here.path}/channels`).readPackage(name, version);
const filesOf = async (name, version) => [...(await read(name, version)).files.keys()].sort();
const entriesOf = (channel) => parseChannel(here.read(`channels/${channel}`), channel);
const succeeds = async (line, options) =>
  expect(await here.run(`channel ${line}`, options)).toMatchObject({
    stderr: expect.not.stringContaining("error"),
    exitCode: 0,
  });
const fails = async (line, message) =>
  expect(await here.run(`channel ${line}`)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(message) });

longTest("add and promote keep the channel's comments and style, and a second run changes nothing", async () => {
  const stable = (added) =>
    `# Ours\r\nmanifests:\r\n  - { name: web, version: 0.9 } # old\r\n${added}\r\n  # Theirs\r\n  - name: x\r\n    version: 1.10\r\n`;
  here.write({ "web.yaml": [configMap("web")], "channels/stable": stable("") });
  for (let round = 0; round < 2; round++) {
    await succeeds("add web 1.10 -f web.yaml --to beta --kubernetes >=1.31");
    await succeeds(round ? "promote web beta stable" : "promote web@1.10");
    const { digest } = await read("web", "1.10");
    expect(here.read("channels/beta")).toBe(
      `manifests:\n  - name: web\n    version: "1.10"\n    digest: ${digest}\n    kubernetes: ">=1.31"\n`,
    );
    expect(here.read("channels/stable")).toBe(
      stable(`  - { name: web, version: "1.10", digest: "${digest}", kubernetes: ">=1.31" }\r\n`),
    );
  }
  expect(here.read("channels/packages/web/1.10/web.yaml")).toBe(here.read("web.yaml"));
});

longTest("sync brings the newest version and its stepping stone, and images lists each step", async () => {
  const upstream = [{ version: "1.0.0" }, { version: "2.0.0" }, { version: "3.0.0", upgradeFrom: "2.x" }];
  for (const { version } of upstream)
    here.write({
      [`up/packages/web/${version}/all.yaml`]: [deployment("web", { container: { image: `web:${version}` } })],
    });
  const addon = object("addons.x-k8s.io/v1alpha1", "Addon", "web", {
    spec: { package: "web" },
    status: { version: "1.0.0" },
  });
  here.write({
    "up/stable": [{ manifests: upstream }],
    "channels/packages/web/1.0.0/all.yaml": here.read("up/packages/web/1.0.0/all.yaml"),
    "web.yaml": [addon],
  });
  expect((await here.run("channel sync up web")).stdout).toContain("- `web`: `2.0.0` → `3.0.0`");
  expect(entriesOf("stable")).toMatchObject(upstream.slice(1));
  expect((await here.run("images -f web.yaml --channel channels")).stdout).toBe("web:1.0.0\nweb:2.0.0\nweb:3.0.0");
});

longTest("a published version changes only with --overwrite, and then in every channel", async () => {
  here.write({ "a.yaml": [configMap("a")], "b.yaml": [configMap("b")] });
  await succeeds("add web --version 1.0.0 a.yaml --channel beta --channel stable");
  await fails("add web 1.0.0 b.yaml", /other content; .*--overwrite/);
  await fails("add web v1.0.0 b.yaml", /is the same version/);
  expect(await filesOf("web", "1.0.0")).toEqual(["a.yaml"]);
  await succeeds("add web 1.0.0 b.yaml --overwrite");
  const { digest } = await read("web", "1.0.0");
  expect([await filesOf("web", "1.0.0"), readdirSync(`${here.path}/channels/packages/web`)]).toEqual([
    ["b.yaml"],
    ["1.0.0"],
  ]);
  expect([...entriesOf("beta"), ...entriesOf("stable")]).toMatchObject([{ digest }, { digest }]);

  here.write({ "channels/packages/web/1.0.0/b.yaml": [configMap("edited")] });
  await fails("promote web 1.0.0 --from beta --to lts", /channels\/beta:4: .* has changed since it was listed/);
});

longTest(
  "add takes a kustomization, an overlay, a chart, its archive and standard input, and all pass lint",
  async () => {
    here.write({
      "base/kustomization.yaml": [{ resources: ["map.yaml"] }],
      "base/map.yaml": [configMap("map")],
      "overlay/kustomization.yaml": [{ resources: ["../base"], namePrefix: "my-" }],
      "strict/Chart.yaml": [{ apiVersion: "v2", name: "strict", version: "0.2.0" }],
      "strict/templates/map.yaml": `${writeYaml(configMap("map"))}  host: {{ required "give a host" .Values.host }}\n`,
      "values.yaml": "host: a",
    });
    await execa("helm", ["package", "strict"], { cwd: here.path });
    await succeeds("add base 1.0.0 -k base");
    await succeeds("add overlay/1.0.0 overlay/kustomization.yaml");
    await succeeds(`add chart 1.0.0 --chart ${ROOT}test/fixtures/chart`);
    await fails("add strict-0.2.0.tgz", /give a host.*sample-values/);
    await succeeds("add strict-0.2.0.tgz --sample-values values.yaml");
    await succeeds("add piped 1.0.0 -f -", { input: JSON.stringify(configMap("map")) });

    expect(entriesOf("stable").map(({ name }) => name)).toEqual(["base", "overlay", "chart", "strict", "piped"]);
    expect(await filesOf("base", "1.0.0")).toEqual(["kustomization.yaml", "map.yaml"]);
    expect(await filesOf("strict", "0.2.0")).toEqual(["Chart.yaml", "ci/sample-values.yaml", "templates/map.yaml"]);
    expect(here.read("channels/packages/overlay/1.0.0/manifest.yaml")).toContain("name: my-map");
    await succeeds("lint");
  },
);

longTest("add takes a URL, and shows none of its secrets", async () => {
  const manifest = writeYaml(configMap("map"));
  const server = createServer(({ url }, response) =>
    response.writeHead(url.startsWith("/latest") ? 200 : 404).end(manifest),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  try {
    await fails(`add web:1.0.0 ${origin}/other?token=hush`, /^(?!.*hush).*404/s);
    await succeeds(`add web:1.0.0 ${origin}/latest?token=hush`);
  } finally {
    server.close();
  }
  expect(here.read("channels/packages/web/1.0.0/manifest.yaml")).toBe(manifest);
});

longTest.each([
  ["add web 1.0.0 -f bad.yaml", /^error: bad.yaml:1: kind: is missing/],
  ["add web -f good.yaml", /name and its version/],
  ["add ../web 1.0.0 -f good.yaml", /cannot be the name of a package/],
  ["add web 1.0.0 -f good.yaml --to ../up", /cannot be the name of a channel/],
  ["promote web", /channels: there is no such folder/],
])("%s is refused, and writes nothing", async (line, message) => {
  here.write({ "bad.yaml": "apiVersion: v1", "good.yaml": [configMap("a")] });
  await fails(line, message);
  expect(existsSync(`${here.path}/channels`)).toBe(false);
});

longTest("a new entry keeps the versions that nameless ones offered, and a withdrawn one is not promoted", async () => {
  here.write({
    "channels/stable": "manifests:\n- version: 1.0.0\n",
    "channels/beta": "manifests:\n- { name: web, version: 1.1.0 }\n- { name: web, version: 1.2.0, withdrawn: slow }\n",
  });
  for (const minor of [0, 1, 2]) here.write({ [`channels/packages/web/1.${minor}.0/a.yaml`]: [configMap("a")] });
  await fails("promote web 1.2.0", /channels\/beta:3: web 1.2.0 is withdrawn: slow/);
  here.write({ "channels/stable.sig": "old" });
  expect((await here.run("channel promote web")).stderr).toMatch(/signature of channels\/stable no longer fits/);
  expect(entriesOf("stable").map(({ name, version }) => `${name} ${version}`)).toEqual([
    "undefined 1.0.0",
    "web 1.0.0",
    "web 1.1.0",
  ]);
});

longTest("lint finds each kind of fault at its file and line, and passes what is sound", async () => {
  const moved = deployment("web", { app: "other" });
  const budget = object("policy/v1beta1", "PodDisruptionBudget", "web");
  const packages = {
    "web/1.0.0": [deployment("web")],
    "web/1.1.0": [annotated(moved, { "addons.x-k8s.io/recreate": "enabled" })],
    "web/1.2.0": [moved],
    "web/1.3.0": [moved],
    "old/0.9.0": [deployment("old")],
    "old/1.0.0": [configMap("a"), budget],
    "old/1.1.0": [budget, deployment("old", { app: "new" })],
    "old/3.0.0": [deployment("old", { app: "new" })],
    "bad/1.0.0": "a: b\n c: d",
    "empty/1.0.0": "",
  };
  for (const [folder, objects] of Object.entries(packages))
    here.write({ [`channels/packages/${folder}/all.yaml`]: objects });
  here.write({
    "channels/README.md": "manifests: are described here",
    "channels/LICENSE": "Free",
    "channels/beta": "manifests:\n- verison: 1\n  version: 1",
    "channels/stable": `manifests:
- { name: web, version: 1.0.0, digest: "sha256:${"0".repeat(64)}" }
- { name: web, version: 1.1.0 }
- { name: web, version: 1.2.0 }
- { name: web, version: 1.3.0, upgradeFrom: ">=1.1" }
- { name: web, version: v1.1 }
- { name: old, version: 1.0.0 }
- { name: old, version: 1.1.0, kubernetes: "<1.25" }
- { name: old, version: 2.0.0, withdrawn: gone }
- { name: old, version: 3.0.0, upgradeFrom: ">=2" }
- { name: empty, version: 1.0.0 }
`,
  });
  const { exitCode, stdout } = await here.run("channel lint");
  expect(exitCode).toBe(1);
  expect(stdout.replace(/: .* \[/g, " [").split("\n")).toEqual([
    "channels/beta:2 [invalid-channel]",
    "channels/packages/bad/1.0.0/all.yaml:2 [invalid-package]",
    "channels/stable:11 [invalid-package]",
    "channels/stable:6 [duplicate-version]",
    "channels/stable:6 [missing-package]",
    "channels/packages/old/1.0.0/all.yaml:8 [removed-api]",
    "channels/packages/old/1.1.0/all.yaml:11 [selector-changed]",
    "channels/stable:10 [dead-end]",
    "channels/stable:2 [wrong-digest]",
    "channels/packages/web/1.2.0/all.yaml:6 [selector-changed]",
  ]);
  const { items } = JSON.parse((await here.run("channel lint channels --kube-version 1.24 -o json")).stdout);
  expect(items.filter(({ check }) => /removed|dead/.test(check))).toEqual([
    { where: "channels/stable:10", check: "dead-end", message: expect.stringMatching(/^old 1.1.0 can never upgrade/) },
  ]);
});

longTest("lint reports an empty channel file, and an empty package.yaml", async () => {
  here.write({
    "channels/stable": "",
    "channels/packages/web/1.0.0/all.yaml": [configMap("web")],
    "channels/packages/web/1.0.0/package.yaml": "# to do\n",
  });
  expect(await here.run("channel lint")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^channels\/stable:1: the file is empty.*\n.*\/package.yaml:1: the file is empty/),
  });
});

longTest("the built-in channels pass lint", async () => {
  expect(await chandler(["channel", "lint"])).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: expect.stringMatching(/^no problems in 2 channels and \d\d package versions$/),
  });
});
