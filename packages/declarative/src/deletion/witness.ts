// `--cascade=orphan` leaves one sign for an operator that was away: the garbage collector has taken the owner references
// off. An addon whose objects have none owns a witness instead, an empty object that is there only to lose its own.
import { about, isProtected, ownerOf, refersTo, type Inventory } from "@chandler/apply";
import { hasCode, ignoring, type KubeClient } from "@chandler/kube";
import { hashOf, messageOf, type ObjectRef } from "@chandler/object";
import type { Logger } from "pino";
import { keyOf, type AddonResource } from "../resource/resource.ts";

/** The UID of the resource that it was made for. A witness that comes from a backup has another. */
const WITNESS_OF = "addons.x-k8s.io/witness-of";

export async function makeWitness(client: KubeClient, resource: AddonResource, log: Logger): Promise<void> {
  const ref = witnessOf(resource);
  const { apiVersion, kind, metadata } = resource;
  const { name, uid = "" } = metadata;
  const marks = { annotations: { [WITNESS_OF]: uid }, ownerReferences: [{ apiVersion, kind, name, uid }] };
  const witness = {
    ...{ apiVersion: ref.apiVersion, kind: ref.kind, data: {}, revision: 0 },
    metadata: { name: ref.name, namespace: ref.namespace, ...marks },
  };
  await about(client, ref, () =>
    client.apply(witness).catch((error: unknown) => {
      if (!hasCode(error, 403)) throw error;
      log.warn(`--cascade=orphan will keep the objects only while the operator runs: ${messageOf(error)}`);
    }),
  );
}

export async function removeWitness(client: KubeClient, resource: AddonResource): Promise<void> {
  const ref = witnessOf(resource);
  await about(client, ref, () => client.delete(ref).catch(ignoring(403)));
}

export async function isWitnessOrphaned(client: KubeClient, resource: AddonResource): Promise<boolean> {
  const ref = witnessOf(resource);
  const live = await about(client, ref, () => client.get(ref).catch(ignoring(403)));
  if (!live || live.metadata.annotations?.[WITNESS_OF] !== resource.metadata.uid) return false;
  return !refersTo(resource.metadata, live);
}

/** For an addon whose objects were given owner references: whether they have all lost them. */
export async function areObjectsOrphaned(
  client: KubeClient,
  resource: AddonResource,
  inventory: Inventory,
): Promise<boolean> {
  let stripped = false;
  for (const entry of inventory.entries()) {
    if (entry.namespace !== resource.metadata.namespace) continue;
    const live = await about(client, entry, () => client.get(entry));
    if (!live) continue;
    if (refersTo(resource.metadata, live)) return false;
    // A restored object has never had an owner reference, so its lack of one proves nothing.
    const wasApplied = entry.fields !== undefined && entry.uid === live.metadata.uid;
    stripped ||= wasApplied && ownerOf(live) === keyOf(resource) && !isProtected(live);
  }
  return stripped;
}

function witnessOf(resource: AddonResource): ObjectRef {
  const name = `witness-${hashOf(keyOf(resource))}`;
  return { apiVersion: "apps/v1", kind: "ControllerRevision", namespace: resource.metadata.namespace, name };
}
