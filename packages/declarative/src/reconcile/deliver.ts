// The pipeline for one revision: render, plan, dry run, record, run. An install, an upgrade and a rollback all take it.
import {
  checkPlan,
  healthProblem,
  refuseDataLoss,
  removalProblem,
  toleratedIn,
  uncheckedWarning,
} from "@chandler/apply";
import type { Release } from "@chandler/channels";
import { noteDone } from "../charts/hooks.ts";
import { finishRevision, owesPreHooks, runPreHooks } from "../charts/phases.ts";
import type { Wanted } from "../charts/revise.ts";
import { settleDeletion } from "../deletion/settle.ts";
import { takes } from "../kind/define.ts";
import { pastOwnAdmission } from "../rescue/admission.ts";
import { dropAddedConversions } from "../rescue/conversion.ts";
import { replaceStuckPods } from "../rescue/stuck-pods.ts";
import type { Addon } from "../resource/read.ts";
import { lastHealthyRevision } from "../revisions/load.ts";
import { notesOnSpared, secretsHeldBy, withKeptData } from "../revisions/upgrade/rollback.ts";
import { asProblem } from "../status/as-problem.ts";
import { notesOnLostLabels } from "../status/drift.ts";
import type { Outcome } from "../status/outcome.ts";
import { runSteps } from "../steps/run.ts";
import type { Target } from "../targets/cluster.ts";
import { createNamespace, labelNamespace } from "../targets/prepare-namespace.ts";
import { reportToApplications } from "./application.ts";
import { driftProblem } from "./drift-policy.ts";
import { pollUnwatched, scaleOf } from "./observe.ts";
import type { Pass, Services } from "./pass.ts";
import { planAddon, runAndRecord } from "./plan-addon.ts";
import { recordInventory } from "./record-inventory.ts";
import { recordRevision, renderWanted, type RenderedRevision } from "./render-revision.ts";
import { trialOf } from "./trial.ts";

export interface Delivery {
  addon: Addon;
  release: Release;
  isRollback?: boolean;
}

/** Throws unless all of the revision's objects could be applied. */
export async function deliver(pass: Pass, services: Services, target: Target, delivery: Delivery): Promise<Outcome> {
  const { enter } = pass;
  const steps = { pass, services, target };

  enter("steps");
  const found = await runSteps(steps, "before", delivery.addon);

  enter("render");
  const revision = await renderWanted(pass, services, target, { ...delivery, found });
  return pastOwnAdmission(pass, target, revision, delivery.isRollback ?? false, () =>
    applyRevision(steps, revision, { ...delivery, found }),
  );
}

async function applyRevision(
  steps: { pass: Pass; services: Services; target: Target },
  revision: RenderedRevision,
  { release, found, isRollback = false }: Wanted,
): Promise<Outcome> {
  const { pass, services, target } = steps;
  const { kind, resource, status, enter } = pass;
  const { addon, state, next } = revision;

  enter("plan");
  await createNamespace(pass, services, target, state.namespace);
  const attempt = isRollback ? status.attempt : await trialOf(addon, release, services.revisions);
  const options = {
    leftovers: "prune",
    // The answer to a user's request must rest on nothing older than that request.
    fresh: pass.askedAt > 0,
    spareData: isRollback,
    holdSecrets: secretsHeldBy(attempt, resource.spec?.upgrade?.soak),
  } as const;
  let unchecked = await planAddon(target, addon, state, status, options);

  // The dry run comes after these hooks, since they may clear its way.
  if (owesPreHooks(pass, revision)) {
    if (next) await refuseDataLoss(target, unchecked);
    await recordRevision(pass, services, revision, release);
    status.note({ attempt });
    await labelNamespace(pass, services, target, state.namespace);
    await runPreHooks(pass, target, revision, release);
    unchecked = await planAddon(target, addon, state, status, options);
  }

  enter("rehearse");
  const plan = await checkPlan(target, unchecked);
  if (plan.problem) throw plan.problem;

  enter("apply");
  const inputs = await recordRevision(pass, services, revision, release);
  status.note({ attempt: attempt && isRollback ? withKeptData(attempt, plan) : attempt });
  noteDone(status, "pre-");
  if (isRollback) await dropAddedConversions(target.client, plan);
  await recordInventory(pass, services, plan, release, next !== undefined && next.action !== "Takeover");
  const unlabelled = await labelNamespace(pass, services, target, state.namespace);
  const stuck = takes(kind, "upgrade")
    ? await replaceStuckPods(target.client, plan, {
        failedSince: isRollback ? attempt?.startedAt : undefined,
        installingSince: lastHealthyRevision(resource) ? undefined : resource.metadata.creationTimestamp,
      })
    : [];
  const changes = await runAndRecord(target, plan, status, () => enter("prune"));
  services.renders.noteApplied(addon, found);

  enter("observe");
  const unhealthy = (await finishRevision(pass, target, revision, changes)) ?? healthProblem(changes);
  pollUnwatched(changes, target.cache, pass.wakeIn);
  await reportToApplications(target, changes, unhealthy === undefined);
  await settleDeletion(pass, services, plan);

  enter("steps");
  const unfinished = await runSteps(steps, "after", addon, found).then(() => undefined, asProblem);
  status.partlyApplied = [];
  const warnings = [
    ...state.warnings,
    ...changes.applied.flatMap(({ ref, entry }) => (entry?.unchecked ? uncheckedWarning(ref) : [])),
    ...unlabelled,
    ...notesOnLostLabels(changes),
    ...stuck,
    ...(unhealthy ? [] : toleratedIn(changes)),
    ...(isRollback ? [] : notesOnSpared(status.inventory)),
  ].map((warning) => status.redact(warning));
  return {
    applied: { ...release, note: [release.note, ...warnings].filter(Boolean).join("; "), inputs },
    scale: kind.scale ? scaleOf(state.objects, changes) : undefined,
    ...{ changes, unhealthy, unfinished: !!unfinished, proven: !unhealthy && !unfinished },
    // A step that needs someone to act may be the very cause of the wait for health, so it is shown first.
    problem:
      removalProblem(changes) ??
      (unfinished?.options.stalled ? unfinished : (unhealthy ?? unfinished)) ??
      driftProblem(plan.options, changes),
  };
}
