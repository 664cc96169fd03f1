// The real programs, on the configuration that chandler has rendered. Each listens and dials on loopback only.
import { Resolver } from "node:dns/promises";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { join } from "node:path";
import { readDocument } from "@chandler/input";
import { Daemon, ensureProgram, eventually, freePort } from "@chandler/testkit";
import { afterAll, expect, test } from "@jest/globals";
import { execa } from "execa";
import { testWith } from "../support/debian.ts";
import { configMap, containerOf, deployment, inNamespace, service } from "../support/objects.ts";
import { useWorld } from "../support/world.ts";

const world = useWorld({ extraRights: false });
const daemons = [];
afterAll(() => Promise.all(daemons.map((daemon) => daemon.stop())));

function write(name, content) {
  writeFileSync(join(world.plane.folder, name), content);
  return join(world.plane.folder, name);
}

async function start(program, args, isReady) {
  daemons.push(new Daemon(program, args, join(world.plane.folder, `${world.unique("program")}.log`), isReady));
  await daemons.at(-1).start();
}

async function startCoreDns(corefile, port, name) {
  const resolver = new Resolver({ timeout: 500, tries: 1 });
  resolver.setServers([`127.0.0.1:${port}`]);
  await start(await ensureProgram("coredns"), ["-conf", write(world.unique("Corefile"), corefile)], () =>
    resolver.resolve4(name),
  );
  return resolver;
}

const answering = (zone, port, address) =>
  `${zone}:${port} {\n bind 127.0.0.1\n template IN A {\n answer "{{ .Name }} 5 IN A ${address}"\n }\n}\n`;

test("coredns answers for a Service, its forwarders, a stub domain and coredns-custom", async () => {
  const [port, outside, stub] = [await freePort(), await freePort(), await freePort()];
  await startCoreDns(answering(".", outside, "192.0.2.1") + answering(".", stub, "192.0.2.2"), outside, "example.org");
  const spec = {
    dnsDomain: "corp.test",
    forwarders: [`127.0.0.1:${outside}`],
    stubDomains: { "lab.example": [`127.0.0.1:${stub}`] },
  };
  const dns = await world.create("CoreDNS", spec, { namespace: "kube-system" });
  await dns.ready();
  const { clusterIP } = (await world.apply(inNamespace(service("web"), "default"))).spec;

  const custom = join(world.plane.folder, "custom");
  mkdirSync(custom);
  write("custom/team.server", answering("team.example", port, "192.0.2.3"));
  // What a pod would give it is given by hand: loopback ports, its account's token, and the mounted folder.
  const kubeconfig = world.plane.writeKubeconfig({
    token: await world.kubectl("-n", "kube-system", "create", "token", "coredns"),
  });
  const corefile = (await dns.object(configMap("coredns"))).data.Corefile.replaceAll(
    ":53 {",
    `:${port} {\nbind 127.0.0.1`,
  )
    .replace("health {", `health 127.0.0.1:${await freePort()} {`)
    .replace("ready", `ready 127.0.0.1:${await freePort()}`)
    .replace(":9153", `127.0.0.1:${await freePort()}`)
    .replace("pods insecure", `$&\nkubeconfig ${kubeconfig} sandbox`)
    .replaceAll("/etc/coredns-custom", custom);
  expect(corefile).not.toContain("resolv.conf");
  const resolver = await startCoreDns(corefile, port, "kubernetes.default.svc.corp.test");
  const names = ["web.default.svc.corp.test", "example.org", "a.lab.example", "a.team.example"];
  expect(await eventually(() => Promise.all(names.map((name) => resolver.resolve4(name))))).toEqual([
    [clusterIP],
    ["192.0.2.1"],
    ["192.0.2.2"],
    ["192.0.2.3"],
  ]);
});

test.each(["iptables", "ipvs", "nftables"])("kube-proxy accepts its configuration for %s", async (mode) => {
  const config = { conntrack: { maxPerCore: 0 }, [mode]: { minSyncPeriod: "3s" }, metricsBindAddress: "0.0.0.0:10249" };
  const proxy = await world.create("KubeProxy", { mode, clusterCidr: "10.244.0.0/16,fd00::/56", config });
  await proxy.ready();
  const { data } = await proxy.object(configMap("kube-proxy"));
  // With this flag it reads and validates the file, writes it out, and exits before it touches the network.
  const parsed = write("parsed.yaml", "");
  const { stderr } = await execa(await ensureProgram("kube-proxy"), [
    "--config",
    write("config.conf", data["config.conf"]),
    "--write-config-to",
    parsed,
  ]);
  expect(stderr).not.toContain("lenient");
  expect(readDocument(readFileSync(parsed), parsed).value).toMatchObject({
    mode,
    clusterCIDR: "10.244.0.0/16,fd00::/56",
    ...config,
  });
  const view = await execa(world.plane.kubectlPath, [
    "config",
    "view",
    "--kubeconfig",
    write("proxy.conf", data["kubeconfig.conf"]),
    "-o=jsonpath={.clusters[0].cluster.server}",
  ]);
  expect(view.stdout).toBe(world.plane.server);
});

test("prometheus starts with its rendered arguments and configuration", async () => {
  const parameters = {
    retention: "3d",
    scrapeInterval: "7s",
    kubeletInsecureTLS: true,
    externalLabels: { cluster: 'a "b": {{c}}' },
  };
  const addon = await world.create("Addon", { package: "prometheus", parameters });
  await addon.ready();
  const { args, env } = containerOf(await addon.object(deployment("prometheus")));
  const file = write("prometheus.yml", (await addon.object(configMap("prometheus"))).data["prometheus.yml"]);
  const local = args.map((arg) =>
    arg
      .replace("/etc/prometheus/prometheus.yml", file)
      .replace("=/prometheus", `=${world.plane.folder}/samples`)
      .replace("$(RETENTION)", env[0].value),
  );
  const address = `127.0.0.1:${await freePort()}`;
  const status = async (page) => (await (await fetch(`http://${address}/api/v1/status/${page}`)).json()).data;
  await start(await ensureProgram("prometheus"), [...local, `--web.listen-address=${address}`], () => status("config"));

  const loaded = readDocument((await status("config")).yaml, "loaded").value;
  expect(loaded.global).toMatchObject({ scrape_interval: "7s", external_labels: parameters.externalLabels });
  expect(loaded.scrape_configs.map((job) => [job.job_name, job.tls_config?.insecure_skip_verify])).toEqual([
    ["apiserver", false],
    ["kubelet", true],
    ["cadvisor", true],
    ["coredns", undefined],
    ["pods", undefined],
  ]);
  expect((await status("flags"))["storage.tsdb.retention.time"]).toBe("3d");
});

testWith("memcached")("memcached answers a set and a get on the chosen port", async () => {
  const port = await freePort();
  const cache = await world.create("Memcached", { containerPort: port, memoryMB: 100 });
  await cache.ready();
  const { command, args } = containerOf(await cache.object(deployment("main")));
  const ask = (lines) => text(connect(port, "127.0.0.1").end(`${lines.join("\r\n")}\r\nquit\r\n`));
  // The pod's user is not root, which memcached refuses to run as.
  await start(command[0], [...args, "--listen=127.0.0.1", ...(process.getuid() === 0 ? ["--user=nobody"] : [])], () =>
    ask(["version"]),
  );
  expect(await ask(["set key 0 0 5", "hello", "get key"])).toBe("STORED\r\nVALUE key 0 5\r\nhello\r\nEND\r\n");
  expect(await ask(["stats settings"])).toContain(`STAT maxbytes ${100 * 1024 * 1024}`);
});
