// Judges objects by their health checks. Import this file lazily, like `expression.ts`.
import { setImmediate } from "node:timers/promises";
import { excerpt, getField, groupKind, hashOf, isRecord, type KubeObject } from "@chandler/object";
import { LRUCache } from "lru-cache";
import { TESTS, type HealthCheck } from "../checks.ts";
import { current, failed, waiting, type Health } from "../state.ts";
import { isStale } from "../view.ts";
import { MAX_STEPS, compile } from "./expression.ts";

/** What all of one owner's checks may cost together. */
const MAX_TOTAL_STEPS = 1_000_000;
/** The top-level fields that the cache keeps whole. */
const CACHED = ["apiVersion", "kind", "status"];

interface Verdict {
  health: Health;
  steps: number;
}

/** The steps that one owner's checks have taken so far. */
export interface Budget {
  owner: string;
  spent: number;
}

export interface Subject {
  cached: KubeObject;
  /** Gives the whole object, with the owner's permissions. */
  read: () => Promise<KubeObject | undefined>;
  /** It is someone else's, so a check may see no more of it than the owner can read. */
  isShared: boolean;
}

/** So that an object which has not changed is neither read nor judged again. */
const verdicts = new LRUCache<string, Verdict & { resourceVersion?: string }>({ max: 20_000 });

export async function healthByCheck(
  check: HealthCheck,
  { cached, read, isShared }: Subject,
  budget: Budget,
): Promise<Health> {
  if (budget.spent > MAX_TOTAL_STEPS) return failed(`the health checks cost more than ${MAX_TOTAL_STEPS} steps in all`);
  const { uid, resourceVersion } = cached.metadata;
  const key = `${budget.owner} ${uid} ${hashOf(check)}`;
  let verdict = verdicts.get(key);
  if (!verdict || verdict.resourceVersion !== resourceVersion) {
    const object = isShared || needsWhole(check) ? await read() : cached;
    if (!object) return waiting("it is gone");
    // Other addons and the lease get their turn between objects.
    await setImmediate();
    verdict = { ...verdictOf(check, object), resourceVersion: object.metadata.resourceVersion };
    verdicts.set(key, verdict);
  }
  budget.spent += verdict.steps;
  return verdict.health;
}

export function verdictOf(check: HealthCheck, object: KubeObject): Verdict {
  const variables = variablesOf(object);
  let steps = 0;
  for (const test of TESTS) {
    if (check[test] === undefined) continue;
    const result = compile(check[test]).evaluate(variables);
    steps += result.steps;
    // Most errors are about a field that the object's controller has yet to set.
    if ("error" in result)
      return { steps, health: (result.steps > MAX_STEPS ? failed : waiting)(`health check ${test}: ${result.error}`) };
    if (!result.value) continue;
    const message = `health check ${test} is true: ${excerpt(check[test], 200)}`;
    return { steps, health: { inProgress: waiting(message), failed: failed(message), current }[test] };
  }
  return { steps, health: waiting(`health check current is false: ${excerpt(check.current, 200)}`) };
}

function needsWhole(check: HealthCheck): boolean {
  const names = TESTS.flatMap((test) => (check[test] === undefined ? [] : [...compile(check[test]).fields]));
  return names.some((name) => !CACHED.includes(name));
}

function variablesOf(object: KubeObject): Record<string, unknown> {
  const status = isRecord(object.status) ? { ...object.status } : {};
  if (Array.isArray(status.conditions)) {
    // A stale condition becomes Unknown. If it were removed, `filter(…).all(…)` would be true.
    status.conditions = status.conditions.map((each: object) =>
      isStale(each, object) ? { ...each, status: "Unknown", reason: "", message: "" } : each,
    );
  }
  if (groupKind(object) !== "Secret") return { ...object, status };
  // A check learns which keys of a Secret have a value, and no more. An annotation can repeat the values.
  const entries = Object.entries((getField(object, "data") ?? {}) as Record<string, string>);
  const data = Object.fromEntries(entries.map(([key, value]) => [key, value && "***"]));
  return { ...object, status, data, metadata: { ...object.metadata, annotations: {} } };
}
