// kubectl and helm, one run for each addon, two at a time.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeYaml } from "@chandler/input";
import type { KubeObject } from "@chandler/object";
import { execa } from "execa";
import { Cluster, seconds } from "./cluster.ts";
import pLimit from "p-limit";

export function writeFolder(folder: string, files: Record<string, unknown[]>): string {
  mkdirSync(join(folder, "templates"), { recursive: true });
  for (const [name, documents] of Object.entries(files)) writeFileSync(join(folder, name), writeYaml(...documents));
  return folder;
}

/** The objects, and a strategic merge patch for the Deployment among them. */
export function overlayOf(objects: KubeObject[]): Record<string, unknown[]> {
  const { apiVersion, kind, metadata } = objects.find(({ kind }) => kind === "Deployment") as KubeObject;
  const patch = {
    apiVersion,
    kind,
    metadata: { name: metadata.name, namespace: metadata.namespace },
    spec: { replicas: 3 },
  };
  return {
    "objects.yaml": objects,
    "patch.yaml": [patch],
    "kustomization.yaml": [{ resources: ["objects.yaml"], patches: [{ path: "patch.yaml" }] }],
  };
}

export async function helm({ plane: { folder, kubeconfig } }: Cluster, args: string[]): Promise<string> {
  const env = { KUBECONFIG: kubeconfig, HELM_CACHE_HOME: folder, HELM_CONFIG_HOME: folder, HELM_DATA_HOME: folder };
  return (await execa("helm", args, { env })).stdout;
}

/** Seconds for each addon. */
export function peer(tool: "kubectl" | "helm", sample: KubeObject[][]): Promise<number> {
  return Cluster.use(async (cluster) => {
    const { folder } = cluster.plane;
    const jobs = sample.map((objects, index) => {
      const { name, namespace = "" } = (objects[0] as KubeObject).metadata;
      const place = join(folder, `addon-${index}`);
      if (tool === "kubectl") {
        writeFolder(place, overlayOf(objects));
        return () => cluster.plane.kubectl(["apply", "--server-side", "-k", place]);
      }
      writeFolder(place, {
        "Chart.yaml": [{ apiVersion: "v2", name, version: "1.0.0" }],
        "templates/objects.yaml": objects,
      });
      return () => helm(cluster, ["install", name, place, "--namespace", namespace]);
    });
    const total = await seconds(() => pLimit(2).map(jobs, (job) => job()));
    await cluster.expectChildren(sample.flat().length);
    return total / sample.length;
  });
}
