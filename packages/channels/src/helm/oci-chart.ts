import { MiB, limits } from "@chandler/input";
import { getField, listAt, textAt, tryParseJson } from "@chandler/object";
import type { Registry } from "../oci/registry.ts";

/** A chart as `helm push` stores it. */
export interface OciChart {
  /** The manifest's. */
  digest: string;
  config: unknown;
  layer: unknown;
}

const CONFIG_TYPE = "application/vnd.cncf.helm.config.v1+json";
const LAYER_TYPES = ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];

/** A tag can hold no plus. */
export const tagOf = (version: string): string => version.replaceAll("+", "_");
export const versionOf = (tag: string): string => tag.replaceAll("_", "+");

/** `undefined` if there is nothing under that tag or digest, or something else than a chart. */
export async function findChart(registry: Registry, name: string): Promise<OciChart | undefined> {
  const manifest = await registry.manifest(name);
  const config = getField(manifest?.value, "config");
  const layer = listAt(manifest?.value, "layers").find((each) => LAYER_TYPES.includes(textAt(each, "mediaType") ?? ""));
  if (!manifest || !layer || textAt(config, "mediaType") !== CONFIG_TYPE) return undefined;
  return { digest: manifest.digest, config, layer };
}

/** The fields of Chart.yaml, without a download of the chart. */
export async function metadataOf(registry: Registry, { config }: OciChart): Promise<unknown> {
  return tryParseJson(await registry.blob(config, MiB));
}

export function archiveOf(registry: Registry, { layer }: OciChart): Promise<Buffer> {
  return registry.blob(layer, limits.bytes);
}
