// etcd is compacted between two pages of a list, so that the server refuses the continue token.
import { Informer, KubeClient } from "@chandler/kube";
import { ControlPlane, until } from "@chandler/testkit";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { longDescribe } from "../support/long.ts";

longDescribe("after a continue token has expired", () => {
  const selection = { apiVersion: "v1", kind: "ConfigMap", namespace: "default" };
  const names = Array.from({ length: 260 }, (_, index) => `map-${1000 + index}`);
  const sample = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { namespace: "default", name } });
  const namesOf = (items) => items.map(({ metadata }) => metadata.name);
  let plane;
  beforeAll(async () => {
    plane = await ControlPlane.start({ apiServerFlags: { "watch-cache": "false" } });
    await Promise.all(names.map((name) => plane.client.create(sample(name))));
  });
  afterAll(() => plane.stop());

  /** Before its second page, the first object is deleted and etcd is compacted. */
  async function interrupted(codes) {
    const { connection } = plane.client.transport;
    await plane.client.apply(sample("first"));
    await plane.client.list(selection);
    const credentials = async () => {
      if (codes.length === 1) {
        await plane.client.delete({ ...selection, name: "first" });
        const { resourceVersion: revision } = await plane.client.snapshot(selection, () => {});
        await fetch(`${plane.etcdUrl}/v3/kv/compaction`, { method: "POST", body: JSON.stringify({ revision }) });
      }
      return connection.credentials();
    };
    const onResponse = (_, code) => codes.push(code);
    return new KubeClient({ ...connection, credentials }, { onResponse }, plane.client.discovery);
  }

  test("a list begins again, and is of one moment", async () => {
    const codes = [];
    expect([namesOf(await (await interrupted(codes)).list(selection)), codes]).toEqual([names, [200, 410, 200]]);
  });

  test("pages go on, and give no object twice", async () => {
    const [codes, seen] = [[], []];
    for await (const { items } of (await interrupted(codes)).pages(selection)) seen.push(...namesOf(items));
    expect([seen, codes]).toEqual([
      ["first", ...names],
      [200, 410, 200],
    ]);
  });

  test("a cache fills, without the object that has gone", async () => {
    const [codes, seen, stopping] = [[], [], new AbortController()];
    const onChange = (...objects) => seen.push(...namesOf(objects.slice(0, 2).filter(Boolean)));
    const options = { selection, signal: stopping.signal, shrink: (item) => item, onChange, onError: () => {} };
    new Informer(await interrupted(codes), options);
    await until(() => seen.length > 0).finally(() => stopping.abort());
    expect([seen, codes.slice(0, 3)]).toEqual([names, [200, 410, 200]]);
  });
});
