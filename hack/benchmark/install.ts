// What the parts share: their settings, and a timed install by chandler.
import type { KubeObject } from "@chandler/object";
import { Cluster, seconds } from "./cluster.ts";
import { Operator } from "./operator.ts";
import { OLD, caches, type BenchChannels } from "./workloads.ts";

export interface Cost {
  seconds: number;
  peakMiB: number;
}

export interface Bench {
  channels: BenchChannels;
  count: number;
  /** The folders that `--flux` and `--real` name. */
  flux?: string;
  real?: string;
  /** What the main part has found, for the parts that compare with it. */
  baseline?: Cost;
}

interface Install {
  operator: Operator;
  seconds: number;
  reached: (version: string, count?: number) => Promise<unknown>;
}

/** Timed from the operator's start. The resources are there before it. */
export async function install(
  cluster: Cluster,
  { channels }: Bench,
  resources: KubeObject[],
  version: string,
  children: number,
): Promise<Install> {
  await cluster.create(resources);
  const reached = await cluster.watchVersions(resources);
  const starting = Operator.start(cluster, channels.path);
  const time = await seconds(() => starting.then(() => reached(version)));
  await cluster.expectChildren(children);
  return { operator: await starting, seconds: time, reached };
}

export function installAlone(
  bench: Bench,
  resources: KubeObject[],
  version: string,
  children: number,
  others: KubeObject[] = [],
): Promise<Cost> {
  return Cluster.use(async (cluster) => {
    await cluster.create(others);
    const { operator, seconds } = await install(cluster, bench, resources, version, children);
    await operator.writesOnceIdle();
    const peakMiB = operator.peakMiB();
    await operator.stop();
    return { seconds, peakMiB };
  });
}

export async function baselineOf(bench: Bench): Promise<Cost> {
  return (bench.baseline ??= await installAlone(bench, caches(bench.count), OLD, 2 * bench.count));
}
