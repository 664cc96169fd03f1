// One change at a time, each timed from its request until a watch shows the Deployment as it should be.
import { setTimeout as sleep } from "node:timers/promises";
import { refOf, type KubeObject } from "@chandler/object";
import { seconds, type Cluster } from "./cluster.ts";
import { webObjects } from "./workloads.ts";

export interface Spread {
  medianMs: number;
  p99Ms: number;
}

const DEPLOYMENT = { apiVersion: "apps/v1", kind: "Deployment" };

export function spreadOf(samples: number[]): Spread {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number => 1000 * (sorted[Math.ceil(sorted.length * share) - 1] ?? NaN);
  return { medianMs: at(0.5), p99Ms: at(0.99) };
}

export async function oneByOne<T>(items: T[], work: (item: T) => Promise<unknown>): Promise<Spread> {
  const samples: number[] = [];
  for (const item of items) samples.push(await seconds(() => work(item)));
  return spreadOf(samples);
}

export class Probe {
  private awaited: { name: string; replicas: number; resolve: () => void } | undefined;

  private constructor(private readonly cluster: Cluster) {}

  static async start(cluster: Cluster): Promise<Probe> {
    const probe = new Probe(cluster);
    const replicasOf = ({ spec }: KubeObject): number => (spec as { replicas: number }).replicas;
    await cluster.watch(DEPLOYMENT, replicasOf, (before, after) => {
      const { name, replicas, resolve } = probe.awaited ?? {};
      if (after?.metadata.name === name && after?.status === replicas && before?.status !== replicas) resolve?.();
    });
    return probe;
  }

  edit(cache: KubeObject, size: number): Promise<void> {
    return this.after(cache, size, () =>
      this.cluster.plane.client.patch(refOf(cache), { spec: { size } }, { fieldManager: "bench" }),
    );
  }

  /** `size` is what the resource asks for. */
  drift(cache: KubeObject, size: number): Promise<void> {
    const ref = { ...refOf(cache), ...DEPLOYMENT };
    return this.after(cache, size, () =>
      this.cluster.plane.client.patch(ref, { spec: { replicas: 0 } }, { fieldManager: "bench" }),
    );
  }

  /** Times drifts of a cache of size 1, and bare applies, in turns until `work` ends. They are too few to add to the load. */
  async during(work: Promise<unknown>, cache: KubeObject): Promise<{ drifts: number[]; applies: number[] }> {
    const [drifts, applies]: [number[], number[]] = [[], []];
    const [{ spec, ...bare }] = webObjects("bare") as [KubeObject & { spec: object }];
    const metadata = { ...bare.metadata, namespace: cache.metadata.namespace };
    const ended = work.then(() => true);
    // Many repairs of one object in a row would count as a fight, and be slowed.
    while (drifts.length < 40 && !(await Promise.race([ended, sleep(300, false)]))) {
      drifts.push(await seconds(() => this.drift(cache, 1)));
      const changed = { ...bare, metadata, spec: { ...spec, replicas: drifts.length } };
      applies.push(await seconds(() => this.cluster.account.apply(changed)));
    }
    return { drifts, applies };
  }

  private async after(
    { metadata: { name } }: KubeObject,
    replicas: number,
    act: () => Promise<unknown>,
  ): Promise<void> {
    await Promise.all([new Promise<void>((resolve) => (this.awaited = { name, replicas, resolve })), act()]);
  }
}
