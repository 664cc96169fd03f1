import { expect, test } from "@jest/globals";
import { k3s } from "../installers/k3s.ts";
import { MachineStates } from "../state/states.ts";
import { configure, installedSettings } from "./configure.ts";
import { nextHost } from "./roll.ts";

const ROLES = { n1: "node", m1: "master", m2: "master", n2: "node", e1: "edge" };
const KUBELET = { kubelet: { maxPods: 50 } };
const SERVER = { apiServer: { certSANs: ["api.example.com"] } };

/** Hosts that joined with no settings. */
function contextOf(settings, files = []) {
  const machines = Object.entries(ROLES).map(([ip, role]) => ({ ip, role, stage: "Joined" }));
  const lists = ["master", "node", "edge"].map((role) => [`${role}List`, machines.filter((one) => one.role === role)]);
  const step = { resource: { status: { machines } }, spec: { ...Object.fromEntries(lists), ...settings }, report() {} };
  return { step, controlPlane: { installer: k3s, cas: { "ca.key": "key" } }, states: new MachineStates(step), files };
}

function rollOut(context, down = []) {
  const steps = [];
  for (;;) {
    const next = nextHost(context, { isReady: ({ ip }) => !down.includes(ip) }, configure);
    if (typeof next !== "object") return [...steps, ...(next ? [next.replace(/.*: /, "waits for ")] : [])];
    context.states.set([next], configure.begun(context, next));
    context.states.set([next], configure.done(context, next));
    steps.push(next.ip);
  }
}

test.each([
  [{}, [], []],
  [{ kubelet: {}, apiServer: { extraArgs: [], files: [] }, k3s: { disable: [] } }, [], []],
  [SERVER, [], ["m1", "m2"]],
  [{ k3s: { disable: ["traefik"] } }, [], ["m1", "m2"]],
  [KUBELET, [], ["m1", "m2", "n1", "n2"]],
  [KUBELET, ["n1"], ["m1", "m2", "n2", "waits for host n1"]],
  [KUBELET, ["m2"], ["waits for host m2"]],
])("%j, with %j down, reaches %j", (settings, down, steps) => {
  expect(rollOut(contextOf(settings), down)).toEqual(steps);
});

test("a file's content is a setting, whose digest differs from cluster to cluster", () => {
  const context = contextOf({}, [{ name: "a", content: "1" }]);
  rollOut(context);
  context.files = [{ name: "a", content: "2" }];
  expect(rollOut(context)).toEqual(["m1", "m2"]);
  context.controlPlane.cas = { "ca.key": "another" };
  expect(rollOut(context)).toEqual(["m1", "m2"]);
});

test("a master that joins beside others that are behind gets its own turn, and so does a second attempt", () => {
  const context = contextOf({ ...SERVER, ...KUBELET });
  const joining = (stage) => installedSettings(context, { role: "master", stage });
  expect(joining("Checked")).toEqual({ apiServer: "unknown", kubelet: expect.not.stringMatching("unknown") });
  rollOut(context);
  expect(joining("Checked")).toEqual(context.states.masters[0].settings);
  expect(joining("Joining")).toEqual({ apiServer: "unknown", kubelet: "unknown" });
});
