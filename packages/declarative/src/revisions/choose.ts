// Which version an addon takes: the channel's choice, unless something holds it where it is. Nothing here reads.
import { SourceUnavailable, compareVersions, isExact, isSameVersion, satisfies } from "@chandler/channels";
import type { Release } from "@chandler/channels";
import { InputError, timestamp } from "@chandler/object";
import type { Addon } from "../resource/read.ts";
import type { Attempt, Revision } from "../kind/status.ts";
import { installedRevision } from "./load.ts";
import { askedVersion } from "./query.ts";
import { isAttemptAt } from "./upgrade/attempt.ts";
import { failureOf, stillStands } from "./upgrade/failures.ts";
import { nextOpening } from "./upgrade/window.ts";

/** What the sources have answered. */
export interface Offers {
  /** For the spec as it is. */
  newest: Release | Error;
  /** For the installed version as a pin. Needed only if `newest` is an error, or may have to wait. */
  installed?: Release | Error;
  /** For the approved version as a pin. */
  approved?: Release;
  /** Whether any source has the approved version, even if it cannot be reached from here yet. */
  approvedExists?: boolean;
}

export type Choice = {
  wakeInMs?: number;
  /** What would be taken if nothing held it back. Absent if the sources gave nothing. */
  sought?: Release;
} & (
  | { take: "release"; release: Release }
  /** The installed version, from its stored copy. If that is lost, `error` is the one to report. */
  | { take: "stored"; revision: Revision; available?: string; note: string; error?: Error }
  /** An upgrade has failed, and there is nothing else to try yet. */
  | { take: "lastHealthy"; failure: Attempt }
  | { take: "nothing"; error: Error }
);

export function choose(addon: Addon, offers: Offers, now: number): Choice {
  const attempt = addon.resource.status?.attempt;
  const failure = stillStands(addon, attempt) ? attempt : undefined;
  const installed = installedRevision(addon.resource, addon.kind.packageOf(addon.spec));
  if (offers.newest instanceof Error)
    return failure
      ? { take: "lastHealthy", failure }
      : withoutSource(addon, installed, offers.newest, offers.installed);

  const sought = approvedInPlaceOf(addon, installed, offers.newest, offers.approved);
  const known = failureOf(addon, sought);
  if (known) return { take: "lastHealthy", failure: known, sought };
  const hold = installed && holdOn(addon, installed.version, sought, offers, now);
  if (!hold) return { take: "release", release: sought, sought };

  const { note, wakeInMs } = hold;
  const { installed: held } = offers;
  if (failure) return { take: "lastHealthy", failure, sought, wakeInMs };
  if (!held || held instanceof Error)
    return { take: "stored", revision: installed, available: sought.version, note, sought, wakeInMs };
  const release = { ...held, available: sought.version, note: [note, held.note].filter(Boolean).join("; ") };
  return { take: "release", release, sought, wakeInMs };
}

/** Why the move from the installed version must wait, if it must. */
function holdOn(
  addon: Addon,
  from: string,
  to: Release,
  { approvedExists }: Offers,
  now: number,
): { note: string; wakeInMs?: number } | undefined {
  const { approval, approvedVersion, window } = addon.spec.upgrade ?? {};
  const attempt = addon.resource.status?.attempt;
  const begun = !attempt?.failure && isAttemptAt(attempt, to);
  // Pinning a version approves it, and needs no window.
  if (to.version === from || begun || isSameVersion(askedVersion(addon) ?? "", to.version)) return undefined;
  // Approving a version that exists also approves the steps on the way to it.
  const isApproved =
    approvedVersion !== undefined &&
    (isSameVersion(approvedVersion, to.version) ||
      (approvedExists && compareVersions(to.version, approvedVersion) <= 0));
  if (approval === "Manual" && !isApproved)
    return { note: `${to.version} waits until spec.upgrade.approvedVersion names it` };
  const opening = window && admits(addon, from) ? nextOpening(window, now) : 0;
  if (opening <= now) return undefined;
  const time = timestamp(opening);
  return { note: `${to.version} waits for the upgrade window, which opens at ${time}`, wakeInMs: opening - now };
}

/** The channel may have moved on since a version was approved. */
function approvedInPlaceOf(
  addon: Addon,
  installed: Revision | undefined,
  newest: Release,
  approved?: Release,
): Release {
  if (addon.spec.upgrade?.approval !== "Manual" || !approved || !installed || !admits(addon, approved.version))
    return newest;
  const isBetween =
    compareVersions(installed.version, approved.version) < 0 && compareVersions(approved.version, newest.version) < 0;
  return isBetween ? approved : newest;
}

/** While its source is down, or once it has left the source, the installed version runs from its stored copy. */
function withoutSource(
  addon: Addon,
  installed: Revision | undefined,
  error: Error,
  pinned: Offers["installed"],
): Choice {
  const isStillWanted =
    installed && admits(addon, installed.version) && (addon.spec.digest ?? installed.digest) === installed.digest;
  const vanished = isAbsence(error) && isAbsence(pinned);
  if (!isStillWanted || !(vanished || error instanceof SourceUnavailable)) return { take: "nothing", error };
  const available = vanished ? undefined : addon.resource.status?.availableVersion;
  const note = `it runs from its stored copy, since ${error.message}`;
  return { take: "stored", revision: installed, available, note, error };
}

export function admits(addon: Addon, version: string): boolean {
  const asked = askedVersion(addon);
  return asked === undefined || isSameVersion(asked, version) || (!isExact(asked) && satisfies(version, asked));
}

export function isAbsence(error: unknown): boolean {
  return error instanceof InputError && ["PackageNotFound", "VersionNotFound"].includes(error.reason);
}
