// Three real control planes, each with its operator under role.yaml alone. The tests build on each other, in order.
// submariner-operator cannot run here, so they write what it would.
import { Resolver } from "node:dns/promises";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dial } from "@chandler/declarative/engine";
import { readDocument } from "@chandler/input";
import { Daemon, ensureProgram, eventually, freePort } from "@chandler/testkit";
import { afterAll, beforeAll, expect } from "@jest/globals";
import { admit, globalRangeOf } from "../../packages/addons/src/submariner/broker/admit.ts";
import { visit } from "../../packages/addons/src/submariner/broker/dial.ts";
import { decodeBrokerInfo } from "../../packages/addons/src/submariner/broker/info.ts";
import { updateLedger } from "../../packages/addons/src/submariner/broker/ledger.ts";
import { removeMember } from "../../packages/addons/src/submariner/broker/members.ts";
import { ROOT, chandler } from "../support/cli.ts";
import { ComputeEngine, Ec2 } from "../support/clouds.ts";
import { longTest } from "../support/long.ts";
import { account, binding, configMap, deployment, inNamespace, namespace, object, secret } from "../support/objects.ts";
import { FaultProxy } from "../support/proxy.ts";
import { Handle, until, useWorld } from "../support/world.ts";

const dialling = ({ client }) => ({ dial: (...visit) => dial(client, ...visit) });
const UPSTREAM = process.env.CHANDLER_UPSTREAM;
const [HOME, BROKER, OPERATOR] = ["kube-system", "submariner-k8s-broker", "submariner-operator"];
const TUNNELS = object("submariner.io/v1alpha1", "Submariner", "submariner");
const LIGHTHOUSE = object("submariner.io/v1alpha1", "ServiceDiscovery", "service-discovery");
const INFO = secret("submariner-broker-info");

const [hub, east, west] = [[], [], false].map((operator) => useWorld({ extraRights: false, operator }));
const worlds = { hub, east, west };
const daemons = [];
/** Members reach the broker through this, so that a test can cut them off. */
let proxy;
let ec2, gce;
let kubeconfig;
let broker, eastern, western;

beforeAll(async () => {
  [proxy, ec2, gce] = [await FaultProxy.start(hub.plane), await new Ec2().start(), await new ComputeEngine().start()];
  const env = {
    CHANDLER_AWS_ENDPOINT: ec2.url,
    CHANDLER_GCP_ENDPOINT: gce.url,
    // The operator's own AWS settings must count for nothing, nor a proxy that is meant for channels.
    ...{
      AWS_ACCESS_KEY_ID: "AKIDOPERATOR",
      AWS_SECRET_ACCESS_KEY: "x",
      AWS_REGION: "us-east-2",
      AWS_USE_FIPS_ENDPOINT: "true",
      ...{ HTTPS_PROXY: ec2.url, HTTP_PROXY: ec2.url, NO_PROXY: "", no_proxy: "" },
    },
  };
  await west.startOperator([], { env }).ready();
  const configs = Object.entries(worlds).map(([name, { plane }]) =>
    JSON.parse(readFileSync(plane.kubeconfig, "utf8").replaceAll('"sandbox"', `"${name}"`)),
  );
  const merged = ["clusters", "users", "contexts"].map((key) => [key, configs.flatMap((config) => config[key])]);
  writeFileSync(
    (kubeconfig = join(hub.plane.folder, "all")),
    JSON.stringify({ ...configs[0], ...Object.fromEntries(merged) }),
  );
});
afterAll(async () => {
  proxy?.stop();
  ec2?.stop();
  gce?.stop();
  await Promise.all(daemons.map((daemon) => daemon.stop()));
});

const command = (...args) => chandler(["submariner", ...args, "--kubeconfig", kubeconfig]);
const create = (world, spec, where) => world.create("Submariner", spec, { namespace: HOME, ...where });
const joining = (world, joinConfig, more) => create(world, { action: "join", joinConfig, ...more });
const decoded = (value) => Buffer.from(value, "base64").toString();
const published = async () => decodeBrokerInfo(decoded((await hub.get(INFO, HOME)).data["broker-info.subm"]), "info");
const specOf = async (world, sample = TUNNELS) => (await world.get(sample, OPERATOR))?.spec;
const ledger = async () => (await hub.get(configMap("submariner-globalnet-info"), BROKER)).data;
const gatewaysOf = (world) =>
  world.kubectl("get", "nodes", "-l", "submariner.io/gateway=true", "-o=jsonpath={.items[*].metadata.name}");
const addNode = (world, name, labels, spec) => world.apply(object("v1", "Node", name, { metadata: { labels }, spec }));
/** Has the operator look again at what it would otherwise see within a minute. */
const nudge = ({ world, ref }) =>
  world.client.patch(ref, { metadata: { annotations: { "addons.x-k8s.io/retry": world.unique("") } } });
const cutOff = () => (proxy.intercept = (request) => request.socket.destroy());
const reconnect = () => (proxy.intercept = undefined);
const remove = async (resource) => (await resource.delete(), resource.gone());

async function reportTunnels(world, connections = [], statusFailure = "", haStatus = "active") {
  const { clusterID } = await eventually(() => specOf(world));
  const counts = { currentNumberScheduled: 1, desiredNumberScheduled: 1, numberMisscheduled: 0, numberReady: 1 };
  const pods = { mismatchedContainerImages: false, status: counts };
  const endpoint = (id, subnets) => ({
    ...{ backend: "libreswan", cable_name: id, cluster_id: id, hostname: `${id}-worker`, subnets },
    ...{ nat_enabled: true, private_ip: "192.0.2.1", public_ip: "192.0.2.2" },
  });
  const gateway = {
    ...{ haStatus, localEndpoint: endpoint(clusterID, []), statusFailure, version: "0.22.0" },
    connections: connections.map(({ to, ...rest }) => ({
      endpoint: endpoint(to, ["10.2.0.0/16"]),
      statusMessage: "",
      ...rest,
    })),
  };
  const daemonSets = { gatewayDaemonSetStatus: pods, routeAgentDaemonSetStatus: pods, globalnetDaemonSetStatus: pods };
  const status = { clusterID, natEnabled: true, gateways: [gateway], ...daemonSets };
  await world.patch(TUNNELS, OPERATOR, { status }, { subresource: "status" });
}

longTest("a broker publishes its info beside the resource, with a key that is made once", async () => {
  broker = await create(hub, {});
  await broker.status({ healthy: true, role: "Broker", brokerURL: hub.plane.server, members: [] });
  const { psk } = await published();
  expect(Buffer.from(psk, "base64")).toHaveLength(48);
  expect(await hub.get(deployment(OPERATOR), OPERATOR)).toBeUndefined();
  expect(await hub.kubectl("-n", BROKER, "get", "secrets", "-o=name")).toBe("secret/submariner-k8s-broker-admin-token");

  await hub.operator.stop();
  await hub.client.delete(hub.ref(secret("submariner-broker-key"), HOME));
  cpSync(`${ROOT}channels/packages/submariner/0.22.0+r.1`, join(hub.channels.path, "packages/submariner/0.22.1"), {
    recursive: true,
  });
  await hub.startOperator().ready();
  await broker.update({ version: "0.22.1", brokerConfig: { publicAPIServerURL: proxy.url } });
  await broker.ready("0.22.1");
  await hub.client.delete(hub.ref(INFO, HOME));
  await until(async () =>
    expect(await published()).toMatchObject({ psk, url: proxy.url, connectivity: true, serviceDiscovery: false }),
  );
  await expect(broker.update({ action: "join" })).rejects.toThrow("can change only between broker and all");
});

longTest(
  "a cluster joins once the info is carried over, with discovered CIDRs, a gateway and an account of its own",
  async () => {
    const settings = { ClusterConfiguration: "networking: {podSubnet: 'fd00::/56,10.1.0.0/16'}" };
    await east.apply(inNamespace(configMap("kubeadm-config", settings), HOME));
    await addNode(east, "a-control", { "node-role.kubernetes.io/control-plane": "" });
    await addNode(east, "east-worker", {});
    eastern = await joining(east, { clusterID: "east" });
    expect((await eastern.waiting("BrokerInfoMissing")).message).toContain("chandler submariner carry");
    expect(await command("carry", "--from", "hub", "--to", "east")).toMatchObject({
      stdout: `Secret kube-system/submariner-broker-info in east now leads to the broker at ${proxy.url}`,
    });
    expect((await command("carry", "--from", "east", "--to", "hub")).stderr).toMatch(/^error: hub is itself a broker/);

    await eastern.status({ message: expect.stringContaining("submariner-operator has not reported on it yet") });
    await reportTunnels(east, [], "no public IP");
    await eastern.status({
      healthy: false,
      message: expect.stringContaining("the gateway east-worker says: no public IP"),
    });
    await reportTunnels(east, [], "", "passive");
    await eastern.status({ healthy: false, message: expect.stringContaining("no gateway is active") });
    await reportTunnels(east);
    const network = { clusterID: "east", clusterCIDR: "10.1.0.0/16", serviceCIDR: "10.96.0.0/16" };
    await eastern.status({ healthy: true, role: "Member", gateways: ["east-worker"], ...network });
    expect(await gatewaysOf(east)).toBe("east-worker");
    const spec = await specOf(east);
    expect(spec).toMatchObject({
      ...network,
      brokerK8sApiServer: new URL(proxy.url).host,
      serviceDiscoveryEnabled: false,
    });
    expect(Object.keys(spec).filter((key) => /Token$|PSK$|globalCIDR|coreDNS/.test(key))).toEqual([]);
    expect((await east.get(secret("submariner-ipsec-psk"), OPERATOR)).data.psk).toBe((await published()).psk);

    const { data } = await east.get(secret("submariner-broker-secret"), OPERATOR);
    await visit(
      { url: proxy.url, token: decoded(data.token), ca: decoded(data["ca.crt"]) },
      dialling(east),
      async ({ client }) => {
        const announcement = { cluster_id: "east", cluster_cidr: ["10.1.0.0/16"], service_cidr: ["10.96.0.0/16"] };
        await client.create(inNamespace(object("submariner.io/v1", "Cluster", "east", { spec: announcement }), BROKER));
        await expect(client.create(inNamespace(account("more"), BROKER))).rejects.toThrow(
          `${BROKER}:cluster-east" cannot create`,
        );
        await expect(client.get(hub.ref(INFO, HOME))).rejects.toMatchObject({ code: 403 });
      },
    );
    await broker.status({ members: ["east"] });
  },
);

longTest("a name that is taken, and CIDRs that overlap, stall with both clusters named", async () => {
  // This cluster gets the info as Knitnet's users do, in a ConfigMap.
  const brokerInfo = decoded((await hub.get(INFO, HOME)).data["broker-info.subm"]);
  await west.apply(inNamespace(configMap("submariner-broker-info", { brokerInfo }), HOME));
  western = await joining(west, { clusterID: "east" });
  expect((await western.stalled("UnknownCIDR")).message).toContain("spec.joinConfig.clusterCIDR");
  const containers = [
    { name: "manager", image: "example.com/manager", command: ["run", "--cluster-cidr=10.2.0.0/16"] },
  ];
  const metadata = { namespace: HOME, labels: { component: "kube-controller-manager" } };
  await west.apply(object("v1", "Pod", "manager", { metadata, spec: { containers } }));
  await nudge(western);
  const { message } = await western.stalled("DuplicateClusterID");
  expect(message).toMatch(
    new RegExp(
      `east is the name of the cluster at ${east.plane.server} .* this is the cluster at ${west.plane.server}`,
    ),
  );
  await remove(western);
  expect(await hub.get(account("cluster-east"), BROKER)).toBeDefined();

  western = await joining(west, { clusterID: "west" });
  expect((await western.stalled("OverlappingCIDRs")).message).toContain(
    "10.96.0.0/16 of west overlaps 10.96.0.0/16 of east",
  );
  expect([await hub.get(account("cluster-west"), BROKER), await west.get(deployment(OPERATOR), OPERATOR)]).toEqual([
    undefined,
    undefined,
  ]);

  await western.update({ joinConfig: { serviceCIDR: "10.97.0.0/16" } });
  await western.waiting("NoGateway");
  await addNode(west, "west-worker", {}, { providerID: "aws:///eu-west-1a/i-01" });
  await Promise.all([nudge(western), reportTunnels(west)]);
  await western.status({ healthy: true, clusterCIDR: "10.2.0.0/16" });
  await broker.status({ members: ["east", "west"] });

  await western.update({ joinConfig: { clusterID: "other" } });
  expect((await western.stalled("RejoinNeeded")).message).toContain("has joined as west");
  expect((await specOf(west)).clusterID).toBe("west");
  await western.update({ joinConfig: { clusterID: "west" } });
  await western.ready();
});

longTest("the status shows each connection, and at rest nothing is written", async () => {
  await reportTunnels(east, [{ to: "west", status: "error", statusMessage: "no pings" }]);
  await eastern.status({ healthy: true, connections: [{ clusterID: "west", status: "error", message: "no pings" }] });
  const connected = (last) => [{ to: "west", status: "connected", usingIP: "192.0.2.2", latencyRTT: { last } }];
  await reportTunnels(east, connected("1ms"));
  const connection = { clusterID: "west", gateway: "east-worker", status: "connected", address: "192.0.2.2" };
  await eastern.status({ connections: [{ ...connection, subnets: ["10.2.0.0/16"] }] });

  await Promise.all([east.resync(), hub.resync()]);
  const before = [east.writes().length, hub.writes().length, proxy.requests.length];
  await reportTunnels(east, connected("2ms"));
  await nudge(eastern);
  await until(() =>
    expect(proxy.requests.slice(before[2]).some(({ url }) => url.endsWith("cluster-east-token"))).toBe(true),
  );
  await Promise.all([east.resync(), hub.resync()]);
  // That the retry has been seen is all that is stored, in the record and in the status.
  expect([east.writes(before[0]), hub.writes(before[1])]).toEqual([
    [expect.stringContaining("submariners/main?"), expect.stringContaining("submariners/main/status")],
    [],
  ]);
  expect(proxy.requests.slice(before[2]).filter(({ method }) => method !== "GET")).toEqual([]);
});

longTest("with Lighthouse on, real coredns forwards clusterset.local, and the Corefile stays chandler's", async () => {
  const dns = await east.create("CoreDNS", { corefile: ".:53 {\n whoami\n}\n" }, { namespace: HOME });
  await dns.ready();
  await broker.update({ brokerConfig: { serviceDiscoveryEnabled: true, defaultCustomDomains: ["fleet.example"] } });
  await broker.ready();
  await Promise.all([nudge(eastern), nudge(western)]);
  expect((await eastern.stalled("DNSNotForwarded")).message).toContain("import /etc/coredns-custom/*.server");
  const [port, outside] = [await freePort(), await freePort()];
  await dns.update({ corefile: null, forwarders: [`127.0.0.1:${outside}`] });
  await dns.ready();
  await nudge(eastern);
  await eastern.ready();
  const { coreDNSCustomConfig: place, ...spec } = await specOf(east);
  expect(spec).toMatchObject({ serviceDiscoveryEnabled: true, customDomains: ["fleet.example"] });
  // West's DNS is not chandler's, so submariner-operator may edit it.
  await until(async () => expect((await specOf(west)).serviceDiscoveryEnabled).toBe(true));
  expect((await specOf(west)).coreDNSCustomConfig).toBeUndefined();

  const agent = await freePort();
  const block = `clusterset.local:53 {\n    forward . 127.0.0.1:${agent}\n}\n`;
  const custom = inNamespace(configMap(place.configMapName, { "lighthouse.server": block }), place.namespace);
  await east.apply(custom, "submariner-operator");
  await east.resync();
  const { volumes, containers } = (await dns.object(deployment("coredns"))).spec.template.spec;
  const volume = volumes.find(({ configMap }) => configMap.name === place.configMapName);
  const { mountPath } = containers[0].volumeMounts.find(({ name }) => name === volume.name);

  // What a pod would give it is given by hand: loopback ports, its account's token, and the mounted folder.
  const folder = join(east.plane.folder, "custom");
  const local = (text) => text.replaceAll(":53 {", `:${port} {\nbind 127.0.0.1`);
  mkdirSync(folder);
  for (const [key, text] of Object.entries((await east.get(custom)).data))
    writeFileSync(join(folder, key), local(text));
  const token = await east.kubectl("-n", HOME, "create", "token", "coredns");
  const corefile = local((await dns.object(configMap("coredns"))).data.Corefile)
    .replace("health {", `health 127.0.0.1:${await freePort()} {`)
    .replace("ready", `ready 127.0.0.1:${await freePort()}`)
    .replace(":9153", `127.0.0.1:${await freePort()}`)
    .replace("pods insecure", `$&\nkubeconfig ${east.plane.writeKubeconfig({ token })} sandbox`)
    .replaceAll(mountPath, folder);
  const answering = (at, address) =>
    `.:${at} {\nbind 127.0.0.1\ntemplate IN A {\nanswer "{{ .Name }} 5 IN A ${address}"\n}\n}\n`;
  const start = async (name, text, at) => {
    const resolver = new Resolver({ timeout: 500, tries: 1 });
    resolver.setServers([`127.0.0.1:${at}`]);
    writeFileSync(join(folder, name), text);
    const isReady = () => resolver.resolve4("kubernetes.default.svc.cluster.local");
    daemons.push(
      new Daemon(await ensureProgram("coredns"), ["-conf", join(folder, name)], join(folder, `${name}.log`), isReady),
    );
    await daemons.at(-1).start();
    return resolver;
  };
  await start("upstreams", answering(agent, "242.1.0.7") + answering(outside, "192.0.2.1"), agent);
  const resolver = await start("Corefile", corefile, port);
  const names = ["nginx.default.svc.clusterset.local", "kubernetes.default.svc.cluster.local", "example.org"];
  expect(await eventually(() => Promise.all(names.map((name) => resolver.resolve4(name))))).toEqual([
    ["242.1.0.7"],
    ["10.96.0.1"],
    ["192.0.2.1"],
  ]);
});

longTest("a CRD that submariner-operator has overwritten is left to it", async () => {
  const name = "servicediscoveries.submariner.io";
  const crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", name);
  await east.patch(crd, undefined, [
    { op: "add", path: "/spec/versions/0/schema/openAPIV3Schema/description", value: "theirs" },
  ]);
  await until(async () => expect(await eastern.inventory()).not.toContain(`CustomResourceDefinition/${name}`));
  await eastern.ready();
  expect(JSON.stringify(await east.get(crd))).toContain("theirs");
});

longTest("while the broker is unreachable, a member is still repaired and changed", async () => {
  const token = secret("submariner-broker-secret");
  const [spec, { data }] = [await specOf(east), await east.get(token, OPERATOR)];
  cutOff();
  await east.operator.stop();
  for (const sample of [TUNNELS, token]) await east.client.delete(east.ref(sample, OPERATOR));
  await eastern.update({ joinConfig: { cableDriver: "wireguard" } });
  await east.startOperator().ready();
  expect((await eastern.waiting("BrokerUnreachable")).message).toContain(proxy.url);
  expect(await specOf(east)).toEqual({ ...spec, cableDriver: "wireguard", ceIPSecPSK: (await published()).psk });
  expect((await east.get(token, OPERATOR)).data).toEqual(data);
  reconnect();
  await Promise.all([nudge(eastern), reportTunnels(east)]);
  await eastern.ready();
});

longTest("what the steps had found is still repaired after a restart, while a change is stalled", async () => {
  const token = secret("submariner-broker-secret");
  const { data } = await east.get(token, OPERATOR);
  await east.operator.stop();
  await east.client.delete(east.ref(token, OPERATOR));
  await eastern.update({ version: "99.0.0" });
  await east.startOperator().ready();
  await eastern.status({ stalled: true });
  expect((await east.get(token, OPERATOR)).data).toEqual(data);
  await eastern.update({ version: null });
  await eastern.ready();
});

longTest(
  "with Globalnet, ten clusters that join at once get disjoint ranges, and a full range is a clear error",
  async () => {
    await broker.update({ brokerConfig: { globalnetEnable: true, globalnetCIDRRange: "242.0.0.0/12" } });
    await broker.ready();
    await nudge(eastern);
    await eastern.status({ healthy: true, globalCIDR: expect.stringMatching(/^242\.[01]\.0\.0\/16$/) });
    await western.update({ joinConfig: { serviceCIDR: null } });
    const { globalCIDR } = await western.status({
      healthy: true,
      serviceCIDR: "10.96.0.0/16",
      globalCIDR: expect.any(String),
    });
    expect((await specOf(west)).globalCIDR).toBe(globalCIDR);

    const info = await published();
    const enter = (clusterID, requested = {}) =>
      visit(info, dialling(west), async (there) => {
        const claim = { clusterID, uid: clusterID, address: clusterID, cidrs: [] };
        return globalRangeOf(await updateLedger(there, (now) => admit(now, [], { claim, requested })), clusterID);
      });
    const names = Array.from({ length: 10 }, (_, index) => `guest${index}`);
    const ranges = await Promise.all(names.map((name) => enter(name)));
    expect(ranges.toSorted()).toEqual(names.map((_, index) => `242.${index + 2}.0.0/16`).sort());
    expect(JSON.parse((await ledger()).clusterinfo)).toEqual(
      expect.arrayContaining(names.map((name, index) => ({ cluster_id: name, global_cidr: [ranges[index]] }))),
    );
    expect(await enter("large", { globalnetClusterSize: 200_000 })).toBe("242.12.0.0/14");
    await expect(enter("late")).rejects.toMatchObject({
      reason: "GlobalnetFull",
      message: expect.stringContaining("242.0.0.0/12 has no free block of 65536 addresses for late"),
    });
    await visit(info, dialling(west), async (there) => {
      for (const name of [...names, "large"]) await removeMember(there, name, name);
    });
    await broker.status({ members: ["east", "west"] });
  },
);

longTest("the cloud's firewall is opened with a Secret's credentials", async () => {
  await western.update({ cloudPrepareConfig: { credentialsSecret: { name: "aws" } } });
  expect(await western.stalled("InvalidCredentials")).not.toHaveProperty("cloud");
  await west.apply(inNamespace(secret("aws", Ec2.credentials), HOME));
  await nudge(western);
  await western.status({ healthy: true, cloud: { provider: "aws", location: "eu-west-1", prefix: "west-submariner" } });
  expect(ec2.summary()).toContain("west-submariner-gateway udp 4500 0.0.0.0/0");
  const large = { "node.kubernetes.io/instance-type": "c5d.large" };
  await addNode(west, "small", {}, { providerID: "aws:///eu-west-1b/i-03" });
  await addNode(west, "x-large", large, { providerID: "aws:///eu-west-1b/i-02" });
  await western.update({ cloudPrepareConfig: { aws: { gateways: 2, gatewayInstance: "c5d.large" } } });
  await western.status({ healthy: true, gateways: ["west-worker", "x-large"] });
  expect(ec2.interfaces.map(({ groups }) => groups.includes("sg-1"))).toEqual([true, true, false]);
  await western.update({ cloudPrepareConfig: { aws: null, infraID: "renamed" } });
  await western.status({ healthy: true, cloud: { prefix: "renamed-submariner" } });
  expect(ec2.groups.slice(3).map(({ groupName }) => groupName)).toEqual(["renamed-submariner-gateway"]);
});

longTest(
  "leaving frees the range, the account, the label and the firewall, once submariner-operator has cleaned up",
  async () => {
    const { globalCIDR } = await western.ready();
    await west.patch(TUNNELS, OPERATOR, { metadata: { finalizers: ["controllers.submariner.io/cleanup"] } });
    await western.delete();
    await western.status({
      phase: "Terminating",
      message: expect.stringContaining("controllers.submariner.io/cleanup"),
    });
    expect(await gatewaysOf(west)).toBe("west-worker");
    for (const there of [west.get(deployment(OPERATOR), OPERATOR), hub.get(account("cluster-west"), BROKER)])
      expect(await there).toBeDefined();

    await west.patch(TUNNELS, OPERATOR, { metadata: { finalizers: null } });
    await western.gone();
    expect([await gatewaysOf(west), ec2.rules, ec2.groups.length]).toEqual(["", [], 3]);
    expect(
      await hub.kubectl("-n", BROKER, "get", "serviceaccounts,rolebindings,secrets,configmaps", "-o=json"),
    ).not.toContain("west");
    expect(await west.kubectl("get", "secrets,deployments,clusterroles", "-A", "-o=name")).not.toContain("submariner");

    // A user's own label is used, and under another name the resource still gets past what the first has left.
    await addNode(west, "chosen", { "submariner.io/gateway": "true" }, { providerID: "gce://shop/zone-a/one" });
    await west.apply(inNamespace(secret("gcp", { "serviceAccount.json": JSON.stringify(gce.keyFile) }), HOME));
    const cloudPrepareConfig = { credentialsSecret: { name: "gcp" }, gcp: {} };
    western = await create(
      west,
      { action: "join", joinConfig: { clusterID: "west" }, cloudPrepareConfig, leaveTimeoutSeconds: 3600 },
      { name: "again" },
    );
    await reportTunnels(west);
    await western.status({ healthy: true, globalCIDR, gateways: ["chosen"] });
    expect([...gce.firewalls.keys()]).toEqual(["shop/west-submariner-gateway", "shop/west-submariner-node"]);
  },
);

longTest("an unreachable broker is reported, and holds a deletion only for a while", async () => {
  cutOff();
  await western.delete();
  await western.status({
    phase: "Terminating",
    reason: "BrokerUnreachable",
    message: expect.stringContaining("trying until"),
  });
  await western.update({ leaveTimeoutSeconds: 0 });
  await western.gone();
  reconnect();
  const { message } = (await western.events()).find(({ reason }) => reason === "LeftBehind");
  expect(message).toContain("chandler submariner evict west");
  expect([await gatewaysOf(west), gce.firewalls.size]).toEqual(["chosen", 0]);

  expect((await command("evict", "wset", "--context", "hub")).stderr).toBe(
    "error: wset is no member of this broker, which has east, west",
  );
  expect((await command("evict", "west", "--context", "hub")).exitCode).toBe(0);
  await broker.status({ members: ["east"] });
  expect(await hub.get(account("cluster-west"), BROKER)).toBeUndefined();
});

longTest("no account's rights let an untrusted namespace make the operator dial", async () => {
  const tenant = await west.namespace({ trusted: false });
  await west.apply(inNamespace(account("mighty"), tenant));
  await west.apply(
    binding("ClusterRoleBinding", "mighty", "ClusterRole", "cluster-admin", { name: "mighty", namespace: tenant }),
  );
  await command("carry", "--from=hub", "--from-namespace", HOME, "--to=west", "-n", tenant);
  const spec = { action: "join", joinConfig: { clusterID: "tenant" }, serviceAccountName: "mighty" };
  const resource = await create(west, spec, { namespace: tenant });
  expect((await resource.stalled("UntrustedNamespace")).message).toContain("dial other addresses");
  await remove(resource);
  expect(JSON.stringify(await ledger())).not.toContain("tenant");
});

longTest("a broker can be a member too, and stop being one", async () => {
  await addNode(hub, "hub-worker", {}, { podCIDR: "10.3.0.0/24", podCIDRs: ["10.3.0.0/24"] });
  cutOff();
  await broker.update({ action: "all", joinConfig: { clusterID: "hub" } });
  await reportTunnels(hub);
  await broker.status({ healthy: true, role: "BrokerAndMember", clusterCIDR: "10.3.0.0/24", members: ["east", "hub"] });
  reconnect();
  await broker.update({ action: "broker", joinConfig: null });
  expect(await broker.status({ healthy: true, role: "Broker", members: ["east"] })).not.toHaveProperty("clusterID");
  expect([await gatewaysOf(hub), await specOf(hub)]).toEqual(["", undefined]);
});

if (UPSTREAM) {
  longTest("upstream's CRDs accept what is written, under strict field validation", async () => {
    const everything = {
      ...{
        customDomains: ["a.example"],
        corednsCustomConfigMap: "dns/more",
        imageOverrideArr: ["nettest=example.com/nettest:1"],
      },
      ...{ loadBalancerEnabled: true, ikePort: 500, repository: "example.com/fleet", imageVersion: "1" },
    };
    await eastern.update({ joinConfig: everything });
    await eastern.status({ appliedGeneration: (await eastern.get()).metadata.generation });
    const spec = {
      action: "all",
      brokerConfig: { connectivityEnabled: false, serviceDiscoveryEnabled: true },
      joinConfig: { ...everything, clusterID: "a" },
    };
    const input = JSON.stringify(object("addons.x-k8s.io/v1alpha1", "Submariner", "main", { spec }));
    const { items } = JSON.parse((await chandler(["render", "-f", "-", "-o", "json"], { input })).stdout);
    const written = [
      await east.get(TUNNELS, OPERATOR),
      await hub.get(object("submariner.io/v1alpha1", "Broker", "submariner-broker"), BROKER),
      items.find(({ kind }) => kind === LIGHTHOUSE.kind),
    ];
    const files = ["submariners", "brokers", "servicediscoveries"].map(
      (name) => `${UPSTREAM}/submariner/submariner.io_${name}.yaml`,
    );
    await west.kubectl("apply", "--server-side", "--force-conflicts", ...files.flatMap((file) => ["-f", file]));
    const send = (sample) =>
      west.plane.kubectl(["create", "--dry-run=server", "--validate=strict", "-f", "-"], JSON.stringify(sample));
    for (const sample of written) {
      const fresh = { ...sample, metadata: { name: "probe", namespace: "default" } };
      await until(() =>
        expect(send({ ...fresh, spec: { ...fresh.spec, unheardOf: 1 } })).rejects.toThrow("unknown field"),
      );
      expect(await send(fresh)).toContain("created");
    }
    const fieldsOf = (file) =>
      Object.keys(
        readDocument(readFileSync(file), file).value.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties,
      );
    expect(fieldsOf(`${ROOT}channels/packages/submariner/0.22.0/member/definition.yaml`).sort()).toEqual(
      fieldsOf(files[0]).sort(),
    );
  });
}

longTest("deleting a broker that has members is held, and says why", async () => {
  const secrets = [(await published()).psk, (await published()).token, Ec2.credentials.aws_secret_access_key];
  await broker.delete();
  const { message } = await broker.status({ phase: "Terminating", reason: "MembersExist" });
  expect(message).toContain("until its members have left: east");
  const admin = object("rbac.authorization.k8s.io/v1", "Role", "submariner-k8s-broker-admin");
  await hub.client.delete(hub.ref(admin, BROKER));
  await until(async () => expect(await hub.get(admin, BROKER)).toBeDefined());
  await remove(eastern);
  await broker.gone();
  expect(await hub.kubectl("-n", BROKER, "get", "secrets,roles,rolebindings,clusters.submariner.io", "-o=name")).toBe(
    "",
  );

  for (const world of [hub, east, west]) {
    const said =
      (await world.kubectl("get", "events", "-A", "-o=json")) + JSON.stringify(world.operators.map(({ logs }) => logs));
    expect(secrets.filter((value) => said.includes(value))).toEqual([]);
  }
});

longTest("one cluster as both, without connectivity, gets only Lighthouse and leaves nothing behind", async () => {
  const brokerConfig = { connectivityEnabled: false, serviceDiscoveryEnabled: true };
  await east.client.delete(east.ref(INFO, HOME));
  const both = await create(east, { action: "all", brokerConfig, joinConfig: { clusterID: "solo" } }, { name: "both" });
  await both.status({ healthy: true, members: ["solo"] });
  expect(await specOf(east, LIGHTHOUSE)).toMatchObject({
    clusterID: "solo",
    brokerK8sApiServer: new URL(east.plane.server).host,
  });
  expect([await specOf(east), await gatewaysOf(east)]).toEqual([undefined, ""]);
  await remove(both);
  expect(await east.kubectl("get", "secrets,serviceaccounts", "-A", "-o=name")).not.toMatch(/submariner|solo/);
});

longTest("migrated, Knitnet's two resources take its broker over, with the key and the ranges", async () => {
  const psk = Buffer.from("the key that Knitnet's members have").toString("base64");
  const encoded = (text) => Buffer.from(text).toString("base64");
  const clientToken = { data: { token: encoded("old"), namespace: encoded(BROKER) } };
  const brokerInfo = encoded(
    JSON.stringify({ brokerURL: west.plane.server, clientToken, ipsecPSK: { data: { psk } } }),
  );
  const allocations = [
    { cluster_id: "elder", network_plugin: "generic", global_cidr: ["242.0.0.0/16"] },
    { cluster_id: "west", global_cidr: ["242.5.0.0/16"] },
  ];
  const settings = { globalnetEnabled: "true", clusterinfo: JSON.stringify(allocations) };
  await west.client.delete(west.ref(configMap("submariner-broker-info"), HOME));
  await west.apply(namespace(BROKER));
  for (const old of [
    configMap("submariner-broker-info", { brokerInfo }),
    configMap("submariner-globalnet-info", settings),
  ])
    await west.client.create(inNamespace(old, BROKER), { fieldManager: "manager" });

  const migrated = async (name, spec) => {
    const input = JSON.stringify(object("operator.tkestack.io/v1alpha1", "Knitnet", name, { spec }));
    const { items } = JSON.parse((await chandler(["migrate", "-f", "-", "-o", "json"], { input })).stdout);
    return new Handle(west, west.ref(await west.apply(items[0])));
  };
  await (await migrated("broker", { brokerConfig: { globalnetEnable: true } })).ready();
  const member = await migrated("member", {
    action: "join",
    joinConfig: { clusterID: "west", globalnetEnabled: false },
  });
  await reportTunnels(west);
  await member.status({ healthy: true, globalCIDR: "242.5.0.0/16" });
  expect((await west.get(secret("submariner-ipsec-psk"), OPERATOR)).data).toEqual({ psk });
  expect(JSON.parse((await west.get(configMap("submariner-globalnet-info"), BROKER)).data.clusterinfo)).toEqual(
    allocations,
  );
});
