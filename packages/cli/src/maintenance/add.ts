import { existsSync } from "node:fs";
import { join } from "node:path";
import { isSameVersion, type ChannelEntry, type Package } from "@chandler/channels";
import type { AddonKind } from "@chandler/declarative";
import { BASE_VALUES, samplePackage } from "@chandler/declarative/rbac";
import { readDocument } from "@chandler/input";
import { InputError, digestOf, isRecord, type Files } from "@chandler/object";
import { OutsideReference, Renderer, kustomizationIn } from "@chandler/render";
import type { AccessFlags } from "../program/source-flags.ts";
import { stopSignal } from "../program/stopping.ts";
import { checkName } from "./arguments.ts";
import { unusedHelmignore } from "./chart-origin.ts";
import { ChannelFolder, saveChannels } from "./folder.ts";
import { buildKustomization, fromWholeFolder, isUrl, readOrigins, type Origin } from "./origins.ts";
import { publish } from "./publish.ts";
import { readSamples, readValuesFile, unusedResources, warningsOf, type SampleFlags } from "./samples.ts";

export interface Addition extends AccessFlags, Pick<ChannelEntry, "kubernetes" | "upgradeFrom"> {
  /** The kinds, which fill the placeholders of their packages. */
  kinds: readonly AddonKind[];
  dir: string;
  channels: string[];
  name?: string;
  version?: string;
  /** If empty, the package's folder must exist already. */
  places: string[];
  /** Whether the one place was given as a kustomization. */
  kustomize: boolean;
  sampleValues?: string;
  samples?: SampleFlags;
  overwrite?: boolean;
}

/** Gives the lines to print. */
export async function addPackage(addition: Addition): Promise<string[]> {
  const { kubernetes, upgradeFrom, overwrite } = addition;
  const folder = new ChannelFolder(addition.dir);
  const content = await contentOf(addition, folder);
  const { name, version, digest } = content;
  const place = folder.placeOf(name, version);
  const twin = folder.versionsOf(name).find((other) => other !== version && isSameVersion(other, version));
  if (twin) throw new InputError("InvalidFlag", `${folder.placeOf(name, twin)} is the same version as ${version}`);

  const channels = [...new Set([...addition.channels, ...folder.channelNames()])].map((each) => folder.channel(each));
  const present = await folder.read(name, version);
  const stale = channels.filter((channel) =>
    channel.entries.some(
      (entry) => entry.name === name && entry.version === version && (entry.digest ?? digest) !== digest,
    ),
  );
  const clash = present && present.digest !== digest ? place : stale[0]?.path;
  if (clash && !overwrite) {
    const advice = "add it as a new version, or pass --overwrite, which stalls every addon that pins the old digest";
    throw new InputError("InvalidFlag", `${clash} has ${name} ${version} with other content; ${advice}`);
  }

  const changes = new Map<string, Buffer>();
  const lines = present?.digest === digest ? [] : [`wrote ${place} (${digest})`];
  for (const channel of channels) {
    const isAsked = addition.channels.includes(channel.name);
    if (!isAsked && !stale.includes(channel)) continue;
    const listing = folder.listing(channel, { name, version, digest, ...(isAsked && { kubernetes, upgradeFrom }) });
    const isNew = !listing.equals(channel.content);
    if (isNew) changes.set(channel.path, listing);
    lines.push(`${channel.path} ${isNew ? "now" : "already"} lists ${name} ${version}`);
  }
  if (present?.digest === digest) saveChannels(changes);
  else publish(place, content.files, () => saveChannels(changes));
  return lines;
}

/** The package, once it has been seen to render. */
async function contentOf(addition: Addition, folder: ChannelFolder): Promise<Package> {
  const { places, kustomize, sampleValues } = addition;
  const [first] = places;
  const samples = await readSamples(addition.kinds, addition.samples ?? {});
  const values = sampleValues === undefined ? undefined : readValuesFile(sampleValues);
  const remoteBase = kustomize && first !== undefined && isUrl(first);
  const read = first === undefined || remoteBase ? undefined : await readOrigins(places, folder.path, addition);
  // Signals are caught only from here on, so that Ctrl-C still ends a wait on standard input.
  const signal = stopSignal();
  const renderer = new Renderer({ signal });
  const checked = async (origin: Origin): Promise<Package> => {
    origin.warnings?.forEach(warn);
    const files = withValues(origin.files, values);
    const fresh = { location: origin.location, ...identify(addition, files), files, digest: digestOf(files) };
    const content = (!addition.overwrite && (await addedWhole(fresh, values, folder))) || fresh;
    const unused = unusedResources(samples, [content.name]);
    if (unused.length === samples.resources?.length) throw new InputError("InvalidFlag", unused.join("\n"));
    warningsOf(await samplePackage(content, { ...samples, renderer })).forEach(warn);
    return content;
  };
  if (remoteBase) return checked(await buildKustomization(first, signal));
  if (!read) {
    const { name, version } = identify(addition, new Map());
    const present = await folder.read(name, version);
    if (present) return checked({ ...present, warnings: unusedHelmignore(present) });
    const advice = "say what to add with -f FILE|DIR|URL, -k DIR or --chart DIR|FILE|URL";
    throw new InputError("InvalidFlag", `${folder.placeOf(name, version)} does not exist; ${advice}`);
  }
  const isKustomization = kustomizationIn(read.files) !== undefined;
  if (kustomize && !isKustomization) throw new InputError("InvalidFlag", `${first}: it has no kustomization.yaml`);
  return checked(read).catch(async (error: unknown) => {
    const reachesOut = error instanceof OutsideReference;
    if (!reachesOut || !isKustomization || !existsSync(join(read.location, kustomizationIn(read.files) ?? "")))
      throw error;
    console.error(`note: ${read.location} uses files from elsewhere, so what it builds to is stored`);
    return checked(await buildKustomization(read.location, signal));
  });
}

function warn(warning: string): void {
  console.error(`warning: ${warning}`);
}

function withValues(files: Files, values: Buffer | undefined): Files {
  return values ? new Map([...files, [BASE_VALUES, values]]) : files;
}

/** Release 0.1.0 also stored the files that a .helmignore names. Adding that chart again must change nothing. */
async function addedWhole(
  fresh: Package,
  values: Buffer | undefined,
  folder: ChannelFolder,
): Promise<Package | undefined> {
  if (!existsSync(join(fresh.location, ".helmignore"))) return undefined;
  const present = await folder.read(fresh.name, fresh.version);
  if (!present || present.digest === fresh.digest) return undefined;
  try {
    const { files } = fromWholeFolder(fresh.location, folder.path);
    return digestOf(withValues(files, values)) === present.digest ? present : undefined;
  } catch (error) {
    // Release 0.1.0 would have refused this folder too, so it cannot have stored it.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** A chart's name and version default to those in its Chart.yaml. */
function identify(addition: Addition, files: Files): { name: string; version: string } {
  const { value } = readDocument(files.get("Chart.yaml") ?? "", "Chart.yaml", { scalarsAsText: true });
  const chart = isRecord(value) ? value : {};
  const { name = chart.name, version = chart.version } = addition;
  if (typeof name === "string" && typeof version === "string") {
    return { name: checkName("package", name), version: checkName("version", version) };
  }
  const example = "channel add web 1.2.0 -f web.yaml";
  throw new InputError("InvalidFlag", `give the package's name and its version, as in: ${example}`);
}
