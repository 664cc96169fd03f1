import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readObjects } from "@chandler/input";
import { expect, test } from "@jest/globals";
import { execa } from "execa";
import { ROOT } from "../support/cli.ts";
import { longDescribe, longTest } from "../support/long.ts";
import { clusterRole, configMap, deployment, object } from "../support/objects.ts";
import { NPM_ENV, follow, pathWithChandler, readPage } from "../support/pages.ts";
import { useWorkingFolder } from "../support/working-folder.ts";

const here = useWorkingFolder();
const npm = (folder, ...args) =>
  execa("npm", args, { cwd: join(here.path, folder), env: NPM_ENV, reject: false, all: true });
const PASSED = { exitCode: 0, all: expect.stringMatching(/pass [1-9]\d*\n.*fail 0/) };

async function createAndTest(line) {
  expect(await here.run(`new made ${line}`)).toMatchObject({ exitCode: 0 });
  expect(await npm("made", "install")).toMatchObject({ exitCode: 0 });
  expect(await npm("made", "test")).toMatchObject(PASSED);
}

longTest("docs/tutorials/writing-an-operator.md: this page works as written", async () => {
  const env = { ...NPM_ENV, PATH: pathWithChandler(join(here.path, ".bin")) };
  const { stdout } = await follow(readPage("docs/tutorials/writing-an-operator.md"), { cwd: here.path, env });
  expect(stdout).toMatch(/pass 4\n.*fail 0[^]*pass 5\n.*fail 0[^]*name: TITLE\n +value: Guests/);
  expect(JSON.parse(here.read("guestbook/package.json")).dependencies).toEqual({
    "chandler-operator": expect.stringMatching(/^file:vendor\//),
  });

  // Nothing in its install may clash with chandler's own, or take chandler's extra permissions.
  const install = here.read("guestbook/install.yaml");
  expect(install).not.toMatch(/name: chandler|-to-chandler|chandler-system|hostNetwork: true/);
  const operator = readObjects(install, "install").find(({ value }) => value.kind === "Deployment").value;
  expect(operator.spec.template.spec.containers[0].image).toBe("registry.example.com/guestbook-operator:0.1.0");

  expect(await npm("guestbook", "run", "test:channel")).toMatchObject({
    exitCode: 0,
    all: expect.stringMatching(/ guestbook +0\.1\.0 +- +Guestbook \S+ +ok +- +- +ok +ok/),
  });

  // The project's tests can fail: for a changed render, and for a CRD that is out of date.
  const addon = here.read("guestbook/src/addon.ts");
  here.write({ "guestbook/src/addon.ts": addon.replace('"Guests"', '"Visitors"') });
  expect(await npm("guestbook", "test")).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining("out of date: manifests/crds/guestbooks.yaml"),
  });
  const golden = ["--test", "--test-name-pattern=golden", "dist/addon.test.js"];
  expect(
    (await execa(process.execPath, golden, { cwd: join(here.path, "guestbook"), env: NPM_ENV, reject: false })).stdout,
  ).toMatch(/- +value: Guests\n *\+ +value: Visitors/);
});

longTest(
  "a package with RBAC, a Job and a claim gives a kind that reaches the cluster, and its tests pass",
  async () => {
    const pod = { restartPolicy: "Never", containers: [{ name: "once", image: "busybox" }] };
    const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
    here.write({
      "old/role.yaml": [clusterRole("reader", [{ apiGroups: [""], resources: ["nodes"], verbs: ["get"] }])],
      "old/rest.yaml": [
        object("batch/v1", "Job", "once", { spec: { template: { spec: pod } } }),
        object("v1", "PersistentVolumeClaim", "data", { spec: claim }),
      ],
    });
    await createAndTest("--kind NodePolicy --group ops.acme.example --name policies --from old");
    expect(here.read("made/src/addon.ts")).toContain('reach: "cluster"');
    expect(here.read("made/manifests/crds/nodepolicies.yaml")).toContain("name: nodepolicies.ops.acme.example");
    expect(here.read("made/manifests/rbac/role.yaml")).toMatch(/aggregate-to-policies/);
  },
);

longTest(
  "an operator that lists addonSetKind, as its comment says, rolls out its own kind, and has the commands",
  async () => {
    expect(await here.run("new made --kind Web --group web.example.com")).toMatchObject({ exitCode: 0 });
    const source = here.read("made/src/operator.ts");
    const [, kinds] = /and list (\[.*\])\./.exec(source);
    here.write({
      "made/src/operator.ts": source
        .replace("{ defineOperator }", "{ addonSetKind, defineOperator }")
        .replace("kinds: [addon]", `kinds: ${kinds}`),
      // The sandbox is its own member.
      "made/roll-out.js": `
      import { execFile } from "node:child_process";
      import { promisify } from "node:util";
      import { startSandbox } from "chandler-operator/testing";
      import { operator } from "./dist/operator.js";

      const sandbox = await startSandbox(operator);
      const place = ["-n", "kube-system", "--kubeconfig", sandbox.kubeconfig];
      const run = async (...args) =>
        console.log((await promisify(execFile)(process.execPath, ["dist/main.js", ...args, ...place])).stdout);
      const metadata = { name: "site", namespace: "kube-system" };
      const applySet = async (replicas) => {
        const spec = { clusterSelector: {}, template: { kind: "Web", namespace: "default", spec: { replicas } } };
        const set = await sandbox.apply({ apiVersion: "web.example.com/v1alpha1", kind: "AddonSet", metadata, spec });
        await sandbox.waitFor(set, "Healthy");
      };
      const show = async () => console.log(await sandbox.kubectl(["get", "deployments", "-o", "jsonpath=replicas {..spec.replicas}"]));
      try {
        const value = await sandbox.kubectl(["config", "view", "--flatten"]);
        const labels = { "addons.x-k8s.io/cluster": "self" };
        await sandbox.apply({ apiVersion: "v1", kind: "Secret", metadata: { ...metadata, labels }, stringData: { value } });
        await applySet(3);
        await applySet(4);
        await show();
        await run("rollback", "addonset/site", "--timeout=1m");
        await show();
        await run("status");
      } finally {
        await sandbox.stop();
      }`,
    });
    expect(await npm("made", "install")).toMatchObject({ exitCode: 0 });
    expect(await npm("made", "run", "generate")).toMatchObject({ exitCode: 0 });
    expect(await npm("made", "exec", "--call", "node roll-out.js")).toMatchObject({
      exitCode: 0,
      all: expect.stringMatching(
        /replicas 4\n[^]*replicas 3\n[^]*AddonSet\/site[^]*wave rest[^]*Web\/self-site .* Ready/,
      ),
    });
  },
  180_000,
);

longTest("a chart gives a kind that passes its values on, and golden files with nothing random in them", async () => {
  for (const folder of ["one", "two"])
    expect(await here.run(`new ${folder} --kind Site --from ${ROOT}test/fixtures/chart`)).toMatchObject({
      exitCode: 0,
    });
  expect(here.read("one/src/addon.ts")).toContain("parameters: ({ spec }) => spec.values");
  expect(here.read("one/test/golden/site.yaml")).toBe(here.read("two/test/golden/site.yaml"));
});

longTest("a package that needs someone else's CRD says so, and skips the tests that cannot pass", async () => {
  here.write({ "all.yaml": [deployment("web"), object("cert-manager.io/v1", "Certificate", "web")] });
  expect((await here.run("new made --kind Web --from all.yaml")).stderr).toMatch(
    /skipped, since .* Certificate.cert-manager.io/,
  );
  expect(here.read("made/src/addon.test.ts")).toContain('{ skip: "the package needs the CRD of Certificate');
});

longTest(
  "with no manifest it starts from a web server, in under 30 lines, and may fill a fresh repository",
  async () => {
    here.write({ ".git/HEAD": "ref: refs/heads/main\n" });
    expect(await here.run("new . --kind Web")).toMatchObject({ exitCode: 0 });
    expect(here.read("src/addon.ts").split("\n").length).toBeLessThan(30);
    expect(here.read("test/golden/web.yaml")).toMatch(/replicas: 2[^]*nginx/);
    expect(here.read("Dockerfile")).toContain("dist/main.js");
    expect(await here.run("channel lint")).toMatchObject({ exitCode: 0 });
  },
);

longTest.each([
  ["made --kind guestbook", /^error: --kind: "guestbook" must be a capital letter/],
  ["made --kind Guest-Book", /^error: --kind: /],
  ["made --kind Web --group example", /^error: --group: "example" must be a domain/],
  ["made --kind Web --group web.k8s.io", /^error: --group: web.k8s.io is reserved/],
  ["made --kind Web --name Web", /^error: --name: "Web" must start with a letter/],
  ["made --kind Web --name kube", /^error: --name: kube would clash/],
  ["made --kind Chandler", /^error: --name: chandler-operator is chandler's own/],
  ["made --kind Memcached --group addons.x-k8s.io", /^error: --group: addons.x-k8s.io is chandler's own/],
  ["made --kind Web --from missing.yaml", /^error: missing.yaml: /],
  ["made --kind Web --from bad.yaml", /^error: .*bad.yaml:3: /],
  ["made --kind Web --from twice.yaml", /^error: .*ConfigMap/],
  [
    "made --kind Web --from old.yaml",
    /^error: old.yaml:1: PodDisruptionBudget web is in policy\/v1beta1, which .* use policy\/v1$/,
  ],
  ["made --kind Web --from filled", /\nerror: for a package with placeholders, see/],
  ["made --kind Web --from versions", /did you mean versions\/1.0.0\?$/],
  ["full --kind Web", /^error: full is not an empty folder/],
  ["bad.yaml --kind Web", /^error: bad.yaml is not an empty folder/],
])("new %s is refused, and writes nothing", async (line, message) => {
  here.write({
    "full/notes": "mine",
    "old.yaml": [object("policy/v1beta1", "PodDisruptionBudget", "web")],
    "filled/all.yaml": "apiVersion: v1\nkind: Service\nmetadata: {name: dns}\nspec:\n  clusterIP: {{ .DNSIP }}\n",
    "versions/1.0.0/all.yaml": [configMap("a")],
    "bad.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: 3\n",
    "twice.yaml": [configMap("same"), configMap("same"), deployment("web")],
  });
  expect(await here.run(`new ${line}`)).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
  expect([existsSync(join(here.path, "made")), readdirSync(join(here.path, "full"))]).toEqual([false, ["notes"]]);
});

longDescribe("from real packages", () => {
  const newest = (name) => `${ROOT}channels/packages/${name}/${readdirSync(`${ROOT}channels/packages/${name}`).at(-1)}`;
  test.each([
    ...["coredns", "metrics-server", "prometheus", "headlamp", "submariner"].map((name) => `--from ${newest(name)}`),
    `--from ${ROOT}test/fixtures/chart`,
    "--group starter.example.com",
  ])("new %s passes its tests", (flags) => createAndTest(`--kind Thing ${flags}`));
});
