// Today's operator takes over what release 0.1.0 has left in a cluster. The tests of a group run in order.
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { eventually, finishRollout, until } from "@chandler/testkit";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { LONG, ROOT } from "../support/cli.ts";
import { Operator } from "../support/operator.ts";
import { Cluster } from "./cluster.ts";
import { FIXTURES, RECORDED, buildRelease, missingFrom } from "./released.ts";
import { ADDONS, RETRY, beside, runRelease } from "./scenario.ts";
import { metricsIn, routesOf } from "./surface.ts";

const HOUR_MS = 3_600_000;

describe("from what 0.1.0 stored", () => {
  takeOver(async (cluster) => {
    const recorded = JSON.parse(readFileSync(`${RECORDED}/etcd.json`, "utf8"));
    await cluster.start(ROOT);
    await cluster.restore(recorded.stored);
    return recorded;
  });
});

(LONG ? describe : describe.skip)("from the running 0.1.0 operator", () => {
  takeOver(async (cluster) => {
    const root = await buildRelease();
    await cluster.start(root);
    const left = await runRelease(cluster, root);
    await cluster.install(ROOT);
    return left;
  });
});

/** The status, with any digest in place of that of the installed inputs. */
function withNewInputs(status) {
  const anyDigest = expect.stringMatching(/^sha256:/);
  return JSON.parse(JSON.stringify(status), (_, value) => (value === status.inputs ? anyDigest : value));
}

/** `leave` fills the cluster as 0.1.0 does. */
function takeOver(leave) {
  const cluster = new Cluster();
  let stored, stoppedAt, operator, earlierWrites;

  /** With no source for the withdrawn versions, so that only stored content has them. */
  async function startOperator(laterMs) {
    await operator?.stop();
    operator = new Operator(["--kubeconfig", cluster.kubeconfig, "--channel", `${FIXTURES}/channels`], {
      NODE_OPTIONS: `--import ${pathToFileURL(`${ROOT}test/release/clock.js`)}`,
      CLOCK_STARTS_AT: new Date(Date.parse(stoppedAt) + laterMs).toISOString(),
    });
    await operator.ready();
  }

  const refOf = ({ apiVersion, kind, metadata: { namespace, name } }) => ({ apiVersion, kind, namespace, name });
  const isAddon = ({ apiVersion }) => apiVersion.startsWith("addons.x-k8s.io/");
  const isChart = ({ status }) => status?.package === "vault";
  /** A cluster's playbooks are an addon with no pin, which follows the built-in channel. */
  const isPlaybooks = ({ status }) => status?.package === "machines";
  const isHosted = ({ spec }) => spec?.provider === "Hosted";
  const now = (ref) => cluster.client.get(ref);
  const then = ({ kind, namespace, name }) =>
    stored.find((each) => each.kind === kind && each.metadata.namespace === namespace && each.metadata.name === name);

  beforeAll(async () => {
    const left = await leave(cluster);
    [stored, stoppedAt] = [Object.values(left.stored), left.stoppedAt];
    earlierWrites = cluster.writes().length;
    await startOperator(60_000);
    await operator.idle(stored.filter(isAddon).length);
  }, 600_000);

  afterAll(async () => {
    await operator?.stop("SIGKILL");
    await cluster.stop();
  });

  test("no object is written, so no pod restarts, no Job runs again and no certificate is replaced", () => {
    const isReport = (write) => /\/status$|\/events(\/|$)/.test(write);
    const writes = cluster.writes().slice(earlierWrites);
    // Each chart's stored inputs are replaced by ones that hold its render too.
    const store = (verb) =>
      expect.stringContaining(`${verb} /api/v1/namespaces/chandler-system/secrets/chandler-stored-`);
    // A resource gets its record, for a restore from a backup.
    const isRecord = (write) => /^patch \/apis\/addons\.x-k8s\.io\//.test(write);
    const isGuard = (write) => write.endsWith("/chandler-uninstall-guard");
    // A hosted cluster's etcd had no quota of its own, and was never defragmented.
    const corrected = ["configmaps/main-state", "statefulsets/main-etcd", "cronjobs/main-defrag"];
    const isCorrection = (write) =>
      corrected.some((name) => write.endsWith(`/namespaces/${ADDONS.hosted.namespace}/${name}`));
    const isExpected = (write) => [isReport, isRecord, isGuard, isCorrection].some((is) => is(write));
    const replaced = stored.filter((each) => isChart(each) || isPlaybooks(each));
    expect(writes.filter((write) => !isExpected(write)).sort()).toEqual([
      ...["delete", "patch"].flatMap((verb) => replaced.map(() => store(verb))),
      // The corrected render of a hosted cluster is stored with what its steps have found.
      ...stored.filter(isHosted).map(() => store("patch")),
      `patch /api/v1/namespaces/${ADDONS.machines.namespace}/configmaps/main-machines`,
    ]);
  });

  test("every status keeps its inventory, hashes, history, attempt and reasons", async () => {
    const addons = stored.filter(isAddon);
    expect(addons.map(refOf)).toEqual(expect.arrayContaining(Object.values(ADDONS)));
    for (const addon of addons) {
      const { conditions, ...rest } = isChart(addon) || isHosted(addon) ? withNewInputs(addon.status) : addon.status;
      const { status } = await now(refOf(addon));
      // The built-in channels move on.
      if (addon.kind === "CoreDNS") rest.availableVersion &&= expect.any(String);
      if (isPlaybooks(addon)) {
        expect(status).toMatchObject({ healthy: true, history: [{ version: status.version }, { version: "1.0.0" }] });
        expect(status.inventory.map(({ uid }) => uid)).toEqual(rest.inventory.map(({ uid }) => uid));
        continue;
      }
      if (isHosted(addon)) {
        const unchanged = rest.inventory.filter(({ kind }) => kind !== "StatefulSet");
        rest.inventory = expect.arrayContaining(unchanged);
      }
      // Messages may be reworded.
      const same = conditions.map(({ type, status, reason }) => expect.objectContaining({ type, status, reason }));
      expect({ addon: refOf(addon), ...status, errors: undefined }).toMatchObject({
        ...{ addon: refOf(addon), ...rest, errors: undefined },
        conditions: expect.arrayContaining(same),
      });
    }
  });

  test("the gateway has every route and field", async () => {
    expect(missingFrom(await routesOf(ROOT, cluster), "routes.txt")).toEqual([]);
  });

  test("a deleted object comes back as it was, and a change keeps a generated password", async () => {
    const { chart, rolledBack } = ADDONS;
    for (const ref of [beside(chart, "Deployment", "vault"), beside(rolledBack, "Deployment", "web")]) {
      await cluster.client.delete(ref);
      expect((await eventually(() => now(ref))).spec.template).toEqual(then(ref).spec.template);
    }
    const password = beside(chart, "Secret", "vault");
    await cluster.patch(chart, { spec: { parameters: { tag: "3" } } });
    await cluster.reaches(chart, "Healthy");
    expect((await now(password)).data).toEqual(then(password).data);
  });

  test("a failed Job runs again for a new value of the retry annotation", async () => {
    const task = beside(ADDONS.jobFailed, "Job", "task");
    expect(await now(task)).toBeUndefined();
    await cluster.patch(ADDONS.jobFailed, { metadata: { annotations: { [RETRY]: "second" } } });
    await until(() => finishRollout(cluster.client, task));
    expect(await cluster.reaches(ADDONS.jobFailed, "Healthy")).toMatchObject({ lastRetry: "second" });
  });

  test("an upgrade that was rolled back is tried again for the retry annotation", async () => {
    await cluster.patch(ADDONS.rolledBack, { metadata: { annotations: { [RETRY]: "first" } } });
    const { startedAt } = then(ADDONS.rolledBack).status.attempt;
    await cluster.reaches(ADDONS.rolledBack, "RolledBack", ({ attempt }) => attempt.startedAt > startedAt);
  });

  test("an approval lets the version that was held back go ahead", async () => {
    await cluster.patch(ADDONS.heldBack, { spec: { upgrade: { approvedVersion: "2.0.0" } } });
    const { history } = await cluster.reaches(ADDONS.heldBack, "Healthy");
    expect(history.map(({ version }) => version)).toEqual(["2.0.0", "1.0.0"]);
  });

  test("new leaf certificates come from the cluster's CA", async () => {
    const [authorities, leaves] = ["authorities", "certificates"].map((name) =>
      beside(ADDONS.hosted, "Secret", `main-${name}`),
    );
    const certificate = ({ data }, key) => new X509Certificate(Buffer.from(data[key], "base64"));
    await cluster.patch(ADDONS.hosted, { spec: { hosted: { extraHosts: ["api.example.com"] } } });
    await until(async () =>
      expect(certificate(await now(leaves), "apiserver.crt").checkHost("api.example.com")).toBeDefined(),
    );
    const { publicKey } = certificate(then(authorities), "ca.crt");
    expect(certificate(await now(leaves), "apiserver.crt").verify(publicKey)).toBe(true);
    expect((await now(authorities)).data).toEqual(then(authorities).data);
  });

  test("a cluster's Job that 0.1.0 began is heard to its end, and the next one has the same image", async () => {
    const { machines } = ADDONS;
    const { name, hosts } = then(machines).status.job;
    const results = { [hosts[0]]: { node: "first", machine: "first" } };
    const report = JSON.stringify({ id: name, outcome: "Succeeded", failures: [], unreached: [], results });
    await cluster.patch(beside(machines, "Secret", "main-report"), { stringData: { "report.json": report } });
    await finishRollout(cluster.client, beside(machines, "Job", name));
    const { job } = await cluster.reaches(machines, "Creating", ({ job }) => job.name !== name);
    expect(job).toMatchObject({ number: 2, operation: "create", hosts });
    const next = await eventually(() => now(beside(machines, "Job", job.name)));
    expect(next.spec.template.spec.containers[0].image).toBe("localhost/chandler-job:0.1.0");
  });

  test("deleting an addon deletes the objects of its inventory", async () => {
    const { inventory } = then(ADDONS.dashboard).status;
    expect(inventory.map(({ kind }) => kind)).toContain("ClusterRole");
    await cluster.client.delete(ADDONS.dashboard);
    for (const ref of [...inventory, ADDONS.dashboard]) await until(async () => expect(await now(ref)).toBeUndefined());
  });

  test("when their time is up, upgrades on trial are rolled back to the stored content and spec", async () => {
    const { onTrial, chartOnTrial } = ADDONS;
    await startOperator(2 * HOUR_MS);
    for (const [addon, name] of [
      [onTrial, "web"],
      [chartOnTrial, "vault"],
    ]) {
      const [{ version, digest, inputs }] = then(addon).status.history;
      const expected = { version, digest, ...(isChart(then(addon)) ? {} : { inputs }) };
      expect(await cluster.reaches(addon, "RolledBack")).toMatchObject(expected);
      const [{ image }] = (await now(beside(addon, "Deployment", name))).spec.template.spec.containers;
      expect(image).toBe(`example.com/${name}:1`);
    }
    expect((await now(beside(onTrial, "Secret", "web"))).data).toEqual({ token: btoa("old") });
    expect(await now(beside(onTrial, "ConfigMap", "only-in-1"))).toBeDefined();
    expect(await now(beside(onTrial, "ConfigMap", "only-in-2"))).toBeUndefined();
    const password = beside(chartOnTrial, "Secret", "vault");
    expect((await now(password)).data).toEqual(then(password).data);
  });

  test("every metric has its type and labels", async () => {
    const metrics = metricsIn(await operator.metrics());
    expect(missingFrom(metrics, "metrics.txt")).toEqual([]);
  });
}
