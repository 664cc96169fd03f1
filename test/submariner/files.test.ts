// What the command does with Submariner and Knitnet resources, with no cluster.
import { expect, test } from "@jest/globals";
import { chandler } from "../support/cli.ts";
import { containerOf, object } from "../support/objects.ts";

const UPSTREAM = process.env.CHANDLER_UPSTREAM;
const resource = (spec) => JSON.stringify(object("addons.x-k8s.io/v1alpha1", "Submariner", "main", { spec }));
const joining = (joinConfig, more) => ({ action: "join", joinConfig: { clusterID: "west", ...joinConfig }, ...more });
const credentialsSecret = { name: "cloud" };

async function itemsOf(args, input = "") {
  const { stdout, stderr } = await chandler([...args, "-o", "json"], { input });
  expect(stderr).not.toContain("error");
  const { items } = JSON.parse(stdout);
  return Object.assign(items, { stderr, of: (wanted) => items.filter(({ kind }) => kind === wanted) });
}

test("the samples render what they can, with no data in any Secret, and say what needs a cluster", async () => {
  const items = await itemsOf(["render", "-f", "manifests/samples/with-clusters"]);
  expect(items.of("Submariner").map(({ spec }) => spec)).toMatchObject([
    { clusterID: "east", serviceDiscoveryEnabled: true },
    { clusterID: "west", brokerK8sApiServer: "broker.invalid" },
  ]);
  expect(items.of("Secret").map(({ data }) => data)).toEqual(Array(7).fill(undefined));
  expect(items.stderr).toContain("note: Submariner needs a cluster to join the broker");
});

test("each field of joinConfig reaches submariner-operator's object", async () => {
  const joinConfig = {
    ...{ clusterCIDR: "10.1.0.0/16", serviceCIDR: "10.2.0.0/16", globalnetCIDR: "242.3.0.0/16", cableDriver: "vxlan" },
    ...{ nattPort: 4501, ikePort: 500, natTraversal: false, preferredServer: true, forceUDPEncaps: true },
    ...{
      loadBalancerEnabled: true,
      airGappedDeployment: true,
      healthCheckEnable: false,
      healthCheckInterval: 2,
      healthCheckMaxPacketLossCount: 7,
    },
    ...{ customDomains: ["a.example"], corednsCustomConfigMap: "dns/more", submarinerDebug: true, ipsecDebug: true },
    ...{
      repository: "quay.io/fork",
      imageVersion: "0.22.3",
      imageOverrideArr: ["submariner-route-agent=a.example/agent:2"],
    },
  };
  const items = await itemsOf(
    ["render", "-f", "-"],
    resource(joining(joinConfig, { imageRegistry: "mirror.example" })),
  );
  expect(containerOf(items.of("Deployment")[0]).image).toBe("mirror.example/fork/submariner-operator:0.22.3");
  expect(items.of("Submariner")[0].spec).toMatchObject({
    ...{ clusterCIDR: "10.1.0.0/16", serviceCIDR: "10.2.0.0/16", globalCIDR: "242.3.0.0/16", cableDriver: "vxlan" },
    ...{ ceIPSecNATTPort: 4501, ceIPSecIKEPort: 500, natEnabled: false, ceIPSecPreferredServer: true },
    ...{ ceIPSecForceUDPEncaps: true, loadBalancerEnabled: true, debug: true, ceIPSecDebug: true },
    connectionHealthCheck: { enabled: false, intervalSeconds: 2, maxPacketLossCount: 7 },
    airGappedDeployment: true,
    customDomains: ["a.example"],
    coreDNSCustomConfig: { namespace: "dns", configMapName: "more" },
    ...{ repository: "mirror.example/fork", version: "0.22.3" },
    imageOverrides: { "submariner-routeagent": "mirror.example/agent:2" },
  });
});

test("a field that could have no effect is refused", async () => {
  const cases = [
    [{ action: "join" }, "need joinConfig.clusterID"],
    [{ joinConfig: { clusterID: "a" } }, "need the action join or all"],
    [joining({}, { brokerConfig: {} }), "brokerConfig needs the action broker or all"],
    [{ brokerConfig: { publicAPIServerURL: "http://hub" } }, "publicAPIServerURL: must be like https://"],
    [{ brokerConfig: { connectivityEnabled: false } }, "needs connectivityEnabled, serviceDiscoveryEnabled or both"],
    [{ brokerConfig: { globalnetCIDRRange: "242.0.0.0/16" } }, "two such clusters must fit in 242.0.0.0/16"],
    [{ brokerConfig: { globalnetEnabled: true } }, "globalnetEnabled: unknown field"],
    [joining({ clusterCIDR: "fd00::/56" }), 'clusterCIDR: "fd00::/56" is not an IPv4 range'],
    [joining({ serviceCIDR: "10.96.0.1/12" }), "10.96.0.0/12 is"],
    [joining({ clusterCIDR: "10.0.0.0/8", serviceCIDR: "10.96.0.0/12" }), "serviceCIDR: overlaps clusterCIDR"],
    [joining({ globalnetCIDR: "242.0.0.0/16", globalnetClusterSize: 8 }), "cannot be combined with globalnetCIDR"],
    [joining({ ikePort: 501 }), "ikePort: Submariner ignores it"],
    [joining({ imageOverrideArr: ["gatway=a"] }), "gatway is none of"],
    [joining({}, { cloudPrepareConfig: { credentialsSecret, region: "example.com/" } }), "region: must match"],
    [joining({}, { cloudPrepareConfig: { credentialsSecret, gcp: {}, region: "eu-west-1" } }), "cannot be combined"],
    [
      joining({ labelGateway: false }, { cloudPrepareConfig: { credentialsSecret, aws: { gateways: 2 } } }),
      "needs joinConfig.labelGateway",
    ],
  ];
  const { stderr, stdout } = await chandler(["render", "-f", "-"], {
    input: cases.map(([spec]) => resource(spec)).join("\n---\n"),
  });
  expect([stdout, stderr.split("\n")]).toEqual(["", cases.map(([, message]) => expect.stringContaining(message))]);
});

test("migrate drops what Knitnet's CRD has filled in, and warns of each change", async () => {
  const spec = {
    action: "join",
    brokerConfig: { connectivityEnabled: true },
    joinConfig: {
      clusterID: "b",
      cableDriver: "",
      ikePort: 501,
      globalnetEnabled: false,
      imageVersion: "0.9.1",
      healthCheckInterval: 3,
    },
    cloudPrepareConfig: { aws: { gatewayInstance: "m5n.large", gateways: 1 }, credentialsSecret: {} },
  };
  const old = object("operator.tkestack.io/v1alpha1", "Knitnet", "b", { spec, status: { phase: "Running" } });
  const items = await itemsOf(["migrate", "-f", "-"], JSON.stringify(old));
  expect(items[0]).toEqual({
    apiVersion: "addons.x-k8s.io/v1alpha1",
    kind: "Submariner",
    metadata: { name: "b", namespace: "kube-system" },
    spec: { action: "join", adopt: true, joinConfig: { clusterID: "b", healthCheckInterval: 3 } },
  });
  expect(items.stderr).toMatch(
    /brokerConfig is left out[^]*ikePort[^]*imageVersion[^]*healthCheckInterval had no effect[^]*kube-system/,
  );
});

if (UPSTREAM) {
  test("Knitnet's own samples convert and render", async () => {
    const files = ["deploy", "join"].flatMap((name) => ["-f", `${UPSTREAM}/resources/${name}_broker.yaml`]);
    const items = await itemsOf(["render", "-f", "-"], (await chandler(["migrate", ...files])).stdout);
    expect(items.of("Broker")[0].spec.components).toEqual(["connectivity", "service-discovery"]);
    expect(items.of("Submariner")[0].spec.clusterID).toBe("cluster-b");
  });
}
