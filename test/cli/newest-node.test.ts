// The other tests run on whichever Node.js started them. These run on the newest LTS, as the images do.
import { existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ensureNode } from "@chandler/testkit";
import { expect, test } from "@jest/globals";
import { execa } from "execa";
import { CHANDLER, ROOT } from "../support/cli.ts";
import { longDescribe, longTest } from "../support/long.ts";
import { useWorld } from "../support/world.ts";

async function run(args, env) {
  const node = await ensureNode();
  const PATH = dirname(node) + delimiter + process.env.PATH;
  return execa(node, args, { cwd: ROOT, input: "", reject: false, env: { PATH, ...env } });
}

longTest(
  "the unit tests pass on the newest Node.js LTS",
  async () => {
    const jest = ["--experimental-vm-modules", "node_modules/jest/bin/jest.js", "--selectProjects=unit"];
    const env = { CHANDLER_LONG: undefined, JEST_WORKER_ID: undefined };
    const { stdout, stderr } = await run([...jest, "--runInBand"], env);
    expect(stderr.match(/^FAIL [^]*/m)?.[0]).toBeUndefined();
    expect(stdout).toMatch(/^[1-9]\d+ passed, 0 failed/m);
  },
  900_000,
);

longDescribe("on the newest Node.js LTS", () => {
  const world = useWorld({ operator: false });
  /** What the process prints, and the warnings of every Node.js that it starts, itself included. */
  async function watched(...args) {
    const file = join(world.plane.folder, "warnings");
    rmSync(file, { force: true });
    const env = { NODE_OPTIONS: `--redirect-warnings=${file}`, KUBECONFIG: world.plane.kubeconfig };
    const { exitCode, stdout, stderr } = await run(args, { ...env, NODE_NO_WARNINGS: undefined });
    return { exitCode, stdout, stderr, warnings: existsSync(file) ? readFileSync(file, "utf8") : "" };
  }

  test("the demo runs, and its operator gives no warning", async () => {
    expect(await watched("--import", "tsx", "hack/demo.ts")).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/Installed +coredns[^]*Upgraded +coredns[^]*Repaired +coredns[^]*nothing is left/),
      warnings: "",
    });
  });

  test("no part of the bundle gives a warning as it loads", async () => {
    expect((await watched("--eval", "process.emitWarning('seen')")).warnings).toContain("seen");
    const parts = readdirSync(`${ROOT}dist`).filter((file) => /-[A-Z0-9]{8}\.js$/.test(file));
    expect(parts).not.toEqual([]);
    const imports = parts.map((file) => `import "./dist/${file}";`).join("");
    expect(await watched("--input-type=module", "--eval", imports)).toMatchObject({ exitCode: 0, warnings: "" });
  });

  test.each([
    ["render -f manifests/samples/memcached.yaml", 0],
    ["diff -f manifests/samples/memcached.yaml", 1],
    ["status -A", 0],
    ["packages", 0],
    ["manifests", 0],
  ])("chandler %s gives no warning", async (line, exitCode) => {
    expect(await watched(CHANDLER, ...line.split(" "))).toMatchObject({ exitCode, warnings: "" });
  });
});
