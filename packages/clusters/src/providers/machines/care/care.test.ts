import { describe, expect, test } from "@jest/globals";
import { DAY_MS, canBeHealthy, expiredNotice, hashOfHosts, isCheckDue, nextUrgent } from "./expiry.ts";
import { isRenewalDue, reportedTime, timeText, warningsOf } from "./expiry.ts";
import { scheduleFault } from "./schedule.ts";
import { isSnapshotDue, listSnapshots, snapshotFault, snapshotName } from "./snapshots.ts";

const now = Date.UTC(2030, 0, 1, 12, 30);
const inDays = (days) => timeText(now + days * DAY_MS);
const ago = (hours) => inDays(-hours / 24);
const ROLES = { m: "master", n: "node", e: "etcd" };

/** From the days that each host has left, such as `{ m1: 10 }` for a master. */
function clusterOf(days, { policy = "Renew", check } = {}) {
  const hosts = Object.entries(days).map(([ip, left]) => ({
    ip,
    role: ROLES[ip[0]],
    certificatesExpireAt: inDays(left),
  }));
  return {
    ...{ hosts, now, etcd: Object.keys(days).filter((ip) => ip.includes("e")) },
    settings: { policy, renewBefore: "720h" },
    check: { time: ago(0), asked: "a", found: hashOfHosts(hosts), ...check },
  };
}

describe("certificates", () => {
  test.each([
    ["just read", 300, {}, {}, false],
    ["read a day ago", 300, { time: ago(24) }, { idle: false }, true],
    ["changed by other work", 300, { found: "other" }, {}, true],
    ["still being changed", 300, { found: "other" }, { idle: false }, false],
    ["failed just now", 300, { error: "x" }, {}, false],
    ["failed an hour ago", 300, { error: "x", time: ago(1) }, {}, true],
    ["failed, and asked again", 300, { error: "x" }, { asked: "b" }, true],
    ["expiring, and asked again", 10, {}, { asked: "b" }, true],
    ["sound, and the spec has changed", 300, {}, { asked: "b" }, false],
  ])("a reading is due or not: %s", (_, m1, check, pass, due) => {
    expect(isCheckDue(clusterOf({ m1 }, { check }), { asked: "a", idle: true, ...pass })).toBe(due);
  });

  test("masters are due at renewBefore, and workers two days later", () => {
    const all = clusterOf({ m1: 31, m2: 30, n1: 29, n2: 28 });
    expect(all.hosts.filter((host) => isRenewalDue(all, host)).map(({ ip }) => ip)).toEqual(["m2", "n2"]);
  });

  test.each([
    [{ m1: 20, n1: 4 }, {}, undefined],
    [{ m1: 20, n1: 2 }, {}, "n1"],
    [{ n1: -9, m1: 1, m2: -1 }, {}, "m2"],
    [{ m1: -1, "n-etcd": -1 }, {}, "n-etcd"],
    [{ m1: 300, e1: 20 }, {}, "e1"],
    [{ m1: -1, m2: -1 }, { check: { missed: ["m1"] } }, "m2"],
    [{ m1: -1 }, { policy: "Warn" }, undefined],
  ])("of %j with %j, %s is renewed without the API server", (days, options, ip) => {
    expect(nextUrgent(clusterOf(days, options))?.ip).toBe(ip);
  });

  test.each([
    [{ m1: -1, m2: 2, n1: -1 }, [], true],
    [{ m1: -1, m2: -1 }, [], false],
    [{ m1: -1, e1: -1 }, [], false],
    [{ m1: -1, m2: -1 }, ["m2"], true],
  ])("the first of %j, with %j missed, is awaited: %s", (days, missed, awaited) => {
    const all = clusterOf(days, { check: { missed } });
    expect(canBeHealthy(all, all.hosts[0])).toBe(awaited);
  });

  test.each([
    [36, 366, {}, []],
    [35, 366, {}, ["CertificatesExpiring"]],
    [300, 365, {}, ["AuthorityExpiring"]],
    [300, 999, { error: "x" }, ["CertificatesUnread"]],
    [300, 999, { time: ago(49) }, ["CertificatesUnread"]],
  ])("with %d days left, a CA with %d and the reading %j, the warnings are %j", (m1, ca, check, reasons) => {
    expect(warningsOf(clusterOf({ m1 }, { check }), inDays(ca)).map(({ reason }) => reason)).toEqual(reasons);
  });

  test("an expiry names its hosts and its time", () => {
    expect(expiredNotice(clusterOf({ m1: 1 }))).toBeUndefined();
    expect(expiredNotice(clusterOf({ m1: 0, m2: 1, n1: -1 })).message).toMatch(
      `on m1, n1 have expired, the first at ${inDays(-1)}`,
    );
  });

  test("only seconds are taken for a time", () => {
    const times = ["86400", "", "soon", "9".repeat(20), undefined].map(reportedTime);
    expect(times).toEqual(["1970-01-02T00:00:00Z", undefined, undefined, undefined, undefined]);
  });
});

describe("snapshots", () => {
  const settings = { schedule: "0 */6 * * *" };

  test.each([
    [undefined, true, undefined],
    [{ time: ago(0.4) }, false, undefined],
    [{ time: ago(0.4), asked: "b" }, false, undefined],
    [{ time: ago(1) }, true, undefined],
    [{ time: ago(7) }, true, "SnapshotOverdue"],
    [{ time: ago(0.1), error: "x" }, false, "SnapshotFailed"],
    [{ time: ago(0.1), error: "x", asked: "b" }, true, "SnapshotFailed"],
    [{ time: ago(0.25), error: "x" }, true, "SnapshotFailed"],
  ])("at 12:30, after %j, due is %s and the fault is %s", (attempt, due, reason) => {
    const last = attempt && { asked: "a", ...attempt };
    expect([isSnapshotDue(settings, last, "a", now), snapshotFault(settings, last, now)?.reason]).toEqual([
      due,
      reason,
    ]);
  });

  test("the list follows what members report, keeps a silent one's, and drops those of a host that has left", () => {
    const [older, old, fresh] = [2, 1, 0].map((days) => snapshotName(now - days * DAY_MS));
    const known = [
      { name: old, hosts: ["a", "b", "gone"] },
      { name: older, hosts: ["a", "gone"] },
    ];
    expect(listSnapshots(known, new Map(Object.entries({ a: [fresh, "junk", old], b: undefined })))).toEqual([
      { name: "20300101T123000Z", time: inDays(0), hosts: ["a"] },
      { name: old, time: inDays(-1), hosts: ["a", "b"] },
    ]);
  });

  test.each([
    ["@daily", undefined],
    ["0 2 * * sat", undefined],
    ["61 * * * *", expect.stringContaining("61")],
    ["0 0 31 2 *", "it never comes"],
  ])("the schedule %s has the fault %s", (schedule, fault) => {
    expect(scheduleFault(schedule)).toEqual(fault);
  });
});
