// When a resource's record is written, and with what.
import { BUILT_IN, isExact, type Release } from "@chandler/channels";
import type { AddonKind } from "../kind/options.ts";
import { takesStatus } from "../kind/status-fields.ts";
import type { AddonStatus } from "../kind/status.ts";
import { isFoundByMarks } from "../resource/unrecorded.ts";
import type { AddonResource } from "../resource/resource.ts";
import type { RevisionStore } from "../revisions/store/revision-store.ts";
import { RECORD, encodeRecord, holdsOldSpec } from "./record.ts";

export interface RecordJob {
  kind: AddonKind;
  /** As the server last returned it. */
  resource: AddonResource;
  status: AddonStatus;
  /** The release whose objects are about to be written, or just have been. */
  applying?: Release;
}

/** The annotation's new value, if it needs one. */
export async function nextRecord(
  { kind, resource, status: whole, applying }: RecordJob,
  revisions: Pick<RevisionStore, "keepSpec">,
): Promise<string | undefined> {
  if (!takesStatus(kind, "backupRecovery")) return undefined;
  // A kind's own field may have the name of a shared one.
  const own = Object.fromEntries(Object.keys(kind.status ?? {}).map((field) => [field, undefined]));
  const status: AddonStatus = { ...whole, ...own };
  const hasRecord = resource.metadata.annotations?.[RECORD] !== undefined;
  if (resource.metadata.deletionTimestamp || !(status.version ?? status.inventory?.length)) return undefined;
  if (!hasRecord && objectsTellAll(kind, resource, status) && !mayMeetUpgradePath(resource, applying)) return undefined;

  // The record names the release before it is applied, so it needs no second write until the addon is healthy.
  const { name, version, digest } = applying?.package ?? {};
  if (!status.version) return encodeRecord(resource, { ...status, package: name, version, digest });

  // A record holds no spec, so one that the resource no longer has is stored.
  if (!holdsOldSpec({ ...resource, status })) return encodeRecord(resource, status);
  const [healthy, ...older] = status.history ?? [];
  return encodeRecord(resource, {
    ...status,
    inputs: await revisions.keepSpec(resource, status.inputs),
    history: healthy && [{ ...healthy, inputs: await revisions.keepSpec(resource, healthy.inputs) }, ...older],
  });
}

/** A small addon that is still as it was first installed, and holds back no version, is spared the write. */
function objectsTellAll(kind: AddonKind, resource: AddonResource, status: AddonStatus): boolean {
  const { approval, window } = resource.spec?.upgrade ?? {};
  const { attempt, chartRelease, history = [], inventory = [] } = status;
  if (approval === "Manual" || window || attempt || chartRelease || history.length > 1) return false;
  return inventory.every((entry) => isFoundByMarks(kind, resource, entry));
}

/** Whether the channel could gain an upgrade path between the backup and the restore. A built-in channel cannot. */
function mayMeetUpgradePath({ spec }: AddonResource, release: Release | undefined): boolean {
  return release !== undefined && !isExact(spec?.version ?? "") && !release.package.location.startsWith(`${BUILT_IN}/`);
}
