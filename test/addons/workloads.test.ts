// Memcached and App, in namespaces that are not trusted, under role.yaml alone, with webhooks off.
import { eventually } from "@chandler/testkit";
import { expect } from "@jest/globals";
import { chandler } from "../support/cli.ts";
import { longTest } from "../support/long.ts";
import { claim, containerOf, deployment, object, secret, service } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld({ extraRights: false });
const create = async (kind, spec) => world.create(kind, spec, { namespace: await world.namespace({ trusted: false }) });
const main = deployment("main");
const ingress = object("networking.k8s.io/v1", "Ingress", "main");

longTest("Memcached with all its parts passes the restricted level, and scales with kubectl", async () => {
  const cache = await create("Memcached", {
    containerPort: 12000,
    memoryMB: 1024,
    metrics: true,
    sidecarImage: "nicolaka/netshoot",
  });
  await cache.ready();
  const { spec } = (await cache.object(main)).spec.template;
  expect(spec.containers).toMatchObject([
    { args: ["--memory-limit=1024", "--port=12000"], resources: { limits: { memory: "1328Mi" } } },
    { args: ["--memcached.address=localhost:12000"] },
    { image: "nicolaka/netshoot" },
  ]);
  expect((await cache.object(service("main"))).spec).toMatchObject({
    clusterIP: "None",
    ports: [{ port: 12000 }, { name: "metrics" }],
  });
  await world.kubectl("label", "namespace", cache.namespace, "pod-security.kubernetes.io/enforce=restricted");
  await until(() =>
    world.client.create(object("v1", "Pod", "probe", { metadata: { namespace: cache.namespace }, spec }), {
      dryRun: true,
    }),
  );

  await world.kubectl("-n", cache.namespace, "scale", "memcached/main", "--replicas=4");
  await cache.status({
    healthy: true,
    replicas: 4,
    selector: "app.kubernetes.io/instance=main,app.kubernetes.io/name=memcached",
  });
  await cache.update({ metrics: null, sidecarImage: null });
  await cache.ready();
  expect([
    (await cache.object(main)).spec.template.spec.containers.length,
    (await cache.object(service("main"))).spec.ports.length,
  ]).toEqual([1, 1]);
});

longTest.each([
  [{}, "mirror:5000/memcached:1"],
  [{ images: [{ name: "memcached", newTag: "1.6.0" }] }, "docker.io/library/memcached:1.6.0"],
  [{ images: [{ name: "docker.io/library/memcached", newTag: "1.6.0" }] }, "docker.io/library/memcached:1.6.0"],
])("with MEMCACHED_IMAGE set, %j runs %s", async (spec, image) => {
  const input = JSON.stringify(object("addons.x-k8s.io/v1alpha1", "Memcached", "a", { spec }));
  expect(
    (await chandler(["render", "-f-"], { input, env: { MEMCACHED_IMAGE: "mirror:5000/memcached:1" } })).stdout,
  ).toContain(`image: ${image}\n`);
});

longTest("an App gives all that is asked, prunes what no longer is, and its claim outlives it", async () => {
  const text = 'it\'s "{{ x }}"\n\tyes: é😀\u2028\u0085\u007f #';
  const asked = {
    ingress: { host: "shop.example.com", className: "nginx", tlsSecretName: "tls" },
    storage: { size: "2Gi", className: "fast", mountPath: "/data" },
    secret: { TOKEN: text },
    dockerConfigJson: '{"auths": {}}',
    service: { type: "NodePort", nodePort: 30081 },
  };
  const probe = { httpGet: { path: "/up", port: "http" } };
  const env = [
    { name: "PORT", value: 80 },
    { name: "ON", value: true },
    { name: "TEXT", value: text },
    { name: "POD", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
  ];
  const always = {
    image: "example.com/shop:1",
    port: 80,
    env,
    envFrom: [{ configMapRef: { name: "own" } }],
    imagePullSecrets: [{ name: "own" }],
    resources: { limits: { cpu: 0.5 } },
    readinessProbe: probe,
  };
  const app = await create("App", { ...always, ...asked });
  await app.status({ errors: [expect.stringContaining("main-data: it is not bound")] });
  await world.patch(claim("main-data"), app.namespace, { status: { phase: "Bound" } }, { subresource: "status" });
  await app.ready();

  const live = await app.object(main);
  expect(live.spec).toMatchObject({
    strategy: { type: "Recreate" },
    template: {
      spec: {
        imagePullSecrets: [{ name: "own" }, { name: "main-pull" }],
        volumes: [{ persistentVolumeClaim: { claimName: "main-data" } }],
      },
    },
  });
  expect(containerOf(live)).toMatchObject({
    env: [{ value: "80" }, { value: "true" }, { value: text }, env[3]],
    envFrom: [{ configMapRef: { name: "own" } }, { secretRef: { name: "main-env" } }],
    ports: [{ containerPort: 80 }],
    resources: { limits: { cpu: "500m" } },
    readinessProbe: probe,
    volumeMounts: [{ mountPath: "/data" }],
  });
  expect((await app.object(service("main"))).spec).toMatchObject({
    selector: live.spec.template.metadata.labels,
    ports: [{ port: 80, nodePort: 30081 }],
  });
  expect((await app.object(ingress)).spec).toMatchObject({
    ingressClassName: "nginx",
    rules: [{ http: { paths: [{ backend: { service: { name: "main" } } }] } }],
  });
  expect(Buffer.from((await app.object(secret("main-env"))).data.TOKEN, "base64").toString()).toBe(text);
  expect((await app.object(secret("main-pull"))).type).toBe("kubernetes.io/dockerconfigjson");

  await app.update({ secret: { TOKEN: "new" } });
  await app.ready();
  expect((await app.object(main)).spec.template.metadata.annotations).not.toEqual(
    live.spec.template.metadata.annotations,
  );

  await app.update(Object.fromEntries(Object.keys(asked).map((field) => [field, null])));
  await app.ready();
  expect(await app.inventory()).toEqual(["Service/main", "Deployment/main"]);
  expect(await Promise.all([ingress, secret("main-env"), secret("main-pull")].map(app.object))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  await app.update({ storage: asked.storage });
  await app.ready();
  await app.delete();
  await world.gone(main, app.namespace);
  expect(await app.object(claim("main-data"))).toMatchObject({
    spec: { storageClassName: "fast" },
    metadata: expect.not.objectContaining({ deletionTimestamp: expect.anything() }),
  });
});

longTest("with no ServiceMonitor CRD the rest is applied, and the monitor appears once the CRD does", async () => {
  const app = await create("App", { image: "example.com/shop:1", serviceMonitor: true });
  expect((await app.ready()).conditions[3]).toMatchObject({
    type: "Incomplete",
    status: "True",
    message: expect.stringContaining("CRD of ServiceMonitor.monitoring.coreos.com"),
  });
  const versions = [
    {
      name: "v1",
      served: true,
      storage: true,
      schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
    },
  ];
  const spec = {
    group: "monitoring.coreos.com",
    scope: "Namespaced",
    names: { kind: "ServiceMonitor", plural: "servicemonitors" },
    versions,
  };
  await world.apply(
    object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "servicemonitors.monitoring.coreos.com", { spec }),
  );

  const monitor = await eventually(() => app.object(object("monitoring.coreos.com/v1", "ServiceMonitor", "main")));
  expect(await app.object(service("main"))).toMatchObject({
    metadata: { labels: monitor.spec.selector.matchLabels },
    spec: { ports: [{ name: monitor.spec.endpoints[0].port }] },
  });
  await until(async () => expect((await app.ready()).conditions).toHaveLength(3));
});

longTest("what only the webhook would have refused stalls, without its value", async () => {
  const { message } = await (await create("App", { image: "a", dockerConfigJson: "hunter2" })).stalled("InvalidSpec");
  expect(message).toBe('spec.dockerConfigJson: is not JSON, such as {"auths": {…}}');
});
