// The upgrade's state machine, as pure functions of `status.attempt`. The status holds its clock, so a restart resets
// nothing.
//
//   none ──a change──▶ on trial ──healthy──▶ in its soak ──time is up──▶ none
//                         │                      │ unhealthy
//                         └──time is up──▶ failed ──rolled back──▶ restored ──asked again──▶ on trial
import { Problem } from "@chandler/apply";
import type { Release } from "@chandler/channels";
import { shorten } from "@chandler/object";
import { takes } from "../../kind/define.ts";
import { parseDuration } from "../../kind/duration.ts";
import type { AddonKind } from "../../kind/options.ts";
import { requestId } from "../../resource/request.ts";
import type { AddonResource } from "../../resource/resource.ts";
import { DEFAULT_TIMEOUT, type UpgradeSpec } from "../../kind/spec.ts";
import type { Attempt } from "../../kind/status.ts";
import type { Outcome } from "../../status/outcome.ts";
import { lastHealthyRevision } from "../load.ts";
import { isDisruption, passedUnwatched, shapeOf } from "./evidence.ts";

/** These say nothing of the new version. */
const NO_VERDICT = new Set(["Retrying", "ProgramFailed", "SourceUnavailable", "Contested"]);

export function isAttemptAt(attempt: Attempt | undefined, { version, package: content }: Release): boolean {
  return attempt?.version === version && attempt.digest === content.digest;
}

/** What is being tried, as a message names it. */
export function subjectOf({ version, specOnly }: Attempt): string {
  return specOnly ? `the changed configuration of ${version}` : version;
}

/** The spec and values that a release is applied with. */
export interface TriedInputs {
  /** Their `changeOf`. */
  change?: string;
  /** They call for a trial even if the package is the healthy one. */
  needTrial?: boolean;
}

/** The trial that applying this release begins or continues; none unless it is new to an addon that has been healthy. */
export function beginAttempt(
  kind: AddonKind,
  resource: AddonResource,
  release: Release,
  now: number,
  { change, needTrial }: TriedInputs = {},
): Attempt | undefined {
  const { name, version, digest } = release.package;
  const healthy = takes(kind, "upgrade") && lastHealthyRevision(resource, name);
  if (!healthy) return undefined;
  const specOnly = (healthy.version === version && healthy.digest === digest) || undefined;
  if (specOnly && !needTrial) return undefined;
  const [stored, asked] = [resource.status?.attempt, requestId(kind, resource)];
  const isSameRequest = stored?.asked === asked && (stored.change ?? change) === change;
  const continues = isAttemptAt(stored, release) && !stored?.failure && isSameRequest;
  return continues ? stored : { version, digest, asked, change, specOnly, startedAt: new Date(now).toISOString() };
}

/** The time of a suspension does not count, so the clock starts again after it. */
export function pauseAttempt(attempt: Attempt | undefined): Attempt | undefined {
  return attempt && !attempt.failure && !attempt.passed ? { ...attempt, asked: "", soak: undefined } : attempt;
}

/** Whether an upgrade has been given up, and its objects are still in place. */
export function owesRollback(attempt: Attempt | undefined): boolean {
  return attempt?.failure !== undefined && !attempt.restored;
}

export interface Trial {
  /** The last version whose objects were all applied, before this pass. */
  installed: { version?: string; digest?: string } | undefined;
  upgrade: Partial<UpgradeSpec> | undefined;
  /** The present `requestId`. */
  request: string;
  /** This pass has judged all of the installed revision's objects, and it has no hook left to run. */
  isJudgedWhole?: boolean;
  now: number;
  /** When this operator began to watch. */
  watchingSince?: number;
  redact: (message: string) => string;
}

export interface Verdict {
  attempt: Attempt | undefined;
  /** In place of the pass's own. */
  problem: Problem | undefined;
  wakeInMs?: number;
}

type Observed = Pick<Outcome, "applied" | "unhealthy" | "problem" | "changes" | "unfinished">;

/** Ends a trial once it is healthy and has soaked, and gives it up once it cannot. The next pass then rolls it back. */
export function judgeAttempt(given: Attempt, outcome: Observed, trial: Trial): Verdict {
  const { applied, unhealthy, problem } = outcome;
  if (given.failure) return { attempt: given, problem };
  if (given.passed) return applied && !unhealthy ? pass(given, outcome) : { attempt: given, problem };
  // Release 0.1.0 stored neither `change` nor `applied`.
  const attempt = applied && given.change ? { ...given, applied: true } : given;
  const isInstalled = trial.installed?.version === attempt.version && trial.installed.digest === attempt.digest;
  const isWhole = applied !== undefined || (isInstalled && (attempt.applied ?? !attempt.change));
  if (!unhealthy && (applied || (isWhole && trial.isJudgedWhole))) return whenHealthy(attempt, outcome, trial);

  // A webhook cannot answer while the workload behind it is blocked.
  const awaitsWebhook = problem?.reason === "WebhookUnavailable" && unhealthy?.reason === "Blocked";
  const cause = isWhole || awaitsWebhook ? unhealthy : problem;
  if (!cause || NO_VERDICT.has(cause.reason)) return { attempt, problem };
  if (isWhole && hasPassedUnwatched(attempt, outcome, trial)) return pass(attempt, outcome);
  // What waits for a node that is down says nothing of the change. The clock starts again once it can go on.
  if (cause.reason === "Blocked") return { attempt: { ...attempt, blocked: true, soak: undefined }, problem };
  const restarted = attempt.blocked && { blocked: undefined, startedAt: new Date(trial.now).toISOString() };
  return whenUnhealthy({ ...attempt, ...restarted }, cause, outcome, trial);
}

function pass(attempt: Attempt, { problem, unfinished }: Observed): Verdict {
  return { attempt: unfinished ? { ...attempt, soak: undefined, passed: true } : undefined, problem };
}

function whenHealthy(attempt: Attempt, outcome: Observed, { upgrade, now }: Trial): Verdict {
  if (!upgrade?.soak) return pass(attempt, outcome);
  const since = attempt.soak?.since ?? new Date(now).toISOString();
  const end = Date.parse(since) + parseDuration(upgrade.soak);
  // The next pass prunes the Secrets that were held for a rollback.
  if (end <= now) return { ...pass(attempt, outcome), wakeInMs: 0 };
  const message = `${subjectOf(attempt)} has been healthy since ${since}, and must stay so for ${upgrade.soak}`;
  return {
    attempt: { ...attempt, blocked: undefined, soak: { since, shape: shapeOf(outcome.changes) } },
    problem: outcome.problem ?? new Problem("Soaking", message, { retry: "never" }),
    wakeInMs: end - now,
  };
}

function whenUnhealthy(given: Attempt, cause: Problem, { problem, changes }: Observed, trial: Trial): Verdict {
  const { upgrade, request, now, redact } = trial;
  const { timeout = DEFAULT_TIMEOUT, rollback = true } = upgrade ?? {};
  // In a soak, only what is catching up with someone else's change, such as scaling or an eviction, gets time.
  const isDisturbed = given.soak?.shape !== shapeOf(changes) || isDisruption(changes, !!given.soak?.disturbedAt);
  const isCatchingUp = given.soak && !cause.options.stalled && isDisturbed;
  const disturbedAt = isCatchingUp ? (given.soak?.disturbedAt ?? new Date(now).toISOString()) : undefined;
  const attempt = { ...given, soak: given.soak && disturbedAt ? { ...given.soak, disturbedAt } : undefined };
  const left = Date.parse(disturbedAt ?? attempt.startedAt) + parseDuration(timeout) - now;
  const endsSoak = given.soak && !isCatchingUp && rollback;
  if (left > 0 && !endsSoak) return { attempt, problem, wakeInMs: left };

  const what = `${subjectOf(attempt)} ${given.soak ? "failed during its soak" : `was not healthy within ${timeout}`}`;
  if (!rollback) {
    const message = `${what}, and spec.upgrade.rollback is off\n${cause.message}`;
    return { attempt, problem: new Problem("UpgradeTimedOut", message, { ...problem?.options, stalled: true }) };
  }
  const failure = `${what}: ${shorten(redact(cause.message).replaceAll("\n", "; "), 600)}`;
  return {
    attempt: { ...attempt, asked: request, failure, soak: undefined },
    problem: new Problem("RollingBack", failure),
    wakeInMs: 0,
  };
}

function hasPassedUnwatched(attempt: Attempt, { changes }: Observed, trial: Trial): boolean {
  const { upgrade: { timeout = DEFAULT_TIMEOUT, soak = "0s" } = {}, isJudgedWhole, watchingSince = 0 } = trial;
  if (!changes || !isJudgedWhole) return false;
  const startedAt = Date.parse(attempt.startedAt);
  return passedUnwatched(changes, {
    ...{ startedAt, deadline: startedAt + parseDuration(timeout), soakMs: parseDuration(soak), watchingSince },
    healthySince: attempt.soak && Date.parse(attempt.soak.since),
  });
}
