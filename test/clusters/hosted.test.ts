// What could lose a hosted cluster. No control plane runs here: the tests write its workloads' status.
import { X509Certificate } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { readObjects, writeYaml } from "@chandler/input";
import { ignoring } from "@chandler/kube";
import { eventually, finishRollout, freePort } from "@chandler/testkit";
import { afterEach, beforeAll, describe, expect, test } from "@jest/globals";
import { ROOT, chandler } from "../support/cli.ts";
import { longTest } from "../support/long.ts";
import { claim, configMap, containerOf, inNamespace, object, secret, service } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld({ rollouts: false, extraRights: false });
const PARTS = ["etcd", "apiserver", "controller-manager", "scheduler"];
const workload = (part) => object("apps/v1", part === "etcd" ? "StatefulSet" : "Deployment", `main-${part}`);
const job = (name) => object("batch/v1", "Job", `main-${name}`);
const AUTHORITIES = secret("main-authorities");
const STATE = configMap("main-state");
const time = (minute) => `2030-01-01T00:0${minute}:00Z`;

let port;
beforeAll(async () => {
  port = await freePort();
  // A later patch release, with a later etcd, which only these tests' channel lists.
  const folder = `${ROOT}channels/packages/control-plane/1.34.3`;
  const later = (file) =>
    readFileSync(`${folder}/${file}`, "utf8").replaceAll("1.34.3", "1.34.9").replace("3.5.21", "3.5.99");
  world.channels.add(
    "control-plane",
    "1.34.9",
    Object.fromEntries(readdirSync(folder).map((file) => [file, later(file)])),
  );
});

/** The operator dials `host`, where nothing listens. */
const specOf = ({ hosted, ...spec } = {}) => ({
  provider: "Hosted",
  kubeVersion: "1.33.4",
  hosted: { host: "127.0.0.1", port, ...hosted },
  ...spec,
});
const made = [];
async function create(spec, where) {
  made.push(await world.create("KubernetesCluster", specOf(spec), where));
  return made.at(-1);
}
// Otherwise each later resync and restart would work on them again.
afterEach(async () => {
  for (const cluster of made.splice(0)) await cluster.update({ suspend: true }).catch(ignoring(404));
});
const finish = (cluster, ...parts) =>
  Promise.all(
    parts.map((part) => until(() => finishRollout(world.client, world.ref(workload(part), cluster.namespace)))),
  );
const tags = (cluster) =>
  Promise.all(PARTS.map(async (part) => containerOf(await cluster.object(workload(part))).image.split(":")[1]));
const remove = (cluster, sample) => world.client.delete(world.ref(sample, cluster.namespace));
const putBack = ({ metadata: { name, namespace, labels }, ...rest }) =>
  world.client.create({ ...rest, metadata: { name, namespace, labels } });
const text = ({ data }, key) => Buffer.from(data[key], "base64").toString();

async function started(spec) {
  const cluster = await create(spec);
  await finish(cluster, ...PARTS);
  await cluster.status({ state: expect.objectContaining({ etcdState: "existing", settled: expect.any(String) }) });
  const metadata = { name: "data-main-etcd-0", namespace: cluster.namespace };
  const { matchLabels: labels } = (await cluster.object(workload("etcd"))).spec.selector;
  await world.apply({ ...claim(""), metadata: { ...metadata, labels } });
  return cluster;
}

async function endJob(cluster, name, failed = false) {
  const types = failed ? ["FailureTarget", "Failed"] : ["SuccessCriteriaMet", "Complete"];
  const conditions = types.map((type) => ({ type, status: "True" }));
  const status = { startTime: time(0), conditions, ...(!failed && { completionTime: time(1) }) };
  await until(() => world.patch(job(name), cluster.namespace, { status }, { subresource: "status" }));
}

describe("admission", () => {
  test.each([
    [{ kubeVersion: undefined }, "provider Hosted needs kubeVersion"],
    [{ podCIDR: "10.96.0.0/12" }, "overlap; their defaults are"],
    [{ kubeconfigSecretRef: { name: "a" } }, "kubeconfigSecretRef is only for provider Imported"],
    [{ hosted: { replicas: 2 } }, "spec.hosted.replicas"],
    [{ hosted: { serviceType: "NodePort" } }, "NodePort needs hosted.address"],
    [{ hosted: { restore: { snapshot: "../a", number: 1 } } }, "spec.hosted.restore.snapshot"],
  ])("the API server and render both refuse %j", async (spec, message) => {
    await expect(create(spec)).rejects.toThrow(message);
    const input = writeYaml(object("addons.x-k8s.io/v1alpha1", "KubernetesCluster", "main", { spec: specOf(spec) }));
    expect((await chandler(["render", "-f", "-"], { input })).stderr).toContain(message);
  });

  test("etcd keeps its members and volumes", async () => {
    const cluster = await create({ suspend: true, hosted: { replicas: 1 } });
    await expect(cluster.update({ hosted: { replicas: 3 } })).rejects.toThrow("members cannot be changed");
    await expect(cluster.update({ hosted: null })).rejects.toThrow("members cannot be changed");
    await expect(cluster.update({ hosted: { etcd: { size: "9Gi" } } })).rejects.toThrow("size cannot be changed");
    await expect(cluster.update({ provider: "Imported" })).rejects.toThrow("provider cannot be changed");
    await cluster.update({ hosted: { replicas: 3, etcd: { members: 1 } } });
  });
});

test("the samples render with no cluster, and with no Secret", async () => {
  const { stdout, stderr } = await chandler(["render", "-f", "manifests/samples/clusters"]);
  const kinds = readObjects(stdout, "render").map(({ value }) => value.kind);
  expect(kinds).toEqual(expect.arrayContaining(["StatefulSet", "CronJob", "CoreDNS", "KubeProxy"]));
  expect(kinds).not.toContain("Secret");
  expect(stderr).toContain("needs a cluster to");
});

test.each([
  [{ kubeVersion: "1.34.1" }, "main: control-plane has no version 1.34.1; there are: 1.33.4, 1.34.3"],
  [{ podCIDR: "fd00::/56" }, "must both be IPv4, or both IPv6"],
  [
    { addons: ["CoreDNS", "Dashboard"].map((kind) => ({ kind, name: "a" })) },
    "spec.addons[1].name: a is in the list twice",
  ],
])("render refuses %j", async (spec, message) => {
  const input = writeYaml(object("addons.x-k8s.io/v1alpha1", "KubernetesCluster", "main", { spec: specOf(spec) }));
  expect(await chandler(["render", "-f", "-"], { input })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(message),
  });
});

test("a patch and the image registry reach the CronJob that defragments etcd", async () => {
  const patch = JSON.stringify([{ op: "replace", path: "/spec/schedule", value: "0 1 * * 0" }]);
  const spec = specOf({
    imageRegistry: "example.com",
    patches: [{ target: { kind: "CronJob", name: "defrag" }, patch }],
  });
  const input = writeYaml(object("addons.x-k8s.io/v1alpha1", "KubernetesCluster", "main", { spec }));
  const objects = readObjects((await chandler(["render", "-f", "-"], { input })).stdout, "render");
  const cronJobs = objects.map(({ value }) => value).filter(({ kind }) => kind === "CronJob");
  expect(Object.fromEntries(cronJobs.map(({ metadata, spec }) => [metadata.name, spec.schedule]))).toEqual({
    "main-snapshot": "0 */6 * * *",
    "main-defrag": "0 1 * * 0",
  });
  expect(JSON.stringify(cronJobs)).not.toContain("registry.k8s.io");
});

test("pin passes over a cluster, which has no field for it", async () => {
  const cluster = readFileSync(`${ROOT}manifests/samples/clusters/hosted.yaml`, "utf8");
  const input = `${cluster}---\n${readFileSync(`${ROOT}manifests/samples/coredns.yaml`, "utf8")}`;
  const { stdout } = await chandler(["pin", "-f", "-"], { input });
  expect([stdout.startsWith(cluster), stdout.match(/digest:/g)]).toEqual([true, ["digest:"]]);
});

test("the precheck names each fault, and writes nothing", async () => {
  const namespace = await world.namespace();
  await world.apply(inNamespace(secret("main-kubeconfig", { value: "mine" }), namespace));
  const cluster = await create({ hosted: { address: "10.96.0.5", etcd: { storageClassName: "fast" } } }, { namespace });
  expect(await cluster.stalled("PrecheckFailed")).toMatchObject({
    phase: "Failed",
    errors: [/no StorageClass fast/, /main-kubeconfig exists/, /lies in the cluster's own serviceCIDR/].map((fault) =>
      expect.stringMatching(fault),
    ),
  });
  expect(await cluster.object(AUTHORITIES)).toBeUndefined();
});

test("the certificate names the Service's address, which a deleted Service gets back", async () => {
  const cluster = await started();
  const { spec, metadata } = await cluster.object(service("main-apiserver"));
  const leaves = await cluster.object(secret("main-certificates"));
  expect(new X509Certificate(text(leaves, "apiserver.crt")).checkIP(spec.clusterIP)).toBeDefined();
  const etcd = new X509Certificate(text(leaves, "etcd.crt"));
  const dialled = JSON.stringify([
    await cluster.object(workload("apiserver")),
    await cluster.object(object("batch/v1", "CronJob", "main-snapshot")),
  ]).match(/[\w.-]+(?=:2379)/g);
  expect(dialled.map((host) => etcd.checkHost(host))).toEqual(dialled);
  expect(dialled).toHaveLength(4);

  await remove(cluster, service("main-apiserver"));
  await until(async () => {
    const again = await cluster.object(service("main-apiserver"));
    expect([again.metadata.uid === metadata.uid, again.spec.clusterIP]).toEqual([false, spec.clusterIP]);
  });
});

longTest("all of its pods pass the restricted level", async () => {
  const cluster = await started();
  await world.kubectl("label", "namespace", cluster.namespace, "pod-security.kubernetes.io/enforce=restricted");
  const cronJobs = ["snapshot", "defrag"].map((name) => cluster.object(object("batch/v1", "CronJob", `main-${name}`)));
  const jobs = (await Promise.all(cronJobs)).map(({ spec }) => spec.jobTemplate);
  for (const { spec } of [...jobs, ...(await Promise.all(PARTS.map((part) => cluster.object(workload(part)))))]) {
    const volumes = [...spec.template.spec.volumes, { name: "data", emptyDir: {} }];
    const pod = inNamespace(
      object("v1", "Pod", "probe", { spec: { ...spec.template.spec, volumes } }),
      cluster.namespace,
    );
    await until(() => world.client.create(pod, { dryRun: true }));
  }
});

test("a new cluster may patch a workload, although its first render has none", async () => {
  const patch = JSON.stringify([{ op: "add", path: "/spec/minReadySeconds", value: 7 }]);
  const cluster = await create({ patches: [{ target: { kind: "StatefulSet" }, patch }] });
  expect((await eventually(() => cluster.object(workload("etcd")))).spec.minReadySeconds).toBe(7);
});

test("nothing starts until a load balancer has its address", async () => {
  const cluster = await create({ hosted: { serviceType: "LoadBalancer" } });
  await cluster.status({ phase: "Creating", message: expect.stringContaining("has an IP address") });
  expect(await cluster.object(workload("apiserver"))).toBeUndefined();
  const status = { loadBalancer: { ingress: [{ ip: "192.0.2.7" }] } };
  await world.patch(service("main-apiserver"), cluster.namespace, { status }, { subresource: "status" });
  const server = await eventually(() => cluster.object(workload("apiserver")));
  expect(containerOf(server).env).toContainEqual({ name: "ADDRESS", value: "192.0.2.7" });
});

longTest("CAs that are gone or swapped are never replaced; a lost leaf or state is", async () => {
  const [cluster, other] = [await started(), await started()];
  const original = await cluster.object(AUTHORITIES);
  await expect(world.patch(AUTHORITIES, cluster.namespace, { data: { "sa.key": "" } })).rejects.toThrow("immutable");
  const fails = async (message) => {
    await cluster.retry();
    await cluster.status({ phase: "Failed", message: expect.stringContaining(message) });
  };
  await remove(cluster, AUTHORITIES);
  await fails("Secret main-authorities is gone");
  await world.operator.stop("SIGKILL");
  await remove(cluster, STATE);
  await world.startOperator().ready();
  await world.resync();
  expect(await cluster.object(AUTHORITIES)).toBeUndefined();
  expect(await cluster.object(workload("etcd"))).toBeDefined();

  await putBack({ ...original, data: (await other.object(AUTHORITIES)).data });
  await fails("holds other CAs");
  await remove(cluster, AUTHORITIES);
  await putBack({ ...original, data: { ...original.data, "ca.key": original.data["etcd-ca.key"] } });
  await fails("the keys of ca are");

  await remove(cluster, AUTHORITIES);
  await remove(cluster, secret("main-certificates"));
  await putBack(original);
  await cluster.retry();
  const leaves = await eventually(() => cluster.object(secret("main-certificates")));
  const { publicKey } = new X509Certificate(text(original, "ca.crt"));
  expect(new X509Certificate(text(leaves, "apiserver.crt")).verify(publicKey)).toBe(true);
  expect((await cluster.object(STATE)).data).toMatchObject({ etcdState: "existing", settled: "1.33.4" });
});

longTest("deletion keeps the data, which only the same cluster can take back, or delete", async () => {
  let cluster = await started({ kubeVersion: "1.34.3" });
  const kept = [AUTHORITIES, STATE, claim("data-main-etcd-0"), claim("main-snapshots")];
  const uids = () => Promise.all(kept.map(async (each) => (await cluster.object(each))?.metadata.uid));
  const before = await uids();
  const again = async (spec, message) => {
    await cluster.delete();
    await cluster.gone();
    for (const each of [workload("etcd"), secret("main-kubeconfig"), secret("main-certificates")])
      await world.gone(each, cluster.namespace);
    cluster = await create(spec, { namespace: cluster.namespace });
    await cluster.status({ phase: "Failed", message: expect.stringMatching(message) });
  };
  await again({ kubeVersion: "1.33.4" }, "1.34.3 to 1.33.4 is a downgrade");
  expect(await cluster.object(workload("apiserver"))).toBeUndefined();
  const other = { kubeVersion: "1.34.3", serviceCIDR: "10.97.0.0/16", hosted: { replicas: 1 } };
  await again(other, /needs 10.96.0.0\/16.*needs 3, not 1/);
  expect([before.includes(undefined), await uids()]).toEqual([false, before]);

  await remove(cluster, AUTHORITIES);
  await remove(cluster, STATE);
  await again({ hosted: { deleteData: true } }, /main-state is gone.*main-authorities is gone/);
  await cluster.delete();
  await cluster.gone();
  await until(async () => expect(await uids()).toEqual(kept.map(() => undefined)));
});

longTest("deleteData removes everything", async () => {
  const cluster = await started({ hosted: { deleteData: true } });
  await cluster.delete();
  await cluster.gone();
  const left = () =>
    world.kubectl("get", "secrets,configmaps,pvc,all,pdb,roles", "-n", cluster.namespace, "-o", "name");
  await until(async () => expect(await left()).toBe(""));
});

longTest("an upgrade waits for its snapshot, then for each tier, and is never rolled back", async () => {
  const cluster = await started();
  const holdsAt = async (...expected) => {
    await until(async () => expect(await tags(cluster)).toEqual(expected));
    await world.resync();
    expect(await tags(cluster)).toEqual(expected);
  };
  await cluster.update({ kubeVersion: "1.34" });
  await endJob(cluster, "before-1-34-9", true);
  await cluster.status({ phase: "Failed", message: expect.stringContaining("main-before-1-34-9") });
  await holdsAt("3.5.21-0", "v1.33.4", "v1.33.4", "v1.33.4");

  await cluster.retry();
  await cluster.status({ phase: "Upgrading" });
  await endJob(cluster, "before-1-34-9");
  await holdsAt("3.5.99-0", "v1.33.4", "v1.33.4", "v1.33.4");
  await finish(cluster, "etcd");
  await holdsAt("3.5.99-0", "v1.34.9", "v1.33.4", "v1.33.4");

  await cluster.update({ kubeVersion: "1.34.3" });
  expect((await cluster.stalled("VersionRefused")).attempt).toBeUndefined();
  await holdsAt("3.5.99-0", "v1.34.9", "v1.33.4", "v1.33.4");
  await cluster.update({ kubeVersion: "1.34.9" });
  await finish(cluster, "apiserver");
  await holdsAt("3.5.99-0", "v1.34.9", "v1.34.9", "v1.34.9");
});

longTest("with Hold, an addon that cannot be judged keeps the old package; once begun, nothing holds", async () => {
  const cluster = await started();
  const member = { cluster: { kubeconfigSecretRef: { name: "main-kubeconfig" } } };
  const addAddon = (name) => world.create("Memcached", member, { namespace: cluster.namespace, name });
  const cache = await addAddon("cache");
  await cache.waiting("ClusterUnreachable");
  await cluster.update({ kubeVersion: "1.34", onBlockedUpgrade: "Hold" });
  await cluster.stalled("UpgradeBlocked");
  await world.resync();
  expect(await cluster.stalled("UpgradeBlocked")).toMatchObject({
    version: "1.33.4",
    kubeUpgrade: { to: "1.34", held: true, heldAt: "1.33.4" },
    message: expect.stringContaining("cache: it cannot be judged"),
  });
  expect(await cluster.object(job("before-1-34-9"))).toBeUndefined();

  await cache.delete();
  await cluster.status({ phase: "Upgrading", version: "1.34.9" });
  await (await addAddon("late")).waiting("ClusterUnreachable");
  await endJob(cluster, "before-1-34-9");
  await finish(cluster, "etcd");
  await until(async () => expect((await tags(cluster))[0]).toBe("3.5.99-0"));
  expect((await cluster.get()).status.kubeUpgrade).toEqual({ to: "1.34" });
});

longTest("a minor version follows the channel's patches, and no further", async () => {
  const cluster = await create({ kubeVersion: "1.33" });
  expect((await cluster.stalled("VersionNotFound")).message).toContain("1.34.9");
});

longTest("a minor version stays, though the built-in channel has later ones", async () => {
  const spec = specOf({ kubeVersion: "1.34" });
  const input = writeYaml(object("addons.x-k8s.io/v1alpha1", "KubernetesCluster", "main", { spec }));
  expect((await chandler(["render", "-f", "-"], { input })).stdout).toContain("kube-apiserver:v1.34.");
});

longTest("the built-in releases are taken one at a time, each with its own etcd", async () => {
  const cluster = await started({ kubeVersion: "1.34.3" });
  for (const [kubeVersion, etcdTag] of [
    ["1.35.7", "3.5.32-0"],
    ["1.36.3", "3.6.11-0"],
    ["1.37.0", "3.6.11-0"],
  ]) {
    await cluster.update({ kubeVersion });
    await endJob(cluster, `before-${kubeVersion.replaceAll(".", "-")}`);
    await until(async () => {
      await finish(cluster, ...PARTS);
      expect((await cluster.get()).status.state.settled).toBe(kubeVersion);
    });
    expect(await tags(cluster)).toEqual([etcdTag, ...Array(3).fill(`v${kubeVersion}`)]);
  }
});

longTest("a change of replicas is Scaling, and leaves etcd alone", async () => {
  const cluster = await started({ hosted: { etcd: { members: 3 } } });
  await cluster.update({ hosted: { replicas: 1 } });
  await cluster.status({ phase: "Scaling" });
  const counts = await Promise.all(PARTS.map(async (part) => (await cluster.object(workload(part))).spec.replicas));
  expect(counts).toEqual([3, 1, 1, 1]);
});

longTest("scheduled snapshots take turns, and the oldest is the next to go", async () => {
  const cluster = await started({ hosted: { snapshots: { keep: 2 } } });
  const cronJob = object("batch/v1", "CronJob", "main-snapshot");
  for (const [minute, next] of [
    [1, "scheduled-1"],
    [2, "scheduled-0"],
    [3, "scheduled-1"],
  ]) {
    const status = { lastScheduleTime: time(minute), lastSuccessfulTime: time(minute) };
    await world.patch(cronJob, cluster.namespace, { status }, { subresource: "status" });
    await until(async () =>
      expect(containerOf((await cluster.object(cronJob)).spec.jobTemplate).env[0].value).toBe(next),
    );
  }
  await cluster.status({
    snapshots: [
      { name: "scheduled-0", time: time(3) },
      { name: "scheduled-1", time: time(2) },
    ],
  });
});

longTest("a restore starts only once etcd has stopped, and one that fails leaves it on its old data", async () => {
  const cluster = await started();
  const replicas = async () => (await cluster.object(workload("etcd"))).spec.replicas;
  await cluster.update({ hosted: { restore: { snapshot: "scheduled-0", number: 1 } } });
  await cluster.status({ phase: "Restoring" });
  await until(async () => expect(await replicas()).toBe(0));
  await world.resync();
  expect(await cluster.object(job("restore-1-0"))).toBeUndefined();

  await finish(cluster, "etcd");
  await endJob(cluster, "restore-1-0");
  // A Job that changed would run again.
  await world.patch(STATE, cluster.namespace, { data: { maxRevision: "5000000000" } });
  await world.resync();
  expect(containerOf(await cluster.object(job("restore-1-2"))).command).toContain("--bump-revision=1000000000");
  await endJob(cluster, "restore-1-1");
  await endJob(cluster, "restore-1-2", true);
  await cluster.status({ phase: "Failed", message: expect.stringContaining("main-restore-1-2") });
  await until(async () => expect(await replicas()).toBe(3));
  expect((await cluster.object(STATE)).data.restored).toBe("0");
});
