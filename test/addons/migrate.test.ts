import { readObjects, writeYaml } from "@chandler/input";
import { expect, test } from "@jest/globals";
import { chandler } from "../support/cli.ts";
import {
  account,
  claim,
  containerOf,
  deployment,
  hosts,
  inNamespace,
  object,
  secret,
  service,
} from "../support/objects.ts";
import { longDescribe, longTest } from "../support/long.ts";
import { Handle, useWorld } from "../support/world.ts";

const world = useWorld({ extraRights: false });
const migrate = (input, ...args) => chandler(["migrate", "-f", "-", ...args], { input });
const myapp = (spec, metadata) =>
  writeYaml(
    object("apps.my.domain/v1alpha1", "Myapp", "instance", {
      metadata,
      spec: { name: "web", image: "nginx:1", portnumber: 80, ...spec },
    }),
  );
const FULL = {
  ...{
    envs: [{ name: "PORT", value: 80 }],
    servicetype: "NodePort",
    servicenodeport: 30082,
    ingresshost: "a.example.com",
    ingressclass: "nginx",
  },
  ...{
    pvcstorage: "1Gi",
    volumemountpath: "/data",
    secretkey: "TOKEN",
    secretvalue: "hunter2",
    dockerconfigjson: '`{"auths":{}}`',
  },
  ...{ servicemonitorenable: true, dockerpassword: "hunter2" },
};

/** Makes objects as the old operator did: created, not applied, under a controller that is then deleted. */
async function underOldOperator(objects, old) {
  const namespace = await world.namespace({ trusted: false });
  const owner = await world.apply(inNamespace(account("old"), namespace));
  const ownerReferences = [
    { apiVersion: "v1", kind: "ServiceAccount", name: "old", uid: owner.metadata.uid, controller: true },
  ];
  const made = [];
  for (const each of objects)
    made.push(
      await world.client.create(
        { ...each, metadata: { ...each.metadata, namespace, ownerReferences } },
        { fieldManager: "manager" },
      ),
    );
  const [{ value }] = readObjects((await migrate(old({ namespace }))).stdout, "converted");
  await world.apply(value);
  const handle = new Handle(world, world.ref(value));
  await handle.status({ version: expect.any(String), stalled: false });
  for (const before of made) {
    const { metadata, spec } = await world.get(before);
    expect([metadata.uid, spec?.selector]).toEqual([before.metadata.uid, before.spec?.selector]);
    expect(metadata.ownerReferences?.map(({ kind }) => kind)).toEqual(
      before.kind === "PersistentVolumeClaim" ? undefined : [value.kind],
    );
  }
  return handle;
}

function oldDeployment(name, matchLabels, pod) {
  return object("apps/v1", "Deployment", name, {
    spec: { replicas: 1, selector: { matchLabels }, template: { metadata: { labels: matchLabels }, spec: pod } },
  });
}

longTest("a migrated Myapp takes over its Deployment, Service and claim in place", async () => {
  const labels = { app: "web", "app.kubernetes.io/name": "web", "app.kubernetes.io/instance": "web" };
  const bound = { volumeName: "web-pv", storageClassName: "", volumeMode: "Filesystem" };
  const pod = {
    containers: [
      {
        name: "web",
        image: "nginx:1",
        ports: [{ name: "web", containerPort: 80 }],
        volumeMounts: [{ name: "web-storage", mountPath: "/data" }],
      },
    ],
    volumes: [{ name: "web-storage", persistentVolumeClaim: { claimName: "web-pvc" } }],
  };
  const app = await underOldOperator(
    [
      oldDeployment("web", labels, pod),
      service("web-svc", {
        type: "NodePort",
        selector: labels,
        ports: [{ name: "web", port: 80, targetPort: 80, nodePort: 30082 }],
      }),
      claim("web-pvc", bound),
      secret("web-secret", { TOKEN: "hunter2" }),
    ],
    (metadata) => myapp(FULL, metadata),
  );
  expect(await app.inventory()).toEqual([
    "Secret/web-imgsecret",
    "Secret/web-secret",
    "PersistentVolumeClaim/web-pvc",
    "Service/web-svc",
    "Deployment/web",
    "Ingress/web-ingress",
  ]);
  expect((await app.object(deployment("web"))).spec.template.spec).toMatchObject({
    containers: [{ name: "app", env: [{ value: "80" }] }],
    volumes: [{ persistentVolumeClaim: { claimName: "web-pvc" } }],
  });
  await app.update({ replicas: 2, storage: { mountPath: "/other" } });
  await app.status({ stalled: false, reason: "Progressing" });
  expect((await app.object(claim("web-pvc"))).spec).toMatchObject(bound);
});

longTest("a migrated cache takes over its Deployment, whose selector holds the old tag", async () => {
  const parts = {
    name: "Memcached",
    instance: "cache",
    version: "1.4.36-alpine",
    "part-of": "operator",
    "created-by": "controller-manager",
  };
  const labels = Object.fromEntries(Object.entries(parts).map(([key, value]) => [`app.kubernetes.io/${key}`, value]));
  const containers = [
    { name: "memcached", image: "memcached:1.4.36-alpine", command: ["memcached", "-m=64", "modern", "-v"] },
    { name: "sidecar", image: "busybox" },
  ];
  const cache = await underOldOperator([oldDeployment("cache", labels, { containers })], (metadata) =>
    writeYaml(object("cache.aman.com/v1alpha1", "Memcached", "cache", { metadata })),
  );
  await cache.ready();
  const live = await cache.object(deployment("cache"));
  expect([live.spec.replicas, containerOf(live).command, containerOf(live).args.at(-1)]).toEqual([
    2,
    ["memcached"],
    "--port=11211",
  ]);
  expect((await cache.object(service("cache"))).spec.selector).toEqual(labels);
});

longTest("changes in behaviour are warned of, without secret values", async () => {
  const { stderr } = await migrate(myapp(FULL));
  for (const change of ["dropped dockerpassword", "outlives the App", "TOKEN is now also a variable", "now scrapes"])
    expect(stderr).toContain(change);
  expect(stderr).not.toContain("hunter2");
  expect((await migrate(myapp({ ingressclass: "nginx", volumemountpath: "/a" }))).stderr).toMatch(
    /dropped ingressclass.*\n.*dropped volumemountpath/,
  );
  const cache = writeYaml(object("cache.aman.com/v1beta1", "Memcached", "a", { spec: { containerPort: 8443 } }));
  expect(await migrate(cache, "--memcached-image=memcached:1.5")).toMatchObject({
    stdout: expect.stringContaining('app.kubernetes.io/version: "1.5"'),
    stderr: expect.stringContaining("now moves to 8443"),
  });
});

longTest("a Deployment in the input gives the selector, and is left out", async () => {
  const { stdout } = await migrate(writeYaml(deployment("a"), object("cache.aman.com/v1beta1", "Memcached", "a")));
  expect(readObjects(stdout, "out").map(({ value }) => value)).toMatchObject([
    { kind: "Memcached", spec: { selector: { app: "a" } } },
  ]);
});

longTest("other documents pass through as they were typed, and back-ticks need no quotes", async () => {
  const other = "# mine\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}   # kept\n---\nresources: [a.yaml]\n";
  const { stdout } = await migrate(`${other}---\n${myapp()}  dockerconfigjson: \`{"auths":{"a":{}}}\`\n`);
  expect(stdout.slice(0, other.length)).toBe(other);
  expect(readObjects(stdout.slice(other.length), "out")[0].value.spec.dockerConfigJson).toBe('{"auths":{"a":{}}}');
});

longTest.each([
  [{ pvcstorage: "1Gi" }, "stdin:9: spec.pvcstorage: needs volumemountpath"],
  [{ pvcstorage: "lots", volumemountpath: "/a" }, "spec.storage.size: must match"],
  [{ dockerconfigjson: "hunter2" }, "stdin:9: spec.dockerconfigjson: is not JSON"],
  [{ ingreshost: "a" }, 'spec.ingreshost: unknown field; did you mean "ingresshost"?'],
])("%j is refused, and nothing is printed", async (spec, message) => {
  expect(await migrate(myapp(spec))).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

longDescribe("ecs.yun.com", () => {
  const KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n-----END OPENSSH PRIVATE KEY-----\n";
  const base64 = (content) => Buffer.from(content).toString("base64");
  const ecs = (name, spec, metadata) => object("ecs.yun.com/v1", "KubernetesCluster", name, { metadata, spec });

  /** The output, which the API server must take. */
  async function converted(...old) {
    const { stdout, stderr, exitCode } = await migrate(writeYaml(...old));
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: expect.not.stringContaining("hunter2") });
    const objects = readObjects(stdout, "out").map(({ value }) => value);
    for (const each of objects) await world.client.create(each, { dryRun: true });
    return { objects, stderr };
  }

  test("flat specs that no admission ever checked are mended, with a warning for each fault", async () => {
    const faulty = { masterList: hosts(1, 2), nodeList: hosts(3, 3), etcdList: hosts(3, 3) };
    const { objects, stderr } = await converted(
      ecs("a", { clusterType: "kubernetes", ...faulty, privateSSHKey: "", serviceCIDR: "" }),
      ecs("b", { masterList: hosts(4), nodeList: hosts(4), etcdList: hosts(4, 5), kubeVersion: "1.33" }),
    );
    const ssh = (name) => ({ secretRef: { name } });
    expect(objects.map(({ spec }) => spec)).toEqual([
      {
        ...{ provider: "Kubeadm", kubeVersion: "1.34.3", controlPlaneEndpoint: "192.0.2.1", ssh: ssh("a-ssh") },
        ...{ masterList: hosts(1, 2), nodeList: hosts(3), etcdList: hosts(3) },
      },
      { provider: "Kubeadm", kubeVersion: "1.33.0", masterList: hosts(4), etcdList: hosts(4), ssh: ssh("b-ssh") },
    ]);
    for (const words of [
      ...["a: 192.0.2.3 is repeated in nodeList", "a: there is no load balancer", "a: there is no key"],
      ...["a: kubeVersion is not given", "a: it goes to kube-system", "is not taken over"],
      ...["b: 192.0.2.4 is left out of nodeList", "b: 192.0.2.5 is left out of etcdList", "b: kubeVersion must be"],
    ])
      expect(stderr).toContain(words);
  });

  test("a stored resource gives up its key and password to a Secret, and keeps no copy", async () => {
    const namespace = await world.namespace({ trusted: false });
    const masterList = hosts(1, 2, 3).map((host) => ({ ...host, "role:omitempty": "control-plane" }));
    const cluster = {
      ...{ clusterType: "k3s", deployMode: "binary", region: "east", kubeVersion: "v1.15.3", timeout_mins: "30" },
      ...{ masterList, nodeList: null, etcdList: hosts(3, 2, 1), externalLoadBalancer: "192.0.2.9" },
      ...{ imagesRegistry: "mirror.example.com/k8s", podCIDR: "10.8.0.0/16" },
      authConfig: { username: "ops", password: "hunter2", privateSSHKey: base64(KEY) },
    };
    const annotations = {
      ...{ "app.kubernetes.io/spec": JSON.stringify(cluster), "app.kubernetes.io/operation": "create-finished" },
      ...{ "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(cluster), team: "shop" },
    };
    const metadata = { namespace, annotations, finalizers: ["kubernetescluster.ecs.yun.com/c"] };
    const { objects, stderr } = await converted(ecs("c", { cluster, addons: {} }, metadata));
    expect(objects).toEqual([
      object("v1", "Secret", "c-ssh", {
        metadata: { namespace, labels: { "addons.x-k8s.io/cluster": "c" } },
        data: { "ssh-privatekey": base64(KEY), password: base64("hunter2") },
      }),
      object("addons.x-k8s.io/v1alpha1", "KubernetesCluster", "c", {
        metadata: { namespace, annotations: { team: "shop" } },
        spec: {
          ...{ provider: "K3s", kubeVersion: "1.34.3", podCIDR: "10.8.0.0/16", controlPlaneEndpoint: "192.0.2.9" },
          ...{ masterList: hosts(1, 2, 3), ssh: { secretRef: { name: "c-ssh" }, user: "ops" } },
          ...{ imageRegistry: "mirror.example.com/k8s", job: { timeout: "30m" } },
        },
      }),
    ]);
    for (const words of ["region is left out", "older than 1.31", "names the masters", `label namespace ${namespace}`])
      expect(stderr).toContain(words);
  });

  test.each([
    [{ clusterType: "kind" }, "stdin:6: spec.clusterType: no provider makes kind clusters"],
    [{ cluster: { nodeList: hosts(1) } }, "spec.cluster.masterList: needs at least one host"],
    [{ cluster: { authConfig: { privateSSHKey: "hunter2" } } }, "stdin:8: spec.cluster.authConfig.privateSSHKey: must"],
    [{ privateSSHKey: KEY, cluster: { authConfig: { privateSSHKey: KEY } } }, "is given as spec.privateSSHKey too"],
  ])("what cannot be mended is refused by name (%#)", async (spec, message) => {
    const { exitCode, stdout, stderr } = await migrate(writeYaml(ecs("a", spec)));
    expect([exitCode, stdout, stderr]).toEqual([1, "", expect.stringContaining(message)]);
    expect(stderr).not.toContain("hunter2");
  });
});
