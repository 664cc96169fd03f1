// The real Prometheus, with the built-in package's settings and account, finds its targets through the API server.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readDocument, writeYaml } from "@chandler/input";
import { Daemon, ensureProgram, freePort } from "@chandler/testkit";
import { afterAll, expect, test } from "@jest/globals";
import { execa } from "execa";
import { ROOT } from "../support/cli.ts";
import { longDescribe } from "../support/long.ts";
import { configMap, deployment, object } from "../support/objects.ts";
import { until, useWorld } from "../support/world.ts";

const read = (file) => readDocument(readFileSync(ROOT + file), file).value;

test.each(["manager", "shard"])("the PodMonitor and the annotations lead to the %s's metrics", async (folder) => {
  const { stdout } = await execa("kustomize", ["build", `${ROOT}manifests/${folder}`]);
  const { metadata, spec } = readDocument(stdout.split("\n---\n").at(-1), folder).value;
  const monitor = read("manifests/monitoring/podmonitor.yaml");
  const { args, ports } = spec.template.spec.containers[0];
  const port = ports.find(({ name }) => name === monitor.spec.podMetricsEndpoints[0].port).containerPort;
  expect(args).toContain(`--metrics-bind-address=:${port}`);
  expect(monitor.metadata.namespace).toBe(metadata.namespace);
  expect(spec.template.metadata).toMatchObject({
    labels: monitor.spec.selector.matchLabels,
    annotations: { "prometheus.io/scrape": "true", "prometheus.io/port": String(port) },
  });
});

longDescribe("the built-in Prometheus", () => {
  const world = useWorld({ operator: ["--leader-elect"], extraRights: false });
  const daemons = [];
  afterAll(() => Promise.all(daemons.map((daemon) => daemon.stop())));

  function write(name, content) {
    writeFileSync(join(world.plane.folder, name), content);
    return join(world.plane.folder, name);
  }

  async function start(name, args) {
    daemons.push(new Daemon(await ensureProgram(name), args, join(world.plane.folder, `${name}.log`)));
    await daemons.at(-1).start();
  }

  /** A running pod of this template, on loopback, with a free port in place of its metrics port. */
  async function addPod(name, namespace, template, port) {
    const { containerPort } = template.spec.containers[0].ports.find((each) => each.name === "metrics");
    const { metadata, spec } = JSON.parse(JSON.stringify(template).replaceAll(containerPort, port));
    const pod = object("v1", "Pod", name, { metadata: { ...metadata, namespace }, spec });
    await until(() => world.apply(pod));
    await world.patch(pod, namespace, { status: { phase: "Running", podIP: "127.0.0.1" } }, { subresource: "status" });
  }

  test("scrapes the operator and CoreDNS once each, and finds a leader", async () => {
    const where = { namespace: "kube-system" };
    const dns = await world.create("CoreDNS", {}, where);
    const server = await world.create("Addon", { package: "prometheus", parameters: { scrapeInterval: "1s" } }, where);
    await Promise.all([dns.ready(), server.ready()]);

    const [metricsPort, dnsPort, webPort] = [await freePort(), await freePort(), await freePort()];
    const corefile = `.:${dnsPort} {\n bind 127.0.0.1\n prometheus 127.0.0.1:${metricsPort}\n}\n`;
    await start("coredns", ["-conf", write("Corefile", corefile)]);
    await addPod("coredns", "kube-system", (await dns.object(deployment("coredns"))).spec.template, metricsPort);
    const { port } = new URL((await world.operator.fetch("/metrics")).url);
    await addPod("chandler", "chandler-system", read("manifests/manager/deployment.yaml").spec.template, port);

    // Outside a pod, it needs to be told where the API server is. The other jobs read a pod's files.
    const token = await world.kubectl("-n", "kube-system", "create", "token", "prometheus");
    const access = {
      api_server: world.plane.server,
      authorization: { credentials: token },
      tls_config: { ca_file: world.plane.certificateFile },
    };
    const config = readDocument((await server.object(configMap("prometheus"))).data["prometheus.yml"], "config").value;
    config.scrape_configs = config.scrape_configs.filter((job) => job.kubernetes_sd_configs[0].role === "pod");
    for (const job of config.scrape_configs) Object.assign(job.kubernetes_sd_configs[0], access);
    await start("prometheus", [
      `--config.file=${write("prometheus.yml", writeYaml(config))}`,
      `--storage.tsdb.path=${world.plane.folder}/samples`,
      `--web.listen-address=127.0.0.1:${webPort}`,
    ]);

    const query = async (query) => {
      const response = await fetch(`http://127.0.0.1:${webPort}/api/v1/query?${new URLSearchParams({ query })}`);
      return (await response.json()).data.result.map(({ metric }) => metric);
    };
    const podsOf = async (series) => (await query(series)).map(({ job, pod }) => `${job}/${pod}`).sort();
    await until(async () => expect(await podsOf("up == 1")).toEqual(["coredns/coredns", "pods/chandler"]));
    expect(await podsOf("up == 0")).toEqual([]);
    expect(await podsOf("coredns_build_info")).toEqual(["coredns/coredns"]);
    const [{ rules }] = read("manifests/monitoring/alerts.yaml").groups;
    expect(await query(rules.find(({ alert }) => alert === "ChandlerHasNoLeader").expr)).toEqual([]);
    expect(await query('chandler_addon_ready{kind="CoreDNS",exported_namespace=""}')).toMatchObject([where]);
  });
});
