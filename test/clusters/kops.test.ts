// kops itself needs a cloud, so its playbooks run against a program that records its calls.
import { generateKeyPairSync } from "node:crypto";
import { copyFileSync, chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { renewCertificate, validate, writeKubeconfig } from "@chandler/declarative/kit";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "@jest/globals";
import { clusterOf, groupsOf } from "../../packages/clusters/src/providers/kops/manifests.ts";
import { isRenewalDue } from "../../packages/clusters/src/providers/kops/renewal.ts";
import { checkKops, kopsSpec } from "../../packages/clusters/src/providers/kops/spec.ts";
import { workFor } from "../../packages/clusters/src/providers/kops/work.ts";
import { LONG, ROOT } from "../support/cli.ts";
import { hasProgram } from "../support/debian.ts";
import { Front, adminToken } from "../support/front.ts";
import { JobDesk, textsOf } from "../support/job-desk.ts";
import { runRequest } from "../support/jobs.ts";
import { longDescribe } from "../support/long.ts";
import { object } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const HOUR_MS = 3_600_000;
const containing = expect.stringContaining;
const AWS = {
  name: "shop.k8s.local",
  stateStore: "s3://state/kops/",
  cloud: "aws",
  zones: ["eu-west-1b", "eu-west-1a", "eu-west-1c"],
};
const GCE = {
  name: "shop.k8s.local",
  stateStore: "gs://state",
  cloud: "gce",
  project: "shop-1",
  zones: ["us-east1-b", "us-east1-c"],
};
const AWS_KEYS = {
  AWS_ACCESS_KEY_ID: "AKIDEXAMPLE",
  AWS_SECRET_ACCESS_KEY: "the-secret/key\r\n",
  credential_process: "/bin/false",
};

const askFor = (kops, more) => ({
  provider: "Kops",
  kubeVersion: "v1.33.4",
  credentialsSecret: { name: "cloud" },
  kops,
  ...more,
});
const specOf = (kops, more) => askFor(validate(kopsSpec.kops, { value: kops }, "InvalidSpec", []), more);

const authority = await renewCertificate({ name: "kubernetes-ca", validityMs: 1000 * HOUR_MS });
async function kubeconfigFor(hours, cluster = { server: "https://api.example.com" }) {
  const admin = await renewCertificate({ name: "admin", client: true, authority, validityMs: hours * HOUR_MS });
  return writeKubeconfig("shop", cluster, admin);
}

/** As a Job would be asked, with these keys in the credentials' Secret. */
function requestOf(operation, spec, { keys = AWS_KEYS, name = "shop", uid = "1" } = {}) {
  const data = Object.fromEntries(Object.entries(keys).map(([key, value]) => [key, btoa(value)]));
  const client = { get: async () => ({ data }) };
  return workFor(
    { spec, client, resource: { metadata: { namespace: "east", name, uid } }, keepSecret() {} },
    operation,
  );
}

describe("what kops is given", () => {
  const sizesOf = (spec) =>
    groupsOf(spec, "").map(({ metadata, spec }) => `${metadata.name} ${spec.role} ${spec.minSize}`);

  test("on AWS, each zone has a subnet and its share of the nodes", () => {
    const spec = specOf({ ...AWS, controlPlaneCount: 3, nodeCount: 4 }, { podCIDR: "10.8.0.0/14" });
    const { spec: cluster } = clusterOf(spec, "");
    expect(cluster).toMatchObject({
      ...{ kubernetesVersion: "1.33.4", configBase: "s3://state/kops/shop.k8s.local" },
      ...{ podCIDR: "10.8.0.0/14", nonMasqueradeCIDR: "10.8.0.0/14" },
      subnets: [
        ["a", 0],
        ["b", 64],
        ["c", 128],
      ].map(([zone, third]) => ({ zone: `eu-west-1${zone}`, cidr: `172.20.${third}.0/18` })),
    });
    const masters = AWS.zones.map((zone) => `control-plane-${zone}`);
    expect(cluster.etcdClusters.map(({ etcdMembers }) => etcdMembers.map((each) => each.instanceGroup))).toEqual([
      masters,
      masters,
    ]);
    expect(sizesOf(spec)).toEqual([
      ...masters.map((name) => `${name} Master 1`),
      ...["nodes-eu-west-1b Node 2", "nodes-eu-west-1a Node 1", "nodes-eu-west-1c Node 1"],
    ]);
  });

  test("any field can be set or removed, and a group added", () => {
    const cluster = { networking: { calico: {} }, api: { loadBalancer: { type: "Internal" } }, iam: null };
    const instanceGroups = [
      { name: "nodes-us-east1-b", spec: { maxSize: 9 } },
      { name: "gpu", spec: { machineType: "g2" } },
    ];
    const spec = specOf({ ...GCE, nodeCount: 1, nodeType: "e2", cluster, instanceGroups });
    const { networking, api, iam, project } = clusterOf(spec, "").spec;
    expect({ networking, api, iam, project }).toEqual({ ...cluster, iam: undefined, project: "shop-1" });
    const node = { role: "Node", subnets: ["us-east1"], machineType: "e2", minSize: 1, maxSize: 1 };
    expect(
      groupsOf(spec, "")
        .slice(1)
        .map((group) => group.spec),
    ).toEqual([
      { ...node, zones: ["us-east1-b"], maxSize: 9 },
      { ...node, zones: ["us-east1-c"], minSize: 0, maxSize: 0 },
      { ...node, zones: GCE.zones, machineType: "g2" },
    ]);
  });

  test.each([
    [{ zones: ["eu-west-1a", "eu-west-2a"] }, "zones[1]: eu-west-2a is in another region"],
    [{ zones: ["eu-west-1a", "eu-west-1a"] }, "zones[1]: eu-west-1a is in the list twice"],
    [{ zones: ["us-east1-b"] }, "zones[0]: us-east1-b is no zone of aws"],
    [{ cluster: { configBase: null } }, "cluster.configBase: it comes from spec.kops.stateStore"],
  ])("%j is refused", (fields, message) => {
    expect(() => checkKops(specOf({ ...AWS, ...fields }))).toThrow(`spec.kops.${message}`);
  });

  test("credentials are written anew, from their keys alone", async () => {
    const aws = await requestOf("create", specOf(AWS));
    expect([aws.vars.kops_credentials, aws.secrets]).toEqual([
      "[default]\naws_access_key_id = AKIDEXAMPLE\naws_secret_access_key = the-secret/key\n",
      ["AKIDEXAMPLE", "the-secret/key"],
    ]);
    const key = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });
    const account = { type: "service_account", client_email: "a@example.com", private_key: key };
    const onGce = (fields) =>
      requestOf("create", specOf(GCE), { keys: { key: JSON.stringify({ ...account, ...fields }) } });
    const { vars, secrets } = await onGce({
      token_uri: "https://example.com",
      credential_source: { file: "/etc/passwd" },
    });
    const token_uri = "https://oauth2.googleapis.com/token";
    expect([JSON.parse(vars.kops_credentials), secrets]).toEqual([
      { ...account, project_id: "shop-1", token_uri },
      [key],
    ]);
    await expect(onGce({ type: "external_account" })).rejects.toThrow("Secret cloud: it must hold a JSON key");
  });

  test("a kubeconfig is renewed two days ahead, or if it is lost, and at most every ten minutes", async () => {
    const [kubeconfig, now] = [await kubeconfigFor(72), Date.now()];
    expect([23, 25].map((hours) => isRenewalDue(kubeconfig, {}, now + hours * HOUR_MS))).toEqual([false, true]);
    const renewalEnded = new Date(now).toISOString();
    expect([9, 11].map((minutes) => isRenewalDue(undefined, { renewalEnded }, now + minutes * 60_000))).toEqual([
      false,
      true,
    ]);
  });
});

(LONG && hasProgram("ansible-playbook", "ansible-core") ? describe : describe.skip)("the playbooks of kops", () => {
  const outer = { ...process.env };
  let folder;
  const cloud = () => JSON.parse(readFileSync(join(folder, "world.json"), "utf8"));
  const arrange = (fields) => writeFileSync(join(folder, "world.json"), JSON.stringify(fields));
  const holding = (spec, owner) => {
    const groups = groupsOf(spec, owner).map((group) => [group.metadata.name, group]);
    arrange({ ...cloud(), cluster: clusterOf(spec, owner), groups: Object.fromEntries(groups) });
  };
  const LIST = "get instancegroups --name=shop.k8s.local --output=json";
  const [OURS, FIND] = ["east/shop/1", "get clusters shop.k8s.local --output=json"];

  async function run(operation, spec = specOf(AWS), failing = undefined) {
    arrange({ ...cloud(), calls: [], failing });
    const report = await runRequest(await requestOf(operation, spec));
    const { calls } = cloud();
    return { ...report, calls, verbs: calls.map((call) => call.split(" ")[0]).join(" ") };
  }

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "chandler-kops-"));
    copyFileSync(`${ROOT}test/support/kops.js`, join(folder, "kops"));
    writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
    chmodSync(join(folder, "kops"), 0o755);
    Object.assign(process.env, {
      PATH: `${folder}:${outer.PATH}`,
      AWS_ACCESS_KEY_ID: "the-pods",
      KOPS_CLUSTER_NAME: "other",
    });
  });
  beforeEach(() => arrange({ groups: {}, image: "ubuntu-1", kubeconfig: '{"users": ["an-admins-key"]}' }));
  afterAll(() => {
    process.env = outer;
    rmSync(folder, { recursive: true });
  });

  test("create stores the user's text as it is, under the Secret's credentials alone; a second run keeps it", async () => {
    const spec = specOf({
      ...AWS,
      cluster: { cloudLabels: { note: "{{ 1 + 1 }} $HOME\n---\n🙂", "{{ key }}": "yes" } },
      instanceGroups: [{ name: "gpu", spec: { nodeLabels: { note: "{{ 1 + 1 }}\n---\n🙂" } } }],
    });
    const { failures, calls, results, log } = await run("create", spec);
    expect([failures, calls]).toEqual([
      [],
      [
        FIND,
        "create --filename=~/cluster.yaml",
        LIST,
        "replace --force --filename=~/groups.yaml",
        "upgrade cluster shop.k8s.local --kubernetes-version=1.33.4 --yes",
        LIST,
        "replace --force --filename=~/groups.yaml",
        "update cluster shop.k8s.local --yes --create-kube-config=false",
        "export kubeconfig shop.k8s.local --admin=72h",
        "validate cluster shop.k8s.local --wait=20m",
        LIST,
      ],
    ]);
    const { cluster, groups, env, credentials, kubeconfig } = cloud();
    const withImages = groupsOf(spec, OURS);
    for (const { metadata, spec } of withImages) {
      spec.image = "ubuntu-1";
      metadata.annotations["addons.x-k8s.io/image"] = "1.33.4 default ubuntu-1";
    }
    expect([cluster, Object.values(groups)]).toEqual([clusterOf(spec, OURS), withImages]);
    expect([results.localhost.kubeconfig, log.includes("an-admins-key")]).toEqual([kubeconfig, false]);
    expect(env).toMatchObject({
      KOPS_STATE_STORE: AWS.stateStore,
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_REGION: "eu-west-1",
    });
    expect([env.AWS_ACCESS_KEY_ID, env.KOPS_CLUSTER_NAME, credentials]).toEqual([
      undefined,
      undefined,
      containing("AKIDEXAMPLE"),
    ]);
    expect(await run("create", spec)).toMatchObject({
      failures: [],
      verbs: "get replace get replace reconcile export validate get",
    });
    expect(cloud()).toMatchObject({ cluster, groups });
  });

  test("update rolls, and then deletes only its own groups that have left the spec", async () => {
    holding(specOf({ ...AWS, instanceGroups: [{ name: "old", spec: {} }] }), OURS);
    arrange({
      ...cloud(),
      groups: { ...cloud().groups, theirs: { metadata: { name: "theirs" }, spec: { role: "Node" } } },
    });
    const { failures, verbs, calls } = await run("update");
    expect([failures, verbs]).toEqual([
      [],
      "get replace get replace upgrade get replace update export rolling-update validate get delete",
    ]);
    expect(calls.at(-1)).toBe("delete instancegroup old --name=shop.k8s.local --yes");
  });

  test("a group keeps its image until the version or its type of machine changes", async () => {
    const pinned = { name: "pinned", spec: { image: "ubuntu-0" } };
    const kops = { ...AWS, zones: ["eu-west-1a"], instanceGroups: [pinned] };
    async function imagesAfter(operation, spec, image, failing = "export") {
      arrange({ ...cloud(), image });
      const { calls } = await run(operation, spec, failing);
      expect(calls.at(-1)).toContain(failing);
      return Object.values(cloud().groups).map((group) => group.spec.image.replace("ubuntu-", ""));
    }
    expect(await imagesAfter("create", specOf(kops), "ubuntu-1")).toEqual(["1", "1", "0"]);
    expect(await imagesAfter("update", specOf({ ...kops, nodeCount: 9 }), "ubuntu-2")).toEqual(["1", "1", "0"]);
    const arm = { ...kops, nodeType: "t4g.large" };
    expect(await imagesAfter("update", specOf(arm), "ubuntu-2")).toEqual(["1", "2", "0"]);
    const upgraded = specOf(arm, { kubeVersion: "1.34.3" });
    expect(await imagesAfter("upgrade", upgraded, "ubuntu-3")).toEqual(["3", "3", "0"]);
    pinned.spec = {};
    expect(await imagesAfter("upgrade", specOf(arm, { kubeVersion: "1.34.3" }), "ubuntu-4")).toEqual(["3", "3", "4"]);
  });

  test("upgrade reconciles; a failure names its task, and not the keys", async () => {
    holding(specOf(AWS), OURS);
    const { failures, verbs, log } = await run(
      "upgrade",
      specOf(AWS, { kubeVersion: "1.34.3" }),
      "reconcile cluster shop.k8s.local --yes",
    );
    expect(failures).toEqual([
      { host: "localhost", task: "Run kops reconcile", message: containing("aws_secret_access_key = ***") },
    ]);
    expect([verbs, log.includes("the-secret")]).toEqual([
      "get replace get replace upgrade get replace reconcile",
      false,
    ]);
  });

  test.each([
    ["create", "", {}, "this resource did not create it"],
    ["create", "west/shop/7", { adopt: true }, "belongs to the resource west/shop."],
    ["create", "", { adopt: true, kubeVersion: "1.35.0" }, "skips a minor version"],
    [
      "create",
      "",
      { adopt: true, podCIDR: "10.8.0.0/14", kops: specOf({ ...AWS, controlPlaneCount: 3 }).kops },
      "differs in nonMasqueradeCIDR, podCIDR, etcdClusters:",
    ],
    ["update", "east/shop/2", {}, "this resource did not create it"],
    ["renew", "", {}, "has no cluster shop.k8s.local that is this resource's"],
  ])("%s leaves the cluster of %j alone, given %j", async (operation, owner, fields, message) => {
    holding(specOf(AWS), owner);
    expect(await run(operation, specOf(AWS, fields))).toMatchObject({
      failures: [{ message: containing(message) }],
      calls: [FIND],
    });
  });

  test("a cluster is deleted only once it is adopted, and not taken for gone on an error", async () => {
    const adopting = specOf(AWS, { adopt: true });
    holding(adopting, "");
    expect(await run("delete", adopting)).toMatchObject({ failures: [], calls: [FIND] });
    expect((await run("create", adopting)).failures).toEqual([]);
    expect(await run("renew")).toMatchObject({
      verbs: "get export",
      results: { localhost: { kubeconfig: cloud().kubeconfig } },
    });
    expect((await run("delete", adopting, "get")).failures).toMatchObject([
      { task: "Look for the cluster in the state store" },
    ]);
    expect((await run("delete")).calls).toEqual([FIND, "delete cluster shop.k8s.local --yes"]);
    expect(await run("delete")).toMatchObject({ failures: [], changed: 0 });
    expect(await run("update")).toMatchObject({
      failures: [{ task: "Check that the cluster still exists" }],
      calls: [FIND],
    });
  });
});

longDescribe("a cluster of kops", () => {
  const world = useWorld({ rollouts: false, extraRights: false });
  const KUBECONFIG = object("v1", "Secret", "main-kubeconfig");
  const DENIED = { host: "localhost", task: "Run kops update", message: "denied" };
  let front;

  beforeAll(async () => {
    // The member is the real API server, behind a front that takes any client's certificate.
    front = await Front.start(world.plane);
    front.intercept = ({ headers }) => void (headers.authorization = `Bearer ${adminToken(world.plane)}`);
  });
  afterAll(() => front?.stop());

  async function newCluster(spec = askFor(AWS, { kubeVersion: "1.34.3" }), keys = AWS_KEYS) {
    const cluster = await world.create("KubernetesCluster", spec);
    const { namespace } = cluster;
    const give = (stringData) => world.apply(object("v1", "Secret", "cloud", { metadata: { namespace }, stringData }));
    if (keys) await give(keys);
    return Object.assign(cluster, { give, desk: new JobDesk(world.client, namespace) });
  }
  async function finish(job, hours = 72) {
    const kubeconfig = await kubeconfigFor(hours, { server: front.url, ca: front.ca });
    await job.succeed({ results: { localhost: { kubeconfig } } });
    return kubeconfig;
  }
  const published = (cluster, value) =>
    until(async () => expect(textsOf(await cluster.object(KUBECONFIG))).toEqual({ value }));
  async function expectNoJob({ desk }) {
    await world.resync();
    expect(await desk.unseen()).toEqual([]);
  }

  test("admission refuses what kops cannot do", async () => {
    for (const [spec, message] of [
      [askFor(undefined), "provider Kops needs kops"],
      [askFor(AWS, { kubeVersion: "1.34" }), "needs an exact kubeVersion"],
      [askFor({ ...AWS, stateStore: "gs://state" }), "must be s3://… on AWS"],
      [askFor({ ...AWS, stateStore: "file:///tmp" }), "spec.kops.stateStore"],
      [askFor({ ...GCE, project: undefined }), "project is needed on GCE"],
      [askFor({ ...GCE, controlPlaneCount: 3 }), "at most the number of zones"],
      [askFor(AWS, { provider: "Hosted", credentialsSecret: undefined }), "kops is only for provider Kops"],
    ])
      await expect(world.create("KubernetesCluster", spec)).rejects.toThrow(message);
    const cluster = await world.create("KubernetesCluster", askFor(GCE, { suspend: true }));
    const changes = { name: "a.b", stateStore: "gs://other", project: "other", zones: ["us-east1-b"] };
    for (const [field, value] of Object.entries(changes))
      await expect(cluster.update({ kops: { [field]: value } })).rejects.toThrow(`kops.${field} cannot be changed`);
  });

  test("it is made, changed, upgraded and deleted, each by one Job, across restarts", async () => {
    const cluster = await newCluster();
    const create = await cluster.desk.next("create");
    await create.report();
    await cluster.status({ phase: "Creating" });
    await world.operator.stop("SIGKILL");
    const kubeconfig = await finish(create);
    await world.startOperator().ready();
    await cluster.status({ phase: "Running", healthy: true, endpoint: front.url });
    await published(cluster, kubeconfig);
    await cluster.update({ job: { timeout: "2h" } });
    await cluster.ready();
    await expectNoJob(cluster);

    await cluster.update({ kops: { nodeCount: 6 } });
    const update = await cluster.desk.next("update");
    expect(update.request.vars.kops_groups.map(({ spec }) => spec.minSize)).toEqual([1, 2, 2, 2]);
    await update.report();
    await cluster.update({ kubeVersion: "1.34.4" });
    await expectNoJob(cluster);
    await finish(update);
    const upgrade = await cluster.desk.next("upgrade");
    await cluster.status({ phase: "Upgrading" });
    await finish(upgrade);
    await cluster.status({ phase: "Running", kops: { version: "1.34.4", applied: true } });

    await cluster.delete();
    await (await cluster.desk.next("delete")).fail(DENIED);
    await cluster.status({ stalled: true, message: containing("set spec.deletionPolicy: Orphan") });
    await cluster.give({ ...AWS_KEYS, AWS_ACCESS_KEY_ID: "AKIDSECOND" });
    await world.resync();
    await (await cluster.desk.next("delete")).succeed();
    await cluster.gone();
    const secrets = await world.client.list({ apiVersion: "v1", kind: "Secret", namespace: cluster.namespace });
    expect(
      secrets.map(({ metadata }) => metadata.name).filter((name) => /kubeconfig|report|delete/.test(name)),
    ).toEqual([]);
  });

  test("a failure stays until a retry, while the kubeconfig is still renewed; a change taken back is undone", async () => {
    const cluster = await newCluster();
    await finish(await cluster.desk.next("create"));
    await cluster.ready();
    await cluster.update({ kops: { nodeType: "huge" } });
    await (await cluster.desk.next("update")).fail(DENIED);
    const failed = { phase: "Failed", reason: "JobFailed", message: containing('task "Run kops update": denied') };
    await cluster.status(failed);
    await expectNoJob(cluster);

    const value = await kubeconfigFor(40, { server: front.url, ca: front.ca });
    await world.patch(KUBECONFIG, cluster.namespace, { stringData: { value } });
    await world.resync();
    await published(cluster, await finish(await cluster.desk.next("renew")));
    await cluster.status({ ...failed, job: { operation: "renew", state: "Succeeded" } });

    await world.client.patch(cluster.ref, { metadata: { annotations: { "addons.x-k8s.io/retry": "1" } } });
    await (await cluster.desk.next("update")).succeed();
    await cluster.status({ phase: "Failed", message: containing("kops gave no admin's certificate") });
    await cluster.update({ kops: { nodeType: null } });
    await finish(await cluster.desk.next("update"));
    await cluster.ready();
  });

  test("a held upgrade starts no Job, until the addon in its way is gone", async () => {
    const cluster = await newCluster();
    await finish(await cluster.desk.next("create"));
    const spec = { package: "absent", cluster: { kubeconfigSecretRef: { name: "main-kubeconfig" } } };
    const addon = await world.create("Addon", spec, { namespace: cluster.namespace });
    await addon.stalled("PackageNotFound");
    await cluster.update({ kubeVersion: "1.35.0", onBlockedUpgrade: "Hold" });
    await cluster.stalled("UpgradeBlocked");
    await expectNoJob(cluster);
    await addon.delete();
    await finish(await cluster.desk.next("upgrade"));
    await cluster.status({ phase: "Running", kops: { version: "1.35.0" } });
  });

  test("a renewal that fails is told, and leaves the cluster Running", async () => {
    const cluster = await newCluster();
    const kubeconfig = await finish(await cluster.desk.next("create"), 40);
    await (await cluster.desk.next("renew")).fail(DENIED);
    await cluster.status({ phase: "Running", healthy: true, job: { state: "Failed" } });
    await cluster.event("RenewalFailed");
    await expectNoJob(cluster);
    await published(cluster, kubeconfig);
  });

  test("without credentials no Job runs, and the resource can go", async () => {
    const cluster = await newCluster(askFor(GCE), null);
    await cluster.status({
      reason: "InvalidCredentials",
      message: containing("Secret cloud: it is not in the namespace"),
    });
    await cluster.delete();
    await cluster.gone();
    expect(await cluster.desk.unseen()).toEqual([]);
  });
});
