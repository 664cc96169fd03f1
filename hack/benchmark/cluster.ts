// A fresh control plane with chandler's install on it, and the means to see when work on it has ended.
import { setMaxListeners } from "node:events";
import { crdOf } from "@chandler/declarative/engine";
import { Informer, KubeClient, connect } from "@chandler/kube";
import { getField, type KubeObject, type ObjectType } from "@chandler/object";
import { ControlPlane, eventually } from "@chandler/testkit";
import { execa } from "execa";
import pLimit from "p-limit";
import { allKinds } from "../../packages/cli/src/chandler.ts";
import { CHANDLER, NAMESPACES } from "./workloads.ts";

export const CONCURRENCY = 16;
const LONGEST_MS = 1_800_000;

const CHILD_TYPES = Object.entries({
  v1: ["ConfigMap", "Secret", "Service", "ServiceAccount"],
  "apps/v1": ["Deployment"],
  "policy/v1": ["PodDisruptionBudget"],
  "rbac.authorization.k8s.io/v1": ["Role", "RoleBinding"],
}).flatMap(([apiVersion, kinds]) => kinds.map((kind) => ({ apiVersion, kind })));

/** By the names that the workloads give them, which no record of a release or other bystander has. */
function isChild({ name, namespace = "" }: KubeObject["metadata"]): boolean {
  return /^(bench|edge)-/.test(namespace) && /^(cache-|shop-|web|part)\d/.test(name);
}

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export class Cluster {
  /** Those of the operator's account, which every contender but kubectl and helm uses. */
  kubeconfig = "";
  account!: KubeClient;
  private readonly ending = new AbortController();

  private constructor(readonly plane: ControlPlane) {
    setMaxListeners(0, this.ending.signal);
  }

  /** Aborts when the work on this cluster has ended. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  static async use<T>(
    work: (cluster: Cluster) => Promise<T>,
    { crds = [], apiServerFlags }: { crds?: KubeObject[]; apiServerFlags?: Record<string, string> } = {},
  ): Promise<T> {
    const cluster = new Cluster(await ControlPlane.start({ crds: [...allKinds.map(crdOf), ...crds], apiServerFlags }));
    try {
      await cluster.install();
      return await work(cluster);
    } finally {
      cluster.ending.abort();
      await cluster.plane.stop();
    }
  }

  create(objects: KubeObject[]): Promise<KubeObject[]> {
    return pLimit(CONCURRENCY).map(objects, (object) => this.plane.client.create(object, { fieldManager: "bench" }));
  }

  /** Gives the operator the permissions for what these files of resources install. */
  async grant(channels: string, resources: string): Promise<void> {
    const { stdout } = await execa(process.execPath, [CHANDLER, "rbac", "--channel", channels, "-f", resources]);
    await this.plane.kubectl(["apply", "--server-side", "-f", "-"], stdout);
  }

  /** Starts a watch, and returns a function that waits until all the resources, or a given number, have a version. */
  async watchVersions(
    resources: KubeObject[],
    versionOf = (resource: KubeObject): unknown => getField(resource, "status.version"),
  ): Promise<(version: string, count?: number) => Promise<unknown>> {
    const counts = new Map<string | undefined, number>();
    const tally = (resource: KubeObject | undefined, step: number): unknown =>
      resource && counts.set(resource.status as string, (counts.get(resource.status as string) ?? 0) + step);
    await this.watch(resources[0] as KubeObject, versionOf, (before, after) => (tally(before, -1), tally(after, 1)));
    return (version, count = resources.length) => eventually(() => (counts.get(version) ?? 0) >= count, LONGEST_MS, 10);
  }

  /** Keeps only each object's name, with the result of `pick` as its status. */
  async watch(
    { apiVersion, kind }: ObjectType,
    pick: (object: KubeObject) => unknown,
    onChange: (before?: KubeObject, after?: KubeObject) => unknown,
  ): Promise<void> {
    const shrink = (object: KubeObject): KubeObject => {
      const { name, namespace, resourceVersion } = object.metadata;
      return { apiVersion, kind, metadata: { name, namespace, resourceVersion }, status: pick(object) };
    };
    const options = { selection: { apiVersion, kind }, signal: this.ending.signal, onError: () => undefined };
    await new Informer(this.plane.client, { ...options, shrink, onChange }).started;
  }

  /** Checks the result, so that no contender can win by leaving work out. */
  async expectChildren(count: number): Promise<void> {
    const lists = CHILD_TYPES.map((type) => this.plane.client.list({ ...type, metadataOnly: true }));
    const found = (await Promise.all(lists)).flat().filter(({ metadata }) => isChild(metadata)).length;
    if (found !== count) throw new Error(`${found} children exist, where ${count} should`);
  }

  private async install(): Promise<void> {
    await this.plane.kubectl(["apply", "--server-side", "-k", "."]);
    const labels = { "addons.x-k8s.io/trusted": "true" };
    await this.create(NAMESPACES.map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } })));
    const token = await this.plane.kubectl(["-n", "chandler-system", "create", "token", "chandler", "--duration=2h"]);
    this.kubeconfig = this.plane.writeKubeconfig({ token });
    this.account = new KubeClient(await connect({ kubeconfig: this.kubeconfig }));
  }
}
