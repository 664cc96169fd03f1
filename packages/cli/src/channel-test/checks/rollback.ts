// The automatic rollback, which is the one that runs unattended. Unlike a lower pin, it spares CRDs and claims, and
// applies the stored revision.
import { holdsData, ownerOf } from "@chandler/apply";
import type { AddonResource } from "@chandler/declarative";
import { keyOf } from "@chandler/declarative/engine";
import { ignoring, type KubeClient } from "@chandler/kube";
import { refOf, type ObjectRef } from "@chandler/object";
import { Skip } from "../result.ts";
import type { Subject } from "../subject.ts";

type Spec = AddonResource["spec"];

const FAILING = "addons.x-k8s.io/test-fails";

/** Upgrades in full, but leaves the new version in its soak, so that it can still be made to fail. */
export async function upgradeOnTrial(subject: Subject, spec: Spec): Promise<void> {
  await subject.setSpec({ ...spec, upgrade: { ...spec?.upgrade, timeout: "24h", soak: "24h" } });
  await subject.reaches("Soaking");
}

/**
 * Makes the version on trial fail, waits until the old one is healthy, and then upgrades again. The failure is a health
 * check during the soak, since a short timeout would apply to the rollback's hooks too.
 */
export async function rollBack(subject: Subject, client: KubeClient, old: Spec, spec: Spec): Promise<void> {
  const ref = await ownObjectOf(await subject.read(), client);
  const label = (value: string | null): Promise<unknown> =>
    client.patch(ref, { metadata: { labels: { [FAILING]: value } } }, { fieldManager: "channel-test" });
  const check = { apiVersion: ref.apiVersion, kind: ref.kind, current: `!("${FAILING}" in metadata.labels)` };
  await upgradeOnTrial(subject, { ...spec, healthChecks: [check, ...(spec?.healthChecks ?? [])] });
  await label("true");
  await subject.reaches("RolledBack");
  await label(null).catch(ignoring(404));
  await subject.setSpec(old);
  await subject.ready();
  await subject.setSpec(spec);
  await subject.ready();
}

/** An object of the addon's own to make unhealthy. It prefers one that holds no data, since a rollback spares those. */
async function ownObjectOf(addon: AddonResource, client: KubeClient): Promise<ObjectRef> {
  const entries = addon.status?.inventory?.filter(({ hook }) => !hook) ?? [];
  for (const entry of entries.toSorted((a, b) => Number(holdsData(a)) - Number(holdsData(b)))) {
    const live = await client.get(entry);
    if (live && ownerOf(live) === keyOf(addon)) return refOf(live);
  }
  throw new Skip("it has no object of its own that could be made to fail");
}
