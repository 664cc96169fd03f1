// When a resource's record is written, and with what.
import { BUILT_IN, isExact, type Release } from "@chandler/channels";
import { isSameJson } from "@chandler/object";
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
  job: RecordJob,
  revisions: Pick<RevisionStore, "keepSpec">,
): Promise<string | undefined> {
  const [{ resource, applying }, status] = [job, statusToRecord(job)];
  if (!status) return undefined;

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

/**
 * Whether the record may wait for a pass that leaves the status as it is. A backup that is taken in between brings back
 * the version before, which harms no small addon. A step may change the status in every pass.
 */
export function mayFollow(job: RecordJob): boolean {
  const [{ kind, resource }, status] = [job, statusToRecord(job)];
  return !!status && !kind.steps?.length && isSmall(kind, resource, status) && !isSameJson(job.status, resource.status);
}

/** `undefined` if the resource needs no record. */
function statusToRecord({ kind, resource, status: whole, applying }: RecordJob): AddonStatus | undefined {
  if (!takesStatus(kind, "backupRecovery")) return undefined;
  // A kind's own field may have the name of a shared one.
  const own = Object.fromEntries(Object.keys(kind.status ?? {}).map((field) => [field, undefined]));
  const status: AddonStatus = { ...whole, ...own };
  const hasRecord = resource.metadata.annotations?.[RECORD] !== undefined;
  if (resource.metadata.deletionTimestamp || !(status.version ?? status.inventory?.length)) return undefined;
  const isSpared = !hasRecord && objectsTellAll(kind, resource, status) && !mayMeetUpgradePath(resource, applying);
  return isSpared ? undefined : status;
}

/** A small addon that is still as it was first installed is spared the write. */
function objectsTellAll(kind: AddonKind, resource: AddonResource, status: AddonStatus): boolean {
  const { attempt, history = [] } = status;
  return !attempt && history.length <= 1 && isSmall(kind, resource, status);
}

/** It has only Deployments and Services, and holds back no version. */
function isSmall(kind: AddonKind, resource: AddonResource, { chartRelease, inventory = [] }: AddonStatus): boolean {
  const { approval, window } = resource.spec?.upgrade ?? {};
  if (approval === "Manual" || window || chartRelease) return false;
  return inventory.every((entry) => isFoundByMarks(kind, resource, entry));
}

/** Whether the channel could gain an upgrade path between the backup and the restore. A built-in channel cannot. */
function mayMeetUpgradePath({ spec }: AddonResource, release: Release | undefined): boolean {
  return release !== undefined && !isExact(spec?.version ?? "") && !release.package.location.startsWith(`${BUILT_IN}/`);
}
