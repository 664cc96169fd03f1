// What came of a pass, and the status that says so. Nothing here writes.
import { ObjectProblem, changesWith, type ChangeSet, type InventoryEntry, type Problem } from "@chandler/apply";
import type { Package, Release } from "@chandler/channels";
import { describeRef, groupKind, identityOf, shorten, timestamp } from "@chandler/object";
import { requestOf } from "../resource/request.ts";
import type { AddonResource } from "../resource/resource.ts";
import type { AddonStatus, Condition, Revision } from "../kind/status.ts";
import { driftLines } from "./drift.ts";

type Applied = Release & { inputs: string };

export interface Outcome {
  /** Set once all of this release's objects are applied. */
  applied?: Applied;
  /** It is the last healthy release, in place of the one that was asked for. */
  restored?: boolean;
  /** Of the delivery, or of the repair that stood in for it. */
  changes?: ChangeSet;
  scale?: Pick<AddonStatus, "replicas" | "selector">;
  /** What keeps the addon from being Ready. */
  problem?: Problem;
  /** What keeps the applied objects from being healthy, even if another problem is the one to show. */
  unhealthy?: Problem;
  /** The release works, even if a leftover has yet to go. */
  proven?: boolean;
  /** The installed revision has turned out to work, while a later change is stalled. */
  provenMeanwhile?: Revision;
  /** A step that follows the objects has yet to finish. */
  unfinished?: boolean;
  suspended?: boolean;
  /** What Ready says, for a kind that applies no release. */
  summary?: string;
}

/** The addon that a status is for. */
export interface Subject {
  resource: AddonResource;
  before: AddonStatus | undefined;
  inventory: InventoryEntry[];
  redact: (message: string) => string;
}

interface Verdict {
  phase: string;
  reason: string;
  lines: string[];
  ready: Condition["status"];
  abnormal?: "Reconciling" | "Stalled";
}

const VERDICTS = ["Ready", "Reconciling", "Stalled"];
/** Conditions that say something about the applied revision, healthy or not. They stay until another is applied. */
const REMARKS = ["Incomplete", "Notice"];
const DRIFTED = "Drifted";
/** No step may set these. */
export const SHARED_CONDITIONS = [...VERDICTS, ...REMARKS, DRIFTED];
const MAX_ERRORS = 20;
const LINES_IN_MESSAGE = 5;
const MAX_HISTORY = 5;

export function statusAfter(subject: Subject, outcome: Outcome): AddonStatus {
  const status = outcome.problem?.options.fleeting
    ? { ...subject.before, inventory: subject.inventory }
    : statusFor(subject, judge(subject, outcome));
  if (outcome.applied) Object.assign(status, revisionOf(subject, outcome.applied, outcome), outcome.scale);
  if (outcome.provenMeanwhile) status.history = withHealthy(status.history, outcome.provenMeanwhile);
  if (outcome.applied) status.conditions = withRemarks(subject, status.conditions ?? [], outcome);
  if (outcome.changes) status.conditions = withDrift(subject, status.conditions ?? [], outcome.changes);
  return status;
}

export function statusWhileApplying(
  subject: Subject,
  { name, version }: Pick<Package, "name" | "version">,
): AddonStatus {
  const lines = [`applying ${name} ${version}`];
  return statusFor(subject, { phase: "Applying", reason: "Applying", lines, ready: "False", abnormal: "Reconciling" });
}

function judge({ resource, redact }: Subject, { problem, suspended, applied, changes, summary }: Outcome): Verdict {
  if (suspended) {
    return {
      phase: "Suspended",
      reason: "Suspended",
      lines: ["spec.suspend is set: nothing is written or checked"],
      ready: "Unknown",
    };
  }
  if (!problem) {
    const note = applied?.note ? `; ${applied.note}` : "";
    return {
      phase: "Current",
      reason: "Healthy",
      lines: [summary ?? `${applied?.package.name} ${applied?.version} is healthy${note}`],
      ready: "True",
    };
  }
  const { stalled } = problem.options;
  const phase = resource.metadata.deletionTimestamp ? "Terminating" : stalled ? "Failed" : "InProgress";
  const messages = [problem, ...unrepairedBeside(problem, changes)].flatMap(({ message }) =>
    redact(message).split("\n"),
  );
  const lines = [...new Set(messages), ...(applied?.note ? [applied.note] : [])];
  return { phase, reason: problem.reason, lines, ready: "False", abnormal: stalled ? "Stalled" : "Reconciling" };
}

/** The failures of the repair that stood in for a delivery, but for that of the object which stopped it. */
function unrepairedBeside(obstacle: Problem, changes: ChangeSet | undefined): Problem[] {
  const named = obstacle instanceof ObjectProblem ? identityOf(obstacle.object) : undefined;
  return changesWith(changes?.applied ?? [], "failed").flatMap(({ ref, problem }) =>
    problem && !problem.options.fleeting && identityOf(ref) !== named ? problem : [],
  );
}

function statusFor(
  { resource, before, inventory }: Subject,
  { phase, reason, lines, ready, abnormal }: Verdict,
): AddonStatus {
  const observedGeneration = resource.metadata.generation;
  const short = lines.slice(0, MAX_ERRORS).map((line) => shorten(line, 1000));
  const more = lines.length > LINES_IN_MESSAGE ? `; and ${lines.length - LINES_IN_MESSAGE} more` : "";
  const message = short.slice(0, LINES_IN_MESSAGE).join("; ") + more;
  const condition = (type: string, status: Condition["status"]): Condition => {
    const same = before?.conditions?.find((old) => old.type === type && old.status === status);
    const lastTransitionTime = same?.lastTransitionTime ?? timestamp();
    return {
      type,
      status,
      reason,
      message: type === "Ready" || status === "True" ? message : "",
      lastTransitionTime,
      observedGeneration,
    };
  };
  return {
    ...before,
    conditions: [
      condition("Ready", ready),
      ...(["Reconciling", "Stalled"] as const).map((type) => condition(type, type === abnormal ? "True" : "False")),
      ...(before?.conditions?.filter(({ type }) => !VERDICTS.includes(type)) ?? []),
    ],
    observedGeneration,
    healthy: ready === "True",
    phase,
    errors: abnormal && phase !== "Applying" ? short : undefined,
    inventory,
  };
}

function withRemarks(
  { resource, redact }: Subject,
  conditions: Condition[],
  { applied, changes }: Outcome,
): Condition[] {
  const skipped = changesWith(changes?.applied ?? [], "skipped").map(
    ({ ref }) => `${describeRef(ref)} is left out until the CRD of ${groupKind(ref)} is installed`,
  );
  const remarks = [
    { type: "Incomplete", reason: "KindNotServed", message: skipped.join("; ") },
    { type: "Notice", reason: "Notice", message: redact(applied?.note ?? "") },
  ].filter(({ message }) => message !== "");
  return [
    ...conditions.filter(({ type }) => !REMARKS.includes(type)),
    ...remarks.map(({ type, reason, message }): Condition => ({
      ...{ type, status: "True", reason, message: shorten(message, 1000) },
      lastTransitionTime: conditions.find((old) => old.type === type)?.lastTransitionTime ?? timestamp(),
      observedGeneration: resource.metadata.generation,
    })),
  ];
}

/** With a condition that a kind's step has set or removed. It keeps its place, so that a pass at rest changes nothing. */
export function withCondition(
  conditions: Condition[] = [],
  type: string,
  cause: Pick<Condition, "reason" | "message" | "observedGeneration"> | undefined,
): Condition[] {
  if (!cause) return conditions.filter((each) => each.type !== type);
  const old = conditions.find((each) => each.type === type);
  const lastTransitionTime = old?.lastTransitionTime ?? timestamp();
  const set: Condition = { ...cause, message: shorten(cause.message, 4000), type, status: "True", lastTransitionTime };
  return old ? conditions.map((each) => (each === old ? set : each)) : [...conditions, set];
}

/** Adds the condition Drifted at the end of the list, or removes it if nothing has drifted. */
function withDrift({ resource, redact }: Subject, conditions: Condition[], changes: ChangeSet): Condition[] {
  const others = conditions.filter(({ type }) => type !== DRIFTED);
  const message = shorten(redact(driftLines(changes).join("; ")), 1000);
  if (message === "") return others;
  const lastTransitionTime = conditions.find(({ type }) => type === DRIFTED)?.lastTransitionTime ?? timestamp();
  const observedGeneration = resource.metadata.generation;
  return [
    ...others,
    { type: DRIFTED, status: "True", reason: "FieldsAdded", message, lastTransitionTime, observedGeneration },
  ];
}

function revisionOf(
  { resource, before, inventory }: Subject,
  applied: Applied,
  { restored, proven }: Outcome,
): AddonStatus {
  const { package: content, available, inputs } = applied;
  const revision = { package: content.name, version: content.version, digest: content.digest, inputs };
  const { generation, retry } = requestOf(resource);
  return {
    ...revision,
    availableVersion: available,
    ...(!restored && { appliedGeneration: generation }),
    lastRetry: retry,
    // From here on `lastRetry` says that the retry has been acted on, and its value may be used again later.
    inventory: inventory.map((entry) => (entry.retry === undefined ? entry : { ...entry, retry: undefined })),
    ...(proven && !restored && { history: withHealthy(before?.history, revision) }),
  };
}

function withHealthy(history: AddonStatus["history"] = [], revision: Revision): AddonStatus["history"] {
  const [last, ...older] = history;
  const same =
    last?.package === revision.package && last.version === revision.version && last.digest === revision.digest;
  if (same) return [{ ...last, ...revision }, ...older];
  const past = history.map((each) => ({ ...each, inputs: undefined }));
  return [{ ...revision, time: timestamp() }, ...past].slice(0, MAX_HISTORY);
}
