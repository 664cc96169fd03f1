import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { concurrencyOf } from "./concurrency.ts";
import { planRollout } from "./plan.ts";
import { problemOf, statusOf } from "./report.ts";

const NOW = Date.parse("2030-01-01T00:00:00Z");
const HOUR = 3_600_000;
const revision = (number) => ({ number, config: {}, releases: { any: { version: `${number}` } }, values: {} });
const recordWith = (target = {}) => ({
  ...{ good: revision(1), target: { ...revision(2), passed: [], ...target } },
  ...{ failed: [], history: [{ number: 2, result: "Progressing", startedAt: "" }] },
});
const policyWith = (more) => ({
  ...{ waves: ["canary", "rest"], hasCanary: true, concurrency: 2, soakMs: 0, maxFailures: 0, rollsBack: true },
  ...{ opensAt: NOW, now: NOW, watchingSince: 0, ...more },
});

/** Such as `new Failed`, `old Ready down` or `absent`. The first cluster is the canary. */
function clustersOf(states) {
  return states.map((text, index) => {
    const [hash, state, ...marks] = text.split(" ");
    const number = { older: 0, old: 1, new: 2 }[hash];
    return {
      ...{ name: "abcdefgh"[index] ?? `c${index}`, wave: index === 0 ? "canary" : "rest" },
      ...{ good: "old", target: marks.includes("same") ? "old" : marks.includes("unfit") ? undefined : "new" },
      hindrance: marks.includes("down")
        ? { reason: "ClusterUnreachable", message: "", isUnreachable: true }
        : undefined,
      error: marks.includes("unfit") ? { reason: "InvalidClusterValue", message: "" } : undefined,
      member:
        hash === "absent"
          ? undefined
          : { hash, state, revision: number, reason: "Why", message: "why", isNew: marks.includes("first") },
    };
  });
}

function planOf(states, policy, target) {
  const [clusters, whole] = [clustersOf(states), policyWith(policy)];
  const plan = planRollout(recordWith(target), clusters, whole);
  const moves = [...plan.moves].map(([name, to]) => `${name}:${to}`).sort();
  const end = !plan.record.target ? "Complete" : problemOf({ ...plan, clusters, policy: whole }).reason;
  return [...moves, end].join(" ");
}

const OLD = "old Ready";
const NEW = "new Ready";

test.each([
  ["the canary goes first", [OLD, OLD, OLD], {}, "a:target Progressing"],
  ["and alone", ["new Updating", OLD, OLD], {}, "Progressing"],
  ["then the rest, within the limit", [NEW, OLD, OLD, OLD], {}, "b:target c:target Progressing"],
  ["a cluster at work takes a turn", [NEW, "new Updating", OLD, OLD], {}, "c:target Progressing"],
  [
    "one that is ill on another revision takes none",
    [OLD, "older Updating"],
    { concurrency: 1 },
    "a:target Progressing",
  ],
  ["all done", [NEW, NEW, NEW], {}, "Complete"],
  ["a failure takes back all that were reached", [NEW, "new Failed", OLD], {}, "a:good b:good RollingBack"],
  ["also one that is down", [NEW, "new Failed", "new Ready down"], {}, "a:good b:good c:good RollingBack"],
  ["or halts", [NEW, "new Failed", OLD], { rollsBack: false }, "Halted"],
  ["a failure within the budget", [NEW, "new Failed", OLD], { maxFailures: 1 }, "c:target Progressing"],
  ["a failure on the old revision is none", [NEW, "old Failed"], {}, "b:target Progressing"],
  ["nor is that of a cluster which gets no change", [NEW, "old Failed same"], {}, "Complete"],
  ["a revision that works nowhere is never good", ["new Failed", "new Failed"], { maxFailures: 2 }, "ClustersFailed"],
  ["nor one that has reached no cluster", ["old Ready same", "old Ready unfit"], {}, "ClustersSkipped"],
  ["a canary that is down holds all", ["old Ready down", OLD], {}, "CanaryWaiting"],
  ["even if it was Ready", ["new Ready down", OLD], {}, "CanaryWaiting"],
  ["so does one that waits for a node", ["new Blocked", OLD], {}, "CanaryWaiting"],
  ["and one that lacks a label", ["old Ready unfit", OLD], {}, "CanaryWaiting"],
  ["with no waves, there is no canary", ["old Ready down", OLD], { hasCanary: false }, "b:target Progressing"],
  ["a later one that is down holds nothing", [NEW, "old Ready down", NEW], {}, "Complete"],
  ["and takes no turn", [NEW, "new Updating down", OLD, OLD], {}, "c:target d:target Progressing"],
  ["a new cluster gets the good revision", ["new Updating", "absent"], { concurrency: 1 }, "b:good Progressing"],
  ["and gets healthy on it first", [NEW, "old Updating first"], {}, "Progressing"],
  ["one that was away catches up", ["new Updating", "older Ready"], {}, "b:good Progressing"],
  ["a closed window", [NEW, OLD], { opensAt: NOW + HOUR }, "WaitingForWindow"],
  ["holds no rollback", ["new Failed", OLD], { opensAt: NOW + HOUR }, "a:good RollingBack"],
  [
    "nor the way back from a revision that is given up",
    ["new Ready same"],
    { opensAt: NOW + HOUR },
    "a:good WaitingForWindow",
  ],
  ["a soak", [NEW, OLD], { soakMs: HOUR }, "Soaking"],
])("%s", (_name, states, policy, expected) => {
  expect(planOf(states, policy)).toBe(expected);
});

test("with no cluster left, an untried revision does not become the good one", () => {
  const goodOf = (record) => planRollout(record, [], policyWith()).record.good.number;
  expect([goodOf(recordWith()), goodOf({ ...recordWith(), good: undefined })]).toEqual([1, 2]);
});

test("a soak counts from health, begins again after an illness, and is not repeated", () => {
  const [soak, healthySince] = [{ soakMs: HOUR }, new Date(NOW - HOUR).toISOString()];
  expect(planOf([NEW, OLD], soak, { healthySince })).toBe("b:target Progressing");
  expect(planOf([NEW, OLD], { ...soak, watchingSince: NOW }, { healthySince })).toBe("Soaking");
  expect(planOf(["new Ready down", OLD], soak, { passed: ["canary"] })).toBe("b:target Progressing");
  expect(planOf(["new Updating", OLD], soak, { passed: ["canary"] })).toBe("Progressing");

  const plan = (clusters) => planRollout(recordWith({ healthySince }), clusters, policyWith(soak));
  expect(plan(clustersOf(["new Updating", OLD])).record.target.healthySince).toBeUndefined();
  const recovered = clustersOf([NEW, OLD]);
  recovered[0].member.readySince = NOW - 1000;
  expect(plan(recovered).front.soakUntil).toBe(NOW - 1000 + HOUR);
});

test.each([
  ["25%", 3, 1],
  ["25%", 1000, 250],
  [3, 2, 3],
  ["100%", 7, 7],
  ...["0%", "101%", 0, -1, "1.5", "half", ""].map((bad) => [bad, 10, undefined]),
])("maxConcurrent %j of %d clusters is %j", (setting, clusters, expected) => {
  expect(concurrencyOf(setting, clusters)).toBe(expected);
});

test("in any order of events, a rollout keeps its limit and its waves, and ends with all clusters on one revision", () => {
  const fleet = fc.array(fc.record({ isBad: fc.nat(9).map((n) => n === 0) }), { minLength: 1, maxLength: 12 });
  const property = fc.property(
    fleet,
    fc.integer({ min: 1, max: 4 }),
    fc.infiniteStream(fc.nat()),
    (fates, concurrency, dice) => {
      const clusters = clustersOf(fates.map(() => OLD));
      const busy = () => clusters.filter(({ member }) => member.state === "Updating");
      let record = recordWith();
      for (let moved = true; record.target && (moved || busy().length > 0);) {
        const [done] = busy().slice(dice.next().value % (busy().length || 1));
        if (done)
          done.member.state = done.member.hash === "new" && fates[clusters.indexOf(done)].isBad ? "Failed" : "Ready";
        const plan = planRollout(JSON.parse(JSON.stringify(record)), clusters, policyWith({ concurrency }));
        for (const cluster of clusters.filter(({ name }) => plan.moves.has(name))) {
          const to = plan.moves.get(cluster.name);
          if (to === "target" && cluster.wave === "rest")
            expect(clusters[0].member).toMatchObject({ hash: "new", state: "Ready" });
          Object.assign(cluster.member, { hash: cluster[to], revision: plan.record[to].number, state: "Updating" });
        }
        [record, moved] = [plan.record, plan.moves.size > 0];
        expect(busy().filter(({ member }) => member.hash === "new").length).toBeLessThanOrEqual(concurrency);
      }
      const hash = fates.some(({ isBad }) => isBad) ? "old" : "new";
      expect(clusters.map(({ member }) => `${member.hash} ${member.state}`)).toEqual(fates.map(() => `${hash} Ready`));
      expect(record.good.number).toBe(hash === "old" ? 1 : 2);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the status of 1,000 failed clusters is small", () => {
  const clusters = clustersOf(Array(1000).fill("new Failed"));
  for (const { member } of clusters) member.message = "x".repeat(5000);
  const policy = policyWith({ rollsBack: false });
  const situation = { ...planRollout(recordWith(), clusters, policy), clusters, policy };
  expect(statusOf(situation)).toMatchObject({ clusters: 1000, failed: 1000 });
  expect(JSON.stringify([statusOf(situation), problemOf(situation).message]).length).toBeLessThan(25_000);
});

test.each([
  [{}, "revision 2 (2), wave canary: "],
  [{ releases: {} }, "revision 2, wave canary: "],
])("a revision is named with the versions that it has (%#)", (target, start) => {
  const [clusters, policy] = [clustersOf(["old Ready unfit", OLD]), policyWith()];
  const plan = planRollout(recordWith(target), clusters, policy);
  expect(problemOf({ ...plan, clusters, policy }).message).toContain(start);
});
