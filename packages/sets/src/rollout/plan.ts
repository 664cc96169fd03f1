// The rollout's state machine: from the record and the clusters to the next record and the next moves. Nothing here reads.
import { withFailure, withTargetAsGood, type SetRecord, type Target } from "../revisions/record.ts";
import { releasesIn } from "../revisions/revision.ts";
import { isHeld, isIn, isInvolved, isOn, type Standing } from "./standing.ts";

export interface Policy {
  /** In order. */
  waves: string[];
  /** The first wave waits even for a cluster that is out of reach. */
  hasCanary: boolean;
  concurrency: number;
  soakMs: number;
  maxFailures: number;
  rollsBack: boolean;
  /** When the window next opens; `now` or earlier while it is open. */
  opensAt: number;
  now: number;
  /** When this operator began to watch. */
  watchingSince: number;
}

/** The wave under way, and what it waits for. */
export interface Front {
  wave: string;
  awaited: Standing[];
  soakUntil?: number;
}

export interface RolloutPlan {
  record: SetRecord;
  /** By the cluster's name, the revision that it is to be given now. */
  moves: Map<string, "good" | "target">;
  front?: Front;
}

/** After a restart, the members' statuses are old until the operator has looked at each again. */
const FRESH_AFTER_MS = 30_000;
const NAMED_FAILURES = 3;

export function planRollout(stored: SetRecord, clusters: readonly Standing[], policy: Policy): RolloutPlan {
  const judged = withVerdict(stored, clusters, policy);
  const { good, target } = judged;
  const isAhead = ({ member }: Standing): boolean => (member?.revision ?? 0) > (good?.number ?? 0);
  const offGood = clusters.filter((cluster) => cluster.good !== undefined && !isOn(cluster, "good"));

  // A new cluster and a rollback wait for no turn.
  const allGoBack = !target || (target.failure !== undefined && policy.rollsBack);
  const goesBack = (cluster: Standing): boolean => isAhead(cluster) && (allGoBack || cluster.target === cluster.good);
  const urgent = offGood.filter((cluster) => (cluster.member ? goesBack(cluster) : !cluster.hindrance));
  const moves: RolloutPlan["moves"] = new Map(urgent.map(({ name }) => [name, "good"]));

  const isInstalling = (cluster: Standing): boolean =>
    isIn(cluster, "Updating") && cluster.member?.isNew === true && isOn(cluster, "good");
  const busyOn = (revision: "good" | "target"): number =>
    clusters.filter((each) => isIn(each, "Updating") && isOn(each, revision) && !isInstalling(each) && isInvolved(each))
      .length;
  // A cluster that is unhealthy on another revision does not count against the
  // concurrency: the target may be what mends it.
  let turns = policy.concurrency - busyOn("target");
  const start = (waiting: readonly Standing[], revision: "good" | "target"): void => {
    for (const { name } of waiting) if (!moves.has(name) && turns-- > 0) moves.set(name, revision);
  };

  const progress = target && !target.failure ? advance(target, clusters.filter(isInvolved), policy) : undefined;
  const mayStart = (cluster: Standing): boolean =>
    !isOn(cluster, "target") &&
    !isHeld(cluster) &&
    !isInstalling(cluster) &&
    (policy.opensAt <= policy.now || !cluster.member);
  start(progress?.front?.awaited.filter(mayStart) ?? [], "target");
  // These clusters missed a rollout, or their own labels or Kubernetes version have changed.
  const behind = offGood.filter((cluster) => !cluster.hindrance && !isAhead(cluster) && !isOn(cluster, "target"));
  turns -= busyOn("good");
  start(inWaveOrder(behind, policy), "good");

  const record = progress ? { ...judged, target: progress.target } : judged;
  // With every cluster gone, as early in a restore, a revision that has served some is not given up for an untried one.
  const isDeserted = clusters.length === 0 && releasesIn(good).length > 0;
  if (progress?.isProven && !isDeserted)
    return { record: withTargetAsGood(record, timeOf(policy.now)), moves: new Map() };
  return { record, moves, front: progress?.front };
}

function withVerdict(record: SetRecord, clusters: readonly Standing[], { maxFailures, now }: Policy): SetRecord {
  if (!record.target || record.target.failure) return record;
  const failed = clusters.filter((each) => isInvolved(each) && isOn(each, "target") && isIn(each, "Failed"));
  if (failed.length <= maxFailures) return record;
  const causes = failed.slice(0, NAMED_FAILURES).map(({ name, member }) => `${name}: ${member?.message.slice(0, 400)}`);
  const more = failed.length > NAMED_FAILURES ? [`and ${failed.length - NAMED_FAILURES} more`] : [];
  return withFailure(record, { message: [...causes, ...more].join("; "), maxFailures }, timeOf(now));
}

interface Progress {
  target: Target;
  front?: Front;
  /** Every wave is done, and the target has been seen to work. */
  isProven?: boolean;
}

/** Finds the first wave that is not done. One that has passed is not soaked again, but it must still be healthy. */
function advance(given: Target, involved: readonly Standing[], policy: Policy): Progress {
  const { waves, hasCanary, soakMs, now, watchingSince } = policy;
  const isProof = (cluster: Standing): boolean => isOn(cluster, "target") && isIn(cluster, "Ready");
  let target = given;
  for (const [index, wave] of waves.entries()) {
    const own = involved.filter((cluster) => cluster.wave === wave);
    const hasPassed = target.passed.includes(wave);
    const waitsForAll = hasCanary && index === 0 && !hasPassed;
    const awaited = own.filter((each) =>
      isHeld(each) ? waitsForAll : !isOn(each, "target") || isIn(each, "Updating"),
    );
    if (awaited.length > 0) return { target: { ...target, healthySince: undefined }, front: { wave, awaited } };
    const proofs = own.filter(isProof);
    if (hasPassed || proofs.length === 0) continue;

    const healthySince = target.healthySince ?? timeOf(now);
    // A cluster may have been ill for a moment between two passes.
    const since = proofs.reduce(
      (last, { member }) => Math.max(last, member?.readySince ?? 0),
      Date.parse(healthySince),
    );
    const soakUntil = Math.max(since + soakMs, watchingSince + Math.min(soakMs, FRESH_AFTER_MS));
    if (soakMs > 0 && now < soakUntil)
      return { target: { ...target, healthySince }, front: { wave, awaited, soakUntil } };
    target = { ...target, healthySince: undefined, passed: [...target.passed, wave] };
  }
  return { target: { ...target, healthySince: undefined }, isProven: involved.length === 0 || involved.some(isProof) };
}

function inWaveOrder(clusters: readonly Standing[], { waves }: Policy): Standing[] {
  return clusters.toSorted((a, b) => waves.indexOf(a.wave) - waves.indexOf(b.wave));
}

function timeOf(ms: number): string {
  return new Date(ms).toISOString();
}
