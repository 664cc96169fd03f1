// A backup keeps a resource's annotations, but seldom its status. So the part of the status that cannot be worked out
// again is copied into an annotation. Nothing here reads or writes.
import { deflateSync, inflateSync } from "node:zlib";
import { validate } from "@chandler/input";
import { hashOf } from "@chandler/object";
import { statusSchema, type AddonStatus } from "../kind/status.ts";
import { keyOf, type AddonResource } from "../resource/resource.ts";

export const RECORD = "addons.x-k8s.io/record";

/** All of an object's annotations may take 256 KiB together. */
const MAX_LENGTH = 120_000;
const MAX_INFLATED_BYTES = 2_000_000;

type Entry = NonNullable<AddonStatus["inventory"]>[number];

/**
 * What goes into a record, and all that is taken from one. Whoever may edit the resource can forge it, so it holds no
 * UID, which would claim an object, and no spec, which would pass by admission.
 */
function lastingPart(status: AddonStatus): AddonStatus {
  const { package: name, version, digest, attempt, failedRevisions, lastRetry, chartRelease } = status;
  const inputs = storedOnly(status.inputs);
  const history = status.history?.map((each) => ({ ...each, inputs: storedOnly(each.inputs) }));
  return {
    ...{ package: name, version, digest, inputs, failedRevisions, lastRetry, history },
    attempt: attempt && { ...attempt, soak: undefined },
    chartRelease: chartRelease && { ...chartRelease, inputs: storedOnly(chartRelease.inputs), hook: undefined },
    inventory: status.inventory?.map(lastingEntry),
  };
}

/**
 * An entry as the record keeps it. A restore reads the hash from the live object's label, so it is recorded only for a
 * Job that has ended, and for an object that a rollback has spared.
 */
function lastingEntry(entry: Entry): Entry {
  const { apiVersion, kind, namespace, name, wave, hook, filled, spared, outcome, byHome } = entry;
  const rendered = spared || outcome ? entry.rendered : undefined;
  return { apiVersion, kind, namespace, name, wave, hook, filled, spared, outcome, byHome, rendered };
}

function storedOnly(inputs: string | undefined): string | undefined {
  return inputs?.startsWith("sha256:") ? inputs : undefined;
}

/** The annotation's new value, or `undefined` if it has this content already. Too large an inventory is cut short. */
export function encodeRecord(resource: AddonResource, status: AddonStatus): string | undefined {
  const record = lastingPart(status);
  const prefix = `${hashOf(keyOf(resource))}.${hashOf(record)}.`;
  if (resource.metadata.annotations?.[RECORD]?.startsWith(prefix)) return undefined;
  for (let { inventory = [] } = record; ; inventory = inventory.slice(0, inventory.length * 0.8)) {
    const packed = deflateSync(JSON.stringify({ ...record, inventory })).toString("base64");
    if (packed.length <= MAX_LENGTH || inventory.length === 0) return prefix + packed;
  }
}

/** Whether the resource has a record of its own, and not the status that it was made from. A renamed copy has none. */
export function hasLostStatus(resource: AddonResource): boolean {
  const { status, metadata } = resource;
  const record = metadata.annotations?.[RECORD];
  if (!record || status?.version || status?.inventory?.length || status?.chartRelease || status?.backupRecovery)
    return false;
  return record.startsWith(`${hashOf(keyOf(resource))}.`);
}

/** Throws if the annotation is damaged. */
export function decodeRecord({ metadata }: AddonResource): AddonStatus {
  const packed = Buffer.from(metadata.annotations?.[RECORD]?.split(".")[2] ?? "", "base64");
  const value: unknown = JSON.parse(inflateSync(packed, { maxOutputLength: MAX_INFLATED_BYTES }).toString());
  return lastingPart(validate(statusSchema, { value }));
}

/** What the record says, where it may name stored content that the status does not. */
export function recordedStatus(resource: AddonResource): AddonStatus | undefined {
  if (!resource.metadata.annotations?.[RECORD] || !(hasLostStatus(resource) || holdsOldSpec(resource)))
    return undefined;
  try {
    return decodeRecord(resource);
  } catch {
    return undefined;
  }
}

/** Whether the status may need a spec that the resource no longer has. */
export function holdsOldSpec({ status, metadata }: AddonResource): boolean {
  if (!status) return false;
  const { phase, appliedGeneration, attempt, inputs, history: [healthy] = [] } = status;
  const isHeldBack = (phase === "Failed" || phase === "Suspended") && appliedGeneration !== metadata.generation;
  return isHeldBack || attempt !== undefined || (healthy !== undefined && healthy.inputs !== inputs);
}
