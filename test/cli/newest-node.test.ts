// The other tests run on whichever Node.js started them. These run on the newest LTS, as the images do.
import { existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ensureNode } from "@chandler/testkit";
import { beforeAll, expect, test } from "@jest/globals";
import { execa } from "execa";
import { CHANDLER, ROOT } from "../support/cli.ts";
import { longDescribe } from "../support/long.ts";
import { useWorld } from "../support/world.ts";

longDescribe("on the newest Node.js LTS", () => {
  const world = useWorld({ operator: false });
  let node;
  beforeAll(async () => (node = await ensureNode()));

  const run = (args, env) =>
    execa(node, args, { cwd: ROOT, input: "", env: { PATH: dirname(node) + delimiter + process.env.PATH, ...env } });

  /** What the process prints, and the warnings of every Node.js that it starts, itself included. */
  async function watched(...args) {
    const file = join(world.plane.folder, "warnings");
    rmSync(file, { force: true });
    const env = { NODE_OPTIONS: `--redirect-warnings=${file}`, KUBECONFIG: world.plane.kubeconfig };
    const { stdout } = await run(args, { ...env, NODE_NO_WARNINGS: undefined });
    return { stdout, warnings: existsSync(file) ? readFileSync(file, "utf8") : "" };
  }

  test("the unit tests pass", async () => {
    const jest = ["--experimental-vm-modules", "node_modules/jest/bin/jest.js", "--selectProjects=unit"];
    const { stdout } = await run([...jest, "--runInBand"], { CHANDLER_LONG: undefined, JEST_WORKER_ID: undefined });
    expect(stdout).toMatch(/^[1-9]\d+ passed, 0 failed/m);
  }, 900_000);

  test("the demo runs, and its operator gives no warning", async () => {
    expect(await watched("--import", "tsx", "hack/demo.ts")).toEqual({
      stdout: expect.stringMatching(/Installed +coredns[^]*Upgraded +coredns[^]*Repaired +coredns[^]*nothing is left/),
      warnings: "",
    });
  });

  test("no part of the bundle gives a warning as it loads", async () => {
    expect((await watched("--eval", "process.emitWarning('seen')")).warnings).toContain("seen");
    const parts = readdirSync(`${ROOT}dist`).filter((file) => /-[A-Z0-9]{8}\.js$/.test(file));
    expect(parts).not.toEqual([]);
    const imports = parts.map((file) => `import "./dist/${file}";`).join("");
    expect((await watched("--input-type=module", "--eval", imports)).warnings).toBe("");
  });

  test.each([
    "render -f manifests/samples/memcached.yaml",
    "diff -f manifests/samples/memcached.yaml",
    "status -A",
    "packages",
    "manifests",
  ])("chandler %s gives no warning", async (line) => {
    expect((await watched(CHANDLER, ...line.split(" "))).warnings).toBe("");
  });
});
