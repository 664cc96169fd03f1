export { toCached, type CachedObject } from "./cached-object.ts";
export {
  applyProblem,
  changesWith,
  followsWorkloads,
  healthProblem,
  recheckIn,
  removalProblem,
  toleratedIn,
  unhealthyAmong,
  written,
} from "./change-set.ts";
export type { Change, ChangeSet, RemoveResult } from "./change-set.ts";
export { checkDefinitions, refuseDataLoss, uncheckedWarning } from "./crds/check.ts";
export { alsoKeptWith, claimsAmong, isAmong, keptWith, keptWithNone } from "./data/kept-with.ts";
export { isNeededByData } from "./data/needed.ts";
export { ownsClaims } from "./data/stateful-set.ts";
export { each } from "./each.ts";
export { about, isTooLarge } from "./errors/api-errors.ts";
export { ObjectProblem, type Refuser } from "./errors/object-problem.ts";
export { Problem, type ProblemOptions } from "./errors/problem.ts";
export { wasScaledByProgram } from "./fields/autoscaling.ts";
export { isCompletedByOthers } from "./fields/takeover.ts";
export { amountOf } from "./health/causes/fit.ts";
export { validateHealthChecks, type HealthCheck } from "./health/checks.ts";
export { healthOf, type Health } from "./health/health.ts";
export { healthByChecks } from "./health/judge.ts";
export { isWorkload } from "./health/rules/workloads.ts";
export { makeHook, noteClaims, readHook, type HookOptions } from "./hooks/objects.ts";
export { isLeftByHelm, runsToAnEnd, stateOf as hookStateOf, type Hook } from "./hooks/rules.ts";
export { withHookMarks } from "./hooks/marks.ts";
export { abandonHooks, runHooks, type HookRecord } from "./hooks/run-hooks.ts";
export { Inventory, type InventoryEntry } from "./inventory.ts";
export {
  BYPASSED,
  IGNORE,
  OWNER,
  RECREATE,
  RENDERED,
  SHARD,
  SHELTERS,
  aggregateLabel,
  holdsData,
  isProtected,
  isShared,
  lastOwnerOf,
  ownerOf,
  shardOf,
  withoutSharedMark,
} from "./marks.ts";
export { callsService, comesBeforeWebhooks, inApplyOrder, isCustom } from "./order.ts";
export { refersTo, takesOwnerReference, type Owner } from "./owner.ts";
export { providedBy } from "./plan/definitions.ts";
export { wasApplied } from "./plan/drift.ts";
export { plan, withJobOutcomes } from "./plan/plan.ts";
export { holds, isClaim } from "./plan/prune.ts";
export { readLive } from "./plan/read-live.ts";
export { isWrite, mapWrites, removalsOf, writesOf } from "./plan/types.ts";
export type { Advice, Desired, Plan, PlanOptions, PlannedWrite } from "./plan/types.ts";
export { firstEntryOf } from "./plan/waves.ts";
export { checkPlan } from "./run/check-plan.ts";
export { runPlan } from "./run/run.ts";
export type { ApplyTarget } from "./target.ts";
