// Each part measures chandler and its peer, and gives rows of the table.
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeYaml } from "@chandler/input";
import type { KubeObject } from "@chandler/object";
import { execa } from "execa";
import { Cluster, seconds } from "./cluster.ts";
import { floor } from "./floor.ts";
import { baselineOf, install, installAlone, type Bench } from "./install.ts";
import { Probe, oneByOne, spreadOf } from "./latency.ts";
import { Operator } from "./operator.ts";
import { overlayOf, peer, writeFolder } from "./peers.ts";
import type { Row } from "./table.ts";
import { rowsBesideFloor, type Timing } from "./timing.ts";
import { CHANDLER, NAMESPACES, NEW, NEWEST, OLD, bigAddon, caches, patchedAddons, webObjects } from "./workloads.ts";

const SAMPLES = 100;
const isDeployment = ({ kind }: KubeObject): boolean => kind === "Deployment";

async function floorOfCaches({
  channels,
  count,
}: Bench): Promise<{ install: Timing; upgrade: Timing; applyMs: number }> {
  const children = await channels.render(caches(count));
  const pinned = caches(count).map((cache) => ({ ...cache, spec: { ...(cache.spec as object), version: NEW } }));
  const changed = new Map(
    [...(await channels.render(pinned))].map(([key, objects]) => [key, objects.filter(isDeployment)]),
  );
  return Cluster.use(async (cluster) => {
    const resources = await cluster.create(caches(count));
    const reached = await cluster.watchVersions(resources);
    const install = await floor(cluster, resources, children, OLD, reached);
    await cluster.expectChildren(2 * count);
    const upgrade = await floor(cluster, resources, changed, NEW, reached);
    const { medianMs } = await oneByOne([...changed.values()].flat().slice(0, SAMPLES), (deployment) =>
      cluster.account.apply({ ...deployment, spec: { ...(deployment.spec as object), replicas: 9 } }),
    );
    return { install, upgrade, applyMs: medianMs };
  });
}

/** A few writes do not depend on the count, such as those that store the package. They have a limit of their own. */
function rowsOfWrites(figure: string, writes: number, count: number): Row[] {
  return [
    { figure, value: Math.floor(writes / count), most: 5 },
    { figure: "– and once for all", value: writes % count, most: 10 },
  ];
}

export async function main(bench: Bench): Promise<Row[]> {
  const { channels, count } = bench;
  const least = await floorOfCaches(bench);
  const resources = caches(count);
  return Cluster.use(async (cluster) => {
    const installed = await install(cluster, bench, resources, OLD, 2 * count);
    const { operator, reached } = installed;
    const installWrites = await operator.writesOnceIdle();
    const untilIdle = (performance.now() - installed.began) / 1000;
    bench.baseline = { seconds: installed.seconds, peakMiB: operator.peakMiB() };
    operator.resync();
    const restWrites = (await operator.writesOnceIdle(2 * count)) - installWrites;

    const probe = await Probe.start(cluster);
    const edit = await oneByOne(resources.slice(0, SAMPLES), (cache) => probe.edit(cache, 7));
    const drift = await oneByOne(resources.slice(0, SAMPLES), (cache) => probe.drift(cache, 7));

    const writesBefore = await operator.writesOnceIdle();
    channels.offer(NEW);
    const upgrade = await operator.timed([cluster], () => (operator.resync(), reached(NEW)));
    const upgradeWrites = (await operator.writesOnceIdle()) - writesBefore;
    const peakMiB = operator.peakMiB();

    // The edits are made during a second upgrade, so that they do not slow the timed one. They go to its last addons.
    channels.offer(NEWEST);
    operator.resync();
    await reached(NEWEST, 20);
    const amid = await oneByOne(
      resources.filter(({ metadata }) => metadata.namespace === NAMESPACES.toSorted().at(-1)).slice(-10),
      (cache) => probe.edit(cache, 8),
    );
    await reached(NEWEST);
    await operator.writesOnceIdle();
    await operator.stop();

    const restarted = await Operator.start(cluster, channels.path);
    const restartWrites = await restarted.writesOnceIdle(count);
    await restarted.stop();
    channels.offer(OLD);
    const apply = { name: "one bare apply", value: least.applyMs };
    return [
      ...rowsBesideFloor(`Install ${count} Memcached`, installed, least.install, 1.5),
      { figure: "– until its events and records are written too", value: untilIdle, unit: "s" },
      ...rowsBesideFloor("Upgrade them all", upgrade, least.upgrade, 2),
      ...rowsOfWrites("Writes for each, to install (2 children)", installWrites, count),
      ...rowsOfWrites("Writes for each, to upgrade", upgradeWrites, count),
      { figure: "Writes at rest, and after a restart", value: restWrites + restartWrites, most: 0 },
      { figure: "One edit, median", value: edit.medianMs, unit: "ms", peer: apply, mostTimes: 10 },
      { figure: "One edit, p99", value: edit.p99Ms, unit: "ms", peer: apply, mostTimes: 40 },
      { figure: "One drift, median", value: drift.medianMs, unit: "ms", peer: apply, mostTimes: 10 },
      { figure: "One drift, p99", value: drift.p99Ms, unit: "ms", peer: apply, mostTimes: 40 },
      {
        figure: "One edit amid a bulk upgrade, median",
        value: amid.medianMs,
        unit: "ms",
        peer: { name: "that upgrade", value: 1000 * upgrade.seconds },
      },
      { figure: "Peak memory, installing", value: bench.baseline.peakMiB, unit: "MiB", most: 150 },
      { figure: "Peak memory, upgrading too", value: peakMiB, unit: "MiB", most: 200 },
    ];
  });
}

export async function peers(bench: Bench): Promise<Row[]> {
  const sample = [...(await bench.channels.render(caches(50))).values()];
  const value = (1000 * (await baselineOf(bench)).seconds) / bench.count;
  const rows: Row[] = [];
  for (const [tool, name] of [
    ["kubectl", "kubectl apply -k"],
    ["helm", "helm install"],
  ] as const) {
    rows.push({
      figure: "Time for each addon",
      value,
      unit: "ms",
      peer: { name, value: 1000 * (await peer(tool, sample)) },
      mostTimes: 1 / 8,
    });
  }
  return rows;
}

export async function packages(bench: Bench): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [figure, resources] of [
    ["100 Addons, each with a patch", patchedAddons(100)],
    ["One package of 500 objects", bigAddon()],
  ] as const) {
    const children = await bench.channels.render(resources);
    const least = await Cluster.use(async (cluster) =>
      floor(cluster, await cluster.create(resources), children, "1.0.0", await cluster.watchVersions(resources)),
    );
    const { seconds } = await installAlone(bench, resources, "1.0.0", [...children.values()].flat().length);
    rows.push({ figure, value: seconds, unit: "s", peer: { name: "floor", value: least.seconds } });
  }
  return rows;
}

export async function noise(bench: Bench): Promise<Row[]> {
  const others = Array.from({ length: 20 * bench.count }, (_, index) => ({
    apiVersion: "v1",
    kind: index % 2 ? "Secret" : "ConfigMap",
    metadata: { name: `other-${index}`, namespace: NAMESPACES[Math.floor(index / 2) % NAMESPACES.length] },
    data: { key: randomBytes(768).toString("base64") },
  }));
  const { peakMiB: quiet } = await baselineOf(bench);
  const { peakMiB } = await installAlone(bench, caches(bench.count), OLD, 2 * bench.count, others);
  const figure = `Peak memory beside ${others.length} ConfigMaps and Secrets`;
  return [{ figure, value: peakMiB, unit: "MiB", peer: { name: "without them", value: quiet }, mostTimes: 1.1 }];
}

export async function large(bench: Bench): Promise<Row[]> {
  const many = 10 * bench.count;
  // Measured anew, since the machine's speed may have changed since the main part.
  const small = await installAlone(bench, caches(bench.count), OLD, 2 * bench.count);
  const { seconds, peakMiB } = await installAlone(bench, caches(many), OLD, 2 * many);
  const name = `10 × ${bench.count}`;
  return [
    {
      figure: `Install ${many} Memcached`,
      value: seconds,
      unit: "s",
      peer: { name, value: 10 * small.seconds },
      mostTimes: 1.3,
    },
    {
      figure: `Peak memory at ${many}`,
      value: peakMiB,
      unit: "MiB",
      peer: { name, value: 10 * small.peakMiB },
      mostTimes: 1.3,
    },
  ];
}

export async function render({ channels }: Bench): Promise<Row[]> {
  const folder = writeFolder(join(channels.path, ".overlay"), overlayOf(webObjects("web") as KubeObject[]));
  const commands: [program: string, ...args: string[]][] = [["kustomize", "build", folder]];
  const figures = [
    ["render, one Memcached", caches(1), 2.5],
    ["render, one Addon with a patch", patchedAddons(1), 2.5],
    ["render, 200 Memcached", caches(200), 10],
    ["render, 200 Addons with a patch", patchedAddons(200), 10],
  ] as const;
  for (const [index, [, resources]] of figures.entries()) {
    const file = join(folder, `resources-${index}.yaml`);
    writeFileSync(file, writeYaml(...resources));
    commands.push([process.execPath, CHANDLER, "render", "-f", file, "--channel", channels.path]);
  }
  // With this variable, Node.js itself parses a bundle of certificates before any program starts.
  const options = { stdout: "ignore", env: { NODE_EXTRA_CA_CERTS: undefined } } as const;
  const samples = commands.map((): number[] => []);
  // Interleaved, so that a slow moment of the machine affects all commands alike.
  for (let round = 0; round < 15; round++) {
    for (const [index, [program, ...args]] of commands.entries())
      samples[index]?.push(await seconds(() => execa(program, args, options)));
  }
  const [build = NaN, ...medians] = samples.map((each) => spreadOf(each).medianMs);
  const peer = { name: "kustomize build", value: build };
  return figures.map(([figure, , mostTimes], index) => ({
    figure,
    value: medians[index] ?? NaN,
    unit: "ms",
    peer,
    mostTimes,
  }));
}
