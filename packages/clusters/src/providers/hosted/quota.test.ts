import { expect, test } from "@jest/globals";
import { quotaFor, raisedQuota } from "./quota.ts";

const MIB = 2 ** 20;

test.each([
  ["24Mi", 4],
  ["1536Mi", 256],
  ["7Gi", 2048],
  ["10Gi", 3072],
  ["1T", 8192],
])("a volume of %s has a quota of %d MiB", (size, quota) => {
  expect(quotaFor(size)).toBe(quota * MIB);
});

const claim = (asked: string, given?: string) => ({
  ...{ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "data" } },
  spec: { resources: { requests: { storage: asked } } },
  status: { capacity: { storage: given } },
});

test.each([
  ["follows the smallest volume", 1024, [claim("10Gi", "10Gi"), claim("7Gi", "7Gi")], 2048],
  ["waits until a volume has grown", 1024, [claim("10Gi", "4Gi")], 1024],
  ["ignores a volume's being larger than asked", 1024, [claim("4Gi", "10Gi")], 1024],
  ["waits for every claim", 1024, [claim("10Gi", "10Gi"), claim("10Gi"), undefined], 1024],
  ["never falls", 3072, [claim("4Gi", "4Gi")], 3072],
  ["keeps etcd's default, where the cluster has run with that", undefined, [claim("4Gi", "4Gi")], 2048],
])("the quota %s", (_, before, claims, after) => {
  expect(raisedQuota(before === undefined ? undefined : String(before * MIB), claims)).toBe(String(after * MIB));
});
