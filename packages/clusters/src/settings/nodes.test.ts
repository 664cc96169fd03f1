import { expect, test } from "@jest/globals";
import { nodePatch, taintsOf } from "./nodes.ts";

const [LABELS, TAINTS] = ["addons.x-k8s.io/labels", "addons.x-k8s.io/taints"];
const taint = (key, value?, effect = "NoSchedule") => ({ key, ...(value && { value }), effect });
const node = ({ labels, annotations, taints }) => ({
  metadata: { name: "one", resourceVersion: "7", labels, annotations },
  spec: { taints },
});

test.each([
  ["has only others'", { labels: { a: "1" }, taints: [taint("a")] }, {}],
  ["has what is asked", { labels: { a: "" }, annotations: { [LABELS]: "a" } }, { labels: { a: "" } }],
  [
    "has a taint without its empty value",
    { taints: [taint("b"), { ...taint("a"), timeAdded: "then" }], annotations: { [TAINTS]: "a:NoSchedule" } },
    { taints: [{ ...taint("a"), value: "" }] },
  ],
])("a Node that %s is left alone", (_, live, wanted) => {
  expect(nodePatch(node(live), wanted)).toBeUndefined();
});

test("only what chandler has set is removed, and a changed value is put back", () => {
  const live = node({
    labels: { old: "1", kept: "edited", theirs: "1" },
    taints: [taint("old"), taint("old", "", "NoExecute"), taint("kept", "edited")],
    annotations: { [LABELS]: "kept,old", [TAINTS]: "kept:NoSchedule,old:NoSchedule" },
  });
  expect(nodePatch(live, { labels: { kept: "1" }, taints: [taint("kept", "1")] })).toEqual({
    metadata: {
      resourceVersion: "7",
      labels: { old: null, kept: "1" },
      annotations: { [LABELS]: "kept", [TAINTS]: "kept:NoSchedule" },
    },
    spec: { taints: [taint("old", "", "NoExecute"), taint("kept", "1")] },
  });
});

test("a taint from registration becomes chandler's, so that it can be removed later", () => {
  const { metadata, spec } = nodePatch(node({ taints: [taint("a")] }), { taints: [taint("a")] });
  expect([metadata.annotations[TAINTS], spec.taints]).toEqual(["a:NoSchedule", [taint("a")]]);
});

test("taints are written as a kubelet reads them", () => {
  const spec = { nodeList: [{ ip: "192.0.2.1", taints: [taint("a", "1"), taint("b", "", "NoExecute")] }] };
  expect([taintsOf(spec, "192.0.2.1"), taintsOf(spec, "192.0.2.2")]).toEqual([["a=1:NoSchedule", "b:NoExecute"], []]);
});
