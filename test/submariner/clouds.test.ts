// The real SDKs, against servers on loopback.
import { generateKeyPairSync } from "node:crypto";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { aws } from "../../packages/addons/src/submariner/cloud/aws.ts";
import { gcp } from "../../packages/addons/src/submariner/cloud/gcp.ts";
import { ComputeEngine, Ec2 } from "../support/clouds.ts";
import { longDescribe } from "../support/long.ts";

let cloud;
afterEach(() => cloud.stop());

const accessWith = (location, data, { place, ...more } = {}) => ({
  place: { prefix: "west-submariner", location, credentialsSecret: "cloud", ...place },
  owner: "uid-1",
  credentials: {
    name: "cloud",
    data: Object.fromEntries(Object.entries(data).map(([key, value]) => [key, Buffer.from(value).toString("base64")])),
  },
  keepSecret: () => undefined,
  signal: new AbortController().signal,
  endpoint: cloud.url,
  ...more,
});
const announced = async () => undefined;
const refused = (message) => ({
  reason: "CloudRefused",
  message: expect.stringContaining(message),
  options: { stalled: true },
});

longDescribe("AWS", () => {
  beforeEach(async () => (cloud = await new Ec2().start()));
  const nodes = ["i-01", "i-02", "i-03", "i-0dead"].map((id) => `aws:///eu-west-1a/${id}`);
  const access = (more, data = Ec2.credentials) => accessWith("eu-west-1", data, more);
  const open = (changes, given = access(), announce = announced) =>
    aws.open(given, { gateways: [nodes[0]], nodes, nattPort: 4500, ...changes }, announce);
  const state = () => structuredClone([cloud.groups, cloud.rules, cloud.interfaces]);
  const groupsOf = () => cloud.interfaces.map(({ groups }) => groups.join(" "));

  test("rules are made once, tagged, follow the gateway and the port, and go without a trace", async () => {
    const before = state();
    await open();
    expect(cloud.summary()).toEqual([
      "sg-control udp 4800 west-submariner-gateway",
      "sg-nodes udp 4800 west-submariner-gateway",
      "west-submariner-gateway 50 -1 0.0.0.0/0",
      "west-submariner-gateway 51 -1 0.0.0.0/0",
      "west-submariner-gateway udp 4490 0.0.0.0/0",
      "west-submariner-gateway udp 4500 0.0.0.0/0",
      "west-submariner-gateway udp 4800 sg-control",
      "west-submariner-gateway udp 4800 sg-nodes",
    ]);
    for (const { tagSet } of [cloud.groups.at(-1), ...cloud.rules])
      expect(tagSet).toEqual([{ key: "addons.x-k8s.io/submariner", value: "uid-1" }]);
    expect(groupsOf()).toEqual(["sg-ssh sg-nodes sg-1", "sg-nodes", "sg-control"]);

    cloud.writes = [];
    await open();
    expect(cloud.writes).toEqual([]);

    await open({ gateways: [nodes[1]], nattPort: 4501 });
    expect(cloud.summary().filter((rule) => /udp 45/.test(rule))).toEqual([
      "west-submariner-gateway udp 4501 0.0.0.0/0",
    ]);
    expect(groupsOf()).toEqual(["sg-ssh sg-nodes", "sg-nodes sg-1", "sg-control"]);

    // The VPC's network plugin gives further interfaces the groups of the first.
    for (const device of [1, 2])
      cloud.interfaces.push({ id: `eni-2${device}`, instance: "i-02", device, groups: ["sg-nodes", "sg-1"] });
    await aws.close(access());
    await aws.close(access());
    expect(cloud.interfaces.splice(3).map(({ groups }) => groups)).toEqual([["sg-nodes"], ["sg-nodes"]]);
    expect(state()).toEqual(before);
  });

  test("what another cluster has made is neither taken nor removed", async () => {
    await open();
    const before = state();
    await expect(open({}, access({ owner: "uid-2" }))).rejects.toMatchObject(
      refused("set another cloudPrepareConfig.infraID"),
    );
    await aws.close(access({ owner: "uid-2" }));
    expect(state()).toEqual(before);
  });

  test("throttling is retried, a refusal names the call, and the next try finishes the work", async () => {
    cloud.faults = [
      ["DescribeInstances", 503, "RequestLimitExceeded"],
      [
        "ModifyNetworkInterfaceAttribute",
        403,
        "UnauthorizedOperation",
        "No. Encoded authorization failure message: abc",
      ],
      ["DeleteSecurityGroup", 400, "DependencyViolation"],
    ];
    await expect(open()).rejects.toMatchObject({
      message: "AWS: ModifyNetworkInterfaceAttribute: UnauthorizedOperation: No.",
    });
    cloud.writes = [];
    await open();
    expect(cloud.writes).toEqual(["ModifyNetworkInterfaceAttribute"]);
    await expect(aws.close(access())).rejects.toMatchObject({ reason: "CloudUnavailable" });
    await aws.close(access());
    expect(cloud.groups).toHaveLength(3);
  });

  test.each([
    ["a name that EC2 keeps for IDs", {}, "sg-submariner", "cannot start with sg-; set another cloudPrepareConfig"],
    ["a gateway's only group, if untagged", { gateways: [nodes[2]] }, "west", "sg-control is a gateway's only"],
  ])("%s is refused before any write", async (_, changes, prefix, message) => {
    await expect(open(changes, access({ place: { prefix } }))).rejects.toMatchObject(refused(message));
    expect(cloud.writes).toEqual([]);
  });

  test("a group that EC2 has made, and does not list yet, is waited for", async () => {
    cloud.faults = [["CreateSecurityGroup", 400, "InvalidGroup.Duplicate"]];
    await expect(open()).rejects.toMatchObject({ reason: "CloudUnavailable" });
  });

  test("credentials are the Secret's alone, and nothing is announced until they are accepted", async () => {
    const never = async () => expect("announced").toBe("not announced");
    const wrong = { ...Ec2.credentials, aws_access_key_id: "AKIDOTHER" };
    await expect(open({}, access({}, wrong), never)).rejects.toMatchObject(refused("AuthFailure"));
    await expect(open({ gateways: [nodes[3]] }, access(), never)).rejects.toMatchObject(
      refused("no instance i-0dead in eu-west-1"),
    );
    await expect(open({}, access({}, { credential_process: "true" }), never)).rejects.toMatchObject({
      message: "Secret cloud: it needs the keys aws_access_key_id and aws_secret_access_key",
    });
    await expect(open({}, access({}, { aws_access_key_id: Buffer.from([0xff, 0]) }), never)).rejects.toMatchObject({
      reason: "InvalidCredentials",
    });
    await open({}, access({}, { AWS_ACCESS_KEY_ID: "AKIDEXAMPLE\r\n", AWS_SECRET_ACCESS_KEY: "x\n" }));
    expect(cloud.rules).toHaveLength(8);
  });
});

longDescribe("GCP", () => {
  beforeEach(async () => (cloud = await new ComputeEngine().start()));
  const nodes = ["zone-a/one", "zone-b/two", "zone-a/three"].map((path) => `gce://shop/${path}`);
  const access = (more, file) =>
    accessWith("shop", { "key.json": JSON.stringify({ ...cloud.keyFile, ...file }) }, more);
  const open = (changes, given = access()) =>
    gcp.open(given, { gateways: [nodes[2]], nodes, nattPort: 4500, ...changes }, announced);
  const [gateway, node] = ["west-submariner-gateway", "west-submariner-node"];

  test("rules are made once, marked, follow the gateway and the port, and go without a trace", async () => {
    const before = cloud.tags();
    await open();
    const common = {
      description: "addons.x-k8s.io/submariner=uid-1",
      direction: "INGRESS",
      network: expect.stringMatching(/networks\/default$/),
    };
    const tunnels = (port) => [
      { IPProtocol: "udp", ports: [port, "4490"] },
      { IPProtocol: "esp" },
      { IPProtocol: "ah" },
    ];
    expect([...cloud.firewalls.values()]).toMatchObject([
      { ...common, name: gateway, allowed: tunnels("4500"), sourceRanges: ["0.0.0.0/0"], targetTags: [gateway] },
      {
        ...common,
        name: node,
        allowed: [{ IPProtocol: "udp", ports: ["4800"] }],
        sourceTags: [node],
        targetTags: [node],
      },
    ]);
    expect(cloud.tags()).toEqual({ bystander: "web", one: `web ${node}`, two: node, three: `web ${gateway} ${node}` });

    cloud.writes = [];
    await open();
    expect(cloud.writes).toEqual([]);

    await open({ gateways: [nodes[1]], nodes: nodes.slice(1), nattPort: 4501 });
    expect(cloud.firewalls.get(`shop/${gateway}`).allowed).toEqual(tunnels("4501"));
    expect(cloud.tags()).toEqual({ bystander: "web", one: "web", two: `${gateway} ${node}`, three: `web ${node}` });

    await gcp.close(access());
    await gcp.close(access());
    expect([cloud.firewalls.size, cloud.tags()]).toEqual([0, before]);
  });

  test("rules go to the project of a Shared VPC, and another cluster's stay", async () => {
    for (const { networkInterfaces } of cloud.instances)
      networkInterfaces[0].network = networkInterfaces[0].network.replace("/shop/", "/host/");
    await expect(open()).rejects.toMatchObject(refused("set cloudPrepareConfig.gcp.networkProject to host"));
    const place = { networkProject: "host" };
    await open({}, access({ place }));
    const before = cloud.tags();
    await expect(open({}, access({ place, owner: "uid-2" }))).rejects.toMatchObject(
      refused("was not made for this cluster"),
    );
    await gcp.close(access({ place, owner: "uid-2" }));
    expect([[...cloud.firewalls.keys()], cloud.tags()]).toEqual([[`host/${gateway}`, `host/${node}`], before]);
  });

  test("a refusal and a failed operation stall, while a limit or a race is tried again", async () => {
    cloud.faults = [
      ["POST shop/global/firewalls", 403, "forbidden", "Required 'compute.firewalls.create' permission"],
      ["POST shop/global/firewalls", 403, "rateLimitExceeded"],
      ["setTags", 412, "conditionNotMet"],
    ];
    await expect(open()).rejects.toMatchObject(
      refused("POST shop/global/firewalls: Required 'compute.firewalls.create'"),
    );
    await expect(open()).rejects.toMatchObject({ reason: "CloudUnavailable" });
    cloud.operationError = "Quota 'FIREWALLS' exceeded.";
    await expect(open()).rejects.toMatchObject(refused("Quota 'FIREWALLS' exceeded."));
    Object.assign(cloud, { operationError: "Internal error.", operationStatus: 503 });
    await expect(open()).rejects.toMatchObject({ reason: "CloudUnavailable" });
    await expect(open()).rejects.toMatchObject({ reason: "CloudUnavailable" });
    await open();
    expect(cloud.tags().three).toBe(`web ${gateway} ${node}`);
  });

  test.each(["1st-submariner", "w".repeat(56)])("the name %s is refused before any write", async (prefix) => {
    await expect(open({}, access({ place: { prefix } }))).rejects.toMatchObject(refused("set another"));
    expect(cloud.writes).toEqual([]);
  });

  test("of a key file, only the name and the key are used", async () => {
    const elsewhere = `${cloud.url}/elsewhere`;
    const external = { type: "external_account", credential_source: { url: elsewhere } };
    await expect(open({}, access({}, external))).rejects.toMatchObject({ reason: "InvalidCredentials" });
    await expect(open({}, access({}, { private_key: "-----BEGIN" }))).rejects.toMatchObject({
      reason: "InvalidCredentials",
    });
    const other = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
      type: "pkcs8",
      format: "pem",
    });
    await expect(open({}, access({}, { private_key: other }))).rejects.toMatchObject(refused("invalid_grant"));
    await open({}, access({}, { token_uri: elsewhere }));
    expect(cloud.firewalls.size).toBe(2);
  });
});
