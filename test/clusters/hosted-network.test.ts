// How nodes reach a hosted cluster and its tunnel. No control plane runs here.
import { readObjects, writeYaml } from "@chandler/input";
import { ignoring } from "@chandler/kube";
import { eventually, freePort } from "@chandler/testkit";
import { afterEach, expect, test } from "@jest/globals";
import { chandler } from "../support/cli.ts";
import { longDescribe } from "../support/long.ts";
import { containerOf, inNamespace, object, secret, service } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const API = "addons.x-k8s.io/v1alpha1";
const SERVER = object("apps/v1", "Deployment", "main-apiserver");
const NODE_PORT = { serviceType: "NodePort", address: "192.0.2.1" };
const specOf = (hosted, rest) => ({ provider: "Hosted", kubeVersion: "1.33.4", hosted, ...rest });
const run = (command, spec, ...flags) =>
  chandler([command, "-f", "-", ...flags], { input: writeYaml(object(API, "KubernetesCluster", "main", { spec })) });

test.concurrent.each([
  [{}, { port: 8132, targetPort: 8132 }],
  [
    { serviceType: "LoadBalancer", konnectivity: { port: 9000 } },
    { port: 9000, targetPort: 8132 },
  ],
  [
    { ...NODE_PORT, port: 30443, konnectivity: { port: 30132 } },
    { port: 30132, targetPort: 8132, nodePort: 30132 },
  ],
])("the Service and the agents agree on the tunnel's port, with %j", async (hosted, port) => {
  const { stdout } = await run("render", specOf({ konnectivity: {}, ...hosted }));
  const named = (kind, name) =>
    readObjects(stdout, "render").find(({ value }) => value.kind === kind && value.metadata.name === name).value;
  expect(named("Service", "main-apiserver").spec.ports[1]).toEqual({ name: "konnectivity", protocol: "TCP", ...port });
  expect(named("Addon", "main-konnectivity").spec.parameters).toEqual({
    address: hosted.address,
    port: `${port.port}`,
  });
});

test.concurrent("both ends of the tunnel are among the images, in the mirror", async () => {
  const { stdout } = await run("images", specOf({ konnectivity: {} }, { imageRegistry: "mirror.example.com" }));
  expect(stdout.split("\n").filter((image) => image.includes("kas-network-proxy"))).toEqual([
    expect.stringMatching(/^mirror\.example\.com\/.*proxy-agent:v0\.34\.0$/),
    expect.stringMatching(/^mirror\.example\.com\/.*proxy-server:v0\.34\.0$/),
  ]);
});

longDescribe("on a management cluster", () => {
  const world = useWorld({ rollouts: false, extraRights: false });
  const made = [];
  async function create(hosted, rest) {
    made.push(await world.create("KubernetesCluster", specOf(hosted, rest)));
    return made.at(-1);
  }
  afterEach(async () => {
    for (const cluster of made.splice(0)) await cluster.update({ suspend: true }).catch(ignoring(404));
  });
  const idle = (hosted) => create(hosted, { suspend: true });

  test.each([
    [NODE_PORT, "spec.hosted.port must be in 30000-32767"],
    [{ ...NODE_PORT, port: 32768 }, "spec.hosted.port must be in"],
    [{ ...NODE_PORT, port: 30443, nodePortRange: "2000-9000" }, "spec.hosted.port must be in"],
    [{ ...NODE_PORT, port: 30443, konnectivity: {} }, "spec.hosted.konnectivity.port must be in"],
    [{ nodePortRange: "all" }, "spec.hosted.nodePortRange"],
    [{ konnectivity: { port: 6443 } }, "hosted.port must differ"],
    [{ port: 8134, konnectivity: {} }, "hosted.port must differ"],
    [{ konnectivity: { version: "latest" } }, "spec.hosted.konnectivity.version"],
  ])("admission refuses %j", (hosted, message) => expect(idle(hosted)).rejects.toThrow(message));

  test("a node port may be in a stated range, and one that a resource has already may stay", async () => {
    await idle({ ...NODE_PORT, port: 30000, konnectivity: { port: 32767 } });
    const cluster = await idle({ ...NODE_PORT, nodePortRange: "2000-9000" });
    await cluster.update({ hosted: { nodePortRange: null } });
    await cluster.update({ hosted: { extraHosts: ["api.example.com"] } });
    await expect(cluster.update({ hosted: { port: 6444 } })).rejects.toThrow("spec.hosted.port must be in");
    await expect(cluster.update({ hosted: { konnectivity: {} } })).rejects.toThrow("konnectivity.port must be in");
    await expect((await idle(undefined)).update({ hosted: NODE_PORT })).rejects.toThrow("spec.hosted.port must be in");
  });

  test("a load balancer with only a name is a failure, until it has an address that the agents then dial", async () => {
    // The operator dials `host`, where nothing listens.
    const local = { host: "127.0.0.1", port: await freePort() };
    const cluster = await create({ ...local, serviceType: "LoadBalancer", konnectivity: {} });
    const assign = (...ingress) => {
      const status = { loadBalancer: { ingress } };
      return until(() =>
        world.patch(service("main-apiserver"), cluster.namespace, { status }, { subresource: "status" }),
      );
    };
    await assign({ hostname: "lb.example.com" });
    expect(await cluster.stalled("NoLoadBalancerAddress")).toMatchObject({
      phase: "Failed",
      message: expect.stringMatching(/only lb\.example\.com.*spec\.hosted\.address/),
    });
    await cluster.update({
      patches: [{ target: { kind: "Service", name: "apiserver" }, patch: "metadata: {annotations: {fixed: ip}}" }],
    });
    await until(async () =>
      expect((await cluster.object(service("main-apiserver"))).metadata.annotations.fixed).toBe("ip"),
    );

    await assign({ hostname: "lb.example.com" }, { ip: "2001:db8::7" }, { ip: "192.0.2.7" });
    const server = await eventually(() => cluster.object(SERVER));
    expect(containerOf(server).env).toContainEqual({ name: "ADDRESS", value: "192.0.2.7" });
    await cluster.status({ phase: "Creating" });
    const agents = await cluster.object(object(API, "Addon", "main-konnectivity"));
    expect(agents.spec.parameters).toEqual({ address: "192.0.2.7", port: "8132" });

    const { spec } = server.spec.template;
    const { items } = spec.volumes.find(({ name }) => name === "konnectivity-pki").projected.sources[0].secret;
    const { data } = await cluster.object(secret("main-certificates"));
    expect(Object.keys(data)).toEqual(expect.arrayContaining(items.map(({ key }) => key)));
    await world.kubectl("label", "namespace", cluster.namespace, "pod-security.kubernetes.io/enforce=restricted");
    const pod = inNamespace(object("v1", "Pod", "probe", { spec }), cluster.namespace);
    await until(() => world.client.create(pod, { dryRun: true }));
  });
});
