// Ten sets over many clusters, which share two API servers.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { KubeClient, connect } from "@chandler/kube";
import { refOf, type KubeObject } from "@chandler/object";
import pLimit from "p-limit";
import { CONCURRENCY, Cluster } from "./cluster.ts";
import { openDoor } from "./door.ts";
import { install, type Bench, type Cost } from "./install.ts";
import { Probe, spreadOf } from "./latency.ts";
import type { Row } from "./table.ts";
import { rowsBesideFloor, timed, type Profile, type Timing } from "./timing.ts";
import { NAMESPACES, OLD, addon, caches, webObjects } from "./workloads.ts";

const PACKAGES = Array.from({ length: 10 }, (_, index) => `web${index}`);
const [namespace] = NAMESPACES;

interface Member {
  name: string;
  kubeconfig: string;
}

interface Fleet {
  hub: Cluster;
  servers: Cluster[];
  members: Member[];
}

export async function fleet(bench: Bench): Promise<Row[]> {
  const [many, few] = [Math.round(bench.count / 10), Math.round(bench.count / 100)];
  const least = await withFleet(many, floor);
  const large = await withFleet(many, (fleet) => rollOut(bench, fleet));
  const small = await withFleet(few, (fleet) => rollOut(bench, fleet));
  const figure = `${PACKAGES.length} sets over ${many} clusters`;
  return [
    ...rowsBesideFloor(figure, large, least, 2),
    { figure: "Peak memory with those", value: large.peakMiB, unit: "MiB", most: 300 },
    {
      ...{ figure: "Time for each cluster", value: (1000 * large.seconds) / many, unit: "ms" },
      ...{ peer: { name: `with ${few}`, value: (1000 * small.seconds) / few }, mostTimes: 1.3 },
    },
    {
      ...{ figure: "One drift amid that rollout, median", value: large.driftMs, unit: "ms" },
      ...{ peer: { name: "one bare apply amid it", value: large.applyMs }, mostTimes: 5 },
    },
  ];
}

function withFleet<T>(count: number, work: (fleet: Fleet) => Promise<T>): Promise<T> {
  const use = async (hub: Cluster, servers: Cluster[]): Promise<T> => {
    const members: Member[] = [];
    for (let index = 0; index < count; index++) {
      const [name, server] = [`edge-${index}`, servers[index % servers.length] as Cluster];
      await server.create([{ apiVersion: "v1", kind: "Namespace", metadata: { name } }]);
      members.push({ name, kubeconfig: await openDoor(server, name) });
    }
    const result = await work({ hub, servers, members });
    for (const [index, server] of servers.entries())
      await server.expectChildren(2 * PACKAGES.length * Math.ceil((count - index) / servers.length));
    return result;
  };
  return Cluster.use((hub) => Cluster.use((first) => Cluster.use((second) => use(hub, [first, second]))));
}

function addonsOf(members: Member[]): (KubeObject & { spec: { package: string; targetNamespace: string } })[] {
  // Package by package, so that the floor needs only one connection to each cluster.
  return PACKAGES.flatMap((each) =>
    members.map(({ name }) => {
      const spec = { package: each, targetNamespace: name };
      return { ...addon({ name: `${name}-${each}`, namespace }, spec), spec };
    }),
  );
}

/** For each cluster and set: one resource on the hub, its children in the cluster, and one status. */
async function floor({ hub, servers, members }: Fleet): Promise<Timing> {
  const clients = new Map<string, KubeClient>();
  for (const { name, kubeconfig } of members) {
    const file = join(hub.plane.folder, name);
    writeFileSync(file, kubeconfig);
    clients.set(name, new KubeClient(await connect({ kubeconfig: file })));
  }
  const resources = addonsOf(members);
  const reached = await hub.watchVersions(resources);
  return timed([hub, ...servers], async () => {
    await pLimit(CONCURRENCY).map(resources, async (resource) => {
      const { package: name, targetNamespace } = resource.spec;
      await hub.account.apply(resource);
      for (const child of webObjects(name) as KubeObject[])
        await clients.get(targetNamespace)?.apply({ ...child, metadata: { name, namespace: targetNamespace } });
      await hub.account.patch(refOf(resource), { status: { version: "1.0.0" } }, { subresource: "status" });
    });
    await reached("1.0.0");
  });
}

/** Timed from the sets' creation. Meanwhile, an addon on the hub drifts, in turns with a bare apply. */
async function rollOut(
  bench: Bench,
  { hub, servers, members }: Fleet,
): Promise<Cost & Profile & { driftMs: number; applyMs: number }> {
  const [cache] = caches(1) as [KubeObject];
  const { operator } = await install(hub, bench, [cache], OLD, 2);
  await hub.create(
    members.map(({ name, kubeconfig: value }) => ({
      ...{ apiVersion: "v1", kind: "Secret", stringData: { value } },
      metadata: { name, namespace, labels: { "addons.x-k8s.io/cluster": name } },
    })),
  );
  const [reached, probe] = [await hub.watchVersions(addonsOf(members)), await Probe.start(hub)];
  const sets = PACKAGES.map((name) => ({
    ...{ apiVersion: "addons.x-k8s.io/v1alpha1", kind: "AddonSet", metadata: { name, namespace } },
    spec: {
      clusterSelector: {},
      template: { kind: "Addon", spec: { package: name, targetNamespace: "${cluster.name}" } },
      rollout: { maxConcurrent: "100%" },
    },
  }));
  const rollout = operator.timed([hub, ...servers], () => hub.create(sets).then(() => reached("1.0.0")));
  const { drifts, applies } = await probe.during(rollout, cache);
  const cost = { ...(await rollout), peakMiB: (await operator.writesOnceIdle(), operator.peakMiB()) };
  await operator.stop();
  return { ...cost, driftMs: spreadOf(drifts).medianMs, applyMs: spreadOf(applies).medianMs };
}
