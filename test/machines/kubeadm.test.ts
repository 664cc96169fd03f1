import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { readDocument, readObjects } from "@chandler/input";
import { afterEach, expect } from "@jest/globals";
import { newestOf } from "../support/built-in.ts";
import { ROOT, chandler } from "../support/cli.ts";
import { longTest } from "../support/long.ts";
import { configMap, containerOf, deployment, service, workload } from "../support/objects.ts";
import { Handle, useWorld } from "../support/world.ts";

const world = useWorld({ extraRights: false });
const SYSTEM = { namespace: "kube-system", name: "default" };
const STOCK = readFileSync(`${ROOT}test/fixtures/kubeadm.yaml`, "utf8");
/** Newer than any CoreDNS in the channel. */
const NEWER = "v1.99.0";
const samples = readObjects(STOCK, "kubeadm.yaml").map(({ value }) => value);

const live = (sample) => world.get(sample, "kube-system");
const identities = async () =>
  (await Promise.all(samples.map(live))).map(({ metadata, spec }) => [metadata.uid, spec?.selector, spec?.clusterIP]);
const adopt = (name) => chandler(["adopt", name, "--kubeconfig", world.plane.kubeconfig]);
const imageOf = async (name) => containerOf(await live(deployment(name))).image;

async function installAsKubeadm(text) {
  await world.plane.kubectl(["-n", "kube-system", "create", "--field-manager=kubeadm", "-f", "-"], text);
  return identities();
}

afterEach(async () => {
  await world.kubectl("delete", "addons", "--all", "-A", "--timeout=60s");
  await world.plane.kubectl(["-n", "kube-system", "delete", "--ignore-not-found", "--wait=false", "-f", "-"], STOCK);
});

longTest("adopt names a cluster that has nothing to adopt", async () => {
  expect(await adopt("coredns")).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: "error: there is no coredns to adopt in the namespace kube-system",
  });
});

longTest("a stock install is taken over in place by adopt: true alone", async () => {
  // As kubeadm 1.37 writes it.
  const before = await installAsKubeadm(STOCK.replace("v1.12.1", "v1.14.6").replace('mode: ""', "mode: iptables"));
  for (const kind of ["CoreDNS", "KubeProxy"]) await (await world.create(kind, { adopt: true }, SYSTEM)).ready();
  expect(await identities()).toEqual(before);
  expect(containerOf(await live(deployment("coredns"))).ports.map(({ name }) => name)).toEqual([
    "dns",
    "dns-tcp",
    "metrics",
  ]);
  expect((await live(configMap("kube-proxy"))).data["kubeconfig.conf"]).toContain("https://control.example.com:6443");
});

longTest("a cluster's own settings stall a bare adoption, and chandler adopt keeps every one", async () => {
  const edits = [
    ['clusterCIDR: ""', "clusterCIDR: 10.32.0.0/12"],
    ['mode: ""', "mode: ipvs"],
    ["strictARP: false", "strictARP: true"],
    ["maxPerCore: null", "maxPerCore: 0"],
    ["[{ name: NODE_NAME,", "[{ name: HTTPS_PROXY, value: 'http://me:hunter2@proxy' }, { name: NODE_NAME,"],
    ["registry.k8s.io/kube-proxy", "mirror.example.com/k8s/kube-proxy"],
    ["        loop\n", "        loop\n        file /etc/coredns/lab.db lab.example\n"],
    ["  Corefile: |", "  lab.db: zone\n  Corefile: |"],
    ["path: Corefile }", "path: Corefile }, { key: lab.db, path: lab.db }"],
    ["replicas: 2", "replicas: 5"],
    ["system-cluster-critical", "system-node-critical"],
    ["tolerations: [{ operator: Exists }]", "tolerations: [{ key: edge, operator: Exists }]"],
    ["kube-proxy } }\nspec:\n", "kube-proxy } }\nspec:\n  updateStrategy: { type: OnDelete }\n"],
    ["  clusterIP: 10.96.0.53\n  selector: { k8s-app: kube-dns }\n  ports:\n", "$&    - { name: tls, port: 853 }\n"],
    ["resources: [endpointslices], verbs: [list, watch]", "resources: [endpointslices], verbs: [get, list, watch]"],
    ["memory: 170Mi", "memory: 1Gi"],
    ["coredns:v1.12.1", `coredns:${NEWER}`],
    [
      "        - { key: CriticalAddonsOnly",
      "        - { key: infra, operator: Exists }\n        - { key: CriticalAddonsOnly",
    ],
  ];
  const before = await installAsKubeadm(edits.reduce((text, [from, to]) => text.replace(from, to), STOCK));
  const { data } = await live(configMap("coredns"));

  const [dns, proxy] = [
    await world.create(
      "CoreDNS",
      { adopt: true, patches: [{ target: { kind: "Deployment" }, patch: "spec: {minReadySeconds: 1}" }] },
      SYSTEM,
    ),
    await world.create("KubeProxy", { adopt: true }, SYSTEM),
  ];
  expect((await dns.stalled("SettingsWouldBeLost")).message).toMatch(
    /5 replicas.*file \/etc\/coredns\/lab.db.*lab.db.*ports.*rules.*tolerations, volumes, priorityClassName, resources.*v1.99.0.*chandler adopt coredns/,
  );
  const { message } = await proxy.stalled("SettingsWouldBeLost");
  expect(message).toMatch(
    /clusterCIDR, conntrack.maxPerCore, ipvs.strictARP, mode, the DaemonSet's updateStrategy, tolerations, env \(HTTPS_PROXY\), the image mirror/,
  );
  expect(message).not.toContain("hunter2");
  for (const sample of samples) expect((await live(sample)).metadata.labels?.["addons.x-k8s.io/owner"]).toBeUndefined();

  for (const name of ["coredns", "kube-proxy"])
    await world.plane.kubectl(["apply", "--server-side", "--force-conflicts", "-f", "-"], (await adopt(name)).stdout);
  await Promise.all([dns.ready(), proxy.ready()]);
  expect(await identities()).toEqual(before);
  expect([(await live(configMap("coredns"))).data, (await live(service("kube-dns"))).spec.clusterIP]).toEqual([
    data,
    "10.96.0.53",
  ]);
  const pods = await live(deployment("coredns"));
  expect(pods.spec).toMatchObject({ replicas: 5, template: { spec: { priorityClassName: "system-node-critical" } } });
  expect((await live(service("kube-dns"))).spec.ports).toHaveLength(4);
  expect((await live(workload("DaemonSet", "kube-proxy"))).spec).toMatchObject({
    updateStrategy: { type: "OnDelete" },
    template: { spec: { tolerations: [{ key: "edge" }] } },
  });
  expect(pods.spec.template.spec.tolerations).toHaveLength(3);
  expect(pods.spec.template.spec.volumes[0].configMap.items).toHaveLength(2);
  expect(containerOf(pods)).toMatchObject({
    image: `registry.k8s.io/coredns/coredns:${NEWER}`,
    resources: { limits: { memory: "1Gi" } },
  });
  const config = readDocument((await live(configMap("kube-proxy"))).data["config.conf"], "config.conf").value;
  expect(config).toMatchObject({
    mode: "ipvs",
    clusterCIDR: "10.32.0.0/12",
    ipvs: { strictARP: true },
    conntrack: { maxPerCore: 0 },
  });
  expect(containerOf(await live(workload("DaemonSet", "kube-proxy")))).toMatchObject({
    image: `mirror.example.com/k8s/kube-proxy:${await world.client.serverVersion()}`,
    env: expect.arrayContaining([{ name: "HTTPS_PROXY", value: "http://me:hunter2@proxy" }]),
  });
});

longTest("a mirror, or an override of the name alone, does not let an adoption downgrade the image", async () => {
  await installAsKubeadm(STOCK.replace("coredns:v1.12.1", `coredns:${NEWER}`));
  const name = "registry.k8s.io/coredns/coredns";
  const dns = await world.create("CoreDNS", { adopt: true, imageRegistry: "mirror.example.com" }, SYSTEM);
  expect((await dns.stalled("SettingsWouldBeLost")).message).toContain(NEWER);
  await dns.update({ imageRegistry: null, images: [{ name, newName: "mirror.example.com/coredns" }] });
  await dns.stalled("SettingsWouldBeLost");
  await dns.update({ images: [{ name, newTag: "v1.12.1" }] });
  await dns.ready();
});

/** Applies what `chandler adopt` prints. */
async function adopted(name) {
  const { stdout, stderr } = await adopt(name);
  await world.plane.kubectl(["apply", "-f", "-"], stdout);
  const { apiVersion, kind, metadata } = readDocument(stdout, name).value;
  return { addon: new Handle(world, { apiVersion, kind, ...metadata }), notes: stderr };
}

/** Lists a copy of a built-in package, under another version, in a channel of its own. */
function publish(name, from, version, channel) {
  const folder = `${ROOT}channels/packages/${name}/${from}`;
  const copy = (file) => [file, readFileSync(`${folder}/${file}`, "utf8").replaceAll(`v${from}`, `v${version}`)];
  world.channels.add(name, version, Object.fromEntries(readdirSync(folder).map(copy)), null);
  writeFileSync(`${world.channels.path}/${channel}`, `manifests: [{ name: ${name}, version: ${version} }]`);
}

longTest.each([
  ["registry.k8s.io/coredns/coredns", NEWER, NEWER, "minTag keeps it", "1.99.1"],
  ["mirror.example.com/coredns", NEWER, NEWER, `must have mirror.example.com/coredns:${NEWER}`, "1.99.2"],
  ["mirror.example.com/coredns", "v1.13.1", `v${newestOf("coredns")}`, `coredns:v${newestOf("coredns")}`, "1.99.3"],
])("%s:%s is adopted as %s, and then follows its channel", async (repository, tag, first, note, later) => {
  await installAsKubeadm(STOCK.replace("registry.k8s.io/coredns/coredns:v1.12.1", `${repository}:${tag}`));
  const { addon, notes } = await adopted("coredns");
  expect(notes).toContain(note);
  await addon.ready(newestOf("coredns"));
  expect(await imageOf("coredns")).toBe(`${repository}:${first}`);

  publish("coredns", newestOf("coredns"), later, "later");
  await addon.update({ channel: "later" });
  await addon.ready(later);
  expect(await imageOf("coredns")).toBe(`${repository}:v${later}`);
});

longTest("a package that states a mode does not replace the cluster's own", async () => {
  await installAsKubeadm(STOCK.replace('mode: ""', "mode: nftables"));
  publish("kubeproxy", "1.37.0", "1.37.99", "ahead");
  const proxy = await world.create("KubeProxy", { adopt: true, channel: "ahead" }, SYSTEM);
  expect((await proxy.stalled("SettingsWouldBeLost")).message).toMatch("would lose mode.");
  await proxy.update({ mode: "nftables" });
  await proxy.ready();
  expect((await live(configMap("kube-proxy"))).data["config.conf"]).toContain("mode: nftables");
});

longTest("a newer metrics-server in a mirror is not downgraded, and keeps its way to the kubelets", async () => {
  const image = `mirror.example.com/metrics-server:${NEWER}`;
  const labels = { "k8s-app": "metrics-server" };
  const containers = [{ name: "metrics-server", image, args: ["--kubelet-insecure-tls"] }];
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
  await world.plane.kubectl(
    ["-n", "kube-system", "create", "-f", "-"],
    JSON.stringify({ ...deployment("metrics-server"), spec }),
  );
  const bare = await world.create("MetricsServer", { adopt: true }, SYSTEM);
  expect((await bare.stalled("SettingsWouldBeLost")).message).toContain(`--kubelet-insecure-tls, the image ${image}`);

  const { addon } = await adopted("metrics-server");
  await addon.status({ stalled: false, version: newestOf("metrics-server") });
  expect((await addon.get()).spec.images).toMatchObject([{ minTag: NEWER }]);
  expect(containerOf(await live(deployment("metrics-server")))).toMatchObject({
    image,
    command: expect.arrayContaining(["--kubelet-insecure-tls"]),
  });
});
