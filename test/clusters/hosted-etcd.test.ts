// A hosted cluster's etcd and its Jobs, as the operator renders them, on the real etcd 3.5 and 3.6. It runs only where
// both are at hand; see support/etcd-releases.ts. Each test goes on from the one before.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { refOf } from "@chandler/object";
import { finishRollout, freePort } from "@chandler/testkit";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { execa } from "execa";
import { etcdProgram } from "../support/etcd-releases.ts";
import { LocalNode } from "../support/node.ts";
import { object, secret } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const SLOW_MS = 60_000;
const MEMBERS = [0, 1, 2].map((index) => `main-etcd-${index}`);
const MIB = 2 ** 20;

const hasBoth = ["3.5", "3.6"].every((minor) => etcdProgram("etcd", minor));
if (!hasBoth) console.warn("skipping the tests on real etcd 3.5 and 3.6; list their folders in CHANDLER_ETCD");

/** Only says that the Deployments run. */
class EtcdNode extends LocalNode {
  async roll(workload) {
    if (workload.kind === "StatefulSet") return super.roll(workload);
    if (workload.status.observedGeneration !== workload.metadata.generation)
      await finishRollout(this.client, refOf(workload));
  }
}

(hasBoth ? describe : describe.skip)("on real etcd", () => {
  let node, cluster;
  afterAll(() => node?.stop());
  const world = useWorld({ rollouts: false, extraRights: false });

  const fire = async (name) => node.fire(await cluster.object(object("batch/v1", "CronJob", `main-${name}`)));
  const patiently = (work) =>
    until(work, SLOW_MS).catch((error) => {
      throw new Error(`${error.message}\n${node.report()}`);
    });

  async function etcdctl(args, options = {}) {
    const ports = await Promise.all(MEMBERS.map((pod) => node.portOf(pod, 2379)));
    const env = {
      ETCDCTL_ENDPOINTS: ports.map((port) => `https://127.0.0.1:${port}`).join(),
      ETCDCTL_CACERT: join(node.folder, "etcd-ca.crt"),
      ETCDCTL_CERT: join(node.folder, "etcd-client.crt"),
      ETCDCTL_KEY: join(node.folder, "etcd-client.key"),
    };
    return execa(etcdProgram("etcdctl", "3.5"), args, { env, ...options });
  }
  const json = async (...args) => JSON.parse((await etcdctl([...args, "-w", "json"])).stdout);
  const put = async (value) => (await json("put", "mark", value)).header.revision;
  const mark = async () => (await etcdctl(["get", "mark", "--print-value-only"])).stdout;
  const members = async () => (await json("endpoint", "status")).map(({ Status }) => Status);

  beforeAll(async () => {
    const port = await freePort();
    const hosted = { replicas: 1, etcd: { members: 3, size: "24Mi" }, host: "127.0.0.1", port };
    // In place of a quarter of an hour.
    const sooner = [
      { op: "add", path: "/spec/template/spec/containers/0/command/-", value: "--auto-compaction-retention=2s" },
    ];
    const patches = [{ target: { kind: "StatefulSet" }, patch: JSON.stringify(sooner) }];
    cluster = await world.create("KubernetesCluster", { provider: "Hosted", kubeVersion: "1.35.7", hosted });
    await cluster.status({ state: expect.objectContaining({ etcd: "1.35.7" }) });
    await cluster.update({ patches });
    await until(async () => expect((await cluster.get()).status.appliedGeneration).toBe(2));
    node = new EtcdNode(world.client, cluster.namespace, port);
    await cluster.status({ state: expect.objectContaining({ settled: "1.35.7" }) }, SLOW_MS);
    for (const [name, keys] of [
      ["authorities", ["etcd-ca.crt"]],
      ["certificates", ["etcd-client.crt", "etcd-client.key"]],
    ]) {
      const { data } = await cluster.object(secret(`main-${name}`));
      for (const key of keys) writeFileSync(join(node.folder, key), Buffer.from(data[key], "base64"));
    }
  }, 300_000);

  async function snapshot(value) {
    await put(value);
    const before = (await cluster.get()).status.snapshots.length;
    await fire("snapshot");
    await until(async () => expect((await cluster.get()).status.snapshots).toHaveLength(before + 1));
    const [{ name }] = (await cluster.get()).status.snapshots;
    await until(async () =>
      expect(JSON.stringify((await cluster.object(object("batch/v1", "CronJob", "main-snapshot"))).spec)).not.toContain(
        name,
      ),
    );
    return name;
  }

  let restores = 0;
  /** A watcher that has seen the latest revision must be told to list again, and not wait in silence. */
  async function restore(name, value) {
    const seen = await put("lost");
    const number = ++restores;
    await cluster.update({ hosted: { restore: { snapshot: name, number } } });
    await cluster.status({ state: expect.objectContaining({ restored: String(number) }) }, SLOW_MS);
    await patiently(async () => expect(await members()).toHaveLength(3));
    await patiently(async () => expect(await mark()).toBe(value));
    const revisions = (await members()).map(({ header }) => header.revision);
    expect(new Set(revisions).size).toBe(1);
    expect(revisions[0]).toBeGreaterThan(seen);
    const watcher = await etcdctl(["watch", "mark", `--rev=${seen + 1}`], { reject: false, timeout: 10_000 });
    expect(watcher.stderr).toContain("required revision has been compacted");
    await patiently(() => expect(MEMBERS.map((pod) => node.pods.get(pod)?.ready)).toEqual([true, true, true]));
  }

  function exercise(minor) {
    test(`${minor}: a full etcd takes writes again after a defragmentation, but only once there is room`, async () => {
      expect((await members()).map(({ version }) => version.slice(0, 3))).toEqual([minor, minor, minor]);
      const input = "x".repeat(MIB / 2);
      let count = 0;
      const isRefused = () =>
        expect(etcdctl(["put", `bulk/${count++}`], { input })).rejects.toThrow("database space exceeded");
      await patiently(isRefused);
      // The first defragmentations still find some room.
      await patiently(() => fire("defrag").then(isRefused));

      const { revision } = (await json("del", "--prefix", "bulk/")).header;
      await patiently(() => expect(etcdctl(["get", "mark", `--rev=${revision - 1}`])).rejects.toThrow("compacted"));
      await isRefused();
      await patiently(async () => {
        await fire("defrag");
        for (const { dbSize } of await members()) expect(dbSize).toBeLessThan(MIB);
      });
      await put("taken");
    }, 300_000);

    test(`${minor}: a defragmentation leaves an alarm for corruption alone`, async () => {
      const [ca, cert, key] = ["etcd-ca.crt", "etcd-client.crt", "etcd-client.key"].map((name) =>
        readFileSync(join(node.folder, name)),
      );
      const url = `https://127.0.0.1:${await node.portOf(MEMBERS[0], 2379)}/v3/maintenance/alarm`;
      const alarm = JSON.stringify({ action: "ACTIVATE", memberID: "1", alarm: "CORRUPT" });
      const [response] = await once(request(url, { method: "POST", ca, cert, key }).end(alarm), "response");
      expect(await text(response)).toContain("CORRUPT");
      await expect(fire("defrag")).rejects.toThrow("corrupt cluster");
      expect((await etcdctl(["alarm", "disarm"])).stdout).toContain("CORRUPT");
    });

    test(`${minor}: each of three restores in a row ends above every revision before it`, async () => {
      const first = await snapshot("first");
      await restore(first, "first");
      await restore(await snapshot("second"), "second");
      // The oldest data after the newest is what a fixed step would get wrong.
      await restore(first, "first");
    }, 300_000);
  }

  exercise("3.5");

  test("an upgrade takes a snapshot, and the members to 3.6 with their data; 3.6 restores that snapshot", async () => {
    await put("upgraded");
    await cluster.update({ kubeVersion: "1.36.3" });
    await cluster.status({ state: expect.objectContaining({ settled: "1.36.3" }) }, SLOW_MS);
    expect(await mark()).toBe("upgraded");
    await restore("before-1.36.3", "upgraded");
  }, 300_000);

  exercise("3.6");
});
