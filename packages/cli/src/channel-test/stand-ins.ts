// What stands in for a package's own pods and controllers, where none runs. testkit does so for the workloads.
import { isCustom, isWorkload, providedBy } from "@chandler/apply";
import type { CommonSpec } from "@chandler/declarative";
import { ignoring, type KubeClient } from "@chandler/kube";
import { CRD, describeObject, getField, groupKind, groupOf, refOf } from "@chandler/object";
import type { KubeObject, Manifest } from "@chandler/object";
import { SETTINGS_FILE, readSettings } from "@chandler/render";
import type { Install } from "./samples.ts";

export interface StandIns {
  healthChecks: NonNullable<CommonSpec["healthChecks"]>;
  patches: object[];
  notes: string[];
}

/** The controller manager of a throwaway control plane clears these. */
const CLEARED =
  /^(kubernetes\.io\/pvc-protection|customresourcecleanup\.apiextensions\.k8s\.io|foregroundDeletion|orphan)$/;

/** `all` are the objects of every version and prerequisite in the same test. */
export function standInsFor({ addon, content, objects }: Install, all: readonly Manifest[]): StandIns {
  const settings = readSettings(content.files.get(SETTINGS_FILE) ?? "", SETTINGS_FILE);
  const checks = [...(addon.spec.healthChecks ?? []), ...(settings.healthChecks ?? [])];
  const hasOwnRule = ({ apiVersion, kind }: Manifest): boolean =>
    settings.health.some((rule) => rule.kind === kind) ||
    checks.some((check) => groupOf(check.apiVersion) === groupOf(apiVersion) && (check.kind ?? kind) === kind);
  // An addon among the objects has the operator for its controller.
  const needsController = (object: Manifest): boolean =>
    (isCustom(object) && groupOf(object.apiVersion) !== addon.kind.group) ||
    object.kind === "APIService" ||
    (hasOwnRule(object) && !isWorkload(groupKind(object)));
  const unjudged = [...new Map(objects.filter(needsController).map((each) => [groupKind(each), each])).values()];
  // `spec.healthChecks` has a size limit, so one check covers a whole group, unless it
  // must override a rule for the kind.
  const passing = unjudged.map((each) => ({
    ...{ apiVersion: each.apiVersion, current: "true" },
    ...(hasOwnRule(each) && { kind: each.kind }),
  }));

  const unconverted = objects.filter((object) => convertsAnyOf(object, all));
  const proxied = objects
    .filter((each) => each.kind === "APIService" && getField(each, "spec.service"))
    .flatMap(providedBy);
  const unserved = objects.filter(({ apiVersion }) => proxied.includes(groupOf(apiVersion)));
  const webhooks = objects.filter(({ kind }) => /^(Mutating|Validating)WebhookConfiguration$/.test(kind));
  const head = ({ apiVersion, kind, metadata: { name } }: Manifest): object => ({
    apiVersion,
    kind,
    metadata: { name },
  });
  const note = (what: string, names: string[]): string[] => (names.length > 0 ? [`${what}: ${names.join(", ")}`] : []);
  return {
    healthChecks: [...new Map(passing.map((check) => [JSON.stringify(check), check])).values()],
    patches: [
      ...unconverted.map((crd) => ({ ...head(crd), spec: { conversion: null } })),
      ...unserved.map((object) => ({ ...head(object), $patch: "delete" })),
    ],
    notes: [
      ...note("webhooks that were not called", webhooks.map(describeObject)),
      ...note("kinds whose health was not checked", unjudged.map(groupKind)),
      ...note("applied without their conversion webhooks", unconverted.map(describeObject)),
      ...note("left out, since no pod serves their API", unserved.map(describeObject)),
    ],
  };
}

/** Whether it is a CRD whose conversion webhook one of the objects may call. */
export function convertsAnyOf(crd: Manifest, objects: readonly Manifest[]): boolean {
  if (groupKind(crd) !== CRD || getField(crd, "spec.conversion.strategy") !== "Webhook") return false;
  return objects.some((object) => providedBy(crd).includes(groupKind(object)));
}

/** Does what a controller would, for an object that an addon waits for. Gives a note if that is worth one. */
export async function actAsController(client: KubeClient, object: KubeObject): Promise<string | undefined> {
  const { deletionTimestamp, finalizers = [], generation } = object.metadata;
  const patch = (body: object, subresource?: string): Promise<unknown> =>
    client.patch(refOf(object), body, { subresource, fieldManager: "simulated-controller" }).catch(ignoring(404));
  if (deletionTimestamp) {
    const stuck = unansweredFinalizers(object);
    const staying = finalizers.filter((name) => stuck.includes(name) || CLEARED.test(name));
    if (staying.length === finalizers.length) return undefined;
    await patch({ metadata: { finalizers: staying } });
    return `the finalizers of ${describeObject(object)} were cleared for its controller`;
  }
  if (isCustom(object) && (getField(object, "status.observedGeneration") ?? generation) !== generation)
    await patch({ status: { observedGeneration: generation } }, "status");
  return undefined;
}

/**
 * The finalizers that nothing here will clear: those of a package's controller on a built-in object that is being
 * deleted.
 */
export function unansweredFinalizers(object: KubeObject): string[] {
  const { deletionTimestamp, finalizers = [] } = object.metadata;
  if (!deletionTimestamp || isCustom(object)) return [];
  return finalizers.filter((name) => !CLEARED.test(name) && !/^([\w.-]+\.)?(kubernetes|k8s)\.io\//.test(name));
}
