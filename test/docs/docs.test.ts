import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readDocuments, readObjects } from "@chandler/input";
import { refOf } from "@chandler/object";
import { expect, test } from "@jest/globals";
import { ROOT, chandler } from "../support/cli.ts";
import { longTest } from "../support/long.ts";
import { namespace } from "../support/objects.ts";
import { follow, pathWithChandler, readPage } from "../support/pages.ts";
import { useWorkingFolder } from "../support/working-folder.ts";
import { Handle, useWorld } from "../support/world.ts";

const world = useWorld({ extraRights: false });
const here = useWorkingFolder();

const filesIn = (folder, ending) =>
  readdirSync(ROOT + folder, { recursive: true })
    .filter((name) => name.endsWith(ending) && !name.includes("node_modules"))
    .map((name) => `${folder}/${name}`);
const pages = [...readdirSync(ROOT).filter((name) => name.endsWith(".md")), ...filesIn("docs", ".md")];
const blocksIn = (page, language) =>
  [...readPage(page).matchAll(new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``, "g"))].map(([, block]) => block);
const anchorsOf = (text) =>
  [...text.replace(/```[^]*?```/g, "").matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links of %s lead somewhere, a cited test exists, and its YAML reads", (page) => {
  const broken = [...readPage(page).matchAll(/\[([^\]]+)\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(
    ([, words, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      if (!existsSync(join(ROOT, target))) return true;
      return anchor
        ? !anchorsOf(readPage(target)).includes(anchor)
        : target.endsWith(".test.ts") && !readPage(target).includes(words);
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
  for (const yaml of blocksIn(page, "yaml")) expect(readDocuments(yaml, page)).not.toEqual([]);
});

test("the manual's index lists every page, and the index of kinds every kind", () => {
  const linkedFrom = (index) =>
    [...readPage(index).matchAll(/\]\(([^)#]+)/g)].map(([, file]) => join(dirname(index), file));
  const listed = ["docs/README.md", ...linkedFrom("docs/README.md"), ...linkedFrom("docs/reference/kinds/README.md")];
  expect(filesIn("docs", ".md").filter((page) => !listed.includes(page))).toEqual([]);
});

test("each path of the repository that a page, a manifest or the code names exists", () => {
  const texts = [
    ...pages,
    ...filesIn("packages", ".ts"),
    ...filesIn("manifests", ".yaml"),
    ...filesIn("patches", ".yaml"),
  ];
  const paths = texts
    .filter((file) => !/\.test\.ts$|scaffold|writing-an-operator/.test(file))
    .flatMap((file) => readPage(file).match(/(?<![\w./-])(docs|hack|manifests|patches|examples)\/[\w/.-]*\w/g) ?? []);
  expect(paths).toContain("manifests/samples");
  expect(paths.filter((path) => !existsSync(ROOT + path) && !path.endsWith(".ts"))).toEqual([]);
});

test("the reference has each reason that the operator gives, and no other", () => {
  const code = filesIn("packages", ".ts")
    .filter((file) => !/\.test\.ts$|\/cli\/|\/gateway\//.test(file))
    .map(readPage)
    .join();
  const given = [
    ...code.matchAll(
      /(?:new \w*Problem|problemWith|problem|new InputError|errorAt|refuse|refusal)\(\s*(?:ref,\s*)?"([A-Z]\w+)"/g,
    ),
  ].map(([, reason]) => reason);
  const listed = readPage("docs/reference/reasons.md")
    .match(/^\| `[^|]+/gm)
    .join()
    .match(/\w+/g);
  const ofCommands = ["InvalidFlag", "InvalidKind", "PreviewFailed"];
  expect(given.length).toBeGreaterThan(50);
  expect(given.filter((reason) => ![...listed, ...ofCommands].includes(reason))).toEqual([]);
  expect(listed.filter((reason) => !code.includes(`"${reason}"`))).toEqual([]);
});

test.each([
  ["docs/tutorials/first-addon.md", /Memcached\/sessions .* Ready[^]*\+ +replicas: 3[^]*"sessions" deleted/],
  ["docs/guides/charts.md", /kind: Deployment[^]*namespace: web[^]*replicas: 2/],
  ["docs/guides/channels.md", /image: nginx:1\.29[^]*stable.* now lists web 1\.2\.0/],
])("the commands of %s work as written", async (page, output) => {
  const env = {
    PATH: pathWithChandler(join(here.path, ".bin")),
    KUBECONFIG: world.plane.kubeconfig,
    KUBECACHEDIR: here.path,
  };
  // A guide opens with commands to follow; its later sections have examples that stand alone.
  const text = page.includes("/tutorials/") ? readPage(page) : readPage(page).split("\n## ")[0];
  expect((await follow(text, { cwd: here.path, env })).stdout).toMatch(output);
});

const sampleFiles = filesIn("manifests/samples", ".yaml").map((file) => [file, readFileSync(ROOT + file, "utf8")]);
const samplesInPages = pages.flatMap((page) =>
  blocksIn(page, "yaml").flatMap((yaml) => (/^apiVersion: addons/m.test(yaml) ? [[page, yaml]] : [])),
);

/** What each waits for here, where there is no node, no other cluster and no Secret of the user's. */
const LACKING = {
  MetricsServer: ["Progressing"],
  Submariner: ["Healthy", "BrokerInfoMissing", "NoGateway", "UnknownCIDR"],
  KubernetesCluster: ["Creating", "Progressing", "PrecheckFailed", "Prechecking", "InvalidCredentials"],
};

const SAMPLE = "the sample in %s renders, and a cluster takes it";
test.each(samplesInPages)(SAMPLE, isTaken);
longTest.each(sampleFiles)(SAMPLE, isTaken);

async function isTaken(_, input) {
  expect(await chandler(["render", "-f", "-"], { input })).toMatchObject({ exitCode: 0 });
  const addons = readObjects(input, "sample").filter(({ value }) => value.apiVersion.startsWith("addons."));
  expect(addons).not.toEqual([]);
  await world.apply({
    ...namespace("clusters"),
    metadata: { name: "clusters", labels: { "addons.x-k8s.io/trusted": "true" } },
  });
  await world.plane.kubectl(["apply", "--validate=strict", "-f", "-"], input);
  for (const { value } of addons) {
    const addon = new Handle(world, { namespace: "default", ...refOf(value) });
    await addon.status({ reason: expect.stringMatching(`^(${(LACKING[value.kind] ?? ["Healthy"]).join("|")})$`) });
    // With no member to reach, a cluster's addons could never be uninstalled.
    if (value.kind === "KubernetesCluster") continue;
    await addon.delete();
    await addon.gone();
  }
}
