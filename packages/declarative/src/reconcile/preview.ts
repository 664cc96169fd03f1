// What the operator would do for a resource: the same selection, render and plan, run as a dry run.
import {
  Inventory,
  Problem,
  about,
  applyProblem,
  changesWith,
  checkDefinitions,
  removalProblem,
  runPlan,
  uncheckedWarning,
  writesOf,
  written,
} from "@chandler/apply";
import type { Change, ChangeSet, Hook, Plan } from "@chandler/apply";
import { Catalog, type Release } from "@chandler/channels";
import type { KubeClient } from "@chandler/kube";
import { describeRef, hashOf, messageOf, redact, refOf, scalarsIn, secretValues } from "@chandler/object";
import type { KubeObject, ObjectRef } from "@chandler/object";
import type { Renderer } from "@chandler/render";
import { ChartRenderer } from "../charts/chart-renderer.ts";
import { hooksOf } from "../charts/hooks.ts";
import { HELM_RELEASE } from "../charts/next-move.ts";
import { revise } from "../charts/revise.ts";
import type { ClusterFacts } from "../kind/facts.ts";
import { sharedField } from "../kind/status-fields.ts";
import { wholeSpec } from "../resource/own-fields.ts";
import { preferring, valuesReadBy, withReferenced } from "../resource/parameters.ts";
import type { Addon } from "../resource/read.ts";
import type { AddonResource } from "../resource/resource.ts";
import { selectRelease } from "../revisions/select.ts";
import { RevisionStore } from "../revisions/store/revision-store.ts";
import { SecretStore } from "../revisions/store/secret-store.ts";
import { owesRollback } from "../revisions/upgrade/attempt.ts";
import { asAttempt } from "../revisions/upgrade/failures.ts";
import { notesOnSpared } from "../revisions/upgrade/rollback.ts";
import { driftLines } from "../status/drift.ts";
import { readFacts } from "../targets/cluster-facts.ts";
import { memberOf } from "../targets/member-kubeconfig.ts";
import { previewNamespace } from "../targets/preview-namespace.ts";
import { render, type DesiredState } from "./desired-state.ts";
import { planAddon } from "./plan-addon.ts";

export interface Preview {
  changes: Change[];
  notes: string[];
  /** The values of the addon's Secrets. */
  secrets: string[];
}

export interface PreviewContext {
  client: KubeClient;
  /** Of the cluster that holds the resource. */
  cluster: ClusterFacts;
  catalog: Catalog;
  renderer: Renderer;
  operator: { name: string; namespace: string };
  /** Objects that are to be applied along with the resource. `spec.parametersFrom` may refer to them. */
  beside?: readonly KubeObject[];
}

export async function preview(given: Addon, context: PreviewContext): Promise<Preview> {
  const home = context.client.with({ dryRun: true });
  const ref = refOf(given.resource);
  const live = await about(home, ref, () => home.get<AddonResource>(ref));
  const addon = { ...given, resource: asIfApplied(given, live) };
  const member = await memberOf(addon.resource, home);
  const facts = member ? await readFacts(member) : context.cluster;

  const revisions = new RevisionStore(new SecretStore(home, context.operator));
  const readLive = (ref: ObjectRef): Promise<KubeObject | undefined> => about(home, ref, () => home.get(ref), "get");
  const read = preferring(context.beside ?? [], addon, readLive);
  const { release, failure } = await selectRelease(addon, { catalog: context.catalog, revisions }, facts, read);
  if (failure) {
    const state = owesRollback(asAttempt(failure, addon.resource.status?.attempt)) ? "is being" : "stays";
    return {
      changes: [],
      notes: [
        `it ${state} rolled back, since ${failure.failure}`,
        ...notesOnSpared(new Inventory(live?.status?.inventory)),
      ],
      secrets: [],
    };
  }
  if (addon.kind.steps?.some((step) => step.when === "before" && step.applies?.(wholeSpec(addon.spec)) !== false))
    return compareSpecs(live, addon.resource, release.version);

  const warnings = new Set<string>();
  const client = (member ?? home).with({
    onWarning: ({ ref, text }) => warnings.add(`the server warns of ${describeRef(ref)}: ${text}`),
  });
  const target = { client, observer: client, facts, ownerExists: () => Promise.resolve(true) };
  const wanted = await withReferenced(addon, read);
  let secrets = valuesReadBy(wanted);
  try {
    const tools = { revisions, catalog: context.catalog, charts: new ChartRenderer(context.renderer), target };
    const { addon: revised, next } = await revise({ addon: wanted, release, found: {} }, tools);
    secrets = valuesReadBy(revised);
    const state = await render(revised, release, facts, context.renderer);
    secrets = state.secrets;
    const place = await previewNamespace(client, addon.resource, state.namespace, context.operator.namespace);
    const inventory = new Inventory(live?.status?.inventory);
    const plan = await planAddon(target, revised, state, { inventory }, { leftovers: "prune" });
    const dryRun = await runPlan(target, place.expectedBy(plan), { dryRun: true });
    const { changes, notes, ...result } = asPreview(dryRun, addon, release, state);
    notes.push(...notesOnDefinitions(await checkDefinitions(target, plan)), ...[...warnings].sort());
    const pending = (next ?? sharedField(addon.kind, live?.status, "chartRelease"))?.pending ?? [];
    return {
      changes: [...place.changes, ...changes],
      notes: [...notes, ...place.notes, ...notesOnSteps(pending, state.hooks, addon.resource)].map((note) =>
        redact(note, secrets),
      ),
      secrets: [...result.secrets, ...(await formerSecrets(live, revisions, changes))],
    };
  } catch (error) {
    throw new Problem("PreviewFailed", redact(messageOf(error), secrets));
  }
}

/** Throws if a change to a CRD would be held. */
function notesOnDefinitions(plan: Plan): string[] {
  if (plan.problem) throw plan.problem;
  return writesOf(plan).flatMap(({ ref, unchecked, migration }) => [
    ...(unchecked ? [uncheckedWarning(ref)] : []),
    ...(migration ? [`the objects of ${describeRef(ref)} would be migrated to ${migration.writeIn}`] : []),
  ]);
}

function notesOnSteps(pending: readonly string[], hooks: readonly Hook[], resource: AddonResource): string[] {
  return pending.flatMap((step) => {
    if (step === HELM_RELEASE)
      return "the Helm release would be retired, and the objects that only it has would be pruned";
    const names = hooksOf(step, hooks, resource).map(({ object }) => describeRef(refOf(object)));
    return names.length > 0 ? `the ${step} hooks would run: ${names.join(", ")}` : [];
  });
}

/** The live objects hold the values that the installed revision had read. If those are unknown, any value that goes may be one. */
async function formerSecrets(
  live: AddonResource | undefined,
  revisions: RevisionStore,
  changes: Change[],
): Promise<string[]> {
  const inputs = live && (await revisions.readInputs(live, live.status?.inputs));
  if (inputs) return valuesReadBy(inputs);
  if (!live?.spec?.parametersFrom?.length && !live?.status?.chartRelease?.readsSecrets) return [];
  return changes.flatMap(({ before, after, ref }) => {
    const staying = new Set(scalarsIn([after, ref]));
    return scalarsIn(before).filter((value) => !staying.has(value));
  });
}

function asPreview(changes: ChangeSet, addon: Addon, release: Release, state: DesiredState): Preview {
  const problem = applyProblem(changes) ?? removalProblem(changes);
  if (problem) throw problem;
  const { applied, removed } = changes;
  const deleted = changesWith(removed, "deleted");
  const notes = [
    release.note,
    ...state.warnings,
    ...driftLines(changes).map((line) => `${line}; that stays`),
    ...notesOnSpared(
      new Inventory(applied.flatMap(({ entry, result }) => (entry && result === "unchanged" ? entry : []))),
    ),
    addon.spec.suspend && "spec.suspend is set, so none of this is applied until it is unset",
    changesWith(applied, "adopted").length > 0 &&
      "adopting also removes the old managers' fields that the package lacks",
    ...changesWith(removed, "kept", "foreign").map(({ ref }) => `${describeRef(ref)} leaves the addon, and is kept`),
  ];
  return {
    changes: [...written(changes), ...deleted],
    notes: notes.filter((note) => typeof note === "string"),
    secrets: [...state.secrets, ...secretValues([...applied, ...deleted].map(({ before }) => before))],
  };
}

/** The resource as the server would hold it, with the status that it has now. */
function asIfApplied({ resource, spec }: Addon, live: AddonResource | undefined): AddonResource {
  const { name, namespace } = resource.metadata;
  const annotations = { ...live?.metadata.annotations, ...resource.metadata.annotations };
  return { ...resource, ...live, metadata: { ...live?.metadata, name, namespace, annotations }, spec };
}

function compareSpecs(live: AddonResource | undefined, wanted: AddonResource, version: string): Preview {
  const [before, after] = [live && outline(live, live.status?.version), outline(wanted, version)];
  return {
    changes: [{ ref: refOf(after), result: live ? "updated" : "created", before, after }],
    notes: ["its objects depend on what only the operator finds out, so its spec and version are compared instead"],
    secrets: [],
  };
}

/** A list or a mapping may hold a Secret's values, so only its hash is shown. */
function outline(
  { apiVersion, kind, metadata: { name, namespace }, spec }: AddonResource,
  version?: string,
): KubeObject {
  const fields = Object.entries(wholeSpec(spec) ?? {}).map(
    ([field, value]) => [field, typeof value === "object" ? `(${hashOf(value)})` : value] as const,
  );
  return { apiVersion, kind, metadata: { name, namespace }, spec: { ...Object.fromEntries(fields), version } };
}
