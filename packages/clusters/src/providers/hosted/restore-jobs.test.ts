import { expect, test } from "@jest/globals";
import { afterRestore, restoreCommand } from "./restore-jobs.ts";
import { settingsOf } from "./spec.ts";

test.each([
  ["etcdctl", "3.5.21-0", undefined, "etcdctl", "3.5.21-0"],
  ["etcdctl", "3.6.11-0", undefined, "etcdutl", "3.6.11-0"],
  ["etcdutl", "3.6.11-0", "3.5.32-0", "etcdctl", "3.5.32-0"],
  ["/bin/etcdctl", "v3.7.1", undefined, "/bin/etcdutl", "v3.7.1"],
  ["etcdutl", "own", undefined, "etcdutl", "own"],
])("%s in etcd %s, held at %s, becomes %s in %s", (program, tag, heldTag, expectedProgram, expectedTag) => {
  const container = { image: `example.com/etcd:${tag}`, command: [program, "--bump-revision=1", "--mark-compacted"] };
  const spec = { template: { spec: { containers: [container] } } };
  const job = { apiVersion: "batch/v1", kind: "Job", metadata: { name: "restore-0" }, spec };
  restoreCommand({ kind: "Job" }, "7", heldTag)([{ origin: job, object: job }]);
  expect(container).toEqual({
    image: `example.com/etcd:${expectedTag}`,
    command: [expectedProgram, "--bump-revision=7", "--mark-compacted"],
  });
});

test.each([
  ["new.db", "1000000000", "6000000000"],
  ["old", "6000000000", "6000000000"],
  ["old", "$(RESTORED)000000000", "3000000000"],
])("after a restore of %s with the bump %s, etcd has reached %s", (snapshot, bump, minRevision) => {
  const settings = settingsOf({ provider: "Hosted", hosted: { restore: { snapshot, number: 3 } } });
  const snapshots = "new 2030-01-02T00:00:00Z 5000000000\nold 2030-01-01T00:00:00Z\n";
  const state = { restored: "2", maxRevision: "6000000000", snapshots };
  expect(afterRestore(state, settings, bump)).toMatchObject({ restored: "3", minRevision });
});
