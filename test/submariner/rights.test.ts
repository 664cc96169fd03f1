// What Submariner's programs ask for, beyond what version 0.22.0 of the package gave them.
import { beforeAll, expect, test } from "@jest/globals";
import { renderedItems } from "../support/built-in.ts";

let items;
beforeAll(async () => (items = await renderedItems("Submariner", { action: "join", joinConfig: { clusterID: "a" } })));

test.each([
  ["gateway", "Role", "", "secrets", "get list watch create update delete deletecollection"],
  ["operator", "Role", "", "secrets", "get list watch create update delete"],
  ["routeagent", "ClusterRole", "", "nodes", "get list watch update"],
  ["routeagent", "ClusterRole", "operator.tigera.io", "installations", "get update"],
])("submariner-%s has a %s for %j %s: %s", (program, kind, group, resource, verbs) => {
  const name = `submariner-${program}`;
  const find = (kind) => items.find((item) => item.kind === kind && item.metadata.name === name);
  const granted = find(kind).rules.filter(
    ({ apiGroups, resources, resourceNames }) =>
      apiGroups.includes(group) && resources.includes(resource) && !resourceNames,
  );
  expect(granted.flatMap((rule) => rule.verbs)).toEqual(verbs.split(" "));
  expect(find(`${kind}Binding`)).toMatchObject({ roleRef: { kind, name }, subjects: [{ name }] });
});
