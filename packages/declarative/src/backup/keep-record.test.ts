import { expect, test } from "@jest/globals";
import { defineAddon } from "../kind/define.ts";
import { mayFollow } from "./keep-record.ts";
import { RECORD } from "./record.ts";

const kind = defineAddon({ group: "example.com", kind: "Web", package: "web", reach: "namespace" });
const web = { apiVersion: "apps/v1", kind: "Deployment", namespace: "shop", name: "web" };
const claim = { apiVersion: "v1", kind: "PersistentVolumeClaim", namespace: "shop", name: "data" };
const status = { version: "2.0.0", inventory: [web] };
const metadata = { name: "web", namespace: "shop", annotations: { [RECORD]: "old" } };
const resource = { metadata, status: { ...status, version: "1.0.0" } };

test.each([
  ["a small addon's new version", {}, true],
  ["a status that is stored already", { resource: { metadata, status } }, false],
  ["an addon with data", { status: { ...status, inventory: [web, claim] } }, false],
  ["a chart", { status: { ...status, chartRelease: {} } }, false],
  ["an addon that waits for approval", { resource: { ...resource, spec: { upgrade: { approval: "Manual" } } } }, false],
  ["an addon in another cluster", { resource: { ...resource, spec: { cluster: {} } } }, false],
  ["a kind with steps", { kind: { ...kind, steps: [{}] } }, false],
])("whether the record of %s may wait", (_, change, expected) => {
  expect(mayFollow({ kind, resource, status, ...change })).toBe(expected);
});
