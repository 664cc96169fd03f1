// The state machine of clusters on hosts, and node care. Most of a test is waiting for a pass, so they overlap.
import { writeYaml } from "@chandler/input";
import { KubeClient, connectInline } from "@chandler/kube";
import { refOf } from "@chandler/object";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { LONG, chandler } from "../support/cli.ts";
import { VERSION, factsOf, listOf, nameOf, retry, useFleets } from "../support/fleet.ts";
import { Gateway } from "../support/gateway.ts";
import { canMakeHosts, startNetwork } from "../support/hosts.ts";
import { textsOf } from "../support/job-desk.ts";
import { runPod } from "../support/job-pod.ts";
import { publishKubeadm } from "../support/kubeadm-stand-in.ts";
import { configIn, validated } from "../support/kubeadm.ts";
import { longConcurrentTest, longDescribe, longTest } from "../support/long.ts";
import { configMap, inNamespace, namespace, object, secret } from "../support/objects.ts";
import { certify } from "../support/web.ts";
import { until, useWorld } from "../support/world.ts";

// Admission is CEL, whose library and costs differ between versions.
const world = useWorld({ rollouts: false, extraRights: false, kubeVersion: LONG ? "1.31.4" : undefined });
const fleets = useFleets(world);
const NEXT = "1.34.3";
const HOUR_MS = 3_600_000;

const says = (cluster, text, more) => cluster.status({ message: expect.stringContaining(text), ...more });
const pass = async (cluster, operation, targets, fields) => {
  const job = await cluster.jobs.next(operation, targets);
  await job.succeed(fields);
  return job;
};
const check = (cluster, ips) => pass(cluster, "precheck", ips, factsOf(ips));
const running = (cluster) => cluster.status({ healthy: true, phase: "Running" });
/** Nothing watches Nodes, so a change to one is seen at the next look. This brings that forward. */
const lookNow = () => world.operator.process.kill("SIGUSR2");
const leftIn = (cluster) =>
  world.kubectl("-n", cluster.namespace, "get", "secrets,configmaps,jobs,cronjobs,roles,rolebindings,sa", "-o", "name");

/** With no kubelet, a pod that has no grace period goes as soon as it is evicted. */
async function podOn(ip, name, { owner = "ReplicaSet", annotations, spec } = {}) {
  const ownerReferences = owner
    ? [{ apiVersion: "example.com/v1", kind: owner, name, uid: name, controller: true }]
    : [];
  const metadata = { namespace: "default", labels: { app: name }, annotations, ownerReferences };
  const containers = [{ name: "app", image: "example.com/app:1" }];
  const own = {
    nodeName: nameOf(ip),
    terminationGracePeriodSeconds: 0,
    automountServiceAccountToken: false,
    containers,
  };
  const pod = await fleets.member.create(object("v1", "Pod", name, { metadata, spec: { ...own, ...spec } }));
  const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
  await fleets.member.patch(refOf(pod), { status }, { subresource: "status" });
  return () => fleets.member.get(refOf(pod));
}

async function budget(app, disruptionsAllowed) {
  const spec = { minAvailable: 1, selector: { matchLabels: { app } } };
  const made = await fleets.member.apply(
    inNamespace(object("policy/v1", "PodDisruptionBudget", app, { spec }), "default"),
  );
  const counts = { disruptionsAllowed, currentHealthy: 1 + disruptionsAllowed, desiredHealthy: 1, expectedPods: 2 };
  await fleets.member.patch(refOf(made), { status: { observedGeneration: 1, ...counts } }, { subresource: "status" });
}

async function upgradeOf(cluster, ips, version = NEXT) {
  const job = await cluster.jobs.next("upgrade", ips);
  expect(await fleets.cordoned([...cluster.masters, ...cluster.nodes])).toEqual(ips);
  for (const ip of ips) await fleets.report(ip, { version });
  await job.succeed();
  return job.request.vars;
}

// It comes first, since a restart or a resync takes longer with each cluster that exists.
longTest("a restart neither repeats nor loses an operation", async () => {
  const [master, node] = fleets.hosts(2);
  const cluster = await fleets.create({ masterList: listOf([master]), nodeList: listOf([node]) });
  const restartAround = async (meanwhile) => {
    await world.operator.stop("SIGKILL");
    await meanwhile();
    await world.startOperator().ready();
  };
  const precheck = await cluster.jobs.next("precheck");
  // As if it had died between storing the operation and making its Job.
  await restartAround(async () => {
    await world.client.delete(refOf(precheck.object));
    await world.client.patch(cluster.ref, { status: { job: { state: "Starting" } } }, { subresource: "status" });
  });
  expect((await check(cluster, [master, node])).name).toBe(precheck.name);

  const create = await cluster.jobs.next("create");
  await restartAround(async () => {
    await create.succeed();
    await world.client.delete(refOf(create.object));
  });
  const join = await cluster.jobs.next("join", [node]);
  await join.report();
  await cluster.status({ job: expect.objectContaining({ name: join.name, state: "Running" }) });
  await world.client.delete(refOf(join.object));
  await says(cluster, "has ended without a result: it was deleted", { phase: "Failed" });
  // As a tool that syncs Secrets would. It is no retry.
  await world.patch(secret("login"), cluster.namespace, { metadata: { annotations: { synced: "now" } } });
  await world.resync();
  expect(await cluster.jobs.unseen()).toEqual([]);
  await retry(world, cluster);
  await pass(cluster, "join", [node]);
  await running(cluster);

  const own = () => world.writes().filter((write) => write.includes(`/${cluster.namespace}/`));
  await until(async () => expect((await cluster.events()).at(-1).reason).toBe("Healthy"));
  await world.resync();
  const writes = own();
  await world.resync();
  expect(own()).toEqual(writes);
});

longDescribe("admission", () => {
  const [a, b] = ["198.51.100.1", "198.51.100.2"];
  const render = (spec) => {
    const resource = object("addons.x-k8s.io/v1alpha1", "KubernetesCluster", "main", { spec: fleets.specOf(spec) });
    return chandler(["render", "-f", "-"], { input: writeYaml(resource) });
  };

  test.concurrent.each([
    [{ masterList: [] }, "the last master cannot be removed"],
    [{ nodeList: listOf([b, b]) }, /duplicate entries|nodeList\[1\].ip: 198.51.100.2 is in the list twice/],
    [{ nodeList: listOf([a]) }, "a host cannot be in both masterList and nodeList"],
    [
      { masterList: listOf([a, b]), controlPlaneEndpoint: undefined },
      "more than one master needs controlPlaneEndpoint",
    ],
    [{ nodeList: listOf(["{{ lookup('pipe') }}"]) }, "spec.nodeList[0].ip"],
    [{ ssh: { secretRef: { name: "login" }, user: "-oProxyCommand=id" } }, "spec.ssh.user"],
    [{ kubeVersion: "1.34" }, "must name a patch release"],
    [{ certificates: { renewBefore: "24h" } }, "certificates.renewBefore must be from 168h to 4320h"],
    [{ snapshots: { folder: "/var/lib/etcd/copies" } }, "snapshots.folder must not be one that"],
    [{ snapshots: { schedule: "hourly" } }, "spec.snapshots.schedule"],
    [{ provider: "K3s", k3s: { disable: ["flannel"] } }, "spec.k3s.disable[0]"],
    [{ k3s: { disable: ["traefik"] } }, "k3s"],
  ])("the API server and render both refuse %j", async (change, message) => {
    const spec = { masterList: listOf([a]), ...change };
    await expect(fleets.create(spec)).rejects.toThrow(message);
    expect((await render(spec)).stderr).toMatch(message);
  });

  test.concurrent.each([
    [
      { kind: "CoreDNS", name: "dns" },
      "spec.addons[0].name: the cluster has this addon already; to set its fields, name it coredns",
    ],
    [{ kind: "Dashboard", name: "flannel" }, "flannel is the cluster's own Addon"],
  ])("render refuses the addon %j", async (entry, message) => {
    expect((await render({ masterList: listOf([a]), withoutAddons: [], addons: [entry] })).stderr).toContain(message);
  });
});

longDescribe("certificates and snapshots", () => {
  const inDays = (days) => Math.floor(Date.now() / 1000) + days * 86_400;
  const textOf = (seconds) => new Date(seconds * 1000).toISOString().replace(".000", "");
  const ending = (ips, seconds) => ({
    results: Object.fromEntries(ips.map((ip) => [ip, { expires: String(seconds) }])),
  });
  const riskOf = ({ conditions }, type) => conditions.find((each) => each.type === type)?.reason;

  longConcurrentTest("they are read, warned of, and renewed one host at a time", async () => {
    const cluster = await fleets.running(2, 1, { certificates: { policy: "Warn" } });
    const [hosts, soon, later] = [[...cluster.masters, ...cluster.nodes], inDays(20), inDays(365)];
    await pass(cluster, "inspect", hosts, ending(hosts, soon));
    const warned = await cluster.status({ healthy: true, certificatesExpireAt: textOf(soon) });
    expect(riskOf(warned, "CertificatesAtRisk")).toBe("CertificatesExpiring");
    expect(Date.parse(warned.authoritiesExpireAt) / 1000).toBeGreaterThan(inDays(3600));

    await fleets.report(hosts[1], { ready: "Unknown" });
    await cluster.update({ certificates: { policy: "Renew" } });
    await pass(cluster, "inspect", hosts, ending(hosts, soon));
    await says(cluster, "the renewal of certificates waits until these are Ready", { phase: "Updating" });
    await fleets.report(hosts[1]);
    lookNow();
    for (const ip of hosts) {
      const { request } = await pass(cluster, "renew", [ip], ending([ip], later));
      expect(request).toMatchObject({ playbooks: ["renew.yml"], vars: { await_health: true } });
      expect(request.hostVars[ip].files[0].content).toContain(request.secrets.at(-1));
    }
    await pass(cluster, "inspect", hosts, ending(hosts, later));
    const renewed = await cluster.status({ healthy: true, phase: "Running", certificatesExpireAt: textOf(later) });
    expect(riskOf(renewed, "CertificatesAtRisk")).toBeUndefined();
    expect((await cluster.events()).map(({ reason }) => reason)).toContain("CertificatesExpiring");
  });

  longConcurrentTest("expired ones are renewed with no API server, etcd first and past a dead host", async () => {
    const [master, node, dead, etcd] = fleets.hosts(4);
    const lists = { masterList: listOf([master]), nodeList: listOf([node, dead]), etcdList: listOf([etcd]) };
    const cluster = await fleets.create({ ...lists, controlPlaneEndpoint: "localhost:1", certificates: {} });
    await pass(cluster, "precheck", undefined, factsOf([master, node, dead, etcd], VERSION));
    const reading = await cluster.jobs.next("inspect", [master, node, dead, etcd]);
    await reading.fail({ host: dead, message: "timed out" }, ending([master, node, etcd], inDays(-1)));
    await says(cluster, "have expired", { reason: "CertificatesExpired", phase: "Updating" });
    const awaited = [];
    for (const ip of [etcd, master, node])
      awaited.push((await pass(cluster, "renew", [ip], ending([ip], inDays(365)))).request.vars.await_health);
    expect(awaited).toEqual([false, true, true]);
    const status = await cluster.status({ reason: "ClusterUnreachable" });
    expect(riskOf(status, "CertificatesAtRisk")).toBe("CertificatesUnread");
  });

  longConcurrentTest("a snapshot leaves the cluster Ready, and a failed one does not, but stops nothing", async () => {
    const cluster = await fleets.running(1, 0, { snapshots: { keep: 3, schedule: "@yearly" } });
    const [[master], [node]] = [cluster.masters, fleets.hosts(1)];
    const first = await cluster.jobs.next("snapshot", [master]);
    await cluster.status({ healthy: true, phase: "Running", job: expect.objectContaining({ name: first.name }) });
    await first.fail({ host: master, task: "Store the snapshot", message: "no room" });
    await says(cluster, "no room", { reason: "SnapshotFailed", healthy: false });

    await cluster.update({ nodeList: listOf([node]) });
    await check(cluster, [node]);
    const second = await cluster.jobs.next("snapshot", [master]);
    const { snapshot_name: name, snapshot_folder: folder, snapshot_keep: keep } = second.request.vars;
    expect([folder, keep]).toEqual([expect.stringMatching(/^\/var\/backups\/chandler\/main-\w{8}$/), 3]);
    await second.succeed({ results: { [master]: { snapshots: name, folder, same_disk: "true" } } });
    await pass(cluster, "join", [node]);
    const status = await running(cluster);
    expect(status).toMatchObject({ snapshots: [{ name, hosts: [master] }], snapshotAttempt: { folder } });
    expect(riskOf(status, "SnapshotsAtRisk")).toBe("SnapshotsOnOneDisk");
  });

  longConcurrentTest("a cluster that is pinned to older playbooks stays Ready, and is told what it lacks", async () => {
    const cluster = await fleets.running(1, 0, { certificates: {}, job: { version: "1.0.0" } });
    expect(riskOf(await running(cluster), "CertificatesAtRisk")).toBe("CertificatesUnread");
    await cluster.update({ snapshots: {} });
    await says(cluster, "spec.snapshots needs version 1.1.0", { reason: "PackageTooOld" });
    expect(await cluster.jobs.unseen()).toEqual([]);
  });
});

longDescribe("hosts", () => {
  test.concurrent("a cluster is made, gets its addons, and is deleted", async () => {
    const [masters, nodes] = [fleets.hosts(3), fleets.hosts(2)];
    const spec = {
      masterList: listOf(masters),
      nodeList: listOf(nodes),
      podCIDR: "10.32.0.0/16",
      withoutAddons: [],
      addons: [{ kind: "Addon", name: "flannel", spec: { parameters: {} } }],
    };
    const cluster = await fleets.create({ ...spec, job: { image: "example.com/job:1", timeout: "20m" } });
    await cluster.status({ phase: "Prechecking" });
    const precheck = await check(cluster, [...masters, ...nodes]);
    expect(precheck.object.spec).toMatchObject({
      ...{ backoffLimit: 0, activeDeadlineSeconds: 1200 },
      template: { spec: { serviceAccountName: "main-machines", containers: [{ image: "example.com/job:1" }] } },
    });
    expect(JSON.stringify(precheck.request)).not.toContain("PRIVATE KEY");

    const create = await cluster.jobs.next("create", [masters[0]]);
    await cluster.status({
      phase: "Creating",
      inventory: expect.not.arrayContaining([expect.objectContaining({ kind: "CoreDNS" })]),
    });
    expect((await configIn(create, masters[0])).ClusterConfiguration).toMatchObject({
      controlPlaneEndpoint: fleets.endpoint,
      networking: { podSubnet: "10.32.0.0/16" },
    });
    await create.succeed();
    expect((await configIn(await pass(cluster, "join", masters.slice(1)), masters[2])).JoinConfiguration).toMatchObject(
      {
        controlPlane: { localAPIEndpoint: { advertiseAddress: masters[2] } },
      },
    );
    const join = await cluster.jobs.next("join", nodes);
    await cluster.status({ phase: "Creating" });
    expect(JSON.stringify(join.request.hostVars)).not.toContain("PRIVATE KEY");
    const { token } = (await configIn(join, nodes[0])).JoinConfiguration.discovery.bootstrapToken;
    expect(await fleets.plane.kubectl(["--token", token, "auth", "whoami"])).toContain("kubeadm:default-node-token");
    await join.succeed();

    const status = await running(cluster);
    expect(status.machines).toEqual(
      [...masters, ...nodes].map((ip) => expect.objectContaining({ ip, stage: "Joined", version: VERSION })),
    );
    expect(JSON.stringify([status, world.operator.lines, await cluster.events()])).not.toContain(token.slice(7));
    const kubeconfig = textsOf(await cluster.object(secret("main-kubeconfig"))).value;
    const admin = new KubeClient(await connectInline(async () => kubeconfig));
    const daemonSets = await admin.list({ apiVersion: "apps/v1", kind: "DaemonSet", namespace: "kube-system" });
    expect(daemonSets.map(({ metadata }) => metadata.name)).toEqual([expect.stringContaining("flannel"), "kube-proxy"]);
    const settings = await admin.list({ apiVersion: "v1", kind: "ConfigMap", namespace: "kube-system" });
    expect(settings.filter(({ data }) => JSON.stringify(data).includes("10.32.0.0/16"))).toHaveLength(2);

    await cluster.delete();
    const deletion = await cluster.jobs.next("delete", [...masters, ...nodes]);
    expect(deletion.request.vars.cluster_id).toBe(create.request.vars.cluster_id);
    await deletion.fail({ host: nodes[1], task: "Reach the host", message: "timed out" });
    await says(cluster, "deletionPolicy: Orphan", { phase: "Terminating", stalled: true });
    await retry(world, cluster);
    await pass(cluster, "delete");
    await cluster.gone();
    expect((await leftIn(cluster)).split("\n")).toEqual(["secret/login", "serviceaccount/default"]);
  });

  test.concurrent("a failure names its host and task, and stays until a retry; host keys are kept", async () => {
    const [master, etcd] = fleets.hosts(2);
    const cluster = await fleets.create({ masterList: listOf([master]), etcdList: listOf([etcd]) });
    const knownHosts = `${master} ssh-ed25519 FIRST\n`;
    await (
      await cluster.jobs.next("precheck")
    ).fail({ host: etcd, task: "Check the kernel", message: "too old" }, { knownHosts });
    await says(cluster, `host ${etcd}: task "Check the kernel": too old`, {
      phase: "Failed",
      reason: "PrecheckFailed",
    });

    // A mended Secret is a retry too.
    await world.apply(inNamespace(secret("login", { password: "new" }), cluster.namespace));
    lookNow();
    const again = await pass(cluster, "precheck", [master, etcd], {
      ...factsOf([master, etcd]),
      knownHosts: `${master} ssh-ed25519 SECOND\n`,
    });
    expect(again.request.login).toMatchObject({ knownHosts, pinned: false, password: "new", user: "root", port: 22 });
    const create = await cluster.jobs.next("create", [master, etcd]);
    expect(create.request).toMatchObject({
      playbooks: ["etcd-create.yml", "kubeadm-create.yml"],
      login: { knownHosts },
    });
    expect((await configIn(create, master)).ClusterConfiguration.etcd.external.endpoints).toEqual([
      `https://${etcd}:2379`,
    ]);

    await create.report();
    await create.end(false, "DeadlineExceeded");
    await says(cluster, "has ended without a result: DeadlineExceeded", { phase: "Failed", reason: "JobFailed" });
    expect(await cluster.object(secret(create.name))).toBeUndefined();
    await world.apply(inNamespace(secret("login", { password: "new", known_hosts: "pins" }), cluster.namespace));
    await retry(world, cluster);
    const last = await pass(cluster, "create", [master, etcd]);
    expect(last.request.login).toMatchObject({ knownHosts: "pins", pinned: true });
    expect((await running(cluster)).failure).toBeUndefined();
  });

  longConcurrentTest(
    "hosts that share a name are refused, and a cluster that never began goes without a Job",
    async () => {
      const [master, node] = fleets.hosts(2);
      const cluster = await fleets.create({ masterList: listOf([master]), nodeList: listOf([node]) }, { login: null });
      await says(cluster, "Secret login does not exist", { phase: "Failed" });
      await world.apply(inNamespace(secret("login", { password: "p" }), cluster.namespace));
      lookNow();
      const stale = await cluster.jobs.next("precheck");
      const metadata = { namespace: cluster.namespace, labels: { "batch.kubernetes.io/job-name": stale.name } };
      const pod = await world.client.create(
        object("v1", "Pod", "stale", { metadata, spec: stale.object.spec.template.spec }),
      );
      const state = { waiting: { reason: "ImagePullBackOff", message: "no such image" } };
      await world.client.patch(
        refOf(pod),
        { status: { containerStatuses: [{ name: "ansible", state }] } },
        { subresource: "status" },
      );
      await says(cluster, "ImagePullBackOff: no such image", { phase: "Prechecking" });
      await cluster.update({ job: { image: "example.com/mended:1" } });
      await pass(cluster, "precheck", undefined, {
        results: { [master]: { node: "debian" }, [node]: { node: "debian" } },
      });
      await expect(stale.report()).rejects.toThrow(/uid/i);
      await says(cluster, `host ${node}: its host name debian is also that of ${master}`, { phase: "Failed" });
      await retry(world, cluster);
      await cluster.jobs.next("precheck", [node]);
      await cluster.delete();
      await cluster.gone();
      // It did not make these CAs, so hosts that it never got to know may run on them.
      expect((await leftIn(cluster)).split("\n")).toEqual([
        "secret/login",
        "secret/main-authorities",
        "serviceaccount/default",
      ]);
    },
  );

  test.concurrent(
    "a host belongs to one cluster; it is drained when it leaves, and may then join another",
    async () => {
      const [cluster, other] = await Promise.all([fleets.running(1, 2), fleets.running(1, 0)]);
      const [stays, goes] = cluster.nodes;
      await other.update({ nodeList: listOf([goes]) });
      await says(other, `${goes} belongs to the cluster ${cluster.namespace}/main`, { phase: "Failed" });

      const [pod, bare] = [await podOn(goes, "moves"), await podOn(goes, "bare", { owner: null })];
      await cluster.update({ nodeList: listOf([stays]) });
      await says(cluster, "pod default/bare has no controller", { reason: "DrainFailed" });
      expect([await fleets.cordoned([goes]), await pod()]).toEqual([[], expect.anything()]);
      await cluster.update({ nodeCare: { force: true } });
      const removal = await cluster.jobs.next("remove", [goes]);
      expect([await fleets.cordoned([goes]), await pod(), await bare()]).toEqual([[goes], undefined, undefined]);
      await cluster.status({ phase: "Scaling" });
      await removal.succeed({ unreached: [goes] });
      await running(cluster);
      expect(await fleets.node(goes)).toBeUndefined();
      expect((await cluster.events()).map(({ reason }) => reason)).toContain("HostNotReset");

      lookNow();
      await check(other, [goes]);
      await other.jobs.next("join", [goes]);
      await other.status({ phase: "Scaling" });
    },
  );

  test.concurrent("the last master stays, and one leaves only while the rest keep a quorum", async () => {
    const cluster = await fleets.running(3, 0);
    const [[first, second, third], [fresh]] = [cluster.masters, fleets.hosts(1)];
    await expect(cluster.update({ masterList: listOf([fresh]) })).rejects.toThrow("the last master cannot be removed");
    await expect(cluster.update({ etcdList: listOf([fresh]) })).rejects.toThrow("etcdList cannot be changed");
    await fleets.report(second, { ready: "Unknown" });
    await cluster.update({ masterList: listOf([first, second]) });
    await says(cluster, "stays until most other masters are Ready");

    await cluster.update({ masterList: listOf([first, fresh, third]) });
    await check(cluster, [fresh]);
    expect((await pass(cluster, "remove", [second])).request.groups.control).toEqual([first]);
    await pass(cluster, "join", [fresh]);
    await running(cluster);
  });

  longConcurrentTest("a dead master leaves, though it is in etcd too, and is reset before it comes back", async () => {
    const masters = fleets.hosts(3);
    const [first, second, dead] = masters;
    for (const ip of [first, second]) await fleets.report(ip);
    await fleets.member.patch(refOf(await fleets.node(first)), {
      metadata: { annotations: { "addons.x-k8s.io/cordoned": "true" } },
      spec: { unschedulable: true },
    });
    const cluster = await fleets.create({ masterList: listOf(masters), etcdList: listOf(masters) });
    await pass(cluster, "precheck", masters, factsOf(masters, VERSION));
    await until(async () => expect(await fleets.cordoned(masters)).toEqual([]));
    await cluster.update({ masterList: listOf([first, second]) });
    await pass(cluster, "remove", [dead], { unreached: [dead] });
    expect(await running(cluster)).toMatchObject({
      unresetHosts: [dead],
      machines: [{}, {}, { role: "etcd", stage: "Joined" }],
    });

    await cluster.update({ masterList: listOf(masters) });
    await pass(cluster, "precheck", [dead], factsOf([dead], VERSION));
    await pass(cluster, "remove", [dead]);
    await check(cluster, [dead]);
    await cluster.jobs.next("join", [dead]);
  });

  longConcurrentTest(
    "a mistake is taken back: a version that does not exist, and a removal that has not begun",
    async () => {
      const [master, node] = fleets.hosts(2);
      const cluster = await fleets.create({
        kubeVersion: "1.33.40",
        masterList: listOf([master]),
        nodeList: listOf([node]),
      });
      await check(cluster, [master, node]);
      await (await cluster.jobs.next("create")).fail({ host: master, task: "Download", message: "404" });
      await cluster.stalled("JobFailed");
      await cluster.update({ kubeVersion: VERSION });
      expect((await pass(cluster, "create")).request.vars.kube_version).toBe(VERSION);
      await pass(cluster, "join");

      await fleets.report(node);
      await cluster.update({ nodeList: [] });
      await cluster.jobs.next("remove", [node]);
      await cluster.update({ nodeList: listOf([node]) });
      expect((await running(cluster)).job).toMatchObject({ operation: "remove", state: "Cancelled" });
      expect(await fleets.cordoned([node])).toEqual([]);
    },
  );

  test.concurrent("a namespace that is deleted does not wait for a Job that cannot run", async () => {
    const cluster = await fleets.running(1, 0);
    await world.client.delete(refOf(namespace(cluster.namespace)));
    await cluster.gone();
    await world.operator.logged(`these hosts run on: ${cluster.masters}`);
  });

  longConcurrentTest("K3s takes an edge node, and the same package has every playbook that is asked for", async () => {
    const [master, edge] = fleets.hosts(2);
    const spec = { masterList: listOf([master]), edgeList: listOf([edge]), kubeEdge: { version: "1.23.0" } };
    const cluster = await fleets.create({ provider: "K3s", ...spec });
    await check(cluster, [master, edge]);
    await pass(cluster, "create", [master]);
    expect((await pass(cluster, "join", [edge])).request).toMatchObject({
      groups: { kubeedge: [edge], control: [master] },
      vars: { kube_version: VERSION },
    });
    expect((await running(cluster)).machines).toMatchObject([{ version: VERSION }, { version: "1.23.0" }]);

    // As a Node and a broker that came before the taint.
    const [taint, theirs] = ["node-role.kubernetes.io/edge", "theirs"].map((key) => ({ key, effect: "NoSchedule" }));
    const labels = { app: "broker" };
    const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: "example.com/app:1" }] } };
    const broker = object("apps/v1", "DaemonSet", "edge-eclipse-mosquitto", {
      spec: { selector: { matchLabels: labels }, template },
    });
    await fleets.member.create(namespace("kubeedge"));
    const made = await fleets.member.create(inNamespace(broker, "kubeedge"));
    const { taints } = (await fleets.member.create(object("v1", "Node", nameOf(edge), { spec: { taints: [theirs] } })))
      .spec;
    await retry(world, cluster);
    await until(async () => expect((await fleets.node(edge)).spec.taints).toEqual([...taints, taint]));
    expect((await fleets.member.get(refOf(made))).spec.template.spec.tolerations).toEqual([
      { ...taint, operator: "Exists" },
    ]);
    await cluster.update({ kubeEdge: { taint: false } });
    await until(async () => expect((await fleets.node(edge)).spec.taints).toEqual(taints));

    const moved = { kubeEdge: { address: "198.51.100.9" } };
    await expect(cluster.update(moved)).rejects.toThrow("it stays until they have left");
    const { data } = await cluster.object(configMap("main-machines"));
    await cluster.delete();
    await pass(cluster, "delete", [master, edge]);
    const asked = cluster.jobs.seen.flatMap(({ request }) => request.playbooks);
    expect(asked).toEqual(
      ["precheck", "k3s-create", "kubeedge-join", "kubeedge-remove", "k3s-remove"].map((name) => `${name}.yml`),
    );
    expect(Object.keys(data)).toEqual(expect.arrayContaining(asked));
  });
});

longDescribe("node care", () => {
  test.concurrent("an upgrade rolls through masters and then batches of workers, within their budgets", async () => {
    const cluster = await fleets.running(2, 4, { nodeCare: { maxUnavailable: "50%" } });
    const { masters, nodes } = cluster;
    const guarded = await podOn(nodes[0], "guarded", { spec: { volumes: [{ name: "tmp", emptyDir: {} }] } });
    const staying = [
      await podOn(nodes[0], "agent", { owner: "DaemonSet" }),
      await podOn(masters[0], "static", { owner: null, annotations: { "kubernetes.io/config.mirror": "a" } }),
    ];
    await budget("guarded", 0);
    await cluster.update({ kubeVersion: NEXT });
    expect(await upgradeOf(cluster, [masters[0]])).toMatchObject({ kube_version: NEXT, upgrade_leader: true });
    expect(await upgradeOf(cluster, [masters[1]])).toMatchObject({ upgrade_leader: false });

    await says(cluster, "pod default/guarded may not go yet: The disruption budget guarded", { phase: "Upgrading" });
    expect([await guarded(), await cluster.jobs.unseen()]).toEqual([expect.anything(), []]);
    await budget("guarded", 1);
    await pass(cluster, "upgrade", nodes.slice(0, 2));
    expect(await guarded()).toBeUndefined();
    await fleets.report(nodes[0], { version: NEXT });
    await says(cluster, `(${nodes[1]}) is Ready on ${NEXT}`);
    await until(async () => expect(await fleets.cordoned(nodes)).toEqual([nodes[1]]));
    await fleets.report(nodes[1], { version: NEXT });
    await upgradeOf(cluster, nodes.slice(2));
    await running(cluster);
    expect(await fleets.cordoned([...masters, ...nodes])).toEqual([]);
    for (const pod of staying) expect(await pod()).toBeDefined();
  });

  longConcurrentTest("a held upgrade touches no host, and hosts still join at the old version", async () => {
    const cluster = await fleets.running(1, 0);
    const { kubeVersion } = (await cluster.get()).spec;
    const spec = { package: "absent", cluster: { kubeconfigSecretRef: { name: "main-kubeconfig" } } };
    await (await world.create("Addon", spec, { namespace: cluster.namespace })).status();
    const added = fleets.hosts(1);
    await cluster.update({ kubeVersion: NEXT, onBlockedUpgrade: "Hold", nodeList: listOf(added) });
    await check(cluster, added);
    expect((await pass(cluster, "join", added)).request.vars).toMatchObject({ kube_version: kubeVersion });
    await cluster.stalled("UpgradeBlocked");
    expect([await cluster.jobs.unseen(), await fleets.cordoned(cluster.masters)]).toEqual([[], []]);
    await cluster.update({ onBlockedUpgrade: "Warn" });
    await cluster.jobs.next("upgrade", cluster.masters);
  });

  longConcurrentTest(
    "an upgrade stops at a drain that is too long, a failed Job, and a node that stays down",
    async () => {
      const cluster = await fleets.running(1, 1, { nodeCare: { drainTimeout: "1s", readyTimeout: "1s" } });
      const all = [...cluster.masters, ...cluster.nodes];
      const stops = async (reason, text, cordoned) => {
        await says(cluster, text, { phase: "Failed", reason });
        expect([await fleets.cordoned(all), await cluster.jobs.unseen()]).toEqual([cordoned, []]);
      };
      await podOn(all[0], "stuck");
      await budget("stuck", 0);
      await cluster.update({ kubeVersion: NEXT });
      await stops("DrainFailed", "the drain took longer than 1s", []);
      await budget("stuck", 1);
      await retry(world, cluster);
      await (await cluster.jobs.next("upgrade", [all[0]])).fail({ host: all[0], task: "Upgrade", message: "no" });
      await stops("JobFailed", `host ${all[0]}: task "Upgrade"`, [all[0]]);
      await retry(world, cluster);
      await pass(cluster, "upgrade", [all[0]]);
      await stops("NodeNotReady", `is not Ready on ${NEXT} after 1s`, [all[0]]);
      await fleets.report(all[0], { version: NEXT });
      await retry(world, cluster);
      await upgradeOf(cluster, [all[1]]);
    },
  );

  longConcurrentTest("a node that is down counts as unavailable, and an admin's cordon stays", async () => {
    const cluster = await fleets.running(1, 2);
    const { masters, nodes } = cluster;
    await fleets.report(nodes[1], { ready: "False" });
    await cluster.update({ kubeVersion: NEXT });
    await upgradeOf(cluster, masters);
    await says(cluster, `at most 1 may be down; not Ready: node ${nameOf(nodes[1])}`, { phase: "Upgrading" });
    await fleets.plane.kubectl(["cordon", nameOf(nodes[0])]);
    await fleets.report(nodes[1]);
    lookNow();
    await upgradeOf(cluster, [nodes[0]]);
    await cluster.jobs.next("upgrade", [nodes[1]]);
    expect(await fleets.cordoned(nodes)).toEqual(nodes);
  });

  longConcurrentTest("a node is restarted, rebooted and joined again, unless too many are down", async () => {
    const cluster = await fleets.running(1, 2, { selfHealing: { enabled: true, timeout: "1h" } });
    const [sick, other] = cluster.nodes;
    await fleets.report(sick, { ready: "False" });
    lookNow();
    await says(cluster, "it has 1h to recover", { phase: "Running", reason: "NodeUnhealthy" });
    for (const ip of cluster.nodes) await fleets.report(ip, { ready: "Unknown", agoMs: 2 * HOUR_MS });
    lookNow();
    await cluster.waiting("TooManyUnhealthy");
    expect(await cluster.jobs.unseen()).toEqual([]);

    await fleets.report(other);
    lookNow();
    await pass(cluster, "restart", [sick]);
    await says(cluster, "it has 1h to recover", { job: expect.objectContaining({ state: "Succeeded" }) });
    await cluster.update({ selfHealing: { timeout: "1s" } });
    await (await cluster.jobs.next("reboot", [sick])).fail({ host: sick, task: "Reboot", message: "timed out" });
    const rejoin = await pass(cluster, "rejoin", [sick]);
    expect(rejoin.request.playbooks).toEqual(["kubeadm-remove.yml", "kubeadm-join.yml"]);
    expect((await configIn(rejoin, sick)).JoinConfiguration.nodeRegistration.name).toBe(nameOf(sick));
    await says(cluster, "no remedy is left", { phase: "Failed" });
    await cluster.event("NodeRejoin");
    const reasons = (await cluster.events())
      .map(({ reason }) => reason)
      .filter((reason) => /^(NodeRe|Remedy)/.test(reason));
    expect(reasons).toEqual(["NodeRestart", "NodeReboot", "RemedyFailed", "NodeRejoin"]);

    await fleets.report(sick, { agoMs: HOUR_MS });
    lookNow();
    expect((await running(cluster)).machines.filter(({ remedy }) => remedy)).toEqual([]);
  });

  longConcurrentTest("nothing heals unless it is enabled, and the only master is never reset", async () => {
    const cluster = await fleets.running(1, 0);
    await fleets.report(cluster.masters[0], { ready: "False", agoMs: HOUR_MS });
    await cluster.update({ selfHealing: { timeout: "1s" } });
    expect((await running(cluster)).job.operation).toBe("precheck");
    await cluster.update({ selfHealing: { enabled: true } });
    await pass(cluster, "restart");
    await pass(cluster, "reboot");
    await says(cluster, "no remedy is left", { job: expect.objectContaining({ operation: "reboot" }) });
  });

  longConcurrentTest("the only node keeps its pods, and a version cannot be set back behind a master", async () => {
    const cluster = await fleets.running(1, 0);
    const pod = await podOn(cluster.masters[0], "alone");
    await budget("alone", 0);
    await cluster.update({ kubeVersion: "1.34.9" });
    const job = await cluster.jobs.next("upgrade");
    await job.report();
    await cluster.update({ kubeVersion: NEXT });
    await fleets.report(cluster.masters[0], { version: "1.34.9" });
    await job.succeed();
    await says(cluster, "a master runs 1.34.9", {
      reason: "VersionRefused",
      machines: [expect.objectContaining({ stage: "Joined" })],
    });
    expect([await fleets.cordoned(cluster.masters), await pod()]).toEqual([[], expect.anything()]);
  });
});

(canMakeHosts() ? longDescribe : describe.skip)("with the Jobs run by real Ansible, over real sshd", () => {
  let network;
  beforeAll(async () => (network = await startNetwork()));
  afterAll(() => network?.stop());
  const run = async (cluster, ...expected) => runPod(world, await cluster.jobs.next(...expected));
  const create = (spec) =>
    fleets.create(
      { job: { mirror: network.mirror.url }, ...spec },
      { login: { "ssh-privatekey": network.login.privateKey } },
    );

  longTest(
    "the precheck's faults and log reach the cluster, and a host's key is kept from its first contact",
    async () => {
      const [master, used, silent] = [
        await network.addHost("first"),
        await network.addHost(),
        await network.addAddress(),
      ];
      used.write("/etc/kubernetes/kubelet.conf", "");
      const cluster = await create({ masterList: listOf([master.ip]), nodeList: listOf([used.ip, silent]) });
      const printed = await run(cluster, "precheck");
      const { errors } = await cluster.status({ phase: "Failed", reason: "PrecheckFailed" });
      expect(errors).toEqual([
        expect.stringMatching(`host ${silent}: task "Log in.*Connection refused`),
        expect.stringMatching(`host ${used.ip}: task "Check that the host has no other installation".*kubelet.conf`),
        expect.stringContaining("addons.x-k8s.io/retry"),
      ]);
      const gateway = await Gateway.start(world.plane.kubeconfig, certify(world.plane.folder, "gateway"));
      const logs = `GET /api/v1/region/${cluster.namespace}/cluster/main/logs`;
      const { body } = await gateway.ask(world.plane.token, logs).finally(() => gateway.stop("SIGKILL"));
      expect([printed, body.message.trim()]).toEqual([expect.stringContaining("PLAY RECAP"), printed.trim()]);

      await cluster.update({ nodeList: [] });
      await run(cluster, "precheck", [master.ip]);
      const { request } = await cluster.jobs.next("create", [master.ip]);
      expect([request.hostVars[master.ip].node_name, request.login.knownHosts]).toEqual(["first", master.knownHosts]);
    },
  );

  longTest(
    "with a stand-in for kubeadm, a cluster goes through its whole life",
    async () => {
      publishKubeadm(network.mirror);
      const hosts = [await network.addHost(), await network.addHost()];
      const [master, node] = hosts;
      const cluster = await create({
        masterList: listOf([master.ip]),
        nodeList: listOf([node.ip]),
        etcdList: listOf([master.ip]),
      });
      const step = async (operation, targets, ...commands) => {
        const printed = await run(
          cluster,
          operation,
          targets.map(({ ip }) => ip),
        );
        expect(printed).not.toMatch(/failed=[1-9]|PRIVATE KEY/);
        const calls = hosts.flatMap((host) => host.calls()).filter((call) => call.startsWith("kubeadm"));
        expect(calls).toEqual(commands.map((command) => expect.stringContaining(`kubeadm ${command}`)));
      };
      await step("precheck", hosts);
      await step("create", [master], "init");
      await step("join", [node], "join");
      await running(cluster);
      for (const host of hosts) {
        await validated(host.read("/etc/chandler/kubeadm.yaml"), VERSION);
        await fleets.report(host.ip, { name: host.name });
      }
      expect(master.read("/etc/kubernetes/pki/ca.key")).toBe(fleets.authorities["ca.key"]);
      expect(JSON.parse(master.read("/etc/chandler/etcd/config.yaml")).name).toBe(master.ip);

      await cluster.update({ kubeVersion: NEXT });
      for (const [host, command] of [
        [master, `upgrade apply v${NEXT}`],
        [node, "upgrade node"],
      ]) {
        await step("upgrade", [host], command);
        await fleets.report(host.ip, { name: host.name, version: NEXT });
      }
      await running(cluster);
      await cluster.update({ nodeList: [] });
      await step("remove", [node], "reset");
      await running(cluster);
      await cluster.delete();
      await step("delete", [master], "reset");
      await cluster.gone();
      expect(hosts.filter((host) => host.has("/etc/chandler") || host.has("/etc/kubernetes"))).toEqual([]);
    },
    400_000,
  );
});
