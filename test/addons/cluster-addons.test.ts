import { readdirSync } from "node:fs";
import { eventually } from "@chandler/testkit";
import { expect, test } from "@jest/globals";
import { ROOT, chandler } from "../support/cli.ts";
import { longDescribe, longTest } from "../support/long.ts";
import { clusterRole, containerOf, deployment, object, secret, service, workload } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const FIXTURES = `${ROOT}test/fixtures/cluster-addons`;
const UPSTREAM = process.env.CHANDLER_UPSTREAM;
const world = useWorld({ extraRights: false, operator: ["--channel", FIXTURES] });
const resource = (kind, spec, namespace = "kube-system") =>
  object("addons.x-k8s.io/v1alpha1", kind, "main", { metadata: { namespace }, spec });

async function render(input, channel = FIXTURES, args = ["-f", "-"]) {
  const { stdout, stderr } = await chandler(
    ["render", ...args, "-o", "json", "--channel", channel, "--kube-version=1.34.3"],
    { input: JSON.stringify(input) ?? "" },
  );
  expect(stderr).not.toContain("error");
  return JSON.parse(stdout).items;
}
const ofKind = (items, wanted) => items.find(({ kind }) => kind === wanted);

longTest("a broken Corefile is refused, whether the spec or a patch gives it", async () => {
  const corefile = ".:53 {\n errors }\n";
  const patches = [{ target: { kind: "ConfigMap" }, patch: { data: { Corefile: corefile } } }];
  const run = (spec) => chandler(["render", "-f", "-"], { input: JSON.stringify(resource("CoreDNS", spec, "dns")) });
  expect(await Promise.all([run({ corefile }), run({ patches })])).toMatchObject([
    { exitCode: 1, stderr: expect.stringContaining("spec.corefile: line 2: ") },
    { exitCode: 1, stderr: expect.stringContaining("data.Corefile: line 2: ") },
  ]);
});

longTest("placeholders are filled, and a user's text in them stays text", async () => {
  const corefile = '{{ .DNSDomain }}:53 {\r\n  # {{ .DNSIP }} $& "x"\rlog resources: [/etc/passwd]\n\n}';
  const dns = await render(resource("CoreDNS", { corefile, dnsDomain: "corp.test", dnsIP: "fd00::a" }));
  expect(ofKind(dns, "ConfigMap").data.Corefile).toBe(
    'corp.test:53 {\n  # {{ .DNSIP }} $& "x"\nlog resources: [/etc/passwd]\n\n}\n',
  );
  expect(ofKind(dns, "Service").spec.clusterIP).toBe("fd00::a");
  expect(ofKind(await render(resource("CoreDNS", {})), "ConfigMap").data.Corefile).toContain(
    "\n   kubernetes cluster.local\n",
  );

  const proxy = await render(
    resource("KubeProxy", { clusterCidr: "10.0.0.0/8", apiServerEndpoint: { host: "api" } }, "edge"),
  );
  expect(ofKind(proxy, "ClusterRoleBinding").subjects[0].namespace).toBe("edge");
  expect(ofKind(proxy, "DaemonSet").spec.template.spec).toMatchObject({ hostNetwork: true, dnsPolicy: "Default" });
  expect(containerOf(ofKind(proxy, "DaemonSet"))).toMatchObject({
    image: "registry.k8s.io/kube-proxy:v1.15.9",
    command: ["/bin/sh", "-c", expect.stringMatching(/^exec kube-proxy --v=2 .* --cluster-cidr=10.0.0.0\/8$/)],
    env: [{ value: "api" }, { value: "6443" }],
  });
});

longTest("a removed API stalls with that cause, before anything is applied", async () => {
  const proxy = await world.create("KubeProxy", {});
  expect((await proxy.stalled("KindNotServed")).message).toMatch(
    /does not serve ClusterRoleBinding in rbac.authorization.k8s.io\/v1beta1.*removed/,
  );
  expect(await proxy.object(workload("DaemonSet", "kube-proxy"))).toBeUndefined();
});

longTest("an Application is skipped without its CRD, and kept up to date with it", async () => {
  const board = await world.create("Dashboard", {});
  expect((await board.ready()).conditions[3]).toMatchObject({
    type: "Incomplete",
    message: expect.stringContaining("Application.app.k8s.io"),
  });
  expect(containerOf(await board.object(deployment("board"))).args).toEqual([`--namespace=${board.namespace}`]);
  expect((await board.object(secret("kubernetes-dashboard-csrf"))).data).toBeUndefined();

  const versions = [
    {
      name: "v1beta1",
      served: true,
      storage: true,
      schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
    },
  ];
  await world.apply(
    object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "applications.app.k8s.io", {
      metadata: { annotations: { "api-approved.kubernetes.io": "unapproved, for tests" } },
      spec: {
        group: "app.k8s.io",
        scope: "Namespaced",
        names: { kind: "Application", plural: "applications" },
        versions,
      },
    }),
  );
  const specMatches = (expected) =>
    until(async () =>
      expect((await board.object(object("app.k8s.io/v1beta1", "Application", "board"))).spec).toMatchObject(expected),
    );
  await specMatches({
    assemblyPhase: "Succeeded",
    descriptor: { type: "board", version: "2.0.9" },
    selector: { matchLabels: { "addons.x-k8s.io/dashboard": "main" } },
    componentKinds: expect.arrayContaining([{ group: "apps", kind: "Deployment" }]),
  });
  await until(async () => expect((await board.ready()).conditions).toHaveLength(3));
  await world.patch(
    deployment("board"),
    board.namespace,
    { status: { readyReplicas: 0, availableReplicas: 0 } },
    { subresource: "status" },
  );
  await specMatches({ assemblyPhase: "Pending" });
});

longTest("a cluster that runs cluster-addons' operator switches over, with its resource and objects kept", async () => {
  await world.kubectl("delete", "addons", "--all", "-A");
  await until(() => world.kubectl("delete", "crd", "coredns.addons.x-k8s.io"));
  await world.operator.stop();
  const text = { type: "string" };
  const properties = {
    spec: { type: "object", properties: { version: text, dnsIP: text } },
    status: { type: "object", required: ["healthy"], properties: { healthy: { type: "boolean" } } },
  };
  const versions = [
    {
      name: "v1alpha1",
      served: true,
      storage: true,
      subresources: { status: {} },
      schema: { openAPIV3Schema: { type: "object", properties } },
    },
  ];
  const spec = {
    group: "addons.x-k8s.io",
    scope: "Namespaced",
    names: { kind: "CoreDNS", plural: "coredns", singular: "coredns" },
    versions,
  };
  await world.plane.kubectl(
    ["apply", "-f", "-"],
    JSON.stringify(object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "coredns.addons.x-k8s.io", { spec })),
  );
  const dns = await eventually(() =>
    world.create("CoreDNS", { version: "1.8.9", dnsIP: "10.96.0.10" }, { namespace: "kube-system" }),
  );
  const { uid } = (await world.client.patch(dns.ref, { status: { healthy: true } }, { subresource: "status" }))
    .metadata;

  // That operator labels every object, and gives the namespaced ones a controller reference.
  const items = (await render(await dns.get())).map(({ metadata: { name, namespace }, ...rest }) => {
    const ownerReferences = namespace && [
      { apiVersion: dns.ref.apiVersion, kind: "CoreDNS", name: "main", uid, controller: true },
    ];
    return { ...rest, metadata: { name, namespace, ownerReferences, labels: { "addons.x-k8s.io/coredns": "main" } } };
  });
  await world.plane.kubectl(["apply", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  const uids = async () =>
    (
      await Promise.all([deployment("coredns"), service("kube-dns"), clusterRole("system:coredns")].map(dns.object))
    ).map(({ metadata }) => metadata.uid);
  const before = await uids();

  await world.kubectl("apply", "--server-side", "--force-conflicts", "-k", ROOT);
  await world.startOperator(["--channel", FIXTURES]).ready();
  await dns.ready("1.8.9");
  await dns.update({ version: "1.12.1" });
  await dns.ready("1.12.1");
  expect([(await dns.get()).metadata.uid, await uids()]).toEqual([uid, before]);
  await dns.delete();
  await dns.gone();
});

// CHANDLER_UPSTREAM names a folder with cluster-addons/OPERATOR/channels, and with their samples in resources/.
if (UPSTREAM) {
  const kinds = {
    coredns: "CoreDNS",
    dashboard: "Dashboard",
    kubeproxy: "KubeProxy",
    "metrics-server": "MetricsServer",
  };
  longDescribe.each(Object.entries(kinds))("upstream's %s channel", (name, kind) => {
    const channel = `${UPSTREAM}/cluster-addons/${name}/channels`;

    test("renders with its sample", async () => {
      const items = await render(undefined, channel, [
        "-f",
        `${UPSTREAM}/resources/addons_v1alpha1_${kind.toLowerCase()}.yaml`,
      ]);
      expect(items.filter(({ spec }) => spec?.template)).not.toEqual([]);
      expect(JSON.stringify(items)).not.toMatch(/\{\{ ?[.p]/);
    });

    test("installs in every version under role.yaml, or stalls on a removed API", async () => {
      await world.operator.stop();
      await world.startOperator(["--channel", channel]).ready();
      for (const version of readdirSync(`${channel}/packages/${name}`)) {
        const addon = await world.create(kind, { version });
        await (name === "kubeproxy" || name === "metrics-server"
          ? addon.stalled("KindNotServed")
          : addon.ready(version));
        await addon.delete();
        await addon.gone();
      }
    });
  });
}
