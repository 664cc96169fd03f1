// The least that any operator must do: apply each child, already rendered, and write one status for each resource.
import { keyOf } from "@chandler/declarative/kit";
import { refOf, type KubeObject } from "@chandler/object";
import pLimit from "p-limit";
import { CONCURRENCY, type Cluster } from "./cluster.ts";
import { timed, type Timing } from "./timing.ts";

export async function floor(
  cluster: Cluster,
  resources: KubeObject[],
  children: Map<string, KubeObject[]>,
  version: string,
  reached: (version: string) => Promise<unknown>,
): Promise<Timing> {
  const { account } = cluster;
  // Requests and resources are both bounded, so that one big package also runs at full concurrency.
  const request = pLimit(CONCURRENCY);
  const install = async (resource: KubeObject): Promise<void> => {
    const { apiVersion, kind, metadata } = resource;
    const ownerReferences = [
      { apiVersion, kind, name: metadata.name, uid: metadata.uid ?? "", controller: true, blockOwnerDeletion: true },
    ];
    await request.map(children.get(keyOf(resource)) ?? [], (child) =>
      account.apply({ ...child, metadata: { ...child.metadata, ownerReferences } }),
    );
    await request(() => account.patch(refOf(resource), { status: { version } }, { subresource: "status" }));
  };
  return timed([cluster], () =>
    pLimit(CONCURRENCY)
      .map(resources, install)
      .then(() => reached(version)),
  );
}
