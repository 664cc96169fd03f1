import { expect, test } from "@jest/globals";
import { drawTree } from "./tree.ts";

const summary = (kind, name, more) => ({
  ...{ apiVersion: "addons.x-k8s.io/v1alpha1", kind, namespace: "hub", name, version: "1.0.0", state: "Ready" },
  ...{ messages: [], dependsOn: [], objects: [], ...more },
});
const member = (cluster, wave, more, set = "dns") =>
  summary("Addon", `${cluster}-${set}`, { member: { set, cluster, wave, revision: 1 }, ...more });

test("a set of 1,000 clusters is drawn by wave in a few lines, with the troubled ones first and no line twice", () => {
  const waves = [
    { name: "canary", state: "Soaking", soakUntil: "noon", clusters: 1, updated: 1, ready: 1 },
    { name: "empty", state: "Complete", clusters: 0 },
    { name: "rest", state: "Pending", clusters: 999, updated: 0, ready: 997, failed: 1 },
  ];
  const problems = [
    { cluster: "zed", wave: "rest", reason: "Unhealthy", message: "it is ill" },
    { cluster: "new", wave: "rest", reason: "InvalidClusterValue", message: "no such\x1b label" },
  ];
  const messages = ["revision 2, wave canary: healthy", ...problems.map((each) => `${each.cluster}: ${each.message}`)];
  const all = [
    member("ant", "canary"),
    ...Array.from({ length: 997 }, (_, index) => member(`c${index}`, "rest")),
    member("zed", "rest", { state: "Stalled", reason: "Unhealthy", messages: ["it is ill"] }),
    summary("AddonSet", "dns", { state: "Waiting", reason: "Soaking", messages, rollout: { waves, problems } }),
    member("ant", "rest", {}, "gone"),
  ];
  expect(
    drawTree(all, { colour: false })
      .replace(/(?<=\w) {2,}/g, " ")
      .split("\n"),
  ).toEqual([
    "hub",
    "├─ … AddonSet/dns 1.0.0 Waiting: Soaking",
    "│  ├─ revision 2, wave canary: healthy",
    "│  ├─ wave canary: Soaking until noon (1/1 updated, 1 ready)",
    "│  │  └─ ✔ Addon/ant-dns 1.0.0 Ready revision 1",
    "│  └─ wave rest: Pending (0/999 updated, 997 ready, 1 failed)",
    "│     ├─ ✘ Addon/zed-dns 1.0.0 Stalled: Unhealthy revision 1",
    "│     │  └─ it is ill",
    "│     ├─ new: no such label",
    ...[0, 1, 2].map((index) => `│     ├─ ✔ Addon/c${index}-dns 1.0.0 Ready revision 1`),
    "│     └─ and 994 more, all Ready",
    "└─ ✔ Addon/ant-gone 1.0.0 Ready revision 1",
    "",
  ]);
  expect(drawTree(all, { colour: false, clusters: Infinity }).match(/Addon\//g)).toHaveLength(1000);
});

test("a set that is Ready with no cluster says so", () => {
  const set = summary("AddonSet", "dns", { ready: true, rollout: { waves: [{ name: "rest", clusters: 0 }] } });
  expect(drawTree([set], { colour: false })).toMatch(/Ready\n +└─ spec.clusterSelector matches no cluster of this/);
});
