// Every version of every built-in package, on the real API server, under role.yaml alone.
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { listedIn, newestOf } from "../support/built-in.ts";
import { ROOT } from "../support/cli.ts";
import { longDescribe, longTest } from "../support/long.ts";
import { object } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const PACKAGES = `${ROOT}channels/packages`;
const all = readdirSync(PACKAGES).flatMap((name) =>
  readdirSync(join(PACKAGES, name)).map((version) => [name, version]),
);
const isLastVersion = (each) => all.findLast(([name]) => name === each[0]) === each;
const NEED_THE_HOST = ["kubeproxy", "fluent-bit", "flannel", "konnectivity-agent"];
const IDLE_OR_USERS = ["sidecar", "app"];
const isWorkload = ({ kind }) => ["Deployment", "DaemonSet", "CronJob"].includes(kind);

test("beta lists every package, and stable only what beta lists", () => {
  expect(
    listedIn("beta")
      .map(({ name, version }) => [name, version])
      .sort(),
  ).toEqual(all.toSorted());
  expect(listedIn("beta")).toEqual(expect.arrayContaining(listedIn("stable")));
});

describe.each(["the newest"])("on %s Kubernetes", testPackagesOn);
longDescribe.each(["1.31.4"])("on %s Kubernetes", testPackagesOn);

function testPackagesOn(which) {
  const world = useWorld({ extraRights: false, kubeVersion: which === "the newest" ? undefined : which });

  async function expectSoundPods(addon, restricted) {
    const pods = await world.namespace();
    await world.kubectl(
      "label",
      "namespace",
      pods,
      `pod-security.kubernetes.io/enforce=${restricted ? "restricted" : "privileged"}`,
    );
    const workloads = (await addon.status()).inventory.filter(isWorkload);
    expect(workloads).not.toEqual([]);
    for (const ref of workloads) {
      const { template, jobTemplate } = (await world.client.get(ref)).spec;
      const { spec } = template ?? jobTemplate.spec.template;
      for (const container of spec.containers.filter(({ name }) => !IDLE_OR_USERS.includes(name))) {
        expect(container).toMatchObject({
          image: expect.stringMatching(/:v?\d/),
          ...(!jobTemplate && { readinessProbe: {} }),
          resources: { requests: { memory: expect.anything() } },
        });
      }
      const pod = object("v1", "Pod", "probe", {
        metadata: { namespace: pods },
        spec: { ...spec, serviceAccountName: undefined, serviceAccount: undefined },
      });
      await until(() => world.client.create(pod, { dryRun: true }));
    }
  }

  const TITLE = "%s %s is accepted, and so are its pods";
  test.each(all.filter(isLastVersion))(TITLE, isAccepted);
  longTest.each(all.filter((each) => !isLastVersion(each)))(TITLE, isAccepted);

  async function isAccepted(name, version) {
    // With no entry, a pin is free of the channel's range of Kubernetes versions.
    cpSync(join(PACKAGES, name, version), join(world.channels.path, "packages", name, version), { recursive: true });
    // Submariner's CRDs outlive the test of its other version.
    const addon = await world.create("Addon", { package: name, version, adopt: name === "submariner" });
    await addon.status({ version, stalled: false });
    if (name !== "attached-cluster") await expectSoundPods(addon, !NEED_THE_HOST.includes(name) && name !== "app");
    await addon.delete();
    await addon.gone();
  }

  test("KubeProxy follows the cluster, and finds an endpoint that needs no Service", async () => {
    const kubeconfig = "clusters: [{cluster: {server: 'https://lb.example.com:8443'}}]";
    await world.apply(
      object("v1", "ConfigMap", "cluster-info", { metadata: { namespace: "kube-public" }, data: { kubeconfig } }),
    );
    const proxy = await world.create(
      "KubeProxy",
      { config: { healthzBindAddress: "127.0.0.1:10999" } },
      { namespace: "kube-system" },
    );
    await until(async () =>
      expect(JSON.stringify(await proxy.object(object("v1", "ConfigMap", "kube-proxy")))).toContain(
        "https://lb.example.com:8443",
      ),
    );
    await proxy.ready();
    expect(
      (await proxy.object(object("apps/v1", "DaemonSet", "kube-proxy"))).spec.template.spec.containers,
    ).toMatchObject([
      {
        image: `registry.k8s.io/kube-proxy:${await world.client.serverVersion()}`,
        readinessProbe: { httpGet: { host: "127.0.0.1", port: 10999 } },
      },
    ]);
  });

  test("Dashboard has an ingress while asked, no admin rights, and keeps what it writes", async () => {
    const ingress = object("networking.k8s.io/v1", "Ingress", "kubernetes-dashboard");
    const board = await world.create("Dashboard", { ingress: { host: "a.example.com", tlsSecretName: "tls" } });
    await board.ready();
    expect((await board.object(ingress)).spec).toMatchObject({
      rules: [{ host: "a.example.com" }],
      tls: [{ hosts: ["a.example.com"], secretName: "tls" }],
    });
    const as = `--as=system:serviceaccount:${board.namespace}:kubernetes-dashboard`;
    await expect(world.kubectl("get", "secrets", "-n", board.namespace, as)).rejects.toThrow("Forbidden");
    const csrf = object("v1", "Secret", "kubernetes-dashboard-csrf");
    await world.patch(csrf, board.namespace, { data: { csrf: "YQ==" } });
    await board.update({ ingress: null });
    await board.ready();
    expect([await board.object(ingress), (await board.object(csrf)).data]).toEqual([undefined, { csrf: "YQ==" }]);
  });

  test("Prometheus moves to a claim, and back", async () => {
    const addon = await world.create("Addon", { package: "prometheus" });
    const volume = async () => (
      await addon.ready(),
      (await addon.object(object("apps/v1", "Deployment", "prometheus"))).spec.template.spec.volumes[1]
    );
    expect(await volume()).toEqual({ name: "data", emptyDir: {} });
    await addon.update({ parameters: { claimName: "samples" } });
    expect(await volume()).toEqual({ name: "data", persistentVolumeClaim: { claimName: "samples" } });
    await addon.update({ parameters: null });
    expect(await volume()).toEqual({ name: "data", emptyDir: {} });
  });

  test("MetricsServer is not healthy while its API is not Available", async () => {
    const server = await world.create("MetricsServer", { kubeletInsecureTLS: true });
    await server.status({
      version: which === "1.31.4" ? "0.8.1" : newestOf("metrics-server"),
      healthy: false,
      errors: [expect.stringMatching(/^APIService v1beta1.metrics.k8s.io: it is not Available/)],
    });
    expect(JSON.stringify(await server.object(object("apps/v1", "Deployment", "metrics-server")))).toContain(
      "--kubelet-insecure-tls",
    );
    const reader = await world.get(
      object("rbac.authorization.k8s.io/v1", "RoleBinding", `metrics-server-auth-reader-${server.namespace}`),
      "kube-system",
    );
    expect(reader.subjects).toMatchObject([{ namespace: server.namespace }]);

    // An APIService with no backend is served by the API server itself, which reports it Available.
    await server.update({
      patches: [{ target: { kind: "APIService" }, patch: "spec: {service: null, insecureSkipTLSVerify: null}" }],
    });
    await server.ready();
  });
}
