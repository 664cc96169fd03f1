// One hosted cluster through its life, on the real programs. Each test goes on from the one before.
import { X509Certificate, generateKeyPairSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { connect } from "node:tls";
import { writeKubeconfig } from "@chandler/declarative/kit";
import { readDocument } from "@chandler/input";
import { KubeClient, connectInline } from "@chandler/kube";
import { eventually, freePort } from "@chandler/testkit";
import { afterAll, beforeAll, expect } from "@jest/globals";
import { execa } from "execa";
import { Gateway } from "../support/gateway.ts";
import { startIssuer } from "../support/issuer.ts";
import { JobDesk } from "../support/job-desk.ts";
import { configIn, validated } from "../support/kubeadm.ts";
import { longTest } from "../support/long.ts";
import { LocalNode } from "../support/node.ts";
import { binding, claim, configMap, deployment, inNamespace, object, role, secret } from "../support/objects.ts";
import { certify } from "../support/web.ts";
import { until, useWorld } from "../support/world.ts";

const SLOW_MS = 150_000;
let node, cluster, spec, port, jobs;
// Registered first, so that the pods end before their management cluster.
afterAll(() => node?.stop());
const world = useWorld({ rollouts: false, extraRights: false });

beforeAll(async () => {
  port = await freePort();
  // Only a claim of such a class can be grown.
  const growing = { provisioner: "example.com/none", allowVolumeExpansion: true };
  await world.apply(object("storage.k8s.io/v1", "StorageClass", "growing", growing));
  const etcd = { members: 3, size: "96Mi", storageClassName: "growing" };
  // The address is reserved for examples. It is only advertised, and nothing dials it.
  const hosted = { replicas: 1, etcd, address: "192.0.2.1", host: "127.0.0.1", port };
  spec = { provider: "Hosted", kubeVersion: "1.33.4", serviceCIDR: "10.100.0.0/16", hosted };
  cluster = await world.create("KubernetesCluster", { ...spec, hosted: { ...hosted, certificateValidity: "24h" } });
  node = new LocalNode(world.client, cluster.namespace, port);
  jobs = new JobDesk(world.client, cluster.namespace);
});

const stored = async (name, key) => Buffer.from((await cluster.object(secret(name))).data[key], "base64").toString();
const reaches = (expected) =>
  cluster.status(expected, SLOW_MS).catch((error) => {
    throw new Error(`${error.message}\n${node.report()}`);
  });
const running = (expected) => reaches({ healthy: true, phase: "Running", ...expected });

async function kubectlWith(kubeconfig, args, input = "") {
  const file = join(node.folder, "kubeconfig");
  writeFileSync(file, kubeconfig);
  const own = ["--kubeconfig", file, "--cache-dir", join(node.folder, "cache")];
  return (await execa(world.plane.kubectlPath, [...own, ...args], { input })).stdout;
}
const kubectl = async (...args) => kubectlWith(await stored("main-kubeconfig", "value"), args);
const create = async (manifest) =>
  kubectlWith(await stored("main-kubeconfig", "value"), ["create", "-f", "-"], JSON.stringify(manifest));
const get = async (...args) => JSON.parse(await kubectl("get", ...args, "-o", "json"));
const marks = () => kubectl("get", "configmaps", "-l", "mark", "-o", "jsonpath={.items[*].metadata.name}");
const mark = (name) => create({ ...configMap(name), metadata: { name, labels: { mark: "true" } } });
const withToken = async (token) =>
  writeKubeconfig(
    "main",
    { server: `https://127.0.0.1:${port}`, ca: await stored("main-authorities", "ca.crt") },
    { token },
  );

async function served(servername) {
  const socket = connect({ host: "127.0.0.1", port, servername, ca: await stored("main-authorities", "ca.crt") });
  await new Promise((resolve, reject) => socket.once("secureConnect", resolve).once("error", reject));
  const certificate = new X509Certificate(socket.getPeerCertificate().raw);
  socket.destroy();
  return certificate;
}

longTest("it is created, kubectl reaches it, and its controllers and scheduler work", async () => {
  await reaches({ phase: "Creating" });
  await running({ kubeVersion: "1.33.4", nodes: 0, endpoint: `https://127.0.0.1:${port}` });
  await mark("first");
  expect((await served("kubernetes.default.svc")).checkIP("10.100.0.1")).toBeDefined();

  const allocatable = { cpu: "1", memory: "1Gi", pods: "10" };
  await create(object("v1", "Node", "one", { status: { allocatable, capacity: allocatable } }));
  await create(deployment("web", { pod: { tolerations: [{ operator: "Exists" }] } }));
  await until(async () => expect((await get("pods")).items).toMatchObject([{ spec: { nodeName: "one" } }]), SLOW_MS);
  await until(async () => expect((await get("node", "one")).spec.podCIDR).toBe("10.244.0.0/24"));
});

longTest("kubectl reaches it through the gateway, as the caller", async () => {
  const gateway = await Gateway.start(world.plane.kubeconfig, certify(node.folder, "gateway"));
  try {
    const server = `${gateway.url}/api/v1/region/${cluster.namespace}/cluster/main/proxy`;
    await world.kubectl("-n", cluster.namespace, "create", "serviceaccount", "visitor");
    const rule = { apiGroups: ["addons.x-k8s.io"], resources: ["kubernetesclusters/proxy"], verbs: ["get"] };
    const visitor = { name: "visitor", namespace: cluster.namespace };
    for (const each of [role("visit", [rule]), binding("RoleBinding", "visit", "Role", "visit", visitor)])
      await world.apply(inNamespace(each, cluster.namespace));
    const token = await world.kubectl("-n", cluster.namespace, "create", "token", "visitor");
    const read = () =>
      kubectlWith(writeKubeconfig("main", { server, ca: gateway.ca.toString() }, { token }), ["get", "cm", "first"]);
    const user = `management:system:serviceaccount:${cluster.namespace}:visitor`;
    await until(() => expect(read()).rejects.toThrow(`User "${user}" cannot get`));
    await kubectl("create", "rolebinding", "visit", "--clusterrole=view", `--user=${user}`);
    await until(async () => expect(await read()).toContain("first"));
  } finally {
    await gateway.stop("SIGKILL");
  }
});

longTest("with a bootstrap token, a node finds the cluster, reads its settings and gets a certificate", async () => {
  const token = {
    "token-id": "abcdef",
    "token-secret": "0123456789abcdef",
    "usage-bootstrap-authentication": "true",
    "usage-bootstrap-signing": "true",
    "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
  };
  const metadata = { namespace: "kube-system" };
  await create(
    object("v1", "Secret", "bootstrap-token-abcdef", {
      metadata,
      type: "bootstrap.kubernetes.io/token",
      stringData: token,
    }),
  );
  const config = await withToken("");
  const anonymous = new KubeClient(await connectInline(async () => config));
  const path = "/api/v1/namespaces/kube-public/configmaps/cluster-info";
  const info = await eventually(async () => {
    const { data } = await anonymous.transport.json({ method: "GET", path });
    return data["jws-kubeconfig-abcdef"] && readDocument(data.kubeconfig, "kubeconfig").value.clusters[0].cluster;
  });
  const authority = Buffer.from(info["certificate-authority-data"], "base64");
  const pin =
    'openssl x509 -pubkey -noout | openssl pkey -pubin -outform der | openssl dgst -sha256 -r | cut -d" " -f1';
  const caCertHash = `sha256:${(await execa("sh", ["-c", pin], { input: authority })).stdout}`;
  await cluster.status({ caCertHash, endpoint: info.server });

  const joining = await withToken("abcdef.0123456789abcdef");
  const settings = await kubectlWith(joining, [
    "-n",
    "kube-system",
    "get",
    "cm",
    "kubeadm-config",
    "kubelet-config",
    "-o",
    "yaml",
  ]);
  expect(settings).toMatch(/kubernetesVersion: v1.33.4[^]*10\.100\.0\.10/);
  await expect(kubectlWith(joining, ["get", "secrets"])).rejects.toThrow("Forbidden");

  const key = join(node.folder, "node.key");
  writeFileSync(
    key,
    generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" }),
  );
  const request = await execa("openssl", ["req", "-new", "-key", key, "-subj", "/O=system:nodes/CN=system:node:two"]);
  const asked = {
    request: Buffer.from(request.stdout).toString("base64"),
    signerName: "kubernetes.io/kube-apiserver-client-kubelet",
    usages: ["digital signature", "client auth"],
  };
  const csr = object("certificates.k8s.io/v1", "CertificateSigningRequest", "two", { spec: asked });
  await kubectlWith(joining, ["create", "-f", "-"], JSON.stringify(csr));
  const issued = await eventually(async () => (await get("csr", "two")).status.certificate);
  expect(new X509Certificate(Buffer.from(issued, "base64")).verify(new X509Certificate(authority).publicKey)).toBe(
    true,
  );
});

longTest("at rest, nothing is written in either cluster", async () => {
  const versions = async () =>
    (await get("configmaps,roles,rolebindings,clusterrolebindings", "-A")).items.map(
      ({ metadata }) => metadata.managedFields,
    );
  await world.resync();
  const [writes, before] = [world.writes().length, await versions()];
  await world.resync();
  expect([world.writes(writes), await versions()]).toEqual([[], before]);
});

/** The addresses that each object gives the Service `kubernetes`. */
async function endpoints() {
  const { items } = await get("endpoints,endpointslices");
  const addressesIn = ({ subsets = [], endpoints }) =>
    endpoints?.flatMap(({ addresses }) => addresses) ??
    subsets.flatMap(({ addresses = [] }) => addresses.map(({ ip }) => ip));
  return Object.fromEntries(items.map((each) => [`${each.kind} ${each.metadata.name}`, addressesIn(each).join()]));
}
const ENDPOINTS = { "Endpoints kubernetes": "192.0.2.1", "EndpointSlice kubernetes": "192.0.2.1" };

longTest("the Service kubernetes leads to it, and lost endpoints come back", async () => {
  expect(await endpoints()).toEqual(ENDPOINTS);
  const { ports } = await get("endpointslice", "kubernetes");
  expect(ports).toEqual([{ name: (await get("service", "kubernetes")).spec.ports[0].name, port, protocol: "TCP" }]);
  await kubectl("delete", "endpoints,endpointslice", "kubernetes", "--wait=false");
  await world.resync();
  expect(await endpoints()).toEqual(ENDPOINTS);
});

longTest("an API server that keeps the endpoints itself empties them as it stops, but not the spare", async () => {
  // The state of a cluster that has always run so.
  await world.patch(configMap("main-state"), cluster.namespace, { data: { endpoints: null } });
  const none = "--endpoint-reconciler-type=none";
  const lease = {
    op: "add",
    path: "/spec/template/spec/containers/0/command/-",
    value: "--endpoint-reconciler-type=lease",
  };
  await cluster.update({
    patches: [{ target: { kind: "Deployment", name: "apiserver" }, patch: JSON.stringify([lease]) }],
  });
  await running();
  await until(() => {
    const { ready, template } = node.pods.get("main-apiserver-0");
    expect([ready, ...template.spec.containers[0].command]).toEqual(expect.arrayContaining([true, none, lease.value]));
  }, SLOW_MS);
  await cluster.update({ suspend: true });
  await world.operator.idle();
  node.pods.get("main-apiserver-0").process.kill("SIGTERM");
  const spare = { "EndpointSlice kubernetes-spare": "192.0.2.1" };
  await until(async () =>
    expect(await endpoints()).toEqual({ "Endpoints kubernetes": "", "EndpointSlice kubernetes": "", ...spare }),
  );
  await cluster.update({ suspend: false, patches: null });
  await running();
  expect(await endpoints()).toEqual({ ...ENDPOINTS, ...spare });
});

longTest("a full etcd is not Ready, until it has larger volumes and has been defragmented", async () => {
  const defrag = () => cluster.object(object("batch/v1", "CronJob", "main-defrag"));
  let count = 0;
  const fill = () => create(configMap(`bulk-${count++}`, { bulk: "x".repeat(1_000_000) }));
  await until(() => expect(fill()).rejects.toThrow("database space exceeded"), SLOW_MS);
  await world.resync();
  await reaches({ healthy: false, reason: "EtcdFull", message: expect.stringContaining("data-main-etcd-N") });
  await until(async () => expect((await defrag()).spec.schedule).toBe("*/5 * * * *"));

  for (const name of [0, 1, 2].map((index) => `data-main-etcd-${index}`)) {
    const grown = await cluster.object(claim(name));
    await node.setStatus(grown, { phase: "Bound", capacity: { storage: "1Gi" } });
    await world.patch(claim(name), cluster.namespace, { spec: { resources: { requests: { storage: "1Gi" } } } });
  }
  await world.resync();
  const { quota } = (await cluster.get()).status.state;
  expect(Number(quota)).toBeGreaterThan(100_000_000);
  await until(() => {
    const members = [0, 1, 2].map((index) => node.pods.get(`main-etcd-${index}`));
    expect(members.map((pod) => pod?.ready && JSON.stringify(pod.template).includes(quota))).toEqual([
      true,
      true,
      true,
    ]);
  }, SLOW_MS);
  await node.fire(await defrag());
  await running();
  await kubectl("delete", "configmap", "--ignore-not-found", ...Array.from({ length: count }, (_, at) => `bulk-${at}`));
  await until(async () => expect((await defrag()).spec.schedule).toBe("30 3 * * *"));
});

longTest("CoreDNS is installed into it", async () => {
  await cluster.update({ addons: [{ kind: "CoreDNS", name: "dns" }] });
  const service = await eventually(() => get("-n", "kube-system", "service", "kube-dns"));
  expect(service.spec.clusterIP).toBe("10.100.0.10");
  // Its own controller manager makes the pods, which no node runs.
  await until(async () =>
    expect((await get("-n", "kube-system", "pods", "-l", "k8s-app=kube-dns")).items).not.toEqual([]),
  );
  await reaches({ phase: "Running", healthy: false, message: expect.stringContaining("main-dns") });
  await cluster.update({ addons: null });
  await running();
});

const HOST = "127.0.0.1";
const asKubelet = (status) =>
  kubectl("patch", "node", "worker", "--subresource=status", "-p", JSON.stringify({ status }));

longTest("a host of nodeList joins it, and the API server reaches that host's kubelet", async () => {
  await world.apply(inNamespace(secret("login", { password: "secret" }), cluster.namespace));
  await cluster.update({ nodeList: [{ ip: HOST }], ssh: { secretRef: { name: "login" } } });
  await (await jobs.next("precheck", [HOST])).succeed({ results: { [HOST]: { node: "worker" } } });
  const joining = await jobs.next("join", [HOST]);
  const { caCertHash } = await reaches({ phase: "Scaling" });
  const { discovery, nodeRegistration } = (await configIn(joining, HOST)).JoinConfiguration;
  expect(discovery.bootstrapToken).toMatchObject({
    apiServerEndpoint: `127.0.0.1:${port}`,
    caCertHashes: [caCertHash],
  });
  const read = ["-n", "kube-system", "get", "cm", "kubeadm-config", "-o", "jsonpath={.data.ClusterConfiguration}"];
  await validated(await kubectlWith(await withToken(discovery.bootstrapToken.token), read), "1.33.4");

  // In place of a kubelet: a server that, like one, admits only the cluster's own clients.
  const { certificate, key } = certify(node.folder, "kubelet");
  const tls = { cert: readFileSync(certificate), key: readFileSync(key), requestCert: true };
  const kubelet = createServer({ ...tls, ca: await stored("main-authorities", "ca.crt") }, ({ socket }, response) =>
    response.setHeader("Connection", "close").end(socket.getPeerCertificate().subject.CN),
  );
  await once(kubelet.listen(0, HOST), "listening");
  try {
    await create(object("v1", "Node", nodeRegistration.name));
    const addresses = [{ type: "InternalIP", address: nodeRegistration.kubeletExtraArgs[0].value }];
    await asKubelet({ addresses, daemonEndpoints: { kubeletEndpoint: { Port: kubelet.address().port } } });
    await joining.succeed();
    await running({ nodes: 2 });
    const containers = [{ name: "app", image: "example.com/app:1" }];
    await create(object("v1", "Pod", "talker", { spec: { nodeName: "worker", containers } }));
    const caller = await kubectl("logs", "talker");
    expect(await kubectl("auth", "can-i", "get", "nodes", "--subresource=proxy", "--as", caller)).toBe("yes");
    await kubectl("delete", "pod", "talker", "--force");
  } finally {
    kubelet.close();
  }
});

longTest("its data and tokens survive an upgrade, which takes a snapshot and then goes in skew order", async () => {
  const account = await withToken(await kubectl("create", "token", "default"));
  const since = node.history.length;
  await cluster.update({ kubeVersion: "1.34.3" });
  await reaches({ phase: "Upgrading" });
  await world.operator.stop("SIGKILL");
  await world.startOperator().ready();
  await reaches({
    job: expect.objectContaining({ operation: "upgrade" }),
    state: expect.objectContaining({ settled: "1.34.3" }),
  });
  await (await jobs.next("upgrade", [HOST])).succeed();
  await asKubelet({
    conditions: [{ type: "Ready", status: "True", lastHeartbeatTime: new Date().toISOString() }],
    nodeInfo: { kubeletVersion: "v1.34.3" },
  });
  await running({ kubeVersion: "1.34.3", snapshots: [{ name: "before-1.34.3" }] });
  // An old controller starts again if it loses its lease while the one API server is replaced.
  const started = node.history.slice(since).filter((line) => !line.endsWith("v1.33.4"));
  expect([...new Set(started)]).toEqual([
    "main-before-1-34-3 registry.k8s.io/etcd:3.5.21-0",
    "main-before-1-34-3 completed",
    "main-apiserver registry.k8s.io/kube-apiserver:v1.34.3",
    expect.stringMatching(/^main-(controller-manager|scheduler) .*:v1.34.3$/),
    expect.stringMatching(/^main-(controller-manager|scheduler) .*:v1.34.3$/),
  ]);
  expect(await marks()).toBe("first");
  expect(await kubectlWith(account, ["auth", "whoami"])).toContain("system:serviceaccount:default:default");
  await expect(cluster.update({ kubeVersion: "1.33.4" })).rejects.toThrow("cannot be downgraded");
});

longTest("its data survives a rotation of every certificate, under the same authorities", async () => {
  const read = async (name) => (await cluster.object(secret(`main-${name}`))).data;
  const [authorities, leaves, admin] = [
    await read("authorities"),
    await read("certificates"),
    await stored("main-kubeconfig", "value"),
  ];
  // Of this life, a day is less than the third at which a certificate is due.
  await cluster.update({ hosted: { certificateValidity: "8760h" } });
  const { certificatesExpireAt } = await running();
  expect(Date.parse(certificatesExpireAt) - Date.now()).toBeGreaterThan(8700 * 3_600_000);
  expect(Object.entries(await read("certificates")).filter(([key, value]) => leaves[key] === value)).toEqual([]);
  expect(await read("authorities")).toEqual(authorities);
  expect((await served("kubernetes")).toString()).toBe(await stored("main-certificates", "apiserver.crt"));
  expect(await marks()).toBe("first");
  expect(await kubectlWith(admin, ["get", "configmap", "first"])).toContain("first");
});

longTest("a restore brings back a scheduled snapshot's data, on all three members", async () => {
  await mark("second");
  const cronJob = await cluster.object(object("batch/v1", "CronJob", "main-snapshot"));
  await node.setStatus(cronJob, { lastScheduleTime: "2020-01-01T00:00:00Z" });
  await reaches({ phase: "Running", healthy: false, reason: "SnapshotFailed" });
  await node.fire(cronJob);
  await running({ snapshots: [{ name: "scheduled-0" }, { name: "before-1.34.3" }] });
  await kubectl("delete", "configmap", "first");
  await mark("third");
  const { maxRevision } = (await cluster.get()).status.state;

  await cluster.update({ hosted: { restore: { snapshot: "scheduled-0", number: 1 } } });
  await reaches({ phase: "Restoring" });
  await running({ state: expect.objectContaining({ restored: "1", minRevision: maxRevision }) });
  expect(await endpoints()).toMatchObject(ENDPOINTS);
  expect(node.history.filter((line) => /^main-restore-1-\d completed$/.test(line))).toHaveLength(3);
  expect(await marks()).toBe("first second");
});

longTest("a resource that is deleted and made again is the same cluster, and does not restore again", async () => {
  await mark("fourth");
  const admin = await stored("main-kubeconfig", "value");
  const { spec: last } = await cluster.get();
  await cluster.delete();
  await (await jobs.next("delete", [HOST])).succeed();
  await cluster.gone();
  await until(() => expect([...node.pods.keys()]).toEqual([]));
  cluster = await world.create("KubernetesCluster", { ...last, nodeList: [] }, { namespace: cluster.namespace });
  await running({ kubeVersion: "1.34.3", nodes: 2, snapshots: [{ name: "scheduled-0" }, { name: "before-1.34.3" }] });
  expect(await marks()).toBe("first fourth second");
  expect(await kubectlWith(admin, ["get", "configmap", "first"])).toContain("first");
});

longTest(
  "its settings bring OIDC, an audit log, encryption and another name, and follow a file's content",
  async () => {
    const issuer = await startIssuer(node.folder);
    const keys = ["second", "first"].map((name) => ({ name, secret: randomBytes(32).toString("base64") }));
    const giveKeys = (keys) => {
      const resources = [{ resources: ["secrets"], providers: [{ aescbc: { keys } }, { identity: {} }] }];
      const file = { apiVersion: "apiserver.config.k8s.io/v1", kind: "EncryptionConfiguration", resources };
      return world.apply(inNamespace(secret("keys", { value: JSON.stringify(file) }), cluster.namespace));
    };
    const policy = {
      apiVersion: "audit.k8s.io/v1",
      kind: "Policy",
      rules: [{ level: "Metadata", users: ["oidc:ada"] }],
    };
    const texts = { "ca.crt": issuer.ca, "policy.json": JSON.stringify(policy) };
    await world.apply(inNamespace(configMap("files", texts), cluster.namespace));
    await giveKeys(keys.slice(1));
    const extraArgs = Object.entries({
      ...{ "oidc-issuer-url": issuer.url, "oidc-client-id": "main", "oidc-username-prefix": "oidc:" },
      "oidc-ca-file": "/etc/chandler/apiserver/ca.crt",
      "audit-policy-file": "/etc/chandler/apiserver/policy.json",
      "audit-log-path": "/var/log/apiserver/audit.log",
      "encryption-provider-config": "/etc/chandler/apiserver/keys.json",
    }).map(([name, value]) => ({ name, value }));
    const files = [
      ...Object.keys(texts).map((name) => ({ name, configMapRef: { name: "files" } })),
      { name: "keys.json", secretRef: { name: "keys", key: "value" } },
    ];
    await cluster.update({ apiServer: { extraArgs, files, certSANs: ["api.example.com"] } });
    await reaches({ phase: "Updating" });
    await running();
    expect((await served("api.example.com")).checkHost("api.example.com")).toBeDefined();

    const ada = await withToken(issuer.tokenFor({ sub: "ada", aud: "main" }));
    await until(async () => expect(await kubectlWith(ada, ["auth", "whoami"])).toContain("oidc:ada"), SLOW_MS);
    const log = join(node.folder, "main-apiserver-0-log", "audit.log");
    await until(() => expect(readFileSync(log, "utf8")).toContain('"username":"oidc:ada"'));

    const { uid } = (await cluster.object(claim("data-main-etcd-0"))).metadata;
    const isInEtcd = async (text) =>
      !(await execa("grep", ["-rqF", text, join(node.folder, uid)], { reject: false })).failed;
    await create(secret("early", { value: "in the clear" }));
    await until(async () => expect(await isInEtcd("k8s:enc:aescbc:v1:first:")).toBe(true));
    await giveKeys(keys);
    await reaches({ phase: "Updating" });
    await running();
    await create(secret("late", { value: "in the clear" }));
    await until(async () => expect(await isInEtcd("k8s:enc:aescbc:v1:second:")).toBe(true));
    expect([await isInEtcd("in the clear"), atob((await get("secret", "early")).data.value)]).toEqual([
      false,
      "in the clear",
    ]);

    const copies = ["-n", cluster.namespace, "get", "secrets", "-l", "addons.x-k8s.io/apiserver-files", "-o", "name"];
    await until(async () => expect(await world.kubectl(...copies)).toMatch(/^secret\/main-apiserver-\w+$/));
    const told = JSON.stringify([await cluster.get(), await cluster.events(), world.operator.lines]);
    for (const { secret } of keys) expect(told).not.toContain(secret);
    issuer.stop();
  },
);

longTest("no key reaches a status, an event or a log", async () => {
  const told = JSON.stringify([await cluster.get(), await cluster.events(), world.operators.map(({ lines }) => lines)]);
  expect(told).not.toMatch(/PRIVATE KEY|LS0tLS1CRUdJTi/);
});

longTest("a restore that fails leaves the data as it was, and the cluster running", async () => {
  await cluster.update({ hosted: { restore: { snapshot: "misspelt", number: 2 } } });
  await reaches({ phase: "Failed", message: expect.stringContaining("main-restore-2-0") });
  await until(async () => expect(await marks()).toBe("first fourth second"), SLOW_MS);
  await cluster.update({ hosted: { restore: null } });
  await running();
});

longTest("members that lose their volumes do not start an empty cluster, and a restore refills them", async () => {
  const pods = [0, 1, 2].map((index) => `main-etcd-${index}`);
  for (const pod of pods) {
    await world.client.delete(world.ref(claim(`data-${pod}`), cluster.namespace));
    await world.gone(claim(`data-${pod}`), cluster.namespace);
  }
  await Promise.all(pods.map((pod) => node.kill(pod)));
  for (const pod of pods)
    await until(() => expect(node.pods.get(pod).output).toContain("cannot fetch cluster info from peer urls"));
  await cluster.update({ hosted: { restore: { snapshot: "before-1.34.3", number: 3 } } });
  await running({ state: expect.objectContaining({ restored: "3" }) });
  expect(await marks()).toBe("first");
});

longTest("it scales to three replicas, and outlives an API server and a member of etcd", async () => {
  await cluster.update({ hosted: { replicas: 3 } });
  await reaches({ phase: "Scaling" });
  await running();
  expect(node.pods.size).toBe(12);
  const version = async () => (await get("endpointslice", "kubernetes")).metadata.resourceVersion;
  const before = await version();
  const { process } = node.pods.get("main-apiserver-2");
  process.kill("SIGTERM");
  await process;
  expect(await version()).toBe(before);
  await node.kill("main-etcd-0");
  await until(() => mark("fifth"), SLOW_MS);
  await running();
});
