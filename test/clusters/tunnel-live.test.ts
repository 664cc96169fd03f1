// A hosted cluster's tunnel, on the real programs. Each test goes on from the one before. It runs only with
// konnectivity's proxy-server and proxy-agent on PATH, which no registry serves.
import { spawnSync } from "node:child_process";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { renewCertificate } from "@chandler/declarative/kit";
import { KubeClient, connectInline } from "@chandler/kube";
import { refOf } from "@chandler/object";
import { freePort } from "@chandler/testkit";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { FarNode } from "../support/far-node.ts";
import { configMap, inNamespace, object, secret, service } from "../support/objects.ts";
import { TunnelNode } from "../support/tunnel-node.ts";
import { until, useWorld } from "../support/world.ts";

const isThere = spawnSync("sh", ["-c", "command -v proxy-server && command -v proxy-agent"]).status === 0;
if (!isThere) console.warn("skipping the tests on the real tunnel; put proxy-server and proxy-agent on PATH");

const SLOW_MS = 150_000;
// Both exist only in the far node's network namespace.
const [ADDRESS, NODE_IP] = ["192.0.2.1", "198.51.100.10"];
const [TUNNEL_PORT, FAR_PORT] = [9132, 8443];
const NODE = object("v1", "Node", "far");
const AGENTS = inNamespace(object("apps/v1", "DaemonSet", "konnectivity-agent"), "kube-system");
const HOOK = object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "far");
const API = object("apiregistration.k8s.io/v1", "APIService", "v1.far.example.com");

/** A webhook that refuses all, an aggregated API and a kubelet in one. */
async function answer(request, response) {
  response.setHeader("Connection", "close").setHeader("Content-Type", "application/json");
  if (request.url.startsWith("/containerLogs/")) return response.end(JSON.stringify("a line from afar"));
  if (request.url === "/apis/far.example.com/v1")
    return response.end(JSON.stringify({ kind: "APIResourceList", groupVersion: "far.example.com/v1", resources: [] }));
  if (!request.url.startsWith("/judge")) return response.writeHead(404).end();
  const { request: asked, ...review } = await json(request);
  const verdict = { uid: asked.uid, allowed: false, status: { message: "refused from afar" } };
  response.end(JSON.stringify({ ...review, response: verdict }));
}

(isThere ? describe : describe.skip)("the tunnel", () => {
  let node, far, cluster, member, port, caBundle;
  // Registered first, so that the pods end before their management cluster.
  afterAll(() => Promise.all([far?.stop(), node?.stop()]));
  const world = useWorld({ rollouts: false, extraRights: false });

  const stored = async (name, key) => Buffer.from((await cluster.object(secret(name))).data[key], "base64").toString();
  const explained = (waiting) =>
    waiting.catch((error) => {
      throw new Error([error.message, node.report(), far?.error, far?.output].join("\n"));
    });
  const soon = (check) => explained(until(check, SLOW_MS));
  const reaches = (expected) => explained(cluster.status(expected, SLOW_MS));
  const running = (expected) => reaches({ healthy: true, phase: "Running", ...expected });
  async function clientAt(own) {
    const kubeconfig = (await stored("main-kubeconfig", "value")).replace(`:${port}`, `:${own}`);
    return new KubeClient(await connectInline(async () => kubeconfig));
  }
  const judged = (client = member) =>
    client.create(
      { ...configMap("a"), metadata: { name: "a", namespace: "default", labels: { judged: "yes" } } },
      { dryRun: true },
    );
  const isHeard = (client) => soon(() => expect(judged(client)).rejects.toThrow("refused from afar"));

  beforeAll(async () => {
    port = await freePort();
    const hosted = { replicas: 1, address: ADDRESS, host: "127.0.0.1", port, certificateValidity: "24h" };
    cluster = await world.create("KubernetesCluster", {
      ...{ provider: "Hosted", kubeVersion: "1.33.4" },
      hosted: { ...hosted, etcd: { members: 1 } },
    });
    node = new TunnelNode(world.client, cluster.namespace, port);
    await running();
    member = await clientAt(port);

    const authority = await renewCertificate({ name: "far", validityMs: 3_600_000 });
    const pair = await renewCertificate({ name: "far", hosts: ["far.default.svc"], validityMs: 3_600_000, authority });
    caBundle = Buffer.from(authority.cert).toString("base64");
    const server = createServer(pair, answer);
    far = new FarNode(member, { name: "far", ip: NODE_IP, folder: node.folder });
    await far.listen(NODE_IP, FAR_PORT, (socket) => server.emit("connection", socket));
    await far.listen(ADDRESS, TUNNEL_PORT, (socket) => node.balance(socket, TUNNEL_PORT));
  });

  test("is turned on in a running cluster, which is Ready with no nodes", async () => {
    await cluster.update({ hosted: { konnectivity: { port: TUNNEL_PORT } } });
    await running({ nodes: 0 });
    expect(await member.get(refOf(AGENTS))).toBeDefined();
    expect([...node.sidecars.keys()]).toEqual(["main-apiserver-0"]);
  });

  test("keeps a cluster with nodes from being Ready until an agent is connected", async () => {
    const allocatable = { cpu: "1", memory: "1Gi", pods: "10" };
    const addresses = [{ type: "InternalIP", address: NODE_IP }];
    const daemonEndpoints = { kubeletEndpoint: { Port: FAR_PORT } };
    await member.create({ ...NODE, status: { allocatable, capacity: allocatable, addresses, daemonEndpoints } });
    await cluster.retry();
    await reaches({ healthy: false, reason: "TunnelDown", message: expect.stringContaining("no node runs it") });
    await member.patch(refOf(NODE), { metadata: { labels: { "kubernetes.io/os": "linux" } } });
    await reaches({ healthy: false, message: expect.stringContaining("main-konnectivity") });
    far.runsAgent = true;
    await running({ nodes: 1 });
  });

  test("carries calls to a webhook, an aggregated API and a kubelet", async () => {
    // Without the tunnel, the API server would dial the node's address itself.
    expect(node.pods.get("main-apiserver-0").process.spawnargs.join()).toContain("--egress-selector-config-file");
    const subsets = [{ addresses: [{ ip: NODE_IP }], ports: [{ port: FAR_PORT }] }];
    await member.create(inNamespace(object("v1", "Service", "far", { spec: { ports: [{ port: 443 }] } }), "default"));
    await member.create(inNamespace(object("v1", "Endpoints", "far", { subsets }), "default"));
    const target = { namespace: "default", name: "far" };
    const webhook = {
      ...{ name: "far.example.com", sideEffects: "None", admissionReviewVersions: ["v1"] },
      clientConfig: { service: { ...target, path: "/judge" }, caBundle },
      rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] }],
      objectSelector: { matchLabels: { judged: "yes" } },
    };
    await member.create({ ...HOOK, webhooks: [webhook] });
    await isHeard();

    const priorities = { groupPriorityMinimum: 100, versionPriority: 100 };
    const spec = { group: "far.example.com", version: "v1", service: target, caBundle, ...priorities };
    await member.create({ ...API, spec });
    await soon(async () => {
      expect((await member.get(refOf(API))).status.conditions).toMatchObject([{ type: "Available", status: "True" }]);
      expect(await member.transport.json({ method: "GET", path: "/apis/far.example.com/v1" })).toMatchObject({
        groupVersion: "far.example.com/v1",
      });
    });
    await member.delete(refOf(API));

    const [agent] = await member.list({ apiVersion: "v1", kind: "Pod", namespace: "kube-system" });
    const path = `/api/v1/namespaces/kube-system/pods/${agent.metadata.name}/log`;
    expect(await member.transport.json({ method: "GET", path })).toBe("a line from afar");
  });

  test("is the only way: with the agent stopped, the webhook fails, and the cluster is not Ready", async () => {
    far.runsAgent = false;
    await soon(() => expect(judged()).rejects.toThrow("No agent available"));
    await reaches({ healthy: false, message: expect.stringContaining("konnectivity") });
    far.runsAgent = true;
    await isHeard();
    await running();
  });

  test("outlasts an upgrade and a renewal of the certificates, with the same agent", async () => {
    const [agent, login] = [far.agent, await stored("main-certificates", "konnectivity.conf")];
    await cluster.update({ hosted: { certificateValidity: "8760h" } });
    await running();
    await isHeard();
    await cluster.update({ kubeVersion: "1.34.3" });
    await running({ kubeVersion: "1.34.3" });
    await isHeard();
    expect(await stored("main-certificates", "konnectivity.conf")).not.toBe(login);
    expect(far.agent).toBe(agent);
  });

  test("is taken back by a resource that is deleted and made again", async () => {
    const [{ spec }, { uid }] = [await cluster.get(), (await member.get(refOf(AGENTS))).metadata];
    await cluster.delete();
    await cluster.gone();
    await until(() => expect([...node.pods.keys()]).toEqual([]));
    cluster = await world.create("KubernetesCluster", spec, { namespace: cluster.namespace });
    await running();
    await isHeard();
    expect((await member.get(refOf(AGENTS))).metadata.uid).toBe(uid);
  });

  test("reaches each of three API servers", async () => {
    await cluster.update({ hosted: { replicas: 3 } });
    await soon(() => expect(node.apiServers()).toHaveLength(3));
    for (const [name, pod] of node.apiServers())
      await isHeard(await clientAt(await node.namedPort(name, pod, "https")));
  });

  test("is turned off, and leaves nothing", async () => {
    await member.delete(refOf(HOOK));
    await cluster.update({ hosted: { replicas: 1, konnectivity: null } });
    await running();
    await soon(async () => expect(await member.get(refOf(AGENTS))).toBeUndefined());
    const bindings = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRoleBinding" };
    await soon(async () => expect(JSON.stringify(await member.list(bindings))).not.toContain("konnectivity"));
    expect(node.sidecars.size).toBe(0);
    for (const left of [secret("main-certificates"), service("main-apiserver")])
      expect(JSON.stringify(await cluster.object(left))).not.toContain("konnectivity");
  });
});
