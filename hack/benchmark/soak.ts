// Half an hour of addons that come, change, drift, fail and go. No name or value is used twice, so a cache with no bound shows.
import { setTimeout as sleep } from "node:timers/promises";
import { writeYaml } from "@chandler/input";
import { getField, refOf, type KubeObject } from "@chandler/object";
import { eventually, simulateRollouts } from "@chandler/testkit";
import { Cluster } from "./cluster.ts";
import { Operator } from "./operator.ts";
import type { Bench } from "./install.ts";
import type { Row } from "./table.ts";
import { caches, webObjects } from "./workloads.ts";

const MINUTE = 60_000;
const ROUND_MS = 5_000;
const RESIDENTS = 100;

interface Sample {
  minute: number;
  heapMiB: number;
  residentMiB: number;
}

/** One addon's life. `editions` are its specs: the first two get healthy, and the third is rolled back. */
async function live({ plane: { client } }: Cluster, resource: KubeObject, editions: object[]): Promise<void> {
  const ref = refOf(resource);
  const deployments = { apiVersion: "apps/v1", kind: "Deployment", namespace: ref.namespace };
  const reaches = async (isRolledBack: boolean): Promise<boolean> => {
    const { metadata, status } = (await client.get(ref)) as KubeObject;
    if (getField(status, "observedGeneration") !== metadata.generation) return false;
    return getField(status, isRolledBack ? "attempt.restored" : "healthy") === true;
  };
  for (const [index, spec] of editions.entries()) {
    await client.apply({ ...resource, spec }, { fieldManager: "bench" });
    await eventually(() => reaches(index === 2), 2 * MINUTE);
  }
  const [workload] = await client.list(deployments);
  await client.delete(refOf(workload as KubeObject));
  await eventually(async () => (await client.list(deployments)).length > 0, 2 * MINUTE);
  await client.delete(ref);
  await eventually(async () => (await client.list(deployments)).length === 0, 2 * MINUTE);
}

/** A built-in kind, a package with a patch and a chart, each in a new namespace. */
async function playRound(cluster: Cluster, round: number): Promise<void> {
  const tags = [`a${round}`, `b${round}`, "no-such-tag"];
  const upgrade = (tag: string): object => ({ rollbackOn: "AnyChange", timeout: tag === "no-such-tag" ? "1s" : "1h" });
  const patches = (tag: string): object[] => [
    { target: { kind: "Deployment" }, patch: imagePatch(`example.com/web:${tag}`) },
  ];
  const lives: [string, string, (tag: string) => object][] = [
    ["v1beta1", "Memcached", (tag) => ({ size: 1, images: [{ name: "memcached", newTag: tag }] })],
    ["v1alpha1", "Addon", (tag) => ({ package: "web0", patches: patches(tag) })],
    ["v1alpha1", "Addon", (tag) => ({ package: "chart", parameters: { tag } })],
  ];
  await Promise.all(
    lives.map(async ([version, kind, specOf], index) => {
      const name = `soak-${round}-${index}`;
      const labels = { "addons.x-k8s.io/trusted": "true" };
      const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name, labels } };
      await cluster.create([namespace]);
      const resource = { apiVersion: `addons.x-k8s.io/${version}`, kind, metadata: { name, namespace: name } };
      const editions = tags.map((tag) => ({ ...specOf(tag), upgrade: upgrade(tag) }));
      await live(cluster, resource, editions);
      await cluster.plane.client.delete(refOf(namespace));
    }),
  );
}

function imagePatch(value: string): string {
  return JSON.stringify([{ op: "replace", path: "/spec/template/spec/containers/0/image", value }]);
}

export function soak({ channels }: Bench): Promise<Row[]> {
  const templates = writeYaml(...webObjects("web")).replace("web:1", "web:{{ .Values.tag }}");
  const files = { "Chart.yaml": "{ apiVersion: v2, name: chart, version: 1.0.0 }", "templates/all.yaml": templates };
  channels.add("chart", files);
  return Cluster.use(async (cluster) => {
    simulateRollouts(cluster.plane.client, cluster.signal);
    await cluster.create(caches(RESIDENTS));
    const operator = await Operator.start(cluster, channels.path);
    const began = performance.now();
    const samples: Sample[] = [];
    while (performance.now() - began < 30 * MINUTE) {
      await Promise.all([playRound(cluster, samples.length), sleep(ROUND_MS)]);
      samples.push({ minute: (performance.now() - began) / MINUTE, ...(await operator.memory()) });
      console.error(JSON.stringify(samples.at(-1)));
    }
    await operator.stop();
    return rowsOf(samples);
  });
}

/** Garbage comes and goes, so each figure is the least of five minutes. The first five are left for warming up. */
function rowsOf(samples: Sample[]): Row[] {
  const least = (key: keyof Sample, from: number): number =>
    Math.min(...samples.filter(({ minute }) => minute >= from && minute < from + 5).map((sample) => sample[key]));
  const row = (figure: string, key: keyof Sample): Row => ({
    ...{ figure: `${figure}, minutes 25 to 30 of a soak`, value: least(key, 25), unit: "MiB" },
    ...{ peer: { name: "minutes 5 to 10", value: least(key, 5) }, mostTimes: 1.1 },
  });
  const lives = { figure: "Addons that came and went", value: 3 * samples.length };
  return [row("Heap", "heapMiB"), row("Resident memory", "residentMiB"), lives];
}
