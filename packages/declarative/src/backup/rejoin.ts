// After its status has been recovered, an addon meets its restored objects. They may come in any order, or never.
import { Inventory, Problem, RENDERED, about, each, isClaim, ownerOf, runsToAnEnd } from "@chandler/apply";
import type { InventoryEntry } from "@chandler/apply";
import { describeRef, getField, identityOf, type KubeObject, type ObjectRef } from "@chandler/object";
import { noteRelease } from "../charts/hooks.ts";
import { OBJECTS } from "../charts/next-move.ts";
import { sharedField } from "../kind/status-fields.ts";
import type { Pass, Services } from "../reconcile/pass.ts";
import { repairDespite } from "../reconcile/repair.ts";
import { keyOf, type AddonResource } from "../resource/resource.ts";
import type { StatusWriter } from "../status/writer.ts";
import type { Target } from "../targets/cluster.ts";

/** How long after the resource's creation an object is waited for, if making it afresh could do harm. */
const PATIENCE_MS = 60_000;
/** How long an object that arrives late is still taken back, so that it can be pruned. */
const EXPECTED_MS = 3_600_000;
/** Keeps the status small. */
const MAX_AWAITED = 1000;

/** Ends the pass, by throwing, until the installed revision has taken its objects back. */
export async function rejoinObjects(pass: Pass, services: Services, target: Target): Promise<void> {
  const { resource, status, wakeIn } = pass;
  const recovery = sharedField(pass.kind, resource.status, "backupRecovery");
  if (!recovery) return;
  if (!recovery.pending) return takeLateArrivals(pass, target, recovery.awaited ?? []);
  await awaitIrreplaceable(pass, services, target);

  const found = new Map<string, KubeObject>();
  const awaited: ObjectRef[] = [];
  await each(status.inventory.entries(), async ({ apiVersion, kind, namespace, name }) => {
    const ref = { apiVersion, kind, namespace, name };
    const live = await about(target.client, ref, () => target.client.get(ref));
    if (!live && !runsToAnEnd(ref)) awaited.push(ref);
    if (live && ownerOf(live) === keyOf(resource)) found.set(identityOf(ref), live);
  });
  status.inventory = new Inventory(status.inventory.entries().map((one) => asFound(one, found.get(identityOf(one)))));
  // Only an apply of what is installed tells which fields are ours, so that the next version can drop one.
  const restoring = new Problem("Restoring", "the restored objects have been taken back", { retry: "never" });
  await repairDespite(restoring, pass, services, target);
  rejoinChart(status, found);
  status.note({ backupRecovery: awaited.length > 0 ? { awaited: awaited.slice(0, MAX_AWAITED) } : undefined });
  wakeIn(0);
  throw restoring;
}

/** A claim that is made afresh is empty. A chart would generate new values, or take itself for not installed. */
async function awaitIrreplaceable(pass: Pass, { revisions }: Services, { cache, client }: Target): Promise<void> {
  const { resource, status } = pass;
  const left = timeLeft(resource, PATIENCE_MS);
  if (left <= 0) return;
  const all = lastingEntries(status.inventory);
  const exist = await each(all, async (ref) => {
    const cached = await cache.get(ref);
    return cache.isWatched(ref) ? cached : about(client, ref, () => client.get(ref));
  });
  const missing = all.filter((_, index) => !exist[index]);
  const { chartRelease } = status;
  const needsAll =
    chartRelease && (missing.length === all.length || !(await revisions.readInputs(resource, chartRelease.inputs)));
  const needed = needsAll ? missing : missing.filter(isClaim);
  if (needed.length === 0) return;
  const lines = needed.map((ref) => `waiting up to ${PATIENCE_MS / 1000} s for ${describeRef(ref)} to be restored`);
  pass.wakeIn(left);
  throw new Problem("Restoring", lines.join("\n"), { retry: 5_000 });
}

function asFound(entry: InventoryEntry, live: KubeObject | undefined): InventoryEntry {
  // A missing hook object is made again only if its entry has a UID, so it gets a stand-in.
  if (!live) return entry.hook ? { ...entry, uid: "lost" } : entry;
  const { uid, labels } = live.metadata;
  const replicas = getField(live, "spec.replicas");
  return {
    ...{ ...entry, uid, rendered: entry.rendered ?? labels?.[RENDERED] },
    replicas: Number.isInteger(replicas) ? (replicas as number) : undefined,
  };
}

/** What hooks had added has come back with the objects. If none has come back, the chart is installed afresh. */
function rejoinChart(status: StatusWriter, found: ReadonlyMap<string, KubeObject>): void {
  const { chartRelease } = status;
  if (found.size === 0 && lastingEntries(status.inventory).length > 0) {
    const pending = ["pre-install", OBJECTS, "post-install"];
    return noteRelease(status, { action: "Install", key: "", pending, completed: undefined });
  }
  if (!chartRelease?.completed) return;
  const uids = Object.entries(chartRelease.completed).map(([id, uid]) => [id, found.get(id)?.metadata.uid ?? uid]);
  noteRelease(status, { completed: Object.fromEntries(uids) as Record<string, string> });
}

async function takeLateArrivals(
  { resource, status, wakeIn }: Pass,
  { cache }: Target,
  awaited: readonly ObjectRef[],
): Promise<void> {
  const cached = await each(awaited, (ref) => cache.get(ref));
  const hasArrived = cached.map((object) => object !== undefined && ownerOf(object) === keyOf(resource));
  status.inventory = status.inventory.with(awaited.filter((ref, at) => hasArrived[at] && !status.inventory.get(ref)));
  const left = timeLeft(resource, EXPECTED_MS);
  const rest = left > 0 ? awaited.filter((_, at) => !hasArrived[at]) : [];
  status.note({ backupRecovery: rest.length > 0 ? { awaited: rest } : undefined });
  if (rest.length > 0) wakeIn(left);
}

/** Backups leave out Jobs and Pods that have ended. */
function lastingEntries(inventory: Inventory): InventoryEntry[] {
  return inventory.entries().filter((entry) => !runsToAnEnd(entry));
}

function timeLeft({ metadata }: AddonResource, ms: number): number {
  return Date.parse(metadata.creationTimestamp ?? "") + ms - Date.now();
}
