// The same objects as chandler's Memcached have, from one small artifact. Each Kustomization fills in its own values.
import { createHash } from "node:crypto";
import { join } from "node:path";
import type { KubeObject } from "@chandler/object";
import { execa } from "execa";
import { SOURCE_API, installWithFlux } from "./flux.ts";
import { baselineOf, type Bench } from "./install.ts";
import { writeFolder } from "./peers.ts";
import type { Row } from "./table.ts";
import { caches } from "./workloads.ts";

export async function kustomizations(bench: Bench): Promise<Row[]> {
  const { flux, channels, count } = bench;
  if (!flux) return [];
  const rendered = [...(await channels.render(caches(count))).values()];
  const variables = rendered.map((): Record<string, string> => ({}));
  const objects = templateOf(rendered, variables) as object[];
  const folder = writeFolder(join(channels.path, ".flux"), {
    "objects.yaml": objects,
    "kustomization.yaml": [{ resources: ["objects.yaml"] }],
  });
  const { stdout: layer } = await execa("tar", ["-cz", "-C", folder, "."], { encoding: "buffer" });
  const metadata = { name: "caches", namespace: "default" };
  const sourceRef = { kind: "OCIRepository", ...metadata };
  const theirs = await installWithFlux(flux, {
    files: artifactOf(Buffer.from(layer)),
    sources: (host) => [
      {
        ...{ apiVersion: SOURCE_API, kind: "OCIRepository", metadata },
        spec: { interval: "12h", url: `oci://${host}/caches`, insecure: true },
      },
    ],
    resources: rendered.map(([first], index): KubeObject => {
      const { name, namespace } = (first as KubeObject).metadata;
      const spec = {
        interval: "60m",
        prune: true,
        wait: false,
        sourceRef,
        postBuild: { substitute: variables[index] },
      };
      return {
        apiVersion: "kustomize.toolkit.fluxcd.io/v1",
        kind: "Kustomization",
        metadata: { name, namespace },
        spec,
      };
    }),
    children: 2 * count,
  });
  const ours = await baselineOf(bench);
  const name = "Flux Kustomizations";
  return [
    {
      ...{ figure: `Install ${count} Memcached`, value: ours.seconds, unit: "s" },
      ...{ peer: { name, value: theirs.seconds }, mostTimes: 1 / 3 },
    },
    {
      ...{ figure: "Peak memory, installing", value: ours.peakMiB, unit: "MiB" },
      ...{ peer: { name, value: theirs.peakMiB }, mostTimes: 1 },
    },
  ];
}

/** What these values of one shape have in common. Where they differ it has a variable, which is added to each one's `variables`. */
function templateOf(values: unknown[], variables: Record<string, string>[]): unknown {
  const [first] = values;
  const at = (key: string | number): unknown =>
    templateOf(
      values.map((each) => (each as Record<string, unknown>)[key]),
      variables,
    );
  if (Array.isArray(first)) return first.map((_, index) => at(index));
  if (first && typeof first === "object") return Object.fromEntries(Object.keys(first).map((key) => [key, at(key)]));
  if (values.every((each) => each === first)) return first;
  const name = `V${Object.keys(variables[0] ?? {}).length}`;
  for (const [index, own] of variables.entries()) own[name] = JSON.stringify(values[index]);
  return `\${${name}}`;
}

/** The paths of a registry that holds one artifact, `caches:latest`. */
function artifactOf(layer: Buffer): Map<string, Buffer> {
  const digestOf = (content: Buffer): string => `sha256:${createHash("sha256").update(content).digest("hex")}`;
  const describe = (type: string, content: Buffer): object => ({
    ...{ mediaType: `application/vnd.cncf.flux.${type}` },
    ...{ digest: digestOf(content), size: content.length },
  });
  const config = Buffer.from("{}");
  const manifest = Buffer.from(
    JSON.stringify({
      ...{ schemaVersion: 2, mediaType: "application/vnd.oci.image.manifest.v1+json" },
      ...{ config: describe("config.v1+json", config), layers: [describe("content.v1.tar+gzip", layer)] },
    }),
  );
  return new Map([
    ["/v2/", config],
    ...["latest", digestOf(manifest)].map((name) => [`/v2/caches/manifests/${name}`, manifest] as const),
    ...[config, layer].map((blob) => [`/v2/caches/blobs/${digestOf(blob)}`, blob] as const),
  ]);
}
