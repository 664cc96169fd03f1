// Which version each machine is to run.
import { InputError } from "@chandler/declarative";
import { partsOf, refusedMove } from "../versions.ts";
import type { Care } from "./care.ts";
import { isMember, type Machine } from "./roster.ts";

export const bare = (version: string): string => version.replace(/^v/, "");

function ascending(machines: Machine[]): string[] {
  const rank = (version: string): number => partsOf(version).minor * 1000 + (partsOf(version).patch ?? 0);
  return machines.flatMap(({ version }) => version ?? []).sort((a, b) => rank(a) - rank(b));
}

/** The spec's version, unless some node would skip a minor one: the upgrade that was begun then ends first. */
export function targetOf({ context, fleet, roster }: Care, { role }: Machine): string {
  if (role === "edge") return bare(context.spec.kubeEdge?.version ?? "");
  const newest = ascending(roster.masters).at(-1);
  if (!newest) return fleet.version;
  const refusal =
    newest === fleet.version
      ? undefined
      : (refusedMove(newest, fleet.version) ?? fleet.installer.refusedUpgrade?.(fleet.version));
  if (refusal) throw new InputError("VersionRefused", `spec.kubeVersion: ${refusal}`);
  const [oldest = newest] = ascending(roster.all.filter((each) => isMember(each) && each.role !== "edge"));
  return oldest !== newest && refusedMove(oldest, fleet.version) ? newest : fleet.version;
}

/** A host joins the cluster as it is now, and is upgraded with it. No kubelet may be ahead of an API server. */
export function joiningVersion(care: Care, machine: Machine): string {
  const running = machine.role === "edge" ? [] : ascending(care.roster.masters);
  return running.at(machine.role === "master" ? -1 : 0) ?? targetOf(care, machine);
}
