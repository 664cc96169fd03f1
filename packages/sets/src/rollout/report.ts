// Words a rollout for the set's status. Nothing here reads or writes.
import { Problem, type AddonStatus } from "@chandler/declarative";
import { RETRY_ANNOTATION } from "@chandler/declarative/kit";
import { timestamp } from "@chandler/object";
import type { SetStatus } from "../kind/status.ts";
import { releasesIn, versionsIn } from "../revisions/revision.ts";
import type { Policy, RolloutPlan } from "./plan.ts";
import { isHeld, isIn, isInvolved, isOn, type Standing } from "./standing.ts";

const MAX_PROBLEMS = 20;
const NAMED = 3;

export interface Situation extends RolloutPlan {
  clusters: readonly Standing[];
  policy: Policy;
}

type Counts = Required<Pick<SetStatus, "clusters" | "updated" | "ready" | "failed" | "unreachable">>;
type Wave = NonNullable<SetStatus["waves"]>[number];
type Trouble = NonNullable<SetStatus["problems"]>[number];

export function statusOf(situation: Situation): SetStatus & Pick<AddonStatus, "version"> {
  const { record, clusters, policy } = situation;
  const problems = troublesOf(clusters).slice(0, MAX_PROBLEMS);
  return {
    ...countsOf(situation, clusters),
    version: versionsIn(record.good).slice(0, NAMED).join(", ") || undefined,
    waves: policy.waves.map((name) => waveStatusOf(situation, name)),
    problems: problems.length > 0 ? problems : undefined,
    revisions: record.history,
    releases: releasesIn(record.target, record.good, record.previous),
  };
}

/** What keeps the set from being Ready, which takes every cluster being Ready on the newest revision. */
export function problemOf(situation: Situation): Problem | undefined {
  const { record, clusters, front } = situation;
  const troubles = troublesOf(clusters).slice(0, MAX_PROBLEMS);
  const lines = troubles.map(({ cluster, message }) => `${cluster}: ${message}`);
  const say = (reason: string, first: string[], stalled = false): Problem =>
    new Problem(reason, [...first, ...lines].join("\n"), { stalled, retry: "never" });
  if (record.target?.failure) return say(...failureOf(situation));
  if (front) return say(...progressOf(situation, front));

  if (clusters.some((cluster) => isIn(cluster, "Failed"))) return say("ClustersFailed", [], true);
  const unsettled = clusters.filter(
    (each) => !troubleOf(each) && !(isIn(each, "Ready") && isOn(each, newestOf(situation))),
  );
  if (unsettled.length > 0) return say("Progressing", waitsFor(unsettled));
  if (troubles.length === 0) return undefined;
  const needsAct = clusters.some(({ error, hindrance }) => (hindrance ? hindrance.needsAct : error));
  return needsAct ? say("ClustersSkipped", [], true) : say("ClustersWaiting", []);
}

export function summaryOf({ record, clusters }: Situation): string {
  if (clusters.length === 0) return "no cluster matches";
  const subject = clusters.length === 1 ? "the one cluster is" : `all ${clusters.length} clusters are`;
  return `${subject} healthy on ${describeRevision(record.good)}`;
}

/** It has no version until it fits a cluster. */
function describeRevision(revision: Situation["record"]["good"]): string {
  const versions = versionsIn(revision).join(", ");
  return `revision ${revision?.number}${versions && ` (${versions})`}`;
}

function failureOf({ record: { good, target }, clusters, policy }: Situation): [string, string[], boolean] {
  const cause = `${describeRevision(target)} failed: ${target?.failure?.message}`;
  const again = `it is tried again when the template, a value that it refers to, the channel or the annotation ${RETRY_ANNOTATION} changes`;
  if (!good || !policy.rollsBack) return ["Halted", [`the rollout has stopped, since ${cause}`, again], true];
  const returning = clusters.filter(
    (each) => !each.hindrance && each.good && (!isOn(each, "good") || isIn(each, "Updating")),
  );
  if (returning.length > 0)
    return ["RollingBack", [`going back to revision ${good.number}, since ${cause}`, ...waitsFor(returning)], false];
  return ["RolledBack", [`rolled back to revision ${good.number}, since ${cause}`, again], true];
}

function progressOf(
  situation: Situation,
  { wave, awaited, soakUntil }: NonNullable<RolloutPlan["front"]>,
): [string, string[]] {
  const { record, policy } = situation;
  const where = `${describeRevision(record.target)}, wave ${wave}`;
  if (soakUntil) return ["Soaking", [`${where}: healthy, and must stay so until ${timestamp(soakUntil)}`]];
  const free = awaited.filter((cluster) => !isHeld(cluster));
  if (free.length === 0)
    return ["CanaryWaiting", [`${where}: no other wave starts until each of its clusters is healthy`]];
  if (policy.opensAt > policy.now && free.every((cluster) => cluster.member && !isOn(cluster, "target")))
    return ["WaitingForWindow", [`${where}: waits for the window, which opens at ${timestamp(policy.opensAt)}`]];
  const { updated, clusters } = countsOf(situation, situation.clusters);
  return ["Progressing", [`${where}: ${updated} of ${clusters} clusters are updated`, ...waitsFor(free)]];
}

/** The clusters that are at work say more than those that wait for their turn. */
function waitsFor(clusters: readonly Standing[]): string[] {
  const busy = clusters.filter(({ member }) => member && member.state !== "Ready");
  if (busy.length === 0) return [`waiting for ${clusters[0]?.name}`];
  return busy.slice(0, NAMED).map(({ name, member }) => `${name}: ${member?.message.slice(0, 400)}`);
}

/** The failed ones first. */
function troublesOf(clusters: readonly Standing[]): Trouble[] {
  return clusters
    .toSorted((a, b) => Number(isIn(b, "Failed")) - Number(isIn(a, "Failed")))
    .flatMap((cluster) => troubleOf(cluster) ?? []);
}

function troubleOf(cluster: Standing): Trouble | undefined {
  const { name, wave, hindrance, error, member } = cluster;
  const cause = hindrance ?? error ?? (isIn(cluster, "Failed") || isIn(cluster, "Blocked") ? member : undefined);
  return cause && { cluster: name, wave, reason: cause.reason, message: cause.message.slice(0, 400) };
}

function waveStatusOf(situation: Situation, name: string): Wave {
  const { record, front, clusters } = situation;
  const own = clusters.filter(({ wave }) => wave === name);
  const wave = { name, ...countsOf(situation, own) };
  if (!record.target) return { ...wave, state: "Complete" };
  if (record.target.failure) return { ...wave, state: "Stopped" };
  if (front?.wave === name && front.soakUntil)
    return { ...wave, state: "Soaking", soakUntil: timestamp(front.soakUntil) };
  if (front?.wave === name) return { ...wave, state: "Progressing" };
  return { ...wave, state: record.target.passed.includes(name) || !own.some(isInvolved) ? "Complete" : "Pending" };
}

function countsOf(situation: Situation, clusters: readonly Standing[]): Counts {
  const count = (test: (cluster: Standing) => unknown): number => clusters.filter(test).length;
  return {
    clusters: clusters.length,
    updated: count((cluster) => isOn(cluster, newestOf(situation))),
    ready: count((cluster) => cluster.member?.state === "Ready" && !cluster.hindrance?.isUnreachable),
    failed: count((cluster) => isIn(cluster, "Failed")),
    unreachable: count((cluster) => cluster.hindrance?.isUnreachable),
  };
}

function newestOf({ record }: Situation): "good" | "target" {
  return record.target ? "target" : "good";
}
