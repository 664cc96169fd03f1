// Makes and labels an addon's namespace, with the addon's own permissions. It is in no inventory, so nothing deletes it.
import { Problem, about } from "@chandler/apply";
import { ignoring, nameSelector } from "@chandler/kube";
import type { KubeObject } from "@chandler/object";
import type { Pass, Services } from "../reconcile/pass.ts";
import type { Target } from "./cluster.ts";
import { NAME_LABEL, keysOf, managerOf, namespaceRef, notWritten, planLabels } from "./desired-namespace.ts";
import type { DesiredNamespace } from "./desired-namespace.ts";

type Subject = Pick<Pass, "kind" | "resource" | "status" | "wakeOn" | "wakeIn">;
type Shared = Pick<Services, "namespaces" | "watches">;
type Clients = Pick<Target, "client" | "observer">;

/** No watch tells when a refused request would pass. */
const RETRY_MS = 15_000;

/** Makes the namespace if it is missing. It comes before the dry run, which needs the namespace. */
export async function createNamespace(
  pass: Subject,
  services: Shared,
  target: Clients,
  desired: DesiredNamespace | undefined,
): Promise<void> {
  if (!desired) return;
  const live = await read(pass, services, target, desired).catch(asRefusal);
  if (live && !(live instanceof Problem)) return;
  const [{ client }, ref] = [target, namespaceRef(pass.resource)];
  const object = { apiVersion: ref.apiVersion, kind: ref.kind, metadata: { name: ref.name } };
  // A namespace that cannot be read may well exist. If it does not, the first object says so.
  await about(client, ref, () => client.create(object).catch(live ? ignoring(403, 409) : ignoring(409)));
  await labelNamespace(pass, services, target, desired);
}

/** Gives the namespace the package's labels and annotations, and returns a warning for those that it cannot. */
export async function labelNamespace(
  pass: Subject,
  services: Shared,
  target: Clients,
  desired: DesiredNamespace | undefined,
): Promise<string[]> {
  if (!desired && !mayHaveDroppedLabels(pass)) return [];
  const [{ client }, ref, fieldManager] = [target, namespaceRef(pass.resource), managerOf(pass.resource)];
  const refused = (keys: string[], { message }: Problem): string[] => {
    if (keys.length > 0) pass.wakeIn(RETRY_MS);
    return keys.length > 0 ? [notWritten(ref.name, keys, message)] : [];
  };
  const live = await (desired ? read(pass, services, target, desired) : readOnce(pass, target)).catch(asRefusal);
  if (!live) return [];
  if (live instanceof Problem) return refused(keysOf(desired), live);
  const { apply, changed, warnings } = planLabels(desired, live, fieldManager, services.namespaces.own);
  if (!apply) return warnings;

  // With the version, this neither overrides what was written meanwhile nor makes a deleted namespace again.
  const { name, uid, resourceVersion } = live.metadata;
  const object = { apiVersion: ref.apiVersion, kind: ref.kind, metadata: { name, uid, resourceVersion, ...apply } };
  const answer = await about(client, ref, () => client.apply(object, { fieldManager })).catch(asRefusal);
  const keys = changed.map(({ key }) => key);
  return answer instanceof Problem ? [...warnings, ...refused(keys, answer)] : warnings;
}

/** A new revision may lack the Namespace that the last one had. */
function mayHaveDroppedLabels({ kind, resource: { metadata, status }, status: { attempt } }: Subject): boolean {
  if (kind.reach !== "cluster" || !status?.version) return false;
  return (attempt !== undefined && !attempt.restored) || status.appliedGeneration !== metadata.generation;
}

/** The watch's copy does while it shows nothing to write, so that a pass at rest makes no request. */
async function read(
  pass: Subject,
  services: Shared,
  target: Clients,
  desired: DesiredNamespace,
): Promise<KubeObject | undefined> {
  const [{ resource, wakeOn, wakeIn }, { apiVersion, kind, name }] = [pass, namespaceRef(pass.resource)];
  // The label keeps this watch apart from a step's, which keeps less of the object.
  const selectors = { fieldSelector: nameSelector(name), labelSelector: `${NAME_LABEL}=${name}` };
  const [known] = await services.watches
    .list({ apiVersion, kind, ...selectors }, (object) => object, { client: target.observer, wakeOn, wakeIn })
    .catch(() => []);
  const isSettled = known && !planLabels(desired, known, managerOf(resource), services.namespaces.own).apply;
  return isSettled ? known : readOnce(pass, target);
}

function readOnce({ resource }: Subject, { observer }: Clients): Promise<KubeObject | undefined> {
  return about(observer, namespaceRef(resource), () => observer.get(namespaceRef(resource)));
}

/** Only a lasting refusal is a warning. Anything else ends the pass, so that no pod is made ahead of the labels. */
function asRefusal(error: unknown): Problem {
  if (error instanceof Problem && error.options.stalled) return error;
  throw error;
}
