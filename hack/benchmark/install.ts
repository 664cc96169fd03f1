// What the parts share: their settings, and a timed install by chandler.
import type { KubeObject } from "@chandler/object";
import { Cluster } from "./cluster.ts";
import { Operator } from "./operator.ts";
import { timed, type Profile } from "./timing.ts";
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

interface Install extends Profile {
  operator: Operator;
  /** When the timing began. */
  began: number;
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
  let started!: Pick<Install, "operator" | "began" | "ownSeconds">;
  const timing = await timed([cluster], async () => {
    const [began, operator] = [performance.now(), await Operator.start(cluster, channels.path)];
    await reached(version);
    started = { operator, began, ownSeconds: operator.cpuSeconds() };
  });
  await cluster.expectChildren(children);
  return { ...timing, ...started, reached };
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
