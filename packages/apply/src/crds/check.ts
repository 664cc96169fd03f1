// Judges each change to a CRD by the objects that are stored, before anything is written.
import type { KubeClient } from "@chandler/kube";
import { CRD, describeRef, getField, groupKind, type KubeObject, type ObjectRef } from "@chandler/object";
import { about, problemAbout } from "../errors/api-errors.ts";
import { problemWith } from "../errors/object-problem.ts";
import { ALLOW_DATA_LOSS } from "../marks.ts";
import { isWrite, mapWrites, restores, writesOf, type Plan, type PlannedWrite } from "../plan/types.ts";
import { bodyFor } from "../run/body.ts";
import type { ApplyTarget } from "../target.ts";
import { endangeredObjects } from "./endangered.ts";
import { checkMigration } from "./migrate.ts";
import { comparisonsFor, migrationFor, versionsOf, type Migration } from "./versions.ts";

const OVERRIDE = `give the CRD the annotation ${ALLOW_DATA_LOSS}: enabled`;

/** In the plan that it gives, a harmful change is blocked, and one that drops a version has its `migration`. It only reads. */
export async function checkDefinitions(target: ApplyTarget, plan: Plan): Promise<Plan> {
  const checked = new Map<PlannedWrite, PlannedWrite>();
  let isBlocked = plan.problem !== undefined;
  // One at a time, which bounds the memory that their objects take.
  for (const planned of writesOf(plan)) {
    const { ref, live } = planned;
    if (!live || !isWrite(planned) || groupKind(ref) !== CRD || (isBlocked && !restores(planned))) continue;
    const result = await checkOne(target, plan, planned, live).catch((error): PlannedWrite => {
      isBlocked = true;
      return { ...planned, action: "blocked", problem: problemAbout(target.client, ref, error) };
    });
    checked.set(planned, result);
  }
  return checked.size === 0 ? plan : mapWrites(plan, (planned) => checked.get(planned) ?? planned);
}

/**
 * Throws if a change to a CRD would harm stored objects. Call it before hooks run. Any other obstacle is left to
 * `checkPlan`, since a hook may clear it.
 */
export async function refuseDataLoss(target: ApplyTarget, plan: Plan): Promise<void> {
  const { problem } = await checkDefinitions(target, plan);
  if (problem?.reason === "StoredDataAtRisk") throw problem;
}

/** The warning for a CRD that is `unchecked`. */
export function uncheckedWarning(crd: ObjectRef): string {
  const [plural, ...group] = crd.name.split(".");
  const rule = `{apiGroups: ["${group.join(".")}"], resources: [${plural}], verbs: [list, patch]}`;
  return `${describeRef(crd)}: its change is not checked against its stored objects, which needs the rule ${rule} in a ClusterRole`;
}

async function checkOne(
  target: ApplyTarget,
  plan: Plan,
  planned: PlannedWrite,
  live: KubeObject,
): Promise<PlannedWrite> {
  const { client, observer } = target;
  const { object: wanted } = await bodyFor(observer, plan, planned, live);
  const isServed = getField(live, "status.conditions[type=Established].status") === "True";
  if (!isServed || versionsOf(wanted).length === 0) return planned;

  const isAllowed = [wanted, live].some(({ metadata }) => metadata.annotations?.[ALLOW_DATA_LOSS] === "enabled");
  const isChecked = isAllowed || (await checkStored(client, plan, planned.ref, live, wanted));
  // While a change is stalled, a repair must not undo the migration that it has begun.
  const migration = planned.isRepair && plan.options.leftovers === "ignore" ? undefined : migrationFor(live, wanted);
  const mayMigrate = !migration || (await checkRewrites(client, planned.ref, live, migration));
  return { ...planned, migration: mayMigrate ? migration : undefined, unchecked: !isChecked || !mayMigrate };
}

/** Throws if objects would be harmed. Gives `false` if they may not be listed. */
async function checkStored(
  client: KubeClient,
  plan: Plan,
  ref: ObjectRef,
  live: KubeObject,
  wanted: KubeObject,
): Promise<boolean> {
  let lines: string[];
  try {
    lines = await about(client, ref, () => endangeredObjects(client, plan, live, comparisonsFor(live, wanted)));
  } catch (error) {
    const problem = problemAbout(client, ref, error);
    if (problem.reason === "MissingRights") return false;
    if (problem.reason !== "WebhookUnavailable") throw problem;
    const cause = `its stored objects cannot be read, as its conversion webhook fails; to change it unchecked, ${OVERRIDE}`;
    throw problemWith(ref, "WebhookUnavailable", cause, problem.options);
  }
  if (lines.length === 0) return true;
  const cause = `the change would drop or invalidate stored data; edit these objects, or accept that and ${OVERRIDE}`;
  throw problemWith(ref, "StoredDataAtRisk", [cause, ...lines].join("\n"), { stalled: true });
}

/** Gives `false` if a right is missing, and the server takes the CRD all the same. */
async function checkRewrites(
  client: KubeClient,
  ref: ObjectRef,
  live: KubeObject,
  migration: Migration,
): Promise<boolean> {
  try {
    return (await checkMigration(client, live, migration), true);
  } catch (error) {
    const problem = problemAbout(client, ref, error);
    if (problem.reason === "StoredDataAtRisk" || problem.options.fleeting) throw problem;
    if (problem.reason === "MissingRights" && !migration.interim) return false;
    const need = migration.interim ? "is in status.storedVersions" : "is in objects' managedFields";
    const cause = `it drops ${migration.dropped.join(" and ")}, which ${need}, and the objects cannot be migrated`;
    const reason = problem.options.stalled ? "Rejected" : "Retrying";
    throw problemWith(ref, reason, `${cause}\n${problem.message}`, problem.options);
  }
}
