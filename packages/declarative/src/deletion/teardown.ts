import { Problem, plan, removalProblem } from "@chandler/apply";
import { KubeClient, ignoring } from "@chandler/kube";
import { describeRef, type ObjectRef } from "@chandler/object";
import { crdName } from "../kind/crd/crd.ts";
import { closeLeftBypasses } from "../rescue/bypass.ts";
import { ADVICE, asOwner } from "../resource/ownership.ts";
import { describeKey, keyOf, type AddonResource } from "../resource/resource.ts";
import { isComposite, removeComposite } from "../reconcile/composite.ts";
import { holdingDependents } from "../reconcile/dependencies.ts";
import type { Pass, Services } from "../reconcile/pass.ts";
import { runAndRecord } from "../reconcile/plan-addon.ts";
import { asProblem } from "../status/as-problem.ts";
import { eventSender } from "../status/events.ts";
import { isSetMember } from "../resource/set-member.ts";
import { FINALIZER } from "../status/writer.ts";
import { undoSteps } from "../steps/run.ts";
import { Namespaces } from "../targets/namespaces.ts";
import { targetOf } from "../targets/trust.ts";
import { withDeleteHooks } from "./delete-hooks.ts";
import { areObjectsOrphaned, isWitnessOrphaned, removeWitness } from "./witness.ts";

/** Removes the objects of a resource that is being deleted, and then lets the resource go. */
export async function teardown(pass: Pass, services: Services): Promise<void> {
  const { resource, status } = pass;
  if (!resource.metadata.finalizers?.includes(FINALIZER)) return;
  // The witness is read first: that needs no access to the addon's cluster, and an orphaning waits for no dependent.
  if (status.deletionGuard && (await isWitnessOrphaned(services.home.client, resource)))
    services.addons.orphaning.add(keyOf(resource));
  const orphan = await mustOrphan(pass, services);
  const dependents = orphan ? [] : await holdingDependents(resource, services);
  if (dependents.length > 0) {
    const lines = dependents.map((key) => `waiting until ${describeKey(key)}, which depends on this addon, is gone`);
    throw new Problem("DependentsExist", lines.join("\n"), { keepsRunning: true });
  }
  const problem = await removeObjects(pass, services, orphan).catch(asProblem);
  if (problem) {
    if (!(await isHopeless(resource, services.namespaces, problem, orphan))) throw withWayOut(problem);
    await reportLeftBehind(pass, services.home.client, status.inventory.entries(), problem);
  }
  await status.setFinalizer(false);
  if (status.deletionGuard?.witness) await removeWitness(services.home.client, resource);
}

function withWayOut({ reason, message, options }: Problem): Problem {
  const lost = reason === "ClusterUnreachable" || reason === "InvalidKubeconfig";
  return new Problem(
    reason,
    lost ? `${message}\nif the cluster is gone for good, set spec.deletionPolicy: Orphan` : message,
    options,
  );
}

/** A deletion is a plan in which nothing is desired. */
async function removeObjects(pass: Pass, services: Services, asked: boolean): Promise<Problem | undefined> {
  const { resource, status } = pass;
  const { orphaning } = services.addons;
  if (isComposite(pass.kind)) return asked ? undefined : removeComposite(pass, services, pass.kind);
  const target = await targetOf(pass, services);
  await closeLeftBypasses(target, status.inventory);
  if (!asked && (await wasOrphanedUnseen(pass, target.client))) orphaning.add(keyOf(resource));
  const orphan = asked || orphaning.has(keyOf(resource));

  if (!orphan) await undoSteps({ pass, services, target }, "after");
  const leftovers = orphan ? "orphan" : "teardown";
  const options = {
    ...({ owner: asOwner(resource), advice: ADVICE, leftovers, keepCRDs: resource.spec?.skipCRDs } as const),
    // Its cluster may match the set again.
    mayReturn: isSetMember(resource),
  };
  const remove = async (more = {}): Promise<Problem | undefined> =>
    removalProblem(await runAndRecord(target, plan([], new Map(), status.inventory, { ...options, ...more }), status));
  const problem = await (orphan ? remove() : withDeleteHooks(pass, services, target, remove));
  if (!orphan && !problem) await undoSteps({ pass, services, target }, "before");
  return problem;
}

/** For an addon with no witness: whether the deletion came with `--cascade=orphan` while the operator was away. */
async function wasOrphanedUnseen({ resource, status }: Pass, client: KubeClient): Promise<boolean> {
  const hadNone = status.deletionGuard ?? resource.spec?.cluster ?? status.chartRelease?.deleteHooks;
  return !hadNone && areObjectsOrphaned(client, resource, status.inventory);
}

async function mustOrphan(
  { kind, resource }: Pick<Pass, "kind" | "resource">,
  { addons, home: { client } }: Pick<Services, "addons" | "home">,
): Promise<boolean> {
  if (resource.spec?.deletionPolicy === "Orphan" || addons.orphaning.has(keyOf(resource))) return true;
  // Whoever deletes a CRD is removing the operator, not what it has installed.
  const ref = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", name: crdName(kind) };
  return (await client.get(ref).catch(ignoring(403)))?.metadata.deletionTimestamp !== undefined;
}

/** Whether the permissions to finish are gone for good. The operator never uses its own instead, so the objects are left. */
async function isHopeless(
  resource: AddonResource,
  namespaces: Namespaces,
  { reason }: Problem,
  orphan: boolean,
): Promise<boolean> {
  if (["AccountNotFound", "UntrustedNamespace", "KubeconfigNotFound"].includes(reason)) return true;
  if (["ClusterUnreachable", "InvalidKubeconfig"].includes(reason))
    return orphan || !resource.status?.inventory?.length;
  return reason === "MissingRights" && (orphan || (await namespaces.isTerminating(resource.metadata.namespace)));
}

async function reportLeftBehind(
  { log, resource }: Pick<Pass, "log" | "resource">,
  client: KubeClient,
  entries: readonly ObjectRef[],
  cause: Problem,
): Promise<void> {
  if (entries.length === 0) return;
  const { namespace } = resource.metadata;
  // What has an owner reference may still be collected, so the objects outside the namespace lead the list.
  const objects = entries
    .toSorted((a, b) => Number(a.namespace === namespace) - Number(b.namespace === namespace))
    .map(describeRef);
  const message = `${describeKey(keyOf(resource))} could not remove its objects (${cause.reason}), and may have left behind: ${objects.join(", ")}`;
  log.warn({ reason: "LeftBehind", objects }, message);
  // A namespace that is being deleted takes no events, so this one is about the namespace, and is kept in `default`.
  const subject = { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } };
  await eventSender(client, log, subject, { type: "Warning", reason: "LeftBehind", message })();
}
