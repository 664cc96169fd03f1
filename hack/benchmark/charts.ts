// Many releases of one chart, each with values of its own: by chandler, by helm, and by Flux.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { writeYaml } from "@chandler/input";
import type { KubeObject } from "@chandler/object";
import { execa } from "execa";
import pLimit from "p-limit";
import { Cluster, seconds } from "./cluster.ts";
import { SOURCE_API, installWithFlux } from "./flux.ts";
import { install, type Bench, type Cost } from "./install.ts";
import { Operator } from "./operator.ts";
import { helm } from "./peers.ts";
import type { Row } from "./table.ts";
import { addon, placeOf } from "./workloads.ts";

const CHART = "hack/benchmark/shop";
const TEMPLATE = "templates/all.yaml";
const FILES = ["Chart.yaml", "values.yaml", "templates/_helpers.tpl", TEMPLATE];
const OBJECTS = 10;

interface Release {
  metadata: KubeObject["metadata"];
  values: { replicas: number; tenant: string };
}

export async function charts(bench: Bench): Promise<Row[]> {
  const releases = Array.from({ length: Math.round(bench.count / 5) }, (_, index) => ({
    metadata: placeOf("shop", index),
    values: { replicas: 1 + (index % 5), tenant: `tenant-${index}` },
  }));
  const files = Object.fromEntries(FILES.map((file) => [file, readFileSync(join(CHART, file), "utf8")]));
  const ours = await withChandler(bench, releases, files);
  const random = (files[TEMPLATE] ?? "").replace(".Values.tenant | sha256sum", "randAlphaNum 64");
  const generating = await withChandler(bench, releases, { ...files, [TEMPLATE]: random });
  const helmInstall = { name: "helm install", value: await withHelm(releases) };
  const time = { figure: `Install ${releases.length} charts of ${OBJECTS} objects`, value: ours.seconds, unit: "s" };
  const flux = bench.flux && (await withFlux(bench.flux, bench.channels.path, releases));
  return [
    { ...time, peer: helmInstall, mostTimes: 1 / 2 },
    ...(flux ? [{ ...time, peer: { name: "Flux HelmReleases", value: flux.seconds }, mostTimes: 1 }] : []),
    { figure: "The same, each with a random password", value: generating.seconds, unit: "s", peer: helmInstall },
    { figure: "Programs started by a restart with those", value: ours.programs + generating.programs, most: 0 },
    { figure: "Writes by that restart", value: ours.writes + generating.writes, most: 0 },
  ];
}

function withChandler(
  bench: Bench,
  releases: Release[],
  files: Record<string, string>,
): Promise<{ seconds: number; programs: number; writes: number }> {
  const { channels } = bench;
  channels.add("shop", files);
  const resources = releases.map(({ metadata, values }) => addon(metadata, { package: "shop", parameters: values }));
  return Cluster.use(async (cluster) => {
    const sample = join(cluster.plane.folder, "sample.yaml");
    writeFileSync(sample, writeYaml(resources[0]));
    await cluster.grant(channels.path, sample);
    const { operator, seconds } = await install(cluster, bench, resources, "1.0.0", OBJECTS * releases.length);
    await operator.writesOnceIdle();
    await operator.stop();

    const { env, starts } = countingPrograms(cluster.plane.folder);
    const restarted = await Operator.start(cluster, channels.path, env);
    const writes = await restarted.writesOnceIdle(releases.length);
    await restarted.stop();
    return { seconds, writes, programs: starts() };
  });
}

/** A `PATH` on which each program that the operator renders with notes its start, and then runs. */
function countingPrograms(parent: string): { env: NodeJS.ProcessEnv; starts: () => number } {
  const [bin, notes] = [join(parent, "bin"), join(parent, "starts")];
  for (const folder of [bin, notes]) mkdirSync(folder);
  for (const name of ["helm", "kustomize", "kubectl"]) {
    const script = `#!/bin/sh\n: > '${notes}'/$$\nPATH="\${PATH#*:}" exec ${name} "$@"\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  return { env: { PATH: bin + delimiter + process.env.PATH }, starts: () => readdirSync(notes).length };
}

function withHelm(releases: Release[]): Promise<number> {
  return Cluster.use(async (cluster) => {
    const time = await seconds(() =>
      pLimit(2).map(releases, ({ metadata: { name, namespace = "" }, values: { replicas, tenant } }) =>
        helm(cluster, [
          "install",
          name,
          CHART,
          "--namespace",
          namespace,
          `--set=replicas=${replicas},tenant=${tenant}`,
        ]),
      ),
    );
    await cluster.expectChildren(OBJECTS * releases.length);
    return time;
  });
}

/** All releases share one HelmChart, so that the chart is fetched once. */
async function withFlux(flux: string, scratch: string, releases: Release[]): Promise<Cost> {
  const folder = join(scratch, ".repository");
  await execa("helm", ["package", CHART, "--destination", folder]);
  await execa("helm", ["repo", "index", folder]);
  const metadata = { name: "shop", namespace: "default" };
  const sourceRef = { kind: "HelmRepository", name: "shop" };
  return installWithFlux(flux, {
    files: new Map(readdirSync(folder).map((file) => [`/${file}`, readFileSync(join(folder, file))])),
    sources: (host) => [
      { apiVersion: SOURCE_API, kind: "HelmRepository", metadata, spec: { interval: "12h", url: `http://${host}` } },
      { apiVersion: SOURCE_API, kind: "HelmChart", metadata, spec: { interval: "12h", chart: "shop", sourceRef } },
    ],
    resources: releases.map(({ metadata: own, values }) => ({
      ...{ apiVersion: "helm.toolkit.fluxcd.io/v2", kind: "HelmRelease", metadata: own },
      spec: { interval: "60m", chartRef: { kind: "HelmChart", ...metadata }, install: { disableWait: true }, values },
    })),
    children: OBJECTS * releases.length,
  });
}
