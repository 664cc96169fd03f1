import { about, each, isProtected, refersTo } from "@chandler/apply";
import { refOf } from "@chandler/object";
import { holdingDependents } from "../reconcile/dependencies.ts";
import type { Pass, Services } from "../reconcile/pass.ts";
import { clientFor } from "../targets/trust.ts";
import { hasUnreferenced } from "./finalizer.ts";
import { needsOrder, settleGuard, type Guarded } from "./guard.ts";

/**
 * Makes a deletion of the resource safe, from the inventory alone. It runs ahead of the pipeline, so that `Orphan` and
 * `prune: disabled` also protect objects while the addon is stalled or suspended.
 */
export async function safeguard(
  pass: Guarded & Pick<Pass, "wakeOn">,
  services: Pick<Services, "home" | "addons" | "namespaces">,
): Promise<void> {
  const { resource, status } = pass;
  const { home, namespaces } = services;
  const entries = status.inventory.entries();
  if (entries.length === 0) return;
  const live = resource.spec?.cluster ? [] : await each(entries, (ref) => home.objects.get(ref));
  // Only a pass that has applied everything may find that order is no longer needed.
  const ordered = status.deletionGuard?.ordered ?? (await needsOrder(pass, services));
  const leavesAll = ordered || resource.spec?.deletionPolicy === "Orphan";
  if (leavesAll || hasUnreferenced(pass, services) || (await holdingDependents(resource, services)).length > 0)
    await status.setFinalizer(true);
  await settleGuard(pass, services, ordered);

  const exposed = live.flatMap((cached) =>
    cached && refersTo(resource.metadata, cached) && (leavesAll || isProtected(cached)) ? [cached] : [],
  );
  if (exposed.length === 0) return;
  // The guard is stored first. After a crash, objects with no owner reference would
  // otherwise look like `--cascade=orphan`.
  if (leavesAll) await status.storeNoted();
  const client = await clientFor(pass, namespaces, home.client);
  await each(exposed, async (cached) => {
    const ref = refOf(cached);
    const ownerReferences = cached.metadata.ownerReferences?.filter(({ uid }) => uid !== resource.metadata.uid);
    const metadata = { resourceVersion: cached.metadata.resourceVersion, ownerReferences };
    home.objects.remember(await about(client, ref, () => client.patch(ref, { metadata })));
  });
}
