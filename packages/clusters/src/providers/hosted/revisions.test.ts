import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { bumpFor, withBump, withRevision } from "./revisions.ts";

test.each([
  [{ restored: "0" }, undefined, "1000000000"],
  [{ restored: "2" }, undefined, "4000000000"],
  [{ restored: "2", maxRevision: "9000000000" }, undefined, "9000000000"],
  [{ restored: "2", maxRevision: "9000000000" }, "8000000000", "1000000000"],
])("with %j, a snapshot from revision %s is bumped by %s", (state, from, bump) => {
  expect(bumpFor(state, from)).toBe(bump);
});

test("the bounds follow etcd in steps, and never back", () => {
  const state = withRevision({ restored: "0" }, 7_250_000_001n);
  expect(state).toEqual({ restored: "0", minRevision: "7200000000", maxRevision: "8200000000" });
  expect([withRevision(state, 7_299_999_999n), withRevision(state, 5n)]).toEqual([state, state]);
});

/** Plays rounds of writes, a snapshot and a restore, and gives etcd's last revision. */
function play(rounds: { writes: bigint; back: number; isSeen: boolean; isListed: boolean }[]): bigint {
  let [state, revision]: [Parameters<typeof bumpFor>[0], bigint] = [{ restored: "0" }, 1n];
  const snapshots: { revision: bigint; from?: string }[] = [];
  for (const { writes, back, isSeen, isListed } of rounds) {
    // Only while the operator looks on may there be more writes than the margin.
    revision += isSeen ? writes : writes % 900_000_000n;
    if (isSeen) state = withRevision(state, revision);
    snapshots.push({ revision, from: isListed ? state.minRevision : undefined });
    const snapshot = snapshots.at(-1 - (back % snapshots.length)) as (typeof snapshots)[number];
    const bump = bumpFor(state, snapshot.from);
    if (snapshot.revision + BigInt(bump) <= revision) throw new Error(`it falls back from ${revision}`);
    [state, revision] = [withBump(state, bump, snapshot.from), snapshot.revision + BigInt(bump)];
  }
  return revision;
}

test("every restore ends above the revision before it", () => {
  const writes = fc.bigInt(0n, 50_000_000_000n);
  const round = fc.record({ writes, back: fc.nat(), isSeen: fc.boolean(), isListed: fc.boolean() });
  fc.assert(
    fc.property(fc.array(round, { minLength: 1, maxLength: 20 }), (rounds) => play(rounds) > 1n),
    { seed: 1 },
  );
});

test("the most restores that a spec can number stay far within etcd's 63 bits", () => {
  const rounds = Array.from({ length: 9999 }, () => ({ writes: 1_000_000n, back: 0, isSeen: true, isListed: true }));
  expect(play(rounds)).toBeLessThan(2n ** 50n);
});
