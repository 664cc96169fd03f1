// Gives each applied object its health.
import { groupKind, type KubeObject } from "@chandler/object";
import type { ApplyResult, Change } from "../change-set.ts";
import type { CachedObject } from "../cached-object.ts";
import { problemAbout } from "../errors/api-errors.ts";
import { isJob, outcomeOf } from "../plan/jobs.ts";
import type { Desired, PlanOptions } from "../plan/types.ts";
import type { ApplyTarget } from "../target.ts";
import { explainClaim } from "./causes/claim.ts";
import { explainWorkload } from "./causes/workload.ts";
import type { Budget, Subject } from "./cel/verdict.ts";
import { checkFor, type HealthCheck } from "./checks.ts";
import { healthOf, healthUnder, unseen } from "./health.ts";
import { isWorkload } from "./rules/workloads.ts";
import { current, failed, waiting, type Health } from "./state.ts";

const RETRY_MS = 5_000;

type Rules = Pick<PlanOptions, "owner" | "health" | "healthChecks" | "onTrial" | "soakingSince">;

/** Keyed by a plan's options, so that all of its phases share one budget. */
const budgets = new WeakMap<Rules, Budget>();

/** A Job's outcome goes into its entry, since the Job may remove itself. */
export async function withHealth(
  target: ApplyTarget,
  rules: Rules,
  desired: Desired,
  change: Change<ApplyResult>,
): Promise<Change<ApplyResult>> {
  const { ref, entry, cached, result } = change;
  if (desired.skipHealth || ["skipped", "failed", "notReached"].includes(result)) return change;
  if (!cached)
    return { ...change, health: entry?.outcome === "Failed" ? failed("it failed, and has removed itself") : current };
  const health = await judge(target, rules, desired, change, cached).catch((error): Health => ({
    ...waiting(`its health is not known: ${problemAbout(target.client, ref, error).message}`),
    recheckAt: Date.now() + RETRY_MS,
  }));
  const outcome = isJob(ref) ? outcomeOf(health) : undefined;
  return { ...change, health, entry: entry && outcome ? { ...entry, outcome } : entry };
}

/** Judges one whole object, with no request: by the check for its kind, or else by the built-in rules. */
export async function healthByChecks(checks: readonly HealthCheck[], object: KubeObject): Promise<Health> {
  const check = checkFor(checks, object);
  if (!check) return healthOf(object);
  const { verdictOf } = await import("./cel/verdict.ts");
  return unseen(object) ?? verdictOf(check, object).health;
}

async function judge(
  target: ApplyTarget,
  rules: Rules,
  { contentHealth }: Desired,
  { ref, before, result }: Change,
  cached: CachedObject,
): Promise<Health> {
  const { resourceVersion } = cached.metadata;
  const known = before?.metadata.resourceVersion === resourceVersion ? before : undefined;
  const subject = { cached, read: async () => known ?? target.client.get(ref), isShared: result === "shared" };
  const check = checkFor(rules.healthChecks ?? [], cached);
  const health = check
    ? (unseen(cached) ?? (await byCheck(check, subject, rules)))
    : (healthUnder(rules.health ?? [], cached) ?? (await builtIn(target, cached, rules)));
  if (!contentHealth || health.state !== "Current") return health;
  const content = await contentHealth(resourceVersion, subject.read);
  const [recheckAt] = [content, health].flatMap((each) => each.recheckAt ?? []).sort((a, b) => a - b);
  return { ...content, message: content.message || health.message, recheckAt };
}

async function byCheck(check: HealthCheck, subject: Subject, rules: Rules): Promise<Health> {
  const { healthByCheck } = await import("./cel/verdict.ts");
  const budget = budgets.get(rules) ?? { owner: rules.owner.key, spent: 0 };
  budgets.set(rules, budget);
  return healthByCheck(check, subject, budget);
}

/** Where the object alone cannot tell whether its state is its own doing, this asks the cluster. */
function builtIn(target: ApplyTarget, cached: CachedObject, rules: Rules): Health | Promise<Health> {
  const health = healthOf(cached);
  if (health.state === "Current") return health;
  if (isWorkload(groupKind(cached))) return explainWorkload(target, cached, health, rules);
  return groupKind(cached) === "PersistentVolumeClaim" ? explainClaim(target.client, cached, health) : health;
}
