// The rarer replies that the clouds' API descriptions allow, read by the real SDKs from servers on loopback.
import { afterEach, expect, test } from "@jest/globals";
import { nextChange } from "../../packages/clusters/src/providers/cloud/plan.ts";
import { Eks as EksClient } from "../../packages/clusters/src/providers/eks/cloud.ts";
import { Gke as GkeClient } from "../../packages/clusters/src/providers/gke/cloud.ts";
import { Eks, Gke } from "../support/managed-clusters.ts";

let cloud;
afterEach(() => cloud.stop());

async function open(Server, Client, place) {
  cloud = await new Server().start({ url: "https://127.0.0.1:1", ca: "the CA" });
  const data = Object.entries(cloud.credentials).map(([key, value]) => [key, Buffer.from(value).toString("base64")]);
  const access = {
    credentials: { name: "cloud", data: Object.fromEntries(data) },
    keepSecret: () => undefined,
    signal: new AbortController().signal,
    endpoint: cloud.url,
    token: async (_, mint) => (await mint()).value,
  };
  return new Client(access, { ...(cloud.spec.eks ?? cloud.spec.gke), ...place });
}

async function planned(client, wanted) {
  const cluster = await client.describe();
  return nextChange(wanted, cluster, await cluster.pools(["main"]));
}

test.each([
  ["eu-west-1", "sts.eu-west-1.amazonaws.com"],
  ["us-gov-west-1", "sts.us-gov-west-1.amazonaws.com"],
  ["cn-north-1", "sts.cn-north-1.amazonaws.com.cn"],
  ["eusc-de-east-1", "sts.eusc-de-east-1.amazonaws.eu"],
  ["us-iso-east-1", "sts.us-iso-east-1.c2s.ic.gov"],
])("EKS: a token for %s is addressed to %s", async (region, host) => {
  const token = await (await open(Eks, EksClient, { region })).token({});
  expect(new URL(Buffer.from(token.split(".")[1], "base64url").toString()).host).toBe(host);
});

test("EKS: a token for a local cluster on an Outpost names its ID", async () => {
  const client = await open(Eks, EksClient);
  cloud.plane.fields = { id: "0a1b", outpostConfig: {} };
  const token = await client.token((await client.describe()).apiAccess);
  expect([cloud.admits(token), cloud.admits(token, "0a1b")]).toEqual([false, true]);
});

test("EKS: a node group is not asked for what EKS refuses", async () => {
  const client = await open(Eks, EksClient);
  cloud.plane.version = "1.35";
  await expect(planned(client, { kubeVersion: "1.34" })).rejects.toThrow("set kubeVersion to 1.35");
  cloud.pools[0].fields = { amiType: "CUSTOM" };
  expect(await planned(client, { kubeVersion: "1.35" })).toEqual({ pool: "spare", version: "1.35" });
  cloud.pools[1].version = "1.35";
  await expect(planned(client, { kubeVersion: "1.35" })).rejects.toThrow("main cannot go to 1.35: it has a custom AMI");
});

test.each([
  ["EKS", Eks, EksClient, { endpoint: undefined, connectorConfig: {} }, "use the provider Imported"],
  ["GKE", Gke, GkeClient, { status: "ERROR" }, "the cluster is unusable"],
])("%s: a cluster that cannot be used stalls", async (_, Server, Client, fields, message) => {
  const client = await open(Server, Client);
  cloud.plane.fields = fields;
  await expect(client.describe()).rejects.toMatchObject({
    reason: "CloudRefused",
    message: expect.stringContaining(message),
  });
});

test("GKE: Autopilot's pools in a Standard cluster are left to Google", async () => {
  const client = await open(Gke, GkeClient);
  cloud.plane.version = "1.34.1-gke.1";
  cloud.pools[0].fields = { autopilotConfig: { enabled: true } };
  expect(await planned(client, { kubeVersion: "1.34" })).toMatchObject({ pool: "spare" });
});

test("GKE: a pool in a blue-green upgrade is not counted twice", async () => {
  const client = await open(Gke, GkeClient);
  const [blue, green] = ["main", "spare"].map(
    (name) => `https://www.googleapis.com/compute/v1/projects/shop/zones/europe-west1-b/instanceGroupManagers/${name}`,
  );
  const updateInfo = { blueGreenInfo: { greenInstanceGroupUrls: [green] } };
  cloud.pools[0].fields = { instanceGroupUrls: [blue, green], updateInfo };
  expect(await planned(client, { nodePools: [{ name: "main", size: 2 }] })).toBeUndefined();
});
