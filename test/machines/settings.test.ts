// The settings of clusters on hosts: what admission refuses, and how a change rolls out. The tests answer the Jobs.
import { readDocument, writeYaml } from "@chandler/input";
import { refOf } from "@chandler/object";
import { expect, test } from "@jest/globals";
import { chandler } from "../support/cli.ts";
import { VERSION, factsOf, listOf, useFleets } from "../support/fleet.ts";
import { configIn } from "../support/kubeadm.ts";
import { longDescribe } from "../support/long.ts";
import { configMap, inNamespace, object, secret } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const FOLDER = "/etc/chandler/apiserver";
const KEY = "a-key-that-nobody-may-see";
const argument = (name, value = "x") => ({ apiServer: { extraArgs: [{ name, value }] } });
const host = (fields) => ({ nodeList: [{ ip: "198.51.100.2", ...fields }] });

longDescribe("settings", () => {
  // The oldest API server has the least of CEL, and the roughest estimate of its cost.
  const world = useWorld({ rollouts: false, extraRights: false, kubeVersion: "1.31.4" });
  const fleets = useFleets(world);
  const running = (cluster) => cluster.status({ healthy: true, phase: "Running" });
  const says = (cluster, text, more) => cluster.status({ message: expect.stringContaining(text), ...more });
  const filesIn = ({ request }, ip) =>
    Object.fromEntries(request.hostVars[ip].files.map(({ path, content }) => [path, content]));
  async function configured(cluster, ip, changed) {
    const job = await cluster.jobs.next("configure", [ip]);
    expect(job.request.vars.changed_settings).toEqual(changed);
    await job.succeed();
    return job;
  }

  test.each([
    [argument("--audit-log-maxage"), "--audit-log-maxage must be written without leading dashes"],
    [argument("etcd-servers"), "etcd-servers is set by chandler"],
    [argument("audit-log-path", "/tmp/audit.log"), "audit-log-path must be - or a file in /var/log/apiserver"],
    [argument("oidc-ca-file", "/etc/ssl/ca.crt"), `oidc-ca-file must be ${FOLDER}/NAME`],
    [argument("some-new-file", `${FOLDER}/absent`), `some-new-file must be ${FOLDER}/NAME`],
    [{ apiServer: { files: [{ name: "policy.yaml" }] } }, "policy.yaml needs either secretRef or configMapRef"],
    [{ apiServer: { certSANs: ["api.example.com:6443"] } }, "apiServer.certSANs[0]"],
    [{ kubelet: { maxPod: 50 } }, "kubelet.maxPod"],
    [{ kubelet: { staticPodPath: "/tmp" } }, "kubelet.staticPodPath"],
    [{ kubeVersion: "1.32.3", kubelet: { userNamespaces: {} } }, "kubelet.userNamespaces needs kubeVersion 1.33"],
    [{ provider: "K3s", kubeVersion: "1.31.4", kubelet: { maxPods: 50 } }, "kubelet needs kubeVersion 1.32"],
    [host({ labels: { "a/b/c": "x" } }), "a/b/c is not a label's key"],
    [host({ taints: [{ key: "a", effect: "Never" }] }), "nodeList[0].taints[0].effect"],
  ])("the API server and render both refuse %j", async (change, message) => {
    const spec = fleets.specOf({ masterList: listOf(["198.51.100.1"]), ...change });
    const resource = object("addons.x-k8s.io/v1alpha1", "KubernetesCluster", "main", { spec });
    const rendered = chandler(["render", "-f", "-"], { input: writeYaml(resource) });
    await expect(world.apply(inNamespace(resource, "default"))).rejects.toThrow(message);
    expect((await rendered).stderr).toContain(message);
  });

  test("the largest cluster, with all the labels that it may have, is within the budget of CEL", async () => {
    const labels = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`team.example.com/label-${at}`, "x"]));
    const nodeList = Array.from({ length: 500 }, (_, at) => ({ ip: `198.18.${at >> 8}.${at & 255}`, labels }));
    const spec = fleets.specOf({ masterList: listOf(["198.51.100.1"]), nodeList });
    const resource = object("addons.x-k8s.io/v1alpha1", "KubernetesCluster", "large", { spec });
    const admitted = await world.client.apply(inNamespace(resource, "default"), { dryRun: true });
    expect(admitted.spec.nodeList).toHaveLength(500);
  });

  test("a change goes host by host, stops at a failure, and is mended by a revert", async () => {
    const stored = await fleets.member.apply(
      inNamespace(configMap("kubelet-config", { kubelet: "cgroupDriver: systemd\n" }), "kube-system"),
    );
    const kubeletConfig = async () => readDocument((await fleets.member.get(refOf(stored))).data.kubelet, "").value;
    const cluster = await fleets.running(2, 1);
    const [[first, second], [node]] = [cluster.masters, cluster.nodes];
    const give = (content) => world.apply(inNamespace(secret("keys", { "keys.yaml": content }), cluster.namespace));

    const extraArgs = [{ name: "encryption-provider-config", value: `${FOLDER}/keys.yaml` }];
    const files = [{ name: "keys.yaml", secretRef: { name: "keys" } }];
    await cluster.update({ apiServer: { extraArgs, files }, kubelet: { maxPods: 50 } });
    await says(cluster, "spec.apiServer.files[0]: Secret keys does not exist", { healthy: false });
    await give(KEY);
    const job = await cluster.jobs.next("configure", [first]);
    await cluster.status({ phase: "Updating", healthy: false });
    expect(job.request).toMatchObject({ playbooks: ["kubeadm-configure.yml"], secrets: expect.arrayContaining([KEY]) });
    expect(filesIn(job, first)[`${FOLDER}/keys.yaml`]).toBe(KEY);
    expect(await configIn(job, first)).toMatchObject({
      ClusterConfiguration: { kubernetesVersion: `v${VERSION}`, apiServer: { extraArgs } },
      KubeletConfiguration: { maxPods: 50 },
    });
    await fleets.report(first, { ready: "False" });
    await job.succeed();
    await says(cluster, "is Ready after a change of settings");
    await fleets.report(first);
    await configured(cluster, second, ["apiServer", "kubelet"]);
    expect(JSON.stringify((await configured(cluster, node, ["kubelet"])).request)).not.toContain(KEY);
    expect(await kubeletConfig()).toEqual({ cgroupDriver: "systemd", maxPods: 50 });
    await running(cluster);

    await give("a mistake");
    await (await cluster.jobs.next("configure", [first])).fail({ host: first, task: "Wait", message: "refused" });
    await says(cluster, `host ${first}: task "Wait"`, { phase: "Failed" });
    await fleets.report(first, { ready: "False" });
    await give(KEY);
    await configured(cluster, first, ["apiServer"]);
    await fleets.report(first);
    await running(cluster);

    const [third] = fleets.hosts(1);
    await cluster.update({ masterList: listOf([first, second, third]) });
    await (await cluster.jobs.next("precheck")).succeed(factsOf([third]));
    const join = await cluster.jobs.next("join", [third]);
    expect(filesIn(join, third)[`${FOLDER}/keys.yaml`]).toBe(KEY);
    await fleets.report(third);
    await join.succeed();
    const status = await running(cluster);
    expect(JSON.stringify([status, world.operator.lines, await cluster.events()])).not.toContain(KEY);

    await cluster.update({ kubelet: null });
    for (const ip of [first, second, third, node]) await configured(cluster, ip, ["kubelet"]);
    await running(cluster);
    expect(await kubeletConfig()).toEqual({ cgroupDriver: "systemd" });
  });

  test("labels and taints need no Job, and the first playbooks are named as too old for the rest", async () => {
    const cluster = await fleets.running(1, 1, { provider: "K3s", job: { version: "1.0.0" } });
    const [ip] = cluster.nodes;
    const [theirs, ours] = ["theirs", "ours"].map((key) => ({ key, effect: "NoSchedule" }));
    const change = { metadata: { labels: { theirs: "1" } }, spec: { taints: [theirs] } };
    await fleets.member.patch(refOf(await fleets.node(ip)), change);
    const has = (labels, taints) =>
      until(async () => {
        const { metadata, spec } = await fleets.node(ip);
        expect([metadata.labels, spec.taints]).toEqual([labels, taints]);
      });

    const labels = { "node-role.kubernetes.io/worker": "" };
    await cluster.update({ nodeList: [{ ip, labels, taints: [ours] }] });
    await has({ theirs: "1", ...labels }, [theirs, ours]);
    await cluster.update({ nodeList: [{ ip }], k3s: { disable: ["traefik"] } });
    await has({ theirs: "1" }, [theirs]);
    await says(cluster, "needs version 1.1.0 of the package machines", { reason: "PackageTooOld" });
    expect(await cluster.jobs.unseen()).toEqual([]);

    await cluster.update({ job: null });
    const job = await configured(cluster, cluster.masters[0], ["apiServer"]);
    expect(Object.values(filesIn(job, cluster.masters[0]))).toEqual([expect.stringContaining("traefik")]);
    await running(cluster);
  });
});
