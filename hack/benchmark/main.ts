import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "@chandler/object";
import { charts } from "./charts.ts";
import { fleet } from "./fleet.ts";
import type { Bench } from "./install.ts";
import { kustomizations } from "./kustomizations.ts";
import { large, main, noise, packages, peers, render } from "./parts.ts";
import { real } from "./real.ts";
import { medianOf } from "./rounds.ts";
import { soak } from "./soak.ts";
import { formatTable, judge, type Verdict } from "./table.ts";
import { BenchChannels } from "./workloads.ts";

const PARTS = { main, kustomizations, peers, charts, real, fleet, packages, noise, large, render };
const REPEATED = ["main", "charts", "fleet"];

const USAGE = `Usage: hack/bench [PART…] [--addons N] [--rounds N] [--flux DIR] [--real DIR] [--json FILE]

Prints a table, and then the same figures as one line of JSON, or writes those to FILE.
Parts, by default all: ${Object.keys(PARTS).join(", ")}. The part soak takes 30 minutes, and runs only if named.
--addons is 1000 by default, and at least 200.
--rounds repeats ${REPEATED.join(", ")}, and gives the median of each row.
--flux DIR has Flux's source-controller, kustomize-controller and helm-controller, and their CRDs in crds/.
--real DIR has a source in channels/, and resources that install from it in addons/.
Without one of those two, its rows are left out.
With CHANDLER_PROFILE=DIR, each operator leaves a CPU profile there.`;

async function run(folder: string): Promise<void> {
  const options = {
    addons: { type: "string", default: "1000" },
    rounds: { type: "string", default: "1" },
    flux: { type: "string" },
    real: { type: "string" },
    json: { type: "string" },
    help: { type: "boolean" },
  } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  const [count, rounds] = [Number(values.addons), Number(values.rounds)];
  const parts = { ...PARTS, ...(positionals.includes("soak") && { soak }) };
  if (
    ![count, rounds].every(Number.isInteger) ||
    count < 200 ||
    rounds < 1 ||
    positionals.some((name) => !(name in parts))
  )
    throw new Error(USAGE);

  const bench: Bench = { channels: new BenchChannels(folder), count, flux: values.flux, real: values.real };
  const rows: Verdict[] = [];
  for (const [name, part] of Object.entries(parts)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    console.error(`measuring: ${name}`);
    const results: Verdict[][] = [];
    while (results.length < (REPEATED.includes(name) ? rounds : 1)) results.push((await part(bench)).map(judge));
    rows.push(...medianOf(results));
  }
  const machine = {
    cpu: cpus()[0]?.model,
    cores: availableParallelism(),
    memoryGiB: Math.round(totalmem() / 2 ** 30),
    node: process.version,
  };
  console.log(`${formatTable(rows)}\n`);
  if (values.json) writeFileSync(values.json, `${JSON.stringify({ machine, rows }, null, 2)}\n`);
  else console.log(JSON.stringify({ machine, rows }));
}

const folder = mkdtempSync(join(tmpdir(), "chandler-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
await run(folder).catch((error) => {
  console.error(`error: ${messageOf(error)}`);
  process.exit(1);
});
