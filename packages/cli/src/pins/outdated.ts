import { Catalog, compareVersions, satisfies, type Source } from "@chandler/channels";
import type { Addon } from "@chandler/declarative/engine";
import { InputError } from "@chandler/object";
import { formatTable } from "../program/table.ts";
import { Offers, ifAbsent, mismatch } from "./offers.ts";
import { aboutAddon, type ResourceFile } from "./resources.ts";

export interface VersionReport {
  file: string;
  kind: string;
  name: string;
  package: string;
  channel: string;
  /** The pin, or what a range or the channel selects. */
  current: string;
  /** Where `pin --update` would take it. */
  next: string;
  latest: string;
  status: "current" | "unpinned" | "outdated" | "withdrawn" | "unsuitable" | "missing";
  /** Whether someone should act. */
  outdated: boolean;
  note?: string;
}

export async function versionReportsOf(
  files: ResourceFile[],
  sources: Source[],
  kubeVersion?: string,
): Promise<VersionReport[]> {
  const catalog = new Catalog(sources);
  const reports: VersionReport[] = [];
  const failures: string[] = [];
  for (const { name: file, addons } of files) {
    for (const addon of addons) {
      const offers = new Offers(addon, catalog, kubeVersion);
      const { resource, spec } = addon;
      const about = { file, kind: resource.kind, name: resource.metadata.name, package: offers.package };
      try {
        const found = await judge(addon, offers, kubeVersion);
        const outdated = found.status !== "current" && found.status !== "unpinned";
        reports.push({ ...about, channel: spec.channel, ...found, outdated });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        failures.push(aboutAddon(addon, error));
      }
    }
  }
  if (failures.length > 0) throw new InputError("CheckFailed", failures.join("\n"));
  return reports;
}

async function judge(
  { spec }: Addon,
  offers: Offers,
  kubeVersion: string | undefined,
): Promise<Pick<VersionReport, "current" | "next" | "latest" | "status" | "note">> {
  const named = await offers.pinned();
  const pinned = named ?? (spec.digest && (await offers.versionWith(spec.digest)));
  const newest = await offers.select(undefined).catch(ifAbsent);
  const isBehind = (version: string): boolean => newest !== undefined && compareVersions(newest.version, version) > 0;
  // A pinned version that the source no longer has is outdated if it can upgrade, and otherwise an error.
  const selecting = offers.select(pinned ?? spec.version, pinned);
  const release = await (pinned && isBehind(pinned) ? selecting.catch(ifAbsent) : selecting);
  if (release && spec.digest && spec.digest !== release.package.digest) {
    throw new InputError("DigestMismatch", mismatch(release, spec.digest));
  }
  const current = release?.version ?? pinned ?? "";
  const step = pinned ? await offers.select(named ? undefined : spec.version, current).catch(ifAbsent) : undefined;
  const versions = { current, next: step?.version ?? current, latest: newest?.version ?? current };

  const { withdrawn, kubernetes } = (await offers.entryOf(current)) ?? {};
  if (withdrawn) return { ...versions, status: "withdrawn", note: withdrawn };
  if (!release) return { ...versions, status: "missing", note: "no source has this version" };
  if (kubernetes && kubeVersion && !satisfies(kubeVersion, kubernetes)) {
    return { ...versions, status: "unsuitable", note: `needs Kubernetes ${kubernetes}` };
  }
  if (!isBehind(current)) return { ...versions, status: pinned || spec.version ? "current" : "unpinned" };
  return { ...versions, status: "outdated", note: !named && spec.version ? `held by ${spec.version}` : step?.note };
}

export function drawTable(reports: VersionReport[]): string {
  const columns = ["file", "kind", "name", "channel", "current", "latest", "status"] as const;
  const rows = [
    columns.map((column) => column.toUpperCase()),
    ...reports.map((standing) =>
      columns.map((column) =>
        column === "status" && standing.note
          ? `${standing.status}: ${standing.note.replace(/\s+/g, " ")}`
          : standing[column],
      ),
    ),
  ];
  return formatTable(rows);
}
