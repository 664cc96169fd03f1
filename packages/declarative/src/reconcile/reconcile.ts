// The one reconciler: whether to act on a resource, and which revision to apply. `deliver.ts` applies it.
import type { Release } from "@chandler/channels";
import { describeRef, isSameJson } from "@chandler/object";
import { recoverStatus } from "../backup/recover.ts";
import { rejoinObjects } from "../backup/rejoin.ts";
import { safeguard } from "../deletion/safeguard.ts";
import { teardown } from "../deletion/teardown.ts";
import { takesStatus } from "../kind/status-fields.ts";
import { closeLeftBypasses } from "../rescue/bypass.ts";
import { tryClosingBypasses } from "../rescue/left-bypasses.ts";
import { withReferenced, type ReadObject } from "../resource/parameters.ts";
import { readAddon, type Addon } from "../resource/read.ts";
import type { AddonResource } from "../resource/resource.ts";
import type { Attempt, Revision } from "../kind/status.ts";
import { lastHealthyRevision, loadRevision } from "../revisions/load.ts";
import { selectRelease } from "../revisions/select.ts";
import { owesRollback, pauseAttempt } from "../revisions/upgrade/attempt.ts";
import { asAttempt, failuresToKeep } from "../revisions/upgrade/failures.ts";
import { asRolledBack } from "../revisions/upgrade/rollback.ts";
import { asProblem } from "../status/as-problem.ts";
import type { Outcome } from "../status/outcome.ts";
import type { Target } from "../targets/cluster.ts";
import { targetOf } from "../targets/trust.ts";
import { convergeComposite, isComposite } from "./composite.ts";
import { deliver } from "./deliver.ts";
import { awaitDependencies } from "./dependencies.ts";
import type { Pass, Services } from "./pass.ts";
import { findUnrecorded } from "./record-inventory.ts";
import { isStillInService, repairDespite, repairWithoutTarget } from "./repair.ts";
import { judgeTrial } from "./trial.ts";

/** What came of one pass, for the status writer. Nothing, once the resource is gone. */
export async function reconcile(pass: Pass, services: Services): Promise<Outcome | void> {
  const { resource, status } = pass;
  await recoverStatus(pass, services);
  if (resource.metadata.deletionTimestamp) {
    return teardown(pass, services).catch((error) =>
      isStillInService(pass, asProblem(error))
        ? repairWithoutTarget(error, pass, services)
        : { problem: asProblem(error) },
    );
  }
  try {
    await findUnrecorded(pass, services.home);
    await safeguard(pass, services);
  } catch (error) {
    return repairWithoutTarget(error, pass, services);
  }
  if (resource.spec?.suspend) {
    status.note({ attempt: pauseAttempt(status.attempt) });
    await tryClosingBypasses(pass, services);
    return { suspended: true };
  }
  if (isComposite(pass.kind)) return convergeComposite(pass, services, pass.kind);
  const target = notingWarnings(pass, await targetOf(pass, services));
  await rejoinObjects(pass, services, target);
  return judgeTrial(pass, await converge(pass, services, target));
}

/** A dry run's warning comes again with the write, if that is made. */
function notingWarnings({ status }: Pass, target: Target): Target {
  const client = target.client.with({
    onWarning: ({ ref, text, dryRun }) => void (dryRun || status.noteWarning(`${describeRef(ref)}: ${text}`)),
  });
  return { ...target, client };
}

async function converge(pass: Pass, services: Services, target: Target): Promise<Outcome> {
  try {
    await closeLeftBypasses(target, pass.status.inventory);
    const addon = readAddon(pass.kind, pass.resource);
    const sources = { catalog: pass.catalog, revisions: services.revisions };
    const read = watcher(pass, services, target);
    const { release, failure, sought, wakeInMs } = await selectRelease(addon, sources, target.facts, read);
    if (wakeInMs !== undefined) pass.wakeIn(wakeInMs);
    if (sought && takesStatus(pass.kind, "failedRevisions"))
      pass.status.note({ failedRevisions: failuresToKeep(addon, sought, failure) });
    if (failure) {
      pass.status.note({ attempt: asAttempt(failure, pass.resource.status?.attempt) });
      return await rollBack(pass, services, target);
    }
    // Dependencies hold back installs and changes, but never the repair of what is already running.
    if (isNewRevision(pass.resource, release)) await awaitDependencies(pass, services, release.version);
    const wanted = await withReferenced(addon, read);
    if (pass.resource.spec?.dependsOn?.length && (await hasNewValues(wanted, services)))
      await awaitDependencies(pass, services, release.version);
    return await deliver(pass, services, target, { addon: wanted, release });
  } catch (error) {
    if (owesRollback(pass.status.attempt)) return rollBack(pass, services, target);
    return repairDespite(error, pass, services, target);
  }
}

/** A rollback is a delivery of the last healthy revision. */
async function rollBack(pass: Pass, services: Services, target: Target): Promise<Outcome> {
  const healthy = lastHealthyRevision(pass.resource) as Revision;
  const outcome = await loadRevision(pass, { catalog: pass.catalog, revisions: services.revisions }, healthy)
    .then((revision) => deliver(pass, services, target, { ...revision, isRollback: true }))
    .catch((error) => repairDespite(error, pass, services, target));
  const attempt = pass.status.attempt as Attempt;
  const result = asRolledBack(attempt, outcome);
  if (result.restored && !attempt.restored) {
    pass.status.note({ attempt: { ...attempt, restored: true } });
    // Another version may have been waiting for its turn, or to say why it cannot go ahead.
    pass.wakeIn(0);
  }
  return result;
}

/** Referenced objects are beside the resource. An addon for a member is in a trusted namespace, and its account is the member's. */
function watcher({ resource, wakeOn, wakeIn }: Pass, { home, watches }: Services, target: Target): ReadObject {
  return (ref) => watches.watch(ref, { client: resource.spec?.cluster ? home.client : target.client, wakeOn, wakeIn });
}

function isNewRevision({ status, metadata }: AddonResource, release: Release): boolean {
  return (
    status?.appliedGeneration !== metadata.generation ||
    status?.version !== release.version ||
    status.digest !== release.package.digest
  );
}

async function hasNewValues({ resource, referenced }: Addon, { revisions }: Services): Promise<boolean> {
  const applied = referenced && (await revisions.readInputs(resource, resource.status?.inputs));
  return applied !== undefined && !isSameJson(applied.referenced, referenced);
}
