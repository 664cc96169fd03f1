import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { ROOT } from "../support/cli.ts";
import { Front, adminToken } from "../support/front.ts";
import { longDescribe, longTest } from "../support/long.ts";
import { Aks, Eks, Gke } from "../support/managed-clusters.ts";
import { configMap, object } from "../support/objects.ts";
import { WebServer } from "../support/web.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld({ operator: false, rollouts: false });
const clouds = { EKS: new Eks(), GKE: new Gke(), AKS: new Aks() };
const containing = expect.stringContaining;
/** Where the environment would send an SDK that listened to it. */
let decoy, front;

beforeAll(async () => {
  // The member is the real API server, behind a front that takes only the clouds' tokens.
  front = await Front.start(world.plane);
  front.intercept = ({ headers }, response) => {
    if (!Object.values(clouds).some((cloud) => cloud.admits(headers.authorization.slice(7))))
      return response.writeHead(401).end();
    headers.authorization = `Bearer ${adminToken(world.plane)}`;
  };
  for (const cloud of Object.values(clouds)) await cloud.start(front);
  decoy = await WebServer.start(join(world.plane.folder, "nothing"));
  const elsewhere =
    `AWS_EC2_METADATA_SERVICE_ENDPOINT AWS_CONTAINER_CREDENTIALS_FULL_URI AWS_ENDPOINT_URL_EKS AWS_ENDPOINT_URL
    AZURE_AUTHORITY_HOST IDENTITY_ENDPOINT HTTPS_PROXY HTTP_PROXY`.split(/\s+/);
  const env = {
    ...Object.fromEntries(elsewhere.map((name) => [name, decoy.url])),
    ...{ GCE_METADATA_HOST: decoy.host, AWS_ACCESS_KEY_ID: "AKIDEXAMPLE", AWS_SECRET_ACCESS_KEY: "the-operators" },
    ...{ GOOGLE_SDK_NODE_LOGGING: "*", NO_PROXY: "", no_proxy: "" },
    ...{
      CHANDLER_AWS_ENDPOINT: clouds.EKS.url,
      CHANDLER_GCP_ENDPOINT: clouds.GKE.url,
      CHANDLER_AZURE_ENDPOINT: clouds.AKS.url,
    },
  };
  await world.apply(object("v1", "Node", "worker"));
  await world.startOperator([], { env }).ready();
});

afterAll(() => [front, decoy, ...Object.values(clouds)].forEach((server) => server?.stop()));

/** The resource is deleted however the test ends, since the next one uses the same cloud. */
async function withCluster(cloud, { credentials = cloud.credentials, ...spec }, work) {
  cloud.reset();
  const namespace = await world.namespace();
  const secret = object("v1", "Secret", "cloud");
  const setCredentials = async (values) => {
    const data = Object.fromEntries(
      Object.entries(values).map(([key, value]) => [key, Buffer.from(value).toString("base64")]),
    );
    await world.apply({ ...secret, metadata: { name: "cloud", namespace }, data });
    await world.resync();
  };
  const cluster = await world.create(
    "KubernetesCluster",
    { ...cloud.spec, credentialsSecret: { name: "cloud" }, ...spec },
    { namespace },
  );
  await cluster.stalled("InvalidCredentials");
  const annotate = (sample, name) =>
    world.patch(sample, namespace, { metadata: { annotations: { [name]: world.unique("n") } } });
  Object.assign(cluster, {
    setCredentials,
    /** Any change of the Secret makes the next pass look at the cloud, where it would wait for up to five minutes. */
    look: async () => (await annotate(secret, "touched"), world.resync()),
    retry: async () => annotate(await cluster.get(), "addons.x-k8s.io/retry"),
    kubeconfig: async () =>
      Buffer.from((await cluster.object(object("v1", "Secret", "main-kubeconfig"))).data.value, "base64").toString(),
  });
  try {
    await setCredentials(credentials);
    await work(cluster);
  } finally {
    await cluster.delete();
    await cluster.gone();
  }
}

longDescribe.each(Object.entries(clouds))("%s", (name, cloud) => {
  const testOnEks = name === "EKS" ? test : longTest;

  test("a cluster is attached, left at rest, and not deleted", async () => {
    await withCluster(cloud, {}, async (cluster) => {
      const kubeVersion = (await world.client.serverVersion()).match(/\d+\.\d+\.\d+/)[0];
      await cluster.status({ healthy: true, phase: "Running", nodes: 1, kubeVersion });
      const file = join(world.plane.folder, "cloud-kubeconfig");
      writeFileSync(file, await cluster.kubeconfig());
      expect(Object.keys(JSON.parse(await cluster.kubeconfig()).users[0].user)).toEqual(["token"]);
      expect(await world.kubectl("--kubeconfig", file, "get", "nodes", "-o", "name")).toBe("node/worker");

      await world.resync();
      const [calls, writes] = [cloud.calls.length, world.writes().length];
      await world.resync();
      expect([cloud.calls.slice(calls), world.writes(writes)]).toEqual([[], []]);
      await cluster.look();
      expect(cloud.calls.length - calls).toBe(cloud === clouds.AKS ? 2 : 1);
      expect(world.writes(writes)).toEqual([]);
    });
    expect([cloud.changes, cloud.calls.filter((call) => /^DELETE|elsewhere/.test(call))]).toEqual([[], []]);
  });

  testOnEks(
    "pools are scaled, then the control plane and each pool upgraded; a failure waits for a retry",
    async () => {
      await withCluster(cloud, { kubeVersion: "1.33", nodePools: [{ name: "main", size: 2 }] }, async (cluster) => {
        await cluster.ready();
        expect(cloud.changes).toEqual([]);
        await cluster.update({ kubeVersion: "1.34", nodePools: [{ name: "spare", size: 5 }] });
        const pass = async (phase, words, error) => {
          await cluster.status({ phase, message: containing(words) });
          await cluster.look();
          cloud.finish(error);
          await cluster.look();
        };
        await pass("Scaling", "scaling the pool spare to 5");
        await pass("Upgrading", "upgrading the control plane to 1.34");
        await pass("Upgrading", "upgrading the pool main to 1.34", "a pod cannot be evicted");
        await cluster.status({
          phase: "Failed",
          reason: "CloudChangeFailed",
          message: containing("a pod cannot be evicted"),
        });
        await cluster.look();
        expect(cloud.changes).toEqual(["spare 5", "plane 1.34", "main 1.34"]);

        await cluster.retry();
        await pass("Upgrading", "upgrading the pool main to 1.34");
        await pass("Upgrading", "upgrading the pool spare to 1.34");
        expect(await cluster.status({ healthy: true, phase: "Running" })).not.toHaveProperty("cloudChange");
        expect(cloud.changes.slice(3)).toEqual(["main 1.34", "spare 1.34"]);
      });
    },
  );

  testOnEks("wrong credentials, a refusal and an outage are told apart, and the kubeconfig outlasts them", async () => {
    await withCluster(cloud, { credentials: { a: "", b: "" } }, async (cluster) => {
      await cluster.status({ reason: "InvalidCredentials", message: containing("Secret cloud: it needs the key") });
      expect(cloud.calls).toEqual([]);
      await cluster.setCredentials(cloud.wrongCredentials);
      const { message } = await cluster.stalled("CloudRefused");
      expect(message).toMatch(/invalid\.$/);

      await cluster.setCredentials(cloud.credentials);
      await cluster.ready();
      const kubeconfig = await cluster.kubeconfig();
      cloud.outage = [503, "ServiceUnavailableException", "try later"];
      await cluster.look();
      await cluster.status({ stalled: false, reason: "CloudUnavailable", message: containing("try later") });
      cloud.outage = [403, "AccessDeniedException", "not permitted"];
      await cluster.look();
      await cluster.status({ stalled: true, reason: "CloudRefused", message: containing("not permitted") });
      cloud.outage = undefined;
      await cluster.update({ nodePools: [{ name: "mian", size: 1 }] });
      await cluster.status({ reason: "PrecheckFailed", message: containing("no pool mian; it has: main, spare") });
      expect(await cluster.kubeconfig()).toBe(kubeconfig);
    });
  });
});

longTest.each(["Warn", "Hold"])("a blocked upgrade, with %s", async (onBlockedUpgrade) => {
  const cloud = clouds.EKS;
  const name = world.channels.add(world.unique("package"), "1.0.0", [configMap("a")], { kubernetes: "<1.35" });
  world.channels.add(name, "2.0.0", [configMap("a")]);
  await withCluster(cloud, { onBlockedUpgrade }, async (cluster) => {
    const { namespace } = cluster;
    const on = (version) => ({ addons: [{ kind: "Addon", name: "web", namespace, spec: { package: name, version } }] });
    for (const part of [cloud.plane, ...cloud.pools]) part.version = "1.34";
    await cluster.update(on("1.0.0"));
    await cluster.ready();
    await cluster.update({ kubeVersion: "1.35" });
    const { conditions } = await cluster.status({
      reason: onBlockedUpgrade === "Hold" ? "UpgradeBlocked" : "Upgrading",
    });
    expect(conditions).toContainEqual(expect.objectContaining({ type: "UpgradeBlocked", reason: "Bounds" }));
    await cluster.event("UpgradeBlocked");
    if (onBlockedUpgrade === "Hold") {
      await cluster.look();
      expect(cloud.changes).toEqual([]);
      await cluster.update(on("2.0.0"));
    } else await cluster.update({ onBlockedUpgrade: "Hold" });
    await cluster.status({ reason: "Upgrading" });
    expect(cloud.changes).toEqual(["plane 1.35"]);
  });
});

longTest("a token is renewed before it expires, even while the cloud's API is down", async () => {
  const cloud = clouds.GKE;
  await withCluster(cloud, {}, async (cluster) => {
    await cluster.ready();
    cloud.tokenSeconds = 1;
    await cluster.retry();
    await cluster.look();
    cloud.outage = [503, "UNAVAILABLE"];
    await cluster.look();
    await cluster.waiting("CloudUnavailable");
    const before = await cluster.kubeconfig();
    await until(async () => (await world.resync(), expect(await cluster.kubeconfig()).not.toBe(before)));
  });
});

longTest("what the cloud does by itself is waited for only if the spec asks for a change", async () => {
  const cloud = clouds.EKS;
  await withCluster(cloud, { kubeVersion: "1.33" }, async (cluster) => {
    await cluster.ready();
    cloud.begin(cloud.plane, { version: "1.34" });
    await cluster.look();
    await cluster.ready();
    await cluster.update({ nodePools: [{ name: "main", size: 0 }] });
    await cluster.status({ phase: "Scaling", message: containing("the cluster is UPDATING") });
    cloud.finish();
    await cluster.look();
    await until(() => expect(cloud.changes).toEqual(["plane 1.34", "main 0"]));
  });
});

longTest("without Entra ID, AKS's own credentials are used", async () => {
  clouds.AKS.usesEntra = false;
  await withCluster(clouds.AKS, {}, async (cluster) => {
    await cluster.ready();
    expect(await cluster.kubeconfig()).toContain('"token": "local"');
  });
});

longTest("a Google key that names a URL for its credentials is refused", async () => {
  const credentials = clouds.GKE.keyFile(clouds.GKE.keys, {
    type: "external_account",
    credential_source: { url: decoy.url },
  });
  await withCluster(clouds.GKE, { credentials }, (cluster) =>
    cluster.status({ message: containing("of the type service_account") }),
  );
});

longTest("admission refuses another cluster in the place of this one, and a patch release on EKS", async () => {
  await withCluster(clouds.EKS, {}, async (cluster) => {
    await expect(cluster.update({ eks: { name: "other" } })).rejects.toThrow("eks cannot be changed");
    await expect(cluster.update({ kubeVersion: "1.34.9" })).rejects.toThrow("EKS chooses the patch release");
  });
});

longTest("no SDK has heeded the environment, and the log is JSON with no secret in it", () => {
  expect(decoy.authorizations).toEqual([]);
  expect(JSON.stringify(world.operator.logs)).not.toMatch(/real.secret|token-[0-9a-f]{8}|k8s-aws-v1|PRIVATE KEY/);
});

longTest("no SDK is loaded with the library, or with any command", () => {
  const loaded = new Map();
  const load = (name) => {
    if (!loaded.has(name)) loaded.set(name, readFileSync(`${ROOT}dist/${name}`, "utf8"));
    for (const [, next] of loaded.get(name).matchAll(/(?:from|^import) "\.\/([\w-]+\.js)";$/gm))
      if (!loaded.has(next)) load(next);
  };
  for (const entry of ["chandler", "index", "kit", "testing"]) load(`${entry}.js`);
  const commands = [...loaded.values()].join().matchAll(/import\("\.\/([\w-]+\.js)"\)\)\.\w+Command/g);
  for (const [, command] of commands) load(command);
  const all = [...loaded.values()].join();
  for (const command of ["run", "gateway", "new"]) expect(all).toContain(`// packages/cli/src/commands/${command}.ts`);
  expect(all).toContain("// packages/clusters/src/providers/eks/eks.ts");
  expect(all.match(/^\/\/ node_modules\/(@aws-sdk|@smithy|@azure|google-auth-library).*/m)).toBeNull();
});
