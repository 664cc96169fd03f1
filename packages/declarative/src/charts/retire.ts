// The end of taking over a Helm release: what only the release had goes, and Helm forgets the rest.
import { about, inApplyOrder, isNeededByData, isProtected, lastOwnerOf, type Inventory } from "@chandler/apply";
import type { KubeClient } from "@chandler/kube";
import { refOf, type KubeObject } from "@chandler/object";
import { objectsOf, readHelmRecords } from "./helm-release.ts";

export async function retireRelease(
  client: KubeClient,
  name: string,
  namespace: string,
  inventory: Inventory,
): Promise<void> {
  const records = await readHelmRecords(client, name, namespace);
  // An upgrade that failed may have made objects too.
  const recent = records.slice(
    Math.max(
      0,
      records.findLastIndex(({ status }) => status === "deployed"),
    ),
  );
  const refs = recent
    .flatMap(objectsOf)
    .map((object) => ({ ...refOf(object), namespace: object.metadata.namespace ?? namespace }));
  for (const ref of inApplyOrder(refs, (each) => each).reverse()) {
    if (inventory.get(ref) ?? inventory.get({ ...ref, namespace: undefined })) continue;
    const live = await about(client, ref, () => client.get(ref));
    if (!live || !mayPrune(live, name, namespace)) continue;
    await about(client, ref, async () => {
      if (!(await isNeededByData(client, live))) await client.delete(ref, { uid: live.metadata.uid });
    });
  }
  // Helm finds a release by this label. The newest goes last, so that a restart still finds the release as it was.
  for (const { secret } of records)
    await about(
      client,
      secret,
      () => client.patch(secret, { metadata: { labels: { owner: "retired" } } }),
      "list, patch",
    );
}

function mayPrune(live: KubeObject, name: string, namespace: string): boolean {
  const { labels = {}, annotations = {} } = live.metadata;
  const hasMarks =
    labels["app.kubernetes.io/managed-by"] === "Helm" &&
    annotations["meta.helm.sh/release-name"] === name &&
    annotations["meta.helm.sh/release-namespace"] === namespace;
  return hasMarks && !lastOwnerOf(live) && !isProtected(live) && annotations["helm.sh/resource-policy"] === undefined;
}
