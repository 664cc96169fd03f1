// The package as a user gets it: outside the checkout, with nothing of the clone to lean on.
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ControlPlane, until } from "@chandler/testkit";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { execa } from "execa";
import { ROOT } from "../support/cli.ts";
import { longDescribe, longTest } from "../support/long.ts";
import { NPM_ENV } from "../support/pages.ts";

const scratch = mkdtempSync(join(tmpdir(), "chandler-package-"));
const source = join(scratch, "source");
const run = (cwd, program, ...args) => execa(program, args, { cwd, env: NPM_ENV });
let plane;

/** npm builds what it packs, so it gets a copy of the working tree: the other tests are running this one's dist/. */
beforeAll(async () => {
  const { stdout } = await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const path of stdout.split("\0").filter((path) => path && existsSync(ROOT + path)))
    cpSync(ROOT + path, join(source, path));
  const git = (...args) =>
    run(
      source,
      "git",
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.com",
      "-c",
      "commit.gpgsign=false",
      ...args,
    );
  for (const args of [["init"], ["add", "."], ["commit", "--message=snapshot"]]) await git(...args);
});

afterAll(async () => {
  await plane?.stop();
  rmSync(scratch, { recursive: true, force: true });
});

async function tarball() {
  // These stand for `npm ci`, which the install from git does in full.
  for (const folder of ["node_modules", "packages"]) {
    rmSync(join(source, folder), { recursive: true, force: true });
    symlinkSync(ROOT + folder, join(source, folder));
  }
  await run(source, "npm", "pack", "--pack-destination", scratch);
  return join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith(".tgz")),
  );
}

const PROGRAM = `
import { Problem, defineAddon, defineOperator, defineStep, editPods, runOperator, set } from "chandler-operator";
import { about, asProblem } from "chandler-operator/kit";
import { checkGolden, startSandbox, type Sandbox } from "chandler-operator/testing";

const step = defineStep({
  name: "look",
  when: "after",
  async run({ client }) {
    const ref = { apiVersion: "v1", kind: "Namespace", name: "default" };
    if (!(await about(client, ref, () => client.get(ref)))) throw new Problem("Missing", "no namespace");
  },
});
const web = defineAddon({
  kind: "Web",
  package: "web",
  reach: "namespace",
  spec: { size: { type: "integer", default: 1 }, tier: { type: "string", enum: ["gold", "tin"] } },
  steps: [step],
  patches({ spec }) {
    const size: number = spec.size;
    // @ts-expect-error: a field with no default may be absent
    const tier: "gold" | "tin" = spec.tier;
    // @ts-expect-error: there is no such field
    void spec.colour;
    return [set({ kind: "Deployment" }, { "spec.replicas": size }), editPods((pod) => (pod.priorityClassName = tier))];
  },
});
const operator = defineOperator({ name: "web-operator", kinds: [web], root: "." });
export const tests = (): Promise<[void, Sandbox]> =>
  Promise.all([checkGolden(operator, { resources: "in", golden: "out" }), startSandbox(operator)]);
// The entry points share their classes.
console.log(asProblem(new Error()) instanceof Problem);
await runOperator(operator, ["--help"]);
`;

longDescribe("installed from tarball", () => testInstall("tarball", tarball));
longDescribe("installed from git", () => testInstall("git", () => `git+file://${source}`));

function testInstall(name, address) {
  const folder = join(scratch, name);
  const bin = join(folder, "node_modules/.bin/chandler");
  const samples = "deploy/manifests/samples";

  beforeAll(async () => {
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
    await run(folder, "npm", "install", await address());
    await run(folder, bin, "manifests", "--dir", "deploy");
  }, 400_000);

  test("it brings no other package, and renders from the built-in channels", async () => {
    expect(readdirSync(join(folder, "node_modules")).filter((each) => !each.startsWith("."))).toEqual([
      "chandler-operator",
    ]);
    expect((await run(folder, bin, "render", "-f", `${samples}/coredns.yaml`)).stdout).toContain("coredns/coredns:v1.");
  });

  test("a strict project compiles against its types, with no others, and runs", async () => {
    writeFileSync(join(folder, "main.ts"), PROGRAM);
    const flags =
      "--strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess --verbatimModuleSyntax --module nodenext --target es2023";
    await run(folder, `${ROOT}node_modules/.bin/tsc`, ...flags.split(" "), "main.ts");
    expect((await run(folder, process.execPath, "main.js")).stdout).toMatch(/^true\nUsage: web-operator [^]*generate/);
  });

  longTest("dev installs an addon", async () => {
    const dev = execa(bin, ["dev", "--simulate-rollouts"], { cwd: folder, reject: false });
    try {
      const [line] = await once(createInterface(dev.stdout), "line");
      const file = `-f ${samples}/memcached.yaml`;
      await run(
        folder,
        "sh",
        "-ec",
        `${line}\nkubectl apply ${file}\nkubectl wait ${file} --for=condition=Ready --timeout=60s`,
      );
    } finally {
      dev.kill("SIGINT");
    }
    expect(await dev).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Memcached default/") });
  });

  longTest("run installs an addon, with what manifests prints", async () => {
    plane ??= await ControlPlane.start();
    for (const flags of [["--crds"], ["--image", "registry.example.com/chandler:1"]])
      await plane.kubectl(
        ["apply", "--server-side", "-f", "-"],
        (await run(folder, bin, "manifests", ...flags)).stdout,
      );
    const imageOf = (namespace, workload) =>
      plane.kubectl(["-n", namespace, "get", "deployment", workload, "-o=jsonpath={..containers[0].image}"]);
    expect(await imageOf("chandler-system", "chandler")).toBe("registry.example.com/chandler:1");

    const flags = [`--kubeconfig=${plane.kubeconfig}`, "--metrics-bind-address=0", "--health-probe-bind-address=0"];
    const operator = execa(bin, ["run", ...flags], { cwd: folder, reject: false });
    try {
      const cache = {
        apiVersion: "addons.x-k8s.io/v1beta1",
        kind: "Memcached",
        metadata: { name, namespace: "default" },
      };
      await until(() => plane.client.apply(cache));
      await until(async () => expect(await imageOf("default", name)).toMatch(/\/memcached:/));
    } finally {
      operator.kill("SIGTERM");
    }
    expect(await operator).toMatchObject({ exitCode: 0 });
  });

  longTest("a project that it starts carries it", async () => {
    await run(folder, bin, "new", "made", "--kind", "Web");
    await run(join(folder, "made"), "npm", "install", "--omit=dev");
    expect((await run(join(folder, "made"), "node_modules/.bin/chandler", "manifests", "--crds")).stdout).toContain(
      "kind: CoreDNS",
    );
  });
}
