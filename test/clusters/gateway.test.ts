import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import { refOf } from "@chandler/object";
import { ControlPlane } from "@chandler/testkit";
import { afterAll, afterEach, beforeAll, expect, test } from "@jest/globals";
import { execa } from "execa";
import { WebSocket, WebSocketServer } from "ws";
import { ROOT, chandler } from "../support/cli.ts";
import { Front, adminToken } from "../support/front.ts";
import { Gateway } from "../support/gateway.ts";
import { longDescribe } from "../support/long.ts";
import { deployment, hosts, object } from "../support/objects.ts";
import { sshKey } from "../support/ssh.ts";
import { certify } from "../support/web.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld({ rollouts: false });
const RBAC = "rbac.authorization.k8s.io";
const containing = expect.stringContaining;
let member, front, gateway, region, clusters, admin, alice, reader, nobody;

const proxy = (name = "blue") => `${clusters}/${name}/proxy`;
const inMember = (account) => `management:system:serviceaccount:${region}:${account}`;
const secret = (name, namespace, value) =>
  object("v1", "Secret", name, { metadata: { namespace }, stringData: { value } });
const kubeconfigAt = (server, token = adminToken(member)) =>
  readFileSync(member.writeKubeconfig({ token }, server), "utf8");
const imported = (name) => ({ provider: "Imported", kubeconfigSecretRef: { name } });
const cluster = (name) => object("addons.x-k8s.io/v1alpha1", "KubernetesCluster", name);

function binding(name, namespace, role, subject) {
  const roleRef = { apiGroup: RBAC, kind: "ClusterRole", name: role };
  return object(`${RBAC}/v1`, "RoleBinding", name, { metadata: { namespace }, roleRef, subjects: [subject] });
}

async function account(name, role) {
  await world.apply(object("v1", "ServiceAccount", name, { metadata: { namespace: region } }));
  if (role) await world.apply(binding(name, region, role, { kind: "ServiceAccount", name, namespace: region }));
  return world.kubectl("-n", region, "create", "token", name);
}

function kubectl(token, line, { name, ...options } = {}) {
  const own = ["--kubeconfig=/dev/null", `--cache-dir=${join(member.folder, "cache")}`, `--token=${token}`];
  const server = [`--server=${gateway.url}${proxy(name)}`, `--certificate-authority=${gateway.tls.certificate}`];
  return execa(member.kubectlPath, [...own, ...server, ...line.split(" ")], { reject: false, input: "", ...options });
}

async function serveRegion(namespace) {
  const subject = { kind: "ServiceAccount", name: "chandler-gateway", namespace: "chandler-system" };
  await world.apply(binding("chandler-gateway", namespace, "chandler-gateway", subject));
}

beforeAll(async () => {
  const install = join(world.plane.folder, "install");
  for (const folder of ["manifests", "patches"]) cpSync(ROOT + folder, join(install, folder), { recursive: true });
  const kustomization = readFileSync(`${ROOT}kustomization.yaml`, "utf8");
  writeFileSync(join(install, "kustomization.yaml"), `${kustomization}components: [manifests/overlays/gateway]\n`);
  [member] = await Promise.all([ControlPlane.start(), world.kubectl("apply", "--server-side", "-k", install)]);
  front = await Front.start(member);
  region = await world.namespace();
  clusters = `/api/v1/region/${region}/cluster`;
  await serveRegion(region);

  const rules = [
    {
      apiGroups: ["addons.x-k8s.io"],
      resources: ["kubernetesclusters/proxy"],
      resourceNames: ["blue"],
      verbs: ["get"],
    },
  ];
  await world.apply(object(`${RBAC}/v1`, "ClusterRole", "read-blue", { rules }));
  admin = adminToken(world.plane);
  [alice, reader, nobody] = await Promise.all([
    account("alice", "chandler-cluster-user"),
    account("reader", "read-blue"),
    account("nobody"),
  ]);
  for (const name of ["alice", "reader"])
    await member.client.apply(
      binding(name, "default", "admin", { kind: "User", apiGroup: RBAC, name: inMember(name) }),
    );

  // Blue is the real API server. Green is the same one, behind a front that sees what the gateway sends.
  for (const [name, server] of Object.entries({ blue: member.server, green: front.url })) {
    await world.apply(secret(`${name}-source`, region, kubeconfigAt(server)));
    await (await world.create("KubernetesCluster", imported(`${name}-source`), { namespace: region, name })).ready();
  }
  const token = await world.kubectl("-n", "chandler-system", "create", "token", "chandler-gateway");
  gateway = await Gateway.start(world.plane.writeKubeconfig({ token }), certify(member.folder, "gateway"));
  await until(async () =>
    expect((await gateway.ask(alice, `GET ${proxy()}/api/v1/namespaces/default/pods`)).status).toBe(200),
  );
});

afterEach(() => {
  front.intercept = undefined;
  front.server.removeAllListeners("upgrade");
});

afterAll(async () => {
  await gateway?.stop("SIGKILL");
  front?.stop();
  await member?.stop();
});

longDescribe("the clusters' routes", () => {
  test("every route needs a token, and gives only what its RBAC allows", async () => {
    const routes = [
      `GET ${clusters}`,
      `GET ${clusters}/blue`,
      `POST ${clusters}/red`,
      `DELETE ${clusters}/blue`,
      `GET ${clusters}/blue/logs`,
    ];
    for (const line of [...routes, "GET /openapi.json", "GET /"]) {
      for (const token of [undefined, "made-up"])
        expect(await gateway.ask(token, line)).toMatchObject({ status: 401, body: { code: "Unauthorized" } });
    }
    for (const line of routes) {
      const body = line.startsWith("POST") ? imported("x") : undefined;
      expect((await gateway.ask(nobody, line, { body })).body).toEqual({
        code: "Forbidden",
        message: containing(":nobody"),
      });
    }
    expect((await gateway.ask(alice, `DELETE ${clusters}/blue`)).status).toBe(403);
    expect((await gateway.ask(alice, "GET /api/v1/region/default/cluster")).status).toBe(403);
    const { body } = await gateway.ask(alice, `GET ${clusters}`);
    expect(body).toMatchObject({ code: "OK", message: "success" });
    expect(body.data.map(({ metadata, status }) => `${metadata.name} ${status.phase}`)).toEqual([
      "blue Running",
      "green Running",
    ]);
  });

  test("an old client creates, retries and deletes", async () => {
    const zero = {
      timeoutMins: "",
      masterList: null,
      nodeList: [],
      privateSSHKey: "",
      externalLoadBalancer: "",
      retry: false,
    };
    const stated = { podCIDR: "10.8.0.0/16", kubeVersion: "v1.34.1", ...imported("absent") };
    const body = {
      name: "old",
      namespace: region,
      region,
      clusterType: "kubernetes",
      serviceCIDR: "",
      ...zero,
      ...stated,
    };
    const send = async (method, more) =>
      gateway.ask(admin, `${method} ${clusters}/old`, { body: { ...body, ...more } });
    expect((await send("POST")).body).toEqual({ code: "OK", message: "success" });
    expect((await gateway.ask(alice, `GET ${clusters}/old`)).body.data.spec).toMatchObject(stated);
    expect((await gateway.ask(alice, `GET ${proxy("old")}/version`)).body.message).toMatch("has no kubeconfig yet");
    expect(await send("POST")).toMatchObject({ status: 409, body: { code: "Conflict" } });

    expect((await send("POST", { retry: true, kubeVersion: "1.35" })).body.message).toMatch("kubeVersion: differs");
    expect((await send("POST", { retry: true })).status).toBe(200);
    expect((await world.get(cluster("old"), region)).metadata.annotations).toHaveProperty(["addons.x-k8s.io/retry"]);

    const remove = (fields) =>
      gateway.ask(admin, `DELETE ${clusters}/old`, { body: { name: "old", ...zero, ...fields } });
    expect((await remove({ deletionPolicy: "Orphan" })).body.message).toMatch("deletionPolicy: a deletion takes no");
    expect((await remove({ clusterType: "kubernetes", masterList: [{ ip: "192.0.2.10" }] })).body.message).toBe(
      "success",
    );
    await world.gone(cluster("old"), region);
    expect((await remove()).body).toEqual({ code: "Not Found", message: containing('"old" not found') });
  });

  test.each([
    ["POST /red", { name: "other" }, 400, "name: the path says red"],
    ["POST /red", { namespace: "default" }, 400, "namespace: the path says"],
    ["POST ", imported("x"), 400, "name: is required"],
    ["POST /red", { masterList: hosts(10), privateSSHKey: "hush" }, 400, "privateSSHKey: must be a private key"],
    ["POST /red", { masterList: [{ ip: "{{ hush }}" }] }, 400, "masterList[0].ip: must match"],
    ["POST /red", { masterList: hosts(10), edgeList: "hush" }, 400, "edgeList: must be a list"],
    ["POST /red", { clusterType: "k3s" }, 400, "masterList"],
    ["POST /red", { clusterType: "k3s", provider: "Hosted" }, 400, "clusterType: stands for provider"],
    ["POST /red", { provider: "Kubeadm", masterList: hosts(10) }, 400, "provider Kubeadm needs"],
    ["POST /red", { timeoutMins: "soon" }, 400, "timeoutMins: must be a whole number"],
    ["POST /red", { clusterType: "kind" }, 400, "clusterType: no provider makes kind clusters"],
    ["POST /red/scaleup", { nodeList: hosts(11) }, 404, '"red" not found'],
    ["POST /blue/scaleup", { nodeList: hosts(11) }, 400, "nodeList is only for provider"],
    ["POST /blue/scaleup", { nodeList: [], suspend: true }, 400, "suspend: a scaleup takes no such field"],
    ["POST /blue/scaledown", { nodeList: null }, 400, "nodeList: is required"],
    ["GET /blue/scaledown", undefined, 405, "takes POST"],
    ["GET /red/logs", undefined, 404, "there is no cluster red"],
    ["POST /red", { kubeversion: "1.34" }, 400, "kubeversion: unknown field"],
    ["POST /red", { retry: "maybe" }, 400, "retry: must be true or false"],
    ["POST /red", { ...imported("x"), podCIDR: "10.0.0.0/8", serviceCIDR: "10.1.0.0/16" }, 400, "overlap"],
    ["POST /red", '{"privateSSHKey": "hush', 400, "the body:1: "],
    ["POST /red", "[]", 400, "must be a JSON object"],
    ["POST /red", "[".repeat(100_000), 400, "over the limit"],
    ["POST /red", " ".repeat(1024 * 1024 + 1), 413, "over the limit of 1 MiB"],
    ["POST /Red", {}, 400, "lower-case"],
    ["DELETE /blue?dryRun=All", undefined, 400, "takes no query"],
    ["DELETE /blue", { name: "green" }, 400, "name: the path says blue"],
    ["DELETE ", undefined, 405, "GET, POST"],
    ["GET /blue/scale", undefined, 404, "no such route"],
  ])("%s is refused (%#)", async (line, body, status, message) => {
    const answer = await gateway.ask(admin, line.replace(" ", ` ${clusters}`), { body });
    expect(answer).toMatchObject({ status, body: { code: expect.any(String) } });
    expect(answer.body.message).toMatch(message);
    expect(answer.body.message).not.toContain("hush");
    expect(await world.get(cluster("red"), region)).toBeUndefined();
  });

  test("a body of no stated length is bounded too, and what is not HTTP gets JSON", async () => {
    const options = { body: " ".repeat(5 * 1024 * 1024), headers: { "Transfer-Encoding": "chunked" } };
    expect((await gateway.ask(admin, `POST ${clusters}/red`, options)).status).toBe(413);
    expect((await gateway.ask(alice, `POST ${proxy()}/api`, options)).body.reason).toBe("RequestEntityTooLarge");
    const socket = tls.connect({ host: "127.0.0.1", port: gateway.port, ca: gateway.ca });
    socket.write("what?\r\n\r\n");
    expect(await text(socket)).toMatch(/^HTTP\/1.1 400 .*\{"code":"Bad Request"/s);
  });

  test("each operation in the OpenAPI document is served, and each reference leads somewhere", async () => {
    const { body: document } = await gateway.ask(nobody, "GET /openapi.json");
    for (const [, name] of JSON.stringify(document).matchAll(/"#\/components\/schemas\/(\w+)"/g))
      expect(document.components.schemas).toHaveProperty(name);
    for (const [path, { parameters = [], ...operations }] of Object.entries(document.paths)) {
      expect(parameters.map(({ name }) => `{${name}}`)).toEqual(path.match(/\{\w+\}/g) ?? []);
      for (const method of Object.keys(operations).filter((each) => each !== "head")) {
        const line = `${method.toUpperCase()} ${path.replace(/[{}]/g, "")}`;
        const { status } = await gateway.ask(nobody, line, {
          body: method === "post" ? { name: "name", kubeVersion: "1.34", nodeList: [] } : undefined,
        });
        expect([line, status]).toEqual([line, parameters.length > 0 ? 403 : 200]);
      }
    }
  });
});

// These clusters are suspended, so the operator starts no Job.
longDescribe("clusters on machines", () => {
  const post = (path, body, token = admin) => gateway.ask(token, `POST ${clusters}/${path}`, { body });
  const make = (name, body, token) => post(name, { suspend: true, masterList: hosts(10), ...body }, token);
  const specOf = async (name) => (await world.get(cluster(name), region)).spec;
  const keyOf = async (name) => (await world.get(secret(`${name}-ssh`), region))?.data;
  const base64 = (content) => Buffer.from(content).toString("base64");
  let key;
  beforeAll(() => void (key = readFileSync(sshKey(join(member.folder, "key")), "utf8")));

  test("an old client's body becomes a Kubeadm cluster, and its key a Secret", async () => {
    const withRoles = (list) => list.map((host) => ({ ...host, "role:omitempty": "" }));
    const body = {
      ...{ clusterType: "kubernetes", deployMode: "binary", kubeVersion: "", podCIDR: "", timeoutMins: "90" },
      ...{ masterList: withRoles(hosts(10)), nodeList: withRoles(hosts(10, 11)), etcdList: hosts(11, 10) },
      ...{ externalLoadBalancer: "192.0.2.9", privateSSHKey: key.trim().replaceAll("\n", "\r\n") },
    };
    const { body: reply } = await make("iron", body);
    expect(reply).toMatchObject({ code: "OK", message: "success" });
    expect(reply.warnings).toContain("192.0.2.10 is left out of nodeList, since it is a master");
    expect(await specOf("iron")).toMatchObject({
      ...{ provider: "Kubeadm", kubeVersion: "1.34.3", controlPlaneEndpoint: "192.0.2.9", job: { timeout: "90m" } },
      ...{ masterList: hosts(10), nodeList: hosts(11), etcdList: hosts(11), ssh: { secretRef: { name: "iron-ssh" } } },
    });
    expect(await world.get(secret("iron-ssh"), region)).toMatchObject({
      metadata: { labels: { "addons.x-k8s.io/cluster": "iron" } },
      data: { "ssh-privatekey": base64(key) },
    });
    expect((await make("iron", body)).body.message).toMatch('"iron" already exists');
    expect((await make("iron", { ...body, retry: true })).body.warnings).toEqual([containing("ignored in a retry")]);
    expect(JSON.stringify([reply, await world.get(cluster("iron"), region), gateway.logs])).not.toContain(
      key.split("\n")[2],
    );
  });

  test("a key replaces no Secret, takes the caller's right, and does not outlast a refusal", async () => {
    const body = { clusterType: "k3s", masterList: hosts(20), privateSSHKey: base64(key) };
    await world.apply(secret("taken-ssh", region, "mine"));
    expect(await make("taken", body)).toMatchObject({ status: 409, body: { message: containing("taken-ssh exists") } });
    expect(await keyOf("taken")).toEqual({ value: base64("mine") });

    await world.kubectl("create", "clusterrole", "maker", "--verb=create", "--resource=kubernetesclusters");
    const maker = await account("maker", "maker");
    await until(async () => expect((await make("tin", body, maker)).body.message).toMatch("Secret tin-ssh with 403"));
    expect((await make("tin", body, alice)).status).toBe(403);
    expect(
      (await make("tin", { ...body, provider: "K3s", kubeVersion: "1.34.3", nodeList: hosts(21, 21) })).status,
    ).toBe(400);
    for (const left of [cluster("taken"), cluster("tin"), secret("tin-ssh")])
      expect(await world.get(left, region)).toBeUndefined();

    expect((await make("tin", body)).status).toBe(200);
    expect([(await specOf("tin")).provider, await keyOf("tin")]).toEqual(["K3s", { "ssh-privatekey": base64(key) }]);
  });

  test("a refusal that the dry run did not foresee takes the Secret back", async () => {
    const ADMISSION = "admissionregistration.k8s.io/v1";
    const rule = { apiGroups: ["addons.x-k8s.io"], apiVersions: ["*"], operations: ["CREATE"], resources: ["*"] };
    const expression = 'object.metadata.name != (request.dryRun ? "probe" : "late")';
    const spec = { matchConstraints: { resourceRules: [rule] }, validations: [{ expression, message: "too late" }] };
    await world.apply(object(ADMISSION, "ValidatingAdmissionPolicy", "late", { spec }));
    const bound = { spec: { policyName: "late", validationActions: ["Deny"] } };
    await world.apply(object(ADMISSION, "ValidatingAdmissionPolicyBinding", "late", bound));
    const probe = { ...cluster("probe"), metadata: { name: "probe", namespace: region }, spec: imported("x") };
    await until(() => expect(world.client.create(probe, { dryRun: true })).rejects.toThrow("too late"));
    expect((await make("late", { privateSSHKey: key })).body.message).toMatch(/too late$/);
    expect(await keyOf("late")).toBeUndefined();
  });

  test("scaling takes the whole list, and goes one way", async () => {
    await make("zinc", { masterList: hosts(30), nodeList: hosts(31) });
    const scale = async (direction, body, token) => {
      const { status, body: reply } = await post(`zinc/scale${direction}`, body, token);
      return { status, ...reply, nodes: (await specOf("zinc")).nodeList };
    };
    const ignored = { kubeVersion: "1.14.0", privateSSHKey: "stale", etcdList: hosts(1, 1), masterList: hosts(30) };
    expect(await scale("up", { ...ignored, nodeList: hosts(30, 31, 32, 32) })).toMatchObject({
      status: 200,
      nodes: hosts(31, 32),
    });
    for (const [direction, body, message] of [
      ["up", { nodeList: hosts(32, 33) }, "scaleup would remove 192.0.2.31"],
      ["down", { nodeList: hosts(33) }, "scaledown would add 192.0.2.33"],
      ["up", { nodeList: hosts(31, 32), masterList: hosts(30, 38, 39) }, "changes no master"],
    ])
      expect(await scale(direction, body)).toMatchObject({
        status: 409,
        message: containing(message),
        nodes: hosts(31, 32),
      });
    expect(await scale("down", { nodeList: [] }, alice)).toMatchObject({ status: 403, nodes: hosts(31, 32) });
    expect(await scale("down", { nodeList: [], retry: true })).toMatchObject({ status: 200, nodes: hosts(31, 32) });
    expect((await world.get(cluster("zinc"), region)).metadata.annotations).toHaveProperty(["addons.x-k8s.io/retry"]);
    expect(await scale("down", { nodeList: hosts(32), masterList: hosts(39) })).toMatchObject({
      warnings: [containing("masterList is ignored")],
      nodes: hosts(32),
    });
    expect(await scale("down", { nodeList: [] })).toMatchObject({ status: 200, nodes: [] });

    const rivals = await Promise.all([33, 34, 35, 36].map((last) => scale("up", { nodeList: hosts(last) })));
    expect(rivals.filter(({ status }) => status !== 200).map(({ message }) => message)).toEqual(
      Array(3).fill(containing("would remove")),
    );
    expect((await specOf("zinc")).nodeList).toEqual(hosts(33 + rivals.findIndex(({ status }) => status === 200)));
  });

  test("the nodes of a kubeedge cluster are its edge nodes", async () => {
    await make("rim", { clusterType: "kubeedge", masterList: hosts(40), nodeList: hosts(41) });
    await post("rim/scaleup", { clusterType: "kubeedge", nodeList: hosts(41, 42) });
    const spec = await specOf("rim");
    expect(spec).toMatchObject({ edgeList: hosts(41, 42), kubeEdge: { version: "1.23.0" }, kubeVersion: "1.32.10" });
    expect(spec).not.toHaveProperty("nodeList");
  });

  test("logs take a right of their own, and come only from the cluster's Secret", async () => {
    await make("lead", { masterList: hosts(50) });
    const logs = async (token = alice) => (await gateway.ask(token, `GET ${clusters}/lead/logs`)).body;
    const report = (owner) => ({
      ...object("v1", "Secret", "lead-report", {
        metadata: { namespace: region, labels: { "addons.x-k8s.io/cluster": owner } },
      }),
      stringData: { log: "TASK [größe]\nok\n", "report.json": "{}" },
    });
    const none = { code: "Not Found", message: containing("has had no Job yet") };
    expect(await logs()).toEqual(none);
    await world.apply(report("other"));
    expect(await logs()).toEqual(none);
    await world.apply(report("lead"));
    expect(await logs()).toEqual({ code: "OK", message: "TASK [größe]\nok\n" });
    expect((await logs(reader)).message).toMatch("cannot get kubernetesclusters/log");
  });
});

longDescribe("the proxy", () => {
  test("real kubectl applies and watches, with the rights that the member gives the caller", async () => {
    const watching = kubectl(alice, "get configmaps --watch --output=name");
    const seen = [];
    watching.stdout.on("data", (chunk) => seen.push(chunk));
    for (const name of ["first", "second"]) {
      const input = JSON.stringify(object("v1", "ConfigMap", name));
      expect(await kubectl(alice, "apply -f -", { input })).toMatchObject({ exitCode: 0, stderr: "" });
      await until(() => expect(seen.join("")).toContain(`configmap/${name}`));
    }
    watching.kill();
    await watching;
    expect((await kubectl(alice, "get secrets -n kube-system")).stderr).toContain(
      `User "${inMember("alice")}" cannot list`,
    );
    expect((await kubectl(reader, "delete configmap first")).stderr).toMatch(
      /cannot delete kubernetesclusters\/proxy of "blue"/,
    );
  });

  test("each method needs its own verb on the cluster's proxy", async () => {
    const maps = "/api/v1/namespaces/default/configmaps";
    expect((await gateway.ask(reader, `GET ${proxy()}${maps}`)).status).toBe(200);
    const refusals = [
      ...Object.entries({ POST: "create", PUT: "update", PATCH: "patch", DELETE: "delete" }).map(([method, verb]) => [
        reader,
        `${method} ${proxy()}${maps}`,
        verb,
      ]),
      [reader, `GET ${proxy("green")}${maps}`, "get"],
      [nobody, `GET ${proxy("absent")}/version`, "get"],
      [reader, `GET ${proxy()}${maps}?watch=1`, "create", { Connection: "Upgrade", Upgrade: "websocket" }],
    ];
    for (const [token, line, verb, headers] of refusals) {
      const message = containing(`cannot ${verb} kubernetesclusters/proxy`);
      expect((await gateway.ask(token, line, { headers })).body).toMatchObject({
        kind: "Status",
        code: 403,
        reason: "Forbidden",
        message,
      });
    }
    expect((await gateway.ask(undefined, `GET ${proxy()}/version`)).body).toMatchObject({ kind: "Status", code: 401 });
    expect((await gateway.ask(alice, `GET ${proxy("absent")}/version`)).body).toMatchObject({
      kind: "Status",
      code: 404,
    });
  });

  test("the management cluster's admin is nobody in the member, and cannot choose to be someone", async () => {
    const { stdout } = await kubectl(admin, "auth whoami -o json");
    expect(JSON.parse(stdout).status.userInfo).toEqual({
      username: "admin",
      groups: ["management:system:masters", "system:authenticated"],
    });
    const secrets = `GET ${proxy()}/api/v1/secrets`;
    expect((await gateway.ask(admin, secrets)).body.message).toContain('User "admin" cannot list');
    for (const header of ["Impersonate-User", "Impersonate-Group", "impersonate-uid", "Impersonate-Extra-Scopes"]) {
      const { body } = await gateway.ask(admin, secrets, { headers: { [header]: "system:masters" } });
      expect(body).toMatchObject({ code: 403, message: containing("Impersonate-*") });
    }
    const headers = { Connection: "keep-alive, Impersonate-User, Impersonate-Group" };
    expect((await gateway.ask(admin, secrets, { headers })).body.message).toContain('User "admin" cannot list');
  });

  test("no credential of the caller's reaches the member, or the log", async () => {
    const headers = {
      ...{ Cookie: `token=${alice}`, "Proxy-Authorization": `Bearer ${alice}`, "X-Remote-User": "admin" },
      ...{ "X-Forwarded-For": "192.0.2.9", Connection: "Range", Range: "bytes=0-1", Accept: "application/json" },
      "Sec-WebSocket-Protocol": `base64url.bearer.authorization.k8s.io.${Buffer.from(alice).toString("base64url")}, v5.channel.k8s.io`,
    };
    expect((await gateway.ask(alice, `GET ${proxy("green")}/version?a=%20b`, { headers })).status).toBe(200);
    expect(front.requests.findLast(({ url }) => url === "/version?a=%20b").headers).toEqual({
      ...{ accept: "application/json", connection: "keep-alive", host: new URL(front.url).host },
      ...{ "x-forwarded-for": "127.0.0.1", "sec-websocket-protocol": "v5.channel.k8s.io" },
      authorization: `Bearer ${adminToken(member)}`,
      "impersonate-user": inMember("alice"),
      "impersonate-group": `management:system:serviceaccounts, management:system:serviceaccounts:${region}`,
    });
    await gateway.logged(
      `"path":"${proxy("green")}/version","user":"system:serviceaccount:${region}:alice","code":200`,
    );
    for (const token of [alice, admin, adminToken(member)]) expect(gateway.logs.join()).not.toContain(token);
  });

  test.each(["/../../green/proxy/version", "/api/%2e%2E/version", "/api/..%2fversion", "/api/..\\x", "/%zz"])(
    "the path %s is refused",
    async (path) =>
      expect((await gateway.ask(reader, `GET ${proxy()}${path}`)).body).toMatchObject({ kind: "Status", code: 400 }),
  );

  test("a member cannot send the caller, and so its token, anywhere else", async () => {
    const answerWith = (status, headers) => {
      front.intercept = ({ url }, response) => url === "/a/b" && response.writeHead(status, headers).end();
      return gateway.ask(alice, `GET ${proxy("green")}/a/b`);
    };
    for (const Location of ["https://127.0.0.1:1/", "//127.0.0.1:1/"])
      expect((await answerWith(307, { Location })).body).toMatchObject({ code: 502, message: containing("redirects") });
    const { headers } = await answerWith(307, { Location: "../../../blue/proxy/?x", "Set-Cookie": "a=b" });
    expect(headers.location).toBe(`${proxy("green")}/blue/proxy/?x`);
    expect(headers).not.toHaveProperty("set-cookie");
    expect((await answerWith(401)).body).toMatchObject({ code: 502, message: containing("refuses the credentials") });
  });

  test("a watch ends at the member when the caller leaves", async () => {
    let upstream;
    front.intercept = ({ url }, response) => url === "/watch" && ((upstream = response).flushHeaders(), true);
    const request = gateway.open(alice, `GET ${proxy("green")}/watch`).end();
    await once(request, "response");
    request.on("error", () => {}).destroy();
    await until(() => expect(upstream.closed).toBe(true));
  });

  test("a WebSocket reaches the real API server, and a refused upgrade leaves no way through", async () => {
    const url = `wss://127.0.0.1:${gateway.port}${proxy()}/api/v1/namespaces/default/serviceaccounts?watch=1&resourceVersion=0`;
    const socket = new WebSocket(url, {
      ca: gateway.ca,
      origin: gateway.url,
      headers: { Authorization: `Bearer ${alice}` },
    });
    expect(JSON.parse((await once(socket, "message"))[0])).toMatchObject({
      type: "ADDED",
      object: { kind: "ServiceAccount" },
    });
    socket.terminate();

    const ask = (upgrade) => {
      const raw = tls.connect({ host: "127.0.0.1", port: gateway.port, ca: gateway.ca });
      const headers = `Host: x\r\nAuthorization: Bearer ${alice}\r\nConnection: Upgrade\r\nUpgrade: ${upgrade}`;
      raw.write(`GET ${proxy()}/api/v1/secrets HTTP/1.1\r\n${headers}\r\n\r\nGET /version HTTP/1.1\r\nHost: x\r\n\r\n`);
      return text(raw).then((answers) => answers.match(/^HTTP\/1.1 \d+/gm));
    };
    expect([await ask("SPDY/3.1"), await ask("h2c")]).toEqual([["HTTP/1.1 403"], ["HTTP/1.1 400"]]);
  });

  const shell = object("v1", "Pod", "shell", {
    metadata: { namespace: "default" },
    spec: { containers: [{ name: "a", image: "a" }] },
  });

  test("real kubectl exec streams both ways", async () => {
    await member.client.apply(shell);
    // There is no kubelet, so the front plays `cat`. A frame starts with its stream: 0 in, 1 out, 3 status, 255 end.
    const sockets = new WebSocketServer({ noServer: true });
    front.server.on("upgrade", (request, socket, head) =>
      sockets.handleUpgrade(request, socket, head, (cat) => {
        const write = (stream, data) => cat.send(Buffer.concat([Buffer.of(stream), Buffer.from(data)]));
        write(1, `${request.headers["impersonate-user"]}\n`);
        cat.on("message", (frame) =>
          frame[0] === 0 ? write(1, frame.subarray(1)) : (write(3, '{"status":"Success"}'), cat.close(1000)),
        );
      }),
    );
    const input = "0123456789".repeat(100_000);
    const { stdout, stderr } = await kubectl(alice, "exec -i shell -- cat", { name: "green", input });
    expect([stderr, stdout === `${inMember("alice")}\n${input}`]).toEqual(["", true]);
  });

  test.each([
    ["exec shell -- true", "SPDY/3.1", "v5.channel.k8s.io"],
    ["port-forward --address=127.0.0.1 shell :80", "SPDY/3.1", "portforward.k8s.io"],
    ["port-forward --address=127.0.0.1 shell :80", "websocket", "SPDY/3.1+portforward.k8s.io"],
  ])("real kubectl %s opens a stream over %s", async (line, upgrade, protocol) => {
    await member.client.apply(shell);
    await member.client.patch(refOf(shell), { status: { phase: "Running" } }, { subresource: "status" });
    const [asked, received] = [[], []];
    const sockets = new WebSocketServer({ noServer: true });
    front.server.on("upgrade", (request, socket, head) => {
      const { headers } = request;
      asked.push([
        headers.upgrade,
        (headers["sec-websocket-protocol"] ?? headers["x-stream-protocol-version"]).split(",")[0],
      ]);
      // The library takes no slash in a subprotocol's name.
      delete headers["sec-websocket-protocol"];
      sockets.once("headers", (lines) => lines.push(`Sec-WebSocket-Protocol: ${protocol}`));
      if (upgrade === "websocket")
        return sockets.handleUpgrade(request, socket, head, (each) =>
          each.on("message", (data) => received.push(data)),
        );
      const switched = `Connection: Upgrade\r\nUpgrade: SPDY/3.1\r\nX-Stream-Protocol-Version: ${protocol}`;
      socket.on("error", () => {}).on("data", (data) => received.push(data));
      socket.write(`HTTP/1.1 101 Switching Protocols\r\n${switched}\r\n\r\n`);
    });
    const wanted = String(upgrade === "websocket");
    const env = { KUBECTL_REMOTE_COMMAND_WEBSOCKETS: wanted, KUBECTL_PORT_FORWARD_WEBSOCKETS: wanted };
    const running = kubectl(alice, line, { name: "green", env });
    running.stdout.on("data", (chunk) => {
      const port = /127\.0\.0\.1:(\d+)/.exec(chunk)?.[1];
      if (port)
        connect(Number(port), "127.0.0.1")
          .on("error", () => {})
          .resume();
    });
    try {
      // SPDY's frame for a new stream.
      await until(() => expect(Buffer.concat(received).toString("hex")).toMatch(/^80030001/));
      expect(asked).toEqual([[upgrade, protocol]]);
    } finally {
      running.kill("SIGKILL");
      await running;
    }
  });

  test("a request line may be as long as an API server takes", async () => {
    const selector = `absent in (${Array.from({ length: 5_000 }, (_, index) => `value-${index}`).join()})`;
    const path = `/api/v1/namespaces/default/configmaps?labelSelector=${encodeURIComponent(selector)}`;
    expect(await gateway.ask(alice, `GET ${proxy()}${path}`)).toMatchObject({ status: 200, body: { items: [] } });
  });

  test("real kubectl repeats a read that the member has cut off, but no write", async () => {
    const path = "/api/v1/namespaces/default/serviceaccounts/cut";
    await member.client.apply(object("v1", "ServiceAccount", "cut", { metadata: { namespace: "default" } }));
    const sent = () => gateway.logs.filter((line) => JSON.stringify(line).includes(path)).length;
    front.intercept = ({ url, socket }) => url.startsWith(path) && sent() < 2 && socket.destroy();
    const deletion = await gateway.ask(alice, `DELETE ${proxy("green")}${path}`);
    expect([deletion.status, deletion.headers["retry-after"]]).toEqual([502, undefined]);
    const { stdout } = await kubectl(alice, `get --raw ${proxy("green")}${path}`, { name: "green" });
    expect(stdout).toContain('"name":"cut"');
    await until(() => expect(sent()).toBeGreaterThan(2));
  });

  test("a Service's own 401 is not blamed on the member's kubeconfig", async () => {
    const path = "/api/v1/namespaces/default/services/web:80/proxy/login";
    front.intercept = ({ url }, response) => url === path && response.writeHead(401).end('{"login":true}');
    expect((await gateway.ask(alice, `GET ${proxy("green")}${path}`)).status).toBe(401);
  });

  test("a new kubeconfig counts at once, and a member that ignores impersonation is not served", async () => {
    await world.kubectl("-n", region, "patch", "ecs", "green", "--type=merge", '--patch={"spec":{"suspend":true}}');
    await world.operator.idle();
    const versionWith = async (kubeconfig) => {
      await world.patch(secret("green-kubeconfig"), region, { stringData: { value: kubeconfig } });
      return (await gateway.ask(alice, `GET ${proxy("green")}/version`)).body;
    };
    expect((await versionWith(kubeconfigAt(front.url, "stale"))).message).toMatch("refuses its kubeconfig");
    expect((await versionWith(kubeconfigAt(front.url).replace('"token"', '"tokenFile"'))).message).toMatch(
      "may not use tokenFile",
    );
    front.intercept = ({ headers }) => void ["user", "group"].forEach((name) => delete headers[`impersonate-${name}`]);
    expect((await versionWith(`${kubeconfigAt(front.url)}\n`)).message).toMatch("ignores impersonation");
    front.intercept = undefined;
    expect(await versionWith(kubeconfigAt(front.url))).toHaveProperty("gitVersion");
  });

  test("a region is served only if it is trusted, and the gateway has rights in it", async () => {
    const namespace = await world.namespace({ trusted: false });
    await world.apply(secret("blue-kubeconfig", namespace, kubeconfigAt(member.server)));
    await world.create("KubernetesCluster", imported("blue-kubeconfig"), { namespace, name: "blue" });
    const message = async () =>
      (await gateway.ask(admin, `GET /api/v1/region/${namespace}/cluster/blue/proxy/version`)).body.message;
    expect(await message()).toContain(`kubectl -n ${namespace} create rolebinding chandler-gateway`);
    await serveRegion(namespace);
    await until(async () => expect(await message()).toContain("is not trusted"));
  });
});

longDescribe("the process", () => {
  test("the overlay's pod is admitted at the restricted level, with the operator's image", async () => {
    const { spec } = (await world.get(deployment("chandler-gateway"), "chandler-system")).spec.template;
    expect(spec.containers[0].image).toBe(
      (await world.get(deployment("chandler"), "chandler-system")).spec.template.spec.containers[0].image,
    );
    await world.kubectl("label", "namespace", region, "pod-security.kubernetes.io/enforce=restricted");
    const pod = object("v1", "Pod", "probe", {
      metadata: { namespace: region },
      spec: { ...spec, serviceAccountName: "nobody" },
    });
    await expect(world.client.create(pod, { dryRun: true })).resolves.toHaveProperty("spec");
  });

  test("its own client certificate never goes with a caller's token", async () => {
    const before = await Front.start(world.plane);
    const { certificate, key } = certify(member.folder, "client");
    const kubeconfig = world.plane.writeKubeconfig(
      { token: admin, "client-certificate": certificate, "client-key": key },
      before.url,
    );
    const other = await Gateway.start(kubeconfig, gateway.tls);
    try {
      expect((await other.ask(alice, `GET ${proxy()}/version`)).status).toBe(200);
      const sent = before.requests.map(
        ({ headers, hasCertificate }) => `${headers.authorization === `Bearer ${admin}`} ${hasCertificate}`,
      );
      expect(new Set(sent)).toEqual(new Set(["true true", "false false"]));

      before.intercept = ({ headers }) => void (headers.authorization = `Bearer ${admin}`);
      const files = ["--tls-cert-file", certificate, "--tls-private-key-file", key, "--bind-address=127.0.0.1:0"];
      expect((await chandler(["gateway", "--kubeconfig", kubeconfig, ...files])).stderr).toMatch(
        "checks each token itself",
      );
    } finally {
      await other.stop();
      before.stop();
    }
  });

  test("a certificate is replaced only by a whole pair", async () => {
    const [ca, next] = [gateway.ca, certify(member.folder, "next")];
    const served = async (trusted) => {
      const socket = tls.connect({ host: "127.0.0.1", port: gateway.port, ca: trusted });
      await once(socket, "secureConnect");
      const { fingerprint } = socket.getPeerCertificate();
      return (socket.end(), fingerprint === new X509Certificate(trusted).fingerprint);
    };
    copyFileSync(next.certificate, gateway.tls.certificate);
    await gateway.logged("are not a certificate and its key");
    expect(await served(ca)).toBe(true);
    copyFileSync(next.key, gateway.tls.key);
    await gateway.logged("serving a new certificate");
    expect(await served(gateway.ca)).toBe(true);
  });

  test("a stop ends watches, and lets other requests finish", async () => {
    let slow;
    front.intercept = ({ url }, response) => url === "/slow" && (slow = response);
    const [watch] = await once(
      gateway.open(alice, `GET ${proxy()}/api/v1/namespaces/default/pods?watch=True`).end(),
      "response",
    );
    const answer = gateway.ask(alice, `GET ${proxy("green")}/slow`);
    await until(() => expect(slow).toBeDefined());
    const stopped = gateway.stop();
    await text(watch).catch(() => {});
    slow.end("in time");
    expect([(await answer).body, await stopped]).toEqual(["in time", 0]);
  });
});
