// Bundles the command and the library. Code is split, so that `render` loads no cloud SDK and no operator.
import { execFileSync } from "node:child_process";
import { chmod, copyFile, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { env, execPath } from "node:process";
import { build } from "esbuild";

// An `import` of one of Node's modules loads all that it offers: for node:http, a whole WebSocket client.
const requireBuiltIns = {
  name: "require-built-ins",
  setup(build) {
    build.onResolve({ filter: /^node:(http|crypto|fs|util)$/ }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "required" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

await rm("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    chandler: "packages/cli/src/main.ts",
    index: "packages/cli/src/index.ts",
    job: "packages/job-runner/src/main.ts",
    kit: "packages/declarative/src/kit.ts",
    testing: "packages/cli/src/testing.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  // Only from ES modules can the AWS SDK's hundreds of unused commands be left out.
  mainFields: ["module", "main"],
  plugins: [requireBuiltIns],
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as __requireFrom } from "node:module"; const require = __requireFrom(import.meta.url);',
  },
  metafile: true,
  logLevel: "warning",
});
// The page of `ui`, which that command reads from beside its own code.
const page = await build({
  entryPoints: { "ui-page": "packages/ui/browser/main.tsx", "ui-styles": "packages/ui/browser/styles/index.css" },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  metafile: true,
  logLevel: "warning",
});
await chmod("dist/chandler.js", 0o755);
execFileSync(execPath, ["--import", "tsx", "hack/validators.ts"], { stdio: "inherit" });

// hack/setup need not repeat the install that has just run this.
if (["ci", "install"].includes(env.npm_command))
  await copyFile("package-lock.json", "node_modules/.installed-lock.json");

// The libraries' licences ask to travel with their code.
const inputs = Object.keys({ ...metafile.inputs, ...page.metafile.inputs });
const folders = inputs.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
const notices = [];
for (const folder of [...new Set(folders)].sort()) {
  const { name, version, license } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)(\.|-|$)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, "utf8")));
  notices.push([`== ${name} ${version} (${license})`, ...texts].join("\n\n"));
}
await writeFile("dist/LICENSES.txt", notices.join("\n\n"));
