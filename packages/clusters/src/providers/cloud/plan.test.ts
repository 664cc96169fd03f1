import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { partsOf } from "../../core/versions.ts";
import { nextChange } from "./plan.ts";

const pool = (version, more) => ({ name: "a", version, size: 2, ...more });

test.each([
  ["nothing is asked", {}, "1.33.5", pool("1.31.1"), undefined],
  ["a newer patch is not asked", { kubeVersion: "1.33" }, "1.33.5", pool("1.33.1"), undefined],
  ["the cloud has gone ahead", { kubeVersion: "1.32.9" }, "1.33.5", pool("1.33.1"), undefined],
  ["a patch is asked", { kubeVersion: "v1.33.6" }, "1.33.5-gke.1", pool("1.33.5-gke.1"), { version: "1.33.6" }],
  ["a pool follows", { kubeVersion: "1.33" }, "1.33.5-gke.1", pool("1.32.1"), { pool: "a", version: "1.33.5-gke.1" }],
  ["a pool stops at the spec", { kubeVersion: "1.33" }, "1.34.1", pool("1.32.1"), { pool: "a", version: "1.33" }],
  ["a pool catches up first", { kubeVersion: "1.34" }, "1.33.5", pool("1.32.1"), { pool: "a", version: "1.33.5" }],
  [
    "sizes first",
    { kubeVersion: "1.34", nodePools: [{ name: "a", size: 0 }] },
    "1.33",
    pool("1.33"),
    { pool: "a", size: 0 },
  ],
])("%s", (_, wanted, version, only, change) => {
  expect(nextChange(wanted, { version }, [only])).toEqual(change);
});

test("every fault is named at once", () => {
  const wanted = { kubeVersion: "1.35", nodePools: ["a", "b"].map((name) => ({ name, size: 1 })) };
  expect(() => nextChange(wanted, { version: "1.33.1" }, [pool("1.33.1", { autoscaled: true })])).toThrow(
    /go to 1.34 first\n.*autoscaler sizes the pool a.*\n.*no pool b; it has: a$/,
  );
});

test("an upgrade ends, takes nothing down or past the spec, and puts no pool ahead of the control plane", () => {
  const minorOf = ({ version }) => partsOf(version).minor;
  const lags = fc.array(fc.integer({ min: 0, max: 3 }), { maxLength: 4 });
  const property = fc.property(lags, fc.integer({ min: 30, max: 34 }), (behind, asked) => {
    const plane = { version: "1.33.4" };
    const pools = behind.map((lag, at) => ({ name: `p${at}`, version: `1.${33 - lag}.2` }));
    for (let steps = 0, change; (change = nextChange({ kubeVersion: `1.${asked}` }, plane, pools)); steps++) {
      const part = pools.find(({ name }) => name === change.pool) ?? plane;
      expect(minorOf(change)).toBeGreaterThan(minorOf(part));
      expect(minorOf(change)).toBeLessThanOrEqual(part === plane ? asked : Math.min(asked, minorOf(plane)));
      expect(steps).toBeLessThanOrEqual(2 * pools.length);
      part.version = change.version;
    }
    expect([plane, ...pools].filter((part) => minorOf(part) < asked)).toEqual([]);
  });
  fc.assert(property, { seed: 9, numRuns: 200 });
});

test.each([
  ["follow the control plane", "1.33"],
  ["catch up before it", "1.34"],
])("of the pools that %s, one that the cloud cannot upgrade comes last, and says why", (_, kubeVersion) => {
  const next = (...pools) => nextChange({ kubeVersion }, { version: "1.33" }, pools);
  const stuck = pool("1.32", { upgradeError: () => "it is custom" });
  expect(next(stuck, pool("1.32", { name: "b" }))).toEqual({ pool: "b", version: "1.33" });
  expect(() => next(stuck)).toThrow("spec.kubeVersion: the pool a cannot go to 1.33: it is custom");
});
