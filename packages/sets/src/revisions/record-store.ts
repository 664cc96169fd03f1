// The record is a ConfigMap beside the set: it is too large for a status, and a backup must keep it.
import { about } from "@chandler/apply";
import { Problem, type AddonResource } from "@chandler/declarative";
import { SET_LABEL } from "@chandler/declarative/engine";
import type { KubeClient } from "@chandler/kube";
import { describeRef, isSameJson, textAt, tryParseJson, type KubeObject, type ObjectRef } from "@chandler/object";
import { EMPTY_RECORD, type SetRecord } from "./record.ts";

const KEY = "record";
const FORMAT = 1;

export interface StoredRecord {
  record: SetRecord;
  live?: KubeObject;
}

function recordRef({ metadata: { name, namespace } }: AddonResource): ObjectRef {
  return { apiVersion: "v1", kind: "ConfigMap", namespace, name: `${name}-rollout` };
}

export async function readRecord(client: KubeClient, set: AddonResource): Promise<StoredRecord> {
  const ref = recordRef(set);
  const live = await about(client, ref, () => client.get(ref));
  if (!live) return { record: EMPTY_RECORD };
  const refuse = (reason: string, problem: string): Problem =>
    new Problem(reason, `${describeRef(ref)} ${problem}`, { stalled: true, retry: 10_000 });
  if (!isOwn(set, live)) throw refuse("NameTaken", "exists, and is not this set's; delete it, or rename the set");
  const stored = tryParseJson(textAt(live, `data.${KEY}`)) ?? {};
  const { format, ...record } = stored as Partial<SetRecord> & { format?: number };
  if (format !== FORMAT || !Array.isArray(record.failed) || !Array.isArray(record.history))
    throw refuse(
      "InvalidRecord",
      "is damaged, or from a newer operator; without it, the set forgets its last good revision",
    );
  return { record: record as SetRecord, live };
}

/** Writes nothing if the record is the same, and fails if someone else has written it meanwhile. */
export async function writeRecord(
  client: KubeClient,
  set: AddonResource,
  { record: before, live }: StoredRecord,
  record: SetRecord,
): Promise<void> {
  const text = JSON.stringify({ format: FORMAT, ...record });
  if (isSameJson(JSON.parse(text), { format: FORMAT, ...before })) return;
  const ref = recordRef(set);
  const { name, namespace, ...type } = ref;
  const metadata = { name, namespace, labels: { [SET_LABEL]: set.metadata.name } };
  const data = { [KEY]: text };
  await about(client, ref, () =>
    live
      ? client.patch(ref, { metadata: { resourceVersion: live.metadata.resourceVersion }, data })
      : client.create({ ...type, metadata, data }),
  );
}

export async function deleteRecord(client: KubeClient, set: AddonResource): Promise<void> {
  const ref = recordRef(set);
  const live = await about(client, ref, () => client.get(ref));
  if (live && isOwn(set, live)) await about(client, ref, () => client.delete(ref, { uid: live.metadata.uid }));
}

function isOwn(set: AddonResource, { metadata }: KubeObject): boolean {
  return metadata.labels?.[SET_LABEL] === set.metadata.name;
}
