// Flux's controllers as local processes, with the concurrency of Flux's own benchmark.
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { readObjects } from "@chandler/input";
import { listAt, textAt } from "@chandler/declarative/kit";
import type { KubeObject } from "@chandler/object";
import { freePort } from "@chandler/testkit";
import { Cluster, seconds } from "./cluster.ts";
import type { Cost } from "./install.ts";
import { Process, folderInMemory } from "./process.ts";

export interface FluxWork {
  /** What a web server on loopback serves, by path. */
  files: Map<string, Buffer>;
  /** Flux's sources, for that server's host and port. They are Ready before the timing begins. */
  sources: (host: string) => KubeObject[];
  /** Kustomizations or HelmReleases. */
  resources: KubeObject[];
  children: number;
}

export const SOURCE_API = "source.toolkit.fluxcd.io/v1";

/** Timed from the start of the controllers that apply, until every resource is Ready. Memory is the sum of three peaks. */
export function installWithFlux(folder: string, work: FluxWork): Promise<Cost> {
  const crds = readdirSync(join(folder, "crds")).flatMap((file) =>
    readObjects(readFileSync(join(folder, "crds", file), "utf8"), file).map(({ value }) => value),
  );
  return Cluster.use((cluster) => measure(cluster, folder, work), { crds });
}

async function measure(cluster: Cluster, folder: string, work: FluxWork): Promise<Cost> {
  const { plane } = cluster;
  // Flux's benchmark also keeps temporary files in memory.
  const env = { KUBECONFIG: plane.kubeconfig, TMPDIR: folderInMemory() };
  const start = (name: string, ...flags: string[]): Process => {
    const args = ["--metrics-addr=0", "--health-addr=0", ...flags];
    return new Process(join(folder, `${name}-controller`), args, join(plane.folder, `${name}.log`), env);
  };
  const storage = `127.0.0.1:${await freePort()}`;
  const storageFlags = [`--storage-path=${env.TMPDIR}`, `--storage-addr=${storage}`, `--storage-adv-addr=${storage}`];
  const controllers = [start("source", "--concurrent=10", ...storageFlags)];
  for (const source of work.sources(await serve(work.files, cluster.signal)))
    await (
      await cluster.watchVersions(await cluster.create([source]), readiness)
    )("True");

  const reached = await cluster.watchVersions(await cluster.create(work.resources), readiness);
  const time = await seconds(() => {
    controllers.push(start("kustomize", "--concurrent=20"), start("helm", "--concurrent=10"));
    return reached("True");
  });
  await cluster.expectChildren(work.children);
  const peakMiB = controllers.reduce((sum, controller) => sum + controller.peakMiB(), 0);
  for (const controller of controllers) await controller.stop();
  return { seconds: time, peakMiB };
}

function readiness(resource: KubeObject): string | undefined {
  const ready = listAt(resource, "status.conditions").find((each) => textAt(each, "type") === "Ready");
  return textAt(ready, "status");
}

async function serve(files: Map<string, Buffer>, signal: AbortSignal): Promise<string> {
  const server = createServer(({ url = "" }, response) => {
    const type = url.includes("/manifests/")
      ? "application/vnd.oci.image.manifest.v1+json"
      : "application/octet-stream";
    response.writeHead(files.has(url) ? 200 : 404, { "Content-Type": type }).end(files.get(url));
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", signal }), "listening");
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
