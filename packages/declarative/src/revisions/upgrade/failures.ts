// The memory of failed revisions, and whether the user has asked for one again. Nothing here reads.
import type { Release } from "@chandler/channels";
import { shorten } from "@chandler/object";
import { sharedField } from "../../kind/status-fields.ts";
import type { AddonStatus, Attempt } from "../../kind/status.ts";
import type { Addon } from "../../resource/read.ts";
import { requestId } from "../../resource/request.ts";
import { changeOf } from "../change.ts";
import { isAttemptAt } from "./attempt.ts";

export const MAX_FAILURES = 20;
const MAX_CAUSE = 200;

/** Whether it has failed, and the user has not asked again. Values that could not be read count as unchanged. */
export function stillStands(addon: Addon, attempt: Attempt | undefined): attempt is Attempt {
  const { kind, resource, spec, referenced } = addon;
  if (!attempt?.failure || attempt.asked !== requestId(kind, resource)) return false;
  const areValuesUnknown = !!spec.parametersFrom?.length && !referenced;
  return attempt.change === undefined || areValuesUnknown || attempt.change === changeOf(kind, addon);
}

/** The failure that keeps this release from being tried, if there is one. */
export function failureOf(addon: Addon, release: Release): Attempt | undefined {
  return knownFailures(addon).find((each) => isAttemptAt(each, release) && stillStands(addon, each));
}

/** Newest first. */
export function knownFailures({ kind, resource: { status } }: Addon): Attempt[] {
  const earlier = sharedField(kind, status, "failedRevisions") ?? [];
  return status?.attempt?.failure ? [status.attempt, ...earlier] : earlier;
}

/**
 * What the status is to remember now that the addon seeks this release. Asking again is asking for that release alone:
 * it leaves the list, and the others stand under the new request too. `standing` is the one for `status.attempt`.
 */
export function failuresToKeep(addon: Addon, sought: Release, standing?: Attempt): AddonStatus["failedRevisions"] {
  const isSame = (a: Attempt, b?: Attempt): boolean => a.version === b?.version && a.digest === b.digest;
  const kept = knownFailures(addon)
    .filter((each, index, all) => all.findIndex((other) => isSame(each, other)) === index)
    .filter((each) => !isAttemptAt(each, sought) && !isSame(each, standing))
    .slice(0, MAX_FAILURES)
    .map(({ version, digest, change, specOnly, startedAt, failure = "" }) => ({
      ...{ version, digest, change, specOnly, startedAt },
      asked: requestId(addon.kind, addon.resource),
      failure: shorten(failure, MAX_CAUSE),
    }));
  return kept.length > 0 ? kept : undefined;
}

/** A remembered failure as `status.attempt`. The objects are still as the present attempt has left them. */
export function asAttempt(failure: Attempt, present: Attempt | undefined): Attempt {
  if (failure === present) return failure;
  return {
    ...failure,
    restored: present ? present.restored : true,
    kept: present?.kept,
    keepsClaim: present?.keepsClaim,
  };
}
