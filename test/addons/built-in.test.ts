// The built-in kinds, under role.yaml alone. Nothing simulates rollouts here unless a test does.
import { readDocument } from "@chandler/input";
import { finishRollout } from "@chandler/testkit";
import { expect, test } from "@jest/globals";
import { newestOf } from "../support/built-in.ts";
import { chandler } from "../support/cli.ts";
import { binding, clusterRole, configMap, containerOf, deployment, service, workload } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld({ rollouts: false, extraRights: false });
const clusterBinding = (name) => binding("ClusterRoleBinding", name);

test("a pinned install is applied as chandler, with owner references", async () => {
  const cache = await world.create(
    "Memcached",
    { version: "1.6.45", size: 3, containerPort: 12000 },
    { namespace: "default", name: "cache" },
  );
  const status = await cache.waiting("Progressing");
  expect(status).toMatchObject({
    version: "1.6.45",
    digest: expect.stringMatching(/^sha256:[0-9a-f]{64}$/),
    phase: "InProgress",
  });
  expect(await cache.inventory()).toEqual(["Service/cache", "Deployment/cache"]);

  const { uid, finalizers } = (await cache.get()).metadata;
  expect(finalizers).toBeUndefined();
  for (const sample of [service("cache"), deployment("cache")]) {
    const { metadata } = await cache.object(sample);
    expect(metadata.ownerReferences).toMatchObject([{ kind: "Memcached", name: "cache", uid, controller: true }]);
    expect(metadata.managedFields).toMatchObject([{ manager: "chandler", operation: "Apply" }]);
  }
  const live = await cache.object(deployment("cache"));
  expect(live.spec.replicas).toBe(3);
  expect(containerOf(live)).toMatchObject({
    image: "memcached:1.6.45-alpine",
    args: ["--memory-limit=64", "--port=12000"],
  });

  await cache.delete();
  await world.gone(deployment("cache"), "default");
  await world.gone(service("cache"), "default");
});

test("Ready follows the rollout, and kubectl wait sees it", async () => {
  const cache = await world.create("Memcached", { size: 2 });
  const ref = world.ref(deployment("main"), cache.namespace);
  expect((await cache.waiting("Progressing")).errors).toEqual([
    `Deployment ${cache.namespace}/main: 0 of 2 pods are updated`,
  ]);

  await finishRollout(world.client, ref);
  await world.kubectl("-n", cache.namespace, "wait", "--for=condition=Ready", "memcached/main", "--timeout=30s");
  expect(await cache.ready()).toMatchObject({ phase: "Current", history: [{ version: newestOf("memcached") }] });
  expect(await world.kubectl("-n", cache.namespace, "get", "addons")).toMatch(
    /SIZE +VERSION +READY.*\n.*main +2 +1\.6\.45\+r\.1 +True/,
  );

  await cache.update({ size: 3 });
  expect((await cache.waiting("Progressing")).message).toContain("has not seen the latest change");
  await finishRollout(world.client, ref, {
    conditions: [{ type: "Progressing", status: "False", reason: "ProgressDeadlineExceeded" }],
  });
  expect(await cache.stalled("Unhealthy")).toMatchObject({ phase: "Failed" });
  await finishRollout(world.client, ref);
  await cache.ready();
  await until(async () =>
    expect((await cache.events()).map(({ reason }) => reason)).toEqual([
      "Installed",
      "Updated",
      "Unhealthy",
      "Healthy",
    ]),
  );
});

test("drift is repaired as soon as it is seen, and others' additions stay", async () => {
  const cache = await world.create("Memcached", { size: 2 });
  await cache.waiting("Progressing");
  const kubectl = (...args) => world.kubectl("-n", cache.namespace, ...args);
  const live = () => cache.object(deployment("main"));
  // The operator has no timer that could do this: only a watch can have told it.
  await kubectl("annotate", "deployment/main", "note=mine");
  await kubectl("set", "image", "deployment/main", "memcached=example.com/oops");
  await until(async () => expect(containerOf(await live()).image).toBe("docker.io/library/memcached:1.6.45-alpine"));
  await kubectl("scale", "deployment/main", "--replicas=9");
  await until(async () => expect((await live()).spec.replicas).toBe(2));
  await kubectl(
    "patch",
    "deployment/main",
    "--type=json",
    "-p",
    '[{"op":"remove","path":"/spec/template/spec/containers/0/resources"}]',
  );
  await until(async () => expect(containerOf(await live()).resources.limits).toEqual({ memory: "128Mi" }));
  await kubectl(
    "patch",
    "deployment/main",
    "--type=json",
    "-p",
    '[{"op":"remove","path":"/metadata/labels"},{"op":"remove","path":"/metadata/ownerReferences"}]',
  );
  await until(async () => expect((await live()).metadata.ownerReferences).toHaveLength(1));
  expect((await live()).metadata.annotations.note).toBe("mine");

  await kubectl(
    "patch",
    "service/main",
    "--type=json",
    "-p",
    '[{"op":"replace","path":"/spec/ports/0/port","value":9}]',
  );
  await until(async () => expect((await cache.object(service("main"))).spec.ports).toMatchObject([{ port: 11211 }]));
  await kubectl("delete", "service/main", "--wait=false");
  await until(async () => expect(await cache.object(service("main"))).toBeDefined());
});

test("deletion removes cluster-scoped objects, through a finalizer", async () => {
  const dns = await world.create("CoreDNS", {}, { namespace: "kube-system" });
  await dns.status({ version: newestOf("coredns") });
  expect((await dns.get()).metadata.finalizers).toEqual(["addons.x-k8s.io/finalizer"]);
  expect((await dns.object(service("kube-dns"))).spec.clusterIP).toBe("10.96.0.10");
  expect((await world.get(clusterRole("system:coredns"))).metadata.ownerReferences).toBeUndefined();

  await world.kubectl("-n", "kube-system", "delete", "coredns", "main", "--timeout=30s");
  for (const sample of [
    clusterRole("system:coredns"),
    clusterBinding("system:coredns"),
    deployment("coredns"),
    service("kube-dns"),
  ]) {
    expect(await dns.object(sample)).toBeUndefined();
  }
});

test("two KubeProxy resources for two node groups live side by side", async () => {
  const groups = {
    edge: await world.create("KubeProxy", {
      nodeSelector: { group: "edge" },
      mode: "nftables",
      apiServerEndpoint: { host: "fd00::1" },
    }),
    core: await world.create("KubeProxy", { nodeSelector: { group: "core" }, clusterCidr: "10.244.0.0/16" }),
  };
  const daemonSet = workload("DaemonSet", "kube-proxy");
  for (const [group, proxy] of Object.entries(groups)) {
    await proxy.waiting("Progressing");
    await finishRollout(world.client, world.ref(daemonSet, proxy.namespace));
    await proxy.ready();
    expect((await proxy.object(daemonSet)).spec.template.spec.nodeSelector).toEqual({
      group,
      "kubernetes.io/os": "linux",
    });
    expect((await world.get(clusterBinding(`kubeadm:node-proxier-${proxy.namespace}`))).subjects).toMatchObject([
      { namespace: proxy.namespace },
    ]);
  }
  const settings = async (proxy, key) =>
    readDocument((await proxy.object(configMap("kube-proxy"))).data[key], key).value;
  expect(await settings(groups.edge, "config.conf")).toMatchObject({ mode: "nftables" });
  expect(await settings(groups.core, "config.conf")).toMatchObject({ clusterCIDR: "10.244.0.0/16" });
  expect((await settings(groups.edge, "kubeconfig.conf")).clusters[0].cluster.server).toBe("https://[fd00::1]:6443");

  await groups.edge.delete();
  await groups.edge.gone();
  expect(await world.get(clusterBinding(`kubeadm:node-proxier-${groups.edge.namespace}`))).toBeUndefined();
  expect(await world.get(clusterBinding(`kubeadm:node-proxier-${groups.core.namespace}`))).toBeDefined();
  await groups.core.ready();
});

test("what render prints is what the operator has applied", async () => {
  const dns = await world.create("CoreDNS", {
    replicas: 3,
    tolerateControlPlane: true,
    imageRegistry: "mirror.example.com",
  });
  await dns.waiting("Progressing");
  const { stdout } = await chandler(["render", "-f", "-", "-o", "json"], { input: JSON.stringify(await dns.get()) });
  const { items } = JSON.parse(stdout);
  expect(items.map(({ kind, metadata }) => `${kind}/${metadata.name}`)).toEqual(await dns.inventory());
  for (const item of items) expect(await world.get(item)).toMatchObject(item);
});

test("the operator serves probes and metrics, logs JSON, and ends cleanly", async () => {
  const { operator } = world;
  const cache = await world.create("Memcached", {});
  await cache.waiting("Progressing");
  expect((await operator.fetch("/healthz")).status).toBe(200);
  await until(async () => {
    const metrics = await operator.metrics();
    expect(metrics).toMatch(/^controller_runtime_reconcile_total\{controller="memcached",result="success"\} [1-9]/m);
    expect(metrics).toContain(
      `chandler_addon_ready{kind="Memcached",namespace="${cache.namespace}",name="main",version="1.6.45+r.1",phase="InProgress"} 0`,
    );
  });
  await cache.event("Installed");
  expect(await operator.stop("SIGTERM")).toBe(0);
  expect(operator.logs).toContainEqual(
    expect.objectContaining({ level: "info", reason: "Installed", namespace: cache.namespace }),
  );
  expect(operator.logs.filter(({ level }) => level === "error")).toEqual([]);
});
