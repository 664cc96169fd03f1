// What a member's status says of the spec that it has now.
import type { AddonResource } from "@chandler/declarative";
import { DEFAULT_TIMEOUT, UNREACHABLE_REASONS, isReady } from "@chandler/declarative/engine";
import { parseDuration, requestOf } from "@chandler/declarative/kit";

export interface MemberHealth {
  /** `Blocked` waits for a node that is down, which says nothing of the revision. */
  state: "Ready" | "Updating" | "Blocked" | "Failed";
  reason: string;
  message: string;
  /** If it is Ready. */
  readySince?: number;
  /** If it is Updating, and has no trial of its own that would end: how long it may stay so. */
  patienceMs?: number;
}

/** These waits depend on something outside the addon, so they never time out. */
const NO_VERDICT = new Set([
  ...UNREACHABLE_REASONS,
  ...["DependencyNotReady", "SourceUnavailable", "Retrying", "Suspended"],
]);

export function healthOf(member: AddonResource): MemberHealth {
  const { spec, status, metadata } = member;
  const [ready, stalled] = ["Ready", "Stalled"].map((type) => status?.conditions?.find((each) => each.type === type));
  if (!status || !ready || status.observedGeneration !== metadata.generation)
    return { state: "Updating", reason: "Pending", message: "the operator has not looked at its spec yet" };
  const { reason, message } = ready;
  if (isReady(member) && status.digest === (spec?.digest ?? status.digest))
    return { state: "Ready", reason, message, readySince: Date.parse(ready.lastTransitionTime) };
  if (reason === "Blocked") return { state: "Blocked", reason, message };
  if (NO_VERDICT.has(reason)) return { state: "Updating", reason, message };
  // After a retry, the status still tells of the old failure for a while.
  const isAnswered = [status.lastRetry, status.seenRetry].includes(requestOf(member).retry);
  const hasFailed = isAnswered && (stalled?.status === "True" || reason === "RollingBack");
  if (hasFailed) return { state: "Failed", reason, message };
  const isOnTrial = status.attempt !== undefined && !status.attempt.failure && !status.attempt.passed;
  const patienceMs = isOnTrial ? undefined : parseDuration(spec?.upgrade?.timeout ?? DEFAULT_TIMEOUT);
  return { state: "Updating", reason, message, patienceMs };
}
