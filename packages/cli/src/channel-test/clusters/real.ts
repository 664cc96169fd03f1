// Someone's cluster. All that a test has made is removed again, also after Ctrl-C, and nothing else.
import { releaseOf } from "@chandler/channels";
import type { AddonKind } from "@chandler/declarative";
import { crdOf } from "@chandler/declarative/engine";
import { KubeClient, ignoring, type Connection } from "@chandler/kube";
import { describeObject, getField, listAt, refOf, type KubeObject } from "@chandler/object";
import { liveClaims } from "../existing.ts";
import { Ledger, type Written } from "../ledger.ts";
import { createMissing } from "../setting-up.ts";
import { cleanUp } from "./clean-up.ts";
import type { Cluster, ClusterOptions } from "./cluster.ts";

export async function realCluster(connection: Connection, options: ClusterOptions): Promise<Cluster> {
  const { operator, signal, timeoutMs, progress } = options;
  const { kinds } = operator;
  const admin = new KubeClient(connection);
  const version = await admin.with({ signal }).serverVersion();
  const definitions = new Ledger(admin, true);
  const kindOf = (crd: string): AddonKind | undefined =>
    kinds.find(({ plural, group }) => `${plural}.${group}` === crd);
  const stays = new Set<string>();
  const remove = async (made: Written[]): Promise<void> => {
    for (const line of await cleanUp(admin, made, timeoutMs)) stays.add(line);
  };
  for (const crd of kinds.map(crdOf)) refuseOlder(await admin.with({ signal }).get(refOf(crd)), crd);

  return {
    kubeVersion: releaseOf(version) ?? version,
    simulated: false,
    async lend() {
      await createMissing(new KubeClient(definitions.connection, { signal }), kinds.map(crdOf), "", options);
      // The last case's CRDs are gone, so what was discovered then no longer holds.
      return new KubeClient(connection);
    },
    async reclaim({ ledger, operator, claims }) {
      progress("  cleaning up");
      // The operator removes each addon's objects in their order, and runs its hooks.
      const addons = ledger.made.filter(({ group, resource }) => kindOf(`${resource}.${group}`));
      try {
        for (const addon of addons.reverse()) await remove([addon]);
      } finally {
        await operator.stop();
      }
      await remove(ledger.made);
      await remove((await liveClaims(admin, claims)).map(asWritten));
      for (const line of stays) progress(`warning: ${line}`);
      // The test stops here, since the next case would mistake the leftovers for the cluster's own objects.
      if (stays.size > 0) throw new Error("not all that the test has made could be removed from the cluster");
    },
    async close() {
      const unused: Written[] = [];
      for (const crd of definitions.made) {
        const { apiVersion, kind } = kindOf(crd.name) as AddonKind;
        const resources = await admin.list({ apiVersion, kind }).catch(ignoring(404));
        if (resources?.length) progress(`warning: the CRD ${crd.name} stays, since it now has resources`);
        else unused.push(crd);
      }
      for (const line of await cleanUp(admin, unused, timeoutMs)) progress(`warning: ${line}`);
    },
  };
}

function asWritten({ metadata: { namespace, name } }: KubeObject): Written {
  const resource = "persistentvolumeclaims";
  return { path: `/api/v1/namespaces/${namespace}/${resource}/${name}`, group: "", resource, namespace, name };
}

/** The cluster's own CRD is never changed, and the server would drop the fields that it lacks. */
function refuseOlder(live: KubeObject | undefined, wanted: KubeObject): void {
  const fieldsOf = (crd: KubeObject): string[] =>
    listAt(crd, "spec.versions").flatMap((version) =>
      ["spec", "status"].flatMap((part) =>
        Object.keys(getField(version, `schema.openAPIV3Schema.properties.${part}.properties`) ?? {}).map(
          (name) => `${part}.${name}`,
        ),
      ),
    );
  const lacking = live && fieldsOf(wanted).find((field) => !fieldsOf(live).includes(field));
  if (lacking)
    throw new Error(
      `the cluster's ${describeObject(wanted)} lacks ${lacking}; apply this release's CRDs, or test in another cluster`,
    );
}
