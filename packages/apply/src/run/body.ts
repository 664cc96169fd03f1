import { KubeClient } from "@chandler/kube";
import { isSecret, type KubeObject } from "@chandler/object";
import { alsoKeptWith, keptWith } from "../data/kept-with.ts";
import { isAutoscaled, replicasOf } from "../fields/autoscaling.ts";
import { keepFilled } from "../fields/filled.ts";
import { withoutIgnoredFields } from "../fields/ignore.ts";
import { RENDERED, SHARD } from "../marks.ts";
import { takesOwnerReference } from "../owner.ts";
import { type Plan, type PlannedWrite } from "../plan/types.ts";

export interface Body {
  object: KubeObject;
  /** The replica count for the inventory: the last that was asked for and not left to an autoscaler. */
  replicas?: number;
  /** For the inventory: the empty fields that were left to whoever filled them. */
  filled?: string[];
}

/** What is sent to apply an object over `live`. It only reads. */
export async function bodyFor(
  observer: KubeClient,
  plan: Plan,
  { desired, entry, action, live: unclaimed }: PlannedWrite,
  live: KubeObject | undefined,
): Promise<Body> {
  // A claim that an earlier version had may still be there.
  const object = alsoKeptWith(desired.object, live ? keptWith(live) : []);
  const { owner } = plan.options;
  const askedBefore = entry?.rendered ? entry.replicas : replicasOf(object);
  const autoscaled =
    live !== undefined &&
    (await isAutoscaled(observer, { desired: object, live, siblings: plan.autoscalers, askedBefore }));
  // A Secret that was kept has left the inventory, which said who had filled it.
  const filledBefore = !entry?.rendered && isSecret(object) ? "unknown" : entry?.filled;
  // Claiming fields erases who filled them, so that is read from the object as it was before the claim.
  const kept = keepFilled(object, live, keepFilled(object, unclaimed, filledBefore).filled);
  const { body, pinned } = withoutIgnoredFields({ ...desired, object: kept.object }, live, autoscaled);

  const labels = {
    ...body.metadata.labels,
    [RENDERED]: desired.hash,
    ...(owner.shard !== undefined && { [SHARD]: owner.shard }),
  };
  const metadata = { ...body.metadata, labels, uid: live?.metadata.uid };
  // No object has version 1, so a create that finds the name taken is refused, and adopts nothing.
  if (!live) metadata.resourceVersion = "1";
  else if (pinned || kept.pinned || action === "adopt") metadata.resourceVersion = live.metadata.resourceVersion;
  // An object takes only one controller, and keeps its old one until it has really been taken over.
  const isControlled = live?.metadata.ownerReferences?.some(({ controller, uid }) => controller && uid !== owner.uid);
  if (owner.uid && owner.collector && takesOwnerReference(owner, object, live) && !(action === "adopt" && isControlled))
    metadata.ownerReferences = [owner.collector.reference];
  return {
    object: { ...body, metadata },
    replicas: autoscaled ? askedBefore : replicasOf(object),
    filled: kept.filled.length > 0 ? kept.filled : undefined,
  };
}
