import { excerpt } from "@chandler/object";
import type { Parameter } from "@chandler/render";
import { formatTable, printable } from "../program/table.ts";
import type { PackageDetails, PackageSummary, VersionSummary } from "./offers.ts";
import type { Shadow } from "./shadows.ts";
import { EVERY_CHANNEL } from "./source-contents.ts";

const NONE = "-";

export function drawPackages(packages: readonly PackageSummary[]): string {
  const rows = packages.map(({ name, version = NONE, channels, kind = NONE, source, shadowed, description = "" }) => {
    const said = [...shadowed.map(describeShadow), excerpt(description, 80)].filter(Boolean).join("; ");
    return [name, version, channelsCell(channels), kind, source, said];
  });
  return formatTable([["NAME", "VERSION", "CHANNELS", "KIND", "SOURCE", "DESCRIPTION"], ...rows]);
}

export function drawDetails(details: PackageDetails): string {
  const { name, description, version, isChart, parameters, hasOwnKind } = details;
  const heading = [
    description ? `${name}: ${excerpt(description, 300)}` : name,
    ...aboutKind(details),
    aboutSelection(details),
  ];
  const versions = formatTable([
    ["VERSION", "CHANNELS", "KUBERNETES", "UPGRADE FROM", "SOURCE", "STATUS"],
    ...details.versions.map(versionRow),
  ]);
  const what = isChart ? "values" : "parameters";
  const table = formatTable([["NAME", "TYPE", "DEFAULT", "DESCRIPTION"], ...parameters.map(parameterRow)]);
  const last = parameters.length > 0 ? `The ${what} of ${version}:\n${table}` : `${version} declares no ${what}.\n`;
  const sections = [heading.map((line) => `${printable(line)}\n`).join(""), versions];
  return [...sections, ...(hasOwnKind && parameters.length === 0 ? [] : [last])].join("\n");
}

function aboutKind({ name, kind, hasOwnKind }: PackageDetails): string[] {
  if (kind === undefined) return [];
  return hasOwnKind
    ? [`The kind ${kind} takes it. For its fields: kubectl explain ${kind.toLowerCase()}.spec`]
    : [`The kind ${kind} takes it, with spec.package: ${name}`];
}

function aboutSelection({ channel, kubeVersion, selected }: PackageDetails): string {
  return `Channel ${channel} selects ${selected ?? "no version"}${kubeVersion ? ` for Kubernetes ${kubeVersion}` : ""}.`;
}

function versionRow(each: VersionSummary): string[] {
  const { version, channels, kubernetes = NONE, upgradeFrom = NONE, source, withdrawn, shadowed } = each;
  const status = [each.selected && "selected", withdrawn && `withdrawn: ${withdrawn}`, ...shadowed.map(describeShadow)];
  return [version, channelsCell(channels), kubernetes, upgradeFrom, source, status.filter(Boolean).join("; ")];
}

function parameterRow({ path, type = NONE, default: value, description = "", required }: Parameter): string[] {
  const fallback = value === undefined ? (required ? "(required)" : NONE) : excerpt(JSON.stringify(value), 30);
  return [excerpt(path, 100), excerpt(type, 20), fallback, excerpt(description, 100)];
}

function channelsCell(channels: readonly string[]): string {
  return channels.includes(EVERY_CHANNEL) ? "(all)" : channels.join(",") || NONE;
}

function describeShadow({ channel, by }: Shadow): string {
  return channel === EVERY_CHANNEL ? `shadowed by ${by}` : `shadowed in ${channel} by ${by}`;
}
