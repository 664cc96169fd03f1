// k3s itself is not to be had from Debian or conda-forge, so its playbooks run against a program that records its calls.
import { X509Certificate } from "node:crypto";
import { renewCertificate } from "@chandler/declarative/kit";
import { readDocument } from "@chandler/input";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { k3s } from "../../packages/clusters/src/providers/machines/installers/k3s.ts";
import { LONG } from "../support/cli.ts";
import { canMakeHosts, startNetwork } from "../support/hosts.ts";
import { as } from "../support/jobs.ts";
import { ARCH, sha256 } from "../support/mirror.ts";
import { newAuthorities, runInstaller, siteOf } from "../support/sites.ts";
import { actions, standIn } from "../support/stand-ins.ts";

const [CONFIG, REGISTRIES] = ["config", "registries"].map((name) => `/etc/rancher/k3s/${name}.yaml`);
const TLS = "/var/lib/rancher/k3s/server/tls";
const authorities = await newAuthorities();
const yaml = (text) => readDocument(text, "file").value;

describe("the files of k3s", () => {
  async function filesOf(role, operation, spec = {}, own = authorities) {
    const files = await k3s.files(siteOf(own, spec), { ip: "192.0.2.7", role, node: "123" }, operation);
    return Object.fromEntries(files.map(({ path, content }) => [path, content]));
  }
  const hash = sha256(authorities["ca.crt"]);
  const [serverPassword, agentPassword] = k3s.secrets(siteOf(authorities));

  test("the first server gets the operator's authority, and starts etcd", async () => {
    const { [CONFIG]: config, ...others } = await filesOf("master", "create");
    expect(yaml(config)).toEqual({
      ...{ "node-name": "123", "node-ip": "192.0.2.7", "tls-san": ["api.example.com", "192.0.2.7"] },
      ...{ "cluster-cidr": "10.244.0.0/16", "service-cidr": "10.96.0.0/12", "cluster-dns": "10.96.0.10" },
      ...{ token: `K10${hash}::server:${serverPassword}`, "agent-token": agentPassword, "cluster-init": true },
    });
    expect(others).toEqual({
      ...{ [`${TLS}/server-ca.crt`]: authorities["ca.crt"], [`${TLS}/server-ca.key`]: authorities["ca.key"] },
      ...{ [`${TLS}/client-ca.crt`]: authorities["ca.crt"], [`${TLS}/client-ca.key`]: authorities["ca.key"] },
    });
  });

  test("a further server differs only in where it finds the cluster", async () => {
    const [first, files] = [yaml((await filesOf("master", "create"))[CONFIG]), await filesOf("master", "join")];
    expect(Object.keys(files)).toEqual([CONFIG]);
    expect(yaml(files[CONFIG])).toEqual({
      ...first,
      "cluster-init": undefined,
      server: "https://api.example.com:8443",
    });
  });

  test("every server, and no agent, is told which bundled parts to leave out", async () => {
    const disabled = async (role, operation, disable) =>
      yaml((await filesOf(role, operation, { k3s: { disable } }))[`${CONFIG}.d/settings.yaml`] ?? "{}")["disable+"];
    for (const operation of ["create", "join"])
      expect(await disabled("master", operation, ["traefik", "servicelb", "traefik"])).toEqual([
        "servicelb",
        "traefik",
      ]);
    expect([await disabled("master", "join", []), await disabled("node", "join", ["traefik"])]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("the token of a CA with a chain has the hash of its root, as k3s reckons it", async () => {
    const root = await renewCertificate({ name: "root", validityMs: 3_600_000 });
    const middle = await renewCertificate({ name: "middle", authority: root, validityMs: 3_600_000 });
    const own = await renewCertificate({ name: "own", authority: middle, validityMs: 3_600_000 });
    const hashIn = async (file) =>
      yaml((await filesOf("node", "join", {}, { ...authorities, "ca.crt": file }))[CONFIG]).token.slice(3, 67);
    expect(await hashIn(own.cert + root.cert + middle.cert)).toBe(sha256(new X509Certificate(root.cert).raw));
    expect(await hashIn(own.cert + middle.cert)).toBe(sha256(own.cert + middle.cert));
  });

  test("an agent gets nothing that makes an admin, and no other cluster's token", async () => {
    const files = await filesOf("node", "join", { etcdList: [{ ip: "192.0.2.1" }] });
    expect(Object.keys(files)).toEqual([CONFIG]);
    expect(yaml(files[CONFIG])).toEqual({
      ...{ "node-name": "123", "node-ip": "192.0.2.7", server: "https://api.example.com:8443" },
      token: `K10${hash}::node:${agentPassword}`,
    });
    const others = k3s.secrets(siteOf(await newAuthorities()));
    expect(new Set([serverPassword, agentPassword, ...others]).size).toBe(4);
  });

  test.each(["create", "join"])(
    "with a separate etcd, %s names it and brings its client's files",
    async (operation) => {
      const files = await filesOf("master", operation, { etcdList: [{ ip: "192.0.2.1" }, { ip: "192.0.2.2" }] });
      const config = yaml(files[CONFIG]);
      expect(config["datastore-endpoint"]).toBe("https://192.0.2.1:2379,https://192.0.2.2:2379");
      expect([config["cluster-init"], config.server]).toEqual([undefined, undefined]);
      const [ca, cert] = ["cafile", "certfile"].map((name) => new X509Certificate(files[config[`datastore-${name}`]]));
      expect([cert.verify(ca.publicKey), files[config["datastore-keyfile"]]]).toEqual([true, expect.any(String)]);
    },
  );

  test.each([
    ["mirror.example.com:5000/", undefined],
    ["mirror.example.com:5000/a/b", { "^(.+)$": "a/b/$1" }],
  ])("an upgrade writes nothing but the mirror %s", async (imageRegistry, rewrite) => {
    const files = await filesOf("master", "upgrade", { imageRegistry });
    expect(Object.keys(files)).toEqual([REGISTRIES]);
    const endpoint = ["https://mirror.example.com:5000"];
    expect(yaml(files[REGISTRIES])).toEqual({ mirrors: { "docker.io": { endpoint, rewrite } } });
  });
});

(LONG && canMakeHosts() ? describe : describe.skip)("the playbooks of k3s, in the order of a cluster's life", () => {
  /** Every server has a member, until the annotation asks for its removal. */
  const KUBECTL = `case "$*" in
      *"annotate node"*) touch "/run/removed-$5" ;;
      *"get node"*) if [ -e "/run/removed-$5" ]; then printf '|%s-1' "$5"; else printf '%s-1|' "$5"; fi ;;
    esac`;
  let network, first, second, agent;
  const run = (operation, targets, { version = "1.33.4", ...options } = {}) =>
    runInstaller(network, k3s, siteOf(authorities, {}, { version }), operation, targets, options);
  const onFirst = () => ({ control: as(first, { role: "master", installer: "k3s" }) });
  const callsOf = (host) => actions(host.calls()).filter((call) => call !== "systemctl daemon-reload");
  const READY = "k3s kubectl get --raw=/readyz --request-timeout=10s";

  function publish(version, sum) {
    const [release, program] = [
      `github.com/k3s-io/k3s/releases/download/v${version}+k3s1`,
      standIn(`# ${version}\n${KUBECTL}`),
    ];
    const name = ARCH === "amd64" ? "k3s" : "k3s-arm64";
    const sums = `${sha256("images")}  k3s-airgap-images-${ARCH}.tar\n${sum ?? sha256(program)}  ${name}\n`;
    network.mirror.files.set(`${release}/${name}`, program).set(`${release}/sha256sum-${ARCH}.txt`, sums);
  }

  beforeAll(async () => {
    network = await startNetwork();
    [first, second, agent] = [await network.addHost(), await network.addHost(), await network.addHost()];
    publish("1.33.4");
  });
  afterAll(() => network?.stop());

  test("create refuses another's k3s, and leaves the host unmarked", async () => {
    first.write(`${TLS}/server-ca.crt`, "theirs");
    const { failures } = await run("create", [[first, "master"]]);
    expect(failures).toMatchObject([{ host: first.ip, task: "Check that the host has no other k3s" }]);
    expect([first.read(`${TLS}/server-ca.crt`), first.has("/etc/chandler")]).toEqual(["theirs", false]);
    first.remove("/var/lib/rancher");
  });

  test("a first master that failed to make the cluster can leave, with no other to ask", async () => {
    first.write("/run/failing", "start k3s\n");
    expect((await run("create", [[first, "master"]])).failures).toMatchObject([{ task: "Start k3s" }]);
    first.remove("/run/failing");
    expect((await run("remove", [[first, "master"]])).failures).toEqual([]);
    expect([first.has("/etc/chandler"), first.has(CONFIG)]).toEqual([false, false]);
    first.calls();
  });

  test("create starts a server whose authority has the token's hash, once", async () => {
    const { failures, log } = await run("create", [[first, "master"]]);
    expect([failures, callsOf(first)]).toEqual([[], ["systemctl enable k3s", "systemctl start k3s", READY]]);
    const { token } = yaml(first.read(CONFIG));
    expect(token.slice(0, 67)).toBe(`K10${sha256(first.read(`${TLS}/server-ca.crt`))}`);
    expect(log).not.toMatch(/K10|PRIVATE KEY/);
    expect(yaml(first.read(`${CONFIG}.d/interface.yaml`))).toEqual({ "flannel-iface": "eth0" });
    expect(first.read("/etc/systemd/system/k3s.service")).toContain("\nExecStart=/usr/local/bin/k3s server\n");
    expect(await run("create", [[first, "master"]])).toMatchObject({ failures: [], changed: 0 });
    expect(callsOf(first)).toEqual([READY]);
  });

  test("join starts no agent after a server has failed, and goes on when run again", async () => {
    const targets = [
      [agent, "node"],
      [second, "master"],
    ];
    second.write("/run/failing", "start k3s\n");
    const { failures } = await run("join", targets, onFirst());
    expect(failures).toMatchObject([{ host: second.ip, task: "Start k3s" }]);
    expect([second.has("/etc/chandler/version"), agent.has("/etc/chandler")]).toEqual([false, false]);
    second.remove("/run/failing");
    second.calls();
    expect((await run("join", targets, onFirst())).failures).toEqual([]);
    expect([second, agent, first].map(callsOf)).toEqual([
      ["systemctl start k3s", READY],
      ["systemctl enable k3s-agent", "systemctl start k3s-agent"],
      [],
    ]);
    expect(await run("join", targets, onFirst())).toMatchObject({ failures: [], changed: 0 });
  });

  test("upgrade takes only a program with the right checksum, and restarts even if it was there", async () => {
    const upgrade = () => run("upgrade", [[agent, "node"]], { version: "1.34.3" });
    publish("1.34.3", sha256("another"));
    expect((await upgrade()).failures).toMatchObject([
      { task: "Download k3s", message: expect.stringContaining("checksum") },
    ]);
    expect([agent.read("/usr/local/bin/k3s"), callsOf(agent)]).toEqual([expect.stringContaining("1.33.4"), []]);
    publish("1.34.3");
    agent.write("/usr/local/bin/k3s", standIn(`# 1.34.3\n${KUBECTL}`), 0o755);
    expect((await upgrade()).failures).toEqual([]);
    expect([callsOf(agent), agent.read("/etc/chandler/version")]).toEqual([
      ["systemctl restart k3s-agent"],
      "1.34.3\n",
    ]);
    expect(await upgrade()).toMatchObject({ failures: [], changed: 0 });
    expect(await run("upgrade", [[agent, "node"]], { version: "1.35.0" })).toMatchObject({
      failures: [{ task: "Check the cgroups" }],
      changed: 0,
    });
  });

  test("rejoin keeps the node's password, and deletes nothing while a volume stays mounted", async () => {
    const volume = "/var/lib/kubelet/pods/a/volumes/my data";
    for (const file of ["/etc/rancher/node/password", `${volume}/file`]) agent.write(file, "kept");
    const filesystems = ["/", "/var/lib/kubelet-other/a", volume, `${volume}/inner`].map((target) => ({ target }));
    agent.standIn("findmnt", `echo '${JSON.stringify({ filesystems })}'`);
    agent.standIn("umount");
    agent.write("/run/failing", "data$\n");
    expect((await run("rejoin", [[agent, "node"]], onFirst())).failures).toMatchObject([
      { task: "Unmount the pods' volumes" },
    ]);
    expect(agent.has(`${volume}/file`)).toBe(true);
    expect(callsOf(agent).filter((call) => call.startsWith("umount"))).toEqual([
      `umount --lazy ${volume}/inner`,
      `umount --lazy ${volume}`,
    ]);
    agent.remove("/run/failing");
    expect((await run("rejoin", [[agent, "node"]], onFirst())).failures).toEqual([]);
    expect([agent.has(volume), agent.read("/etc/rancher/node/password"), callsOf(agent).at(-1)]).toEqual([
      false,
      "kept",
      "systemctl start k3s-agent",
    ]);
  });

  test("a master stays whole if it cannot leave etcd, and a dead one is not taken out to rejoin", async () => {
    second.calls();
    expect((await run("remove", [[second, "master"]])).failures).toMatchObject([
      { task: "Check that another server stays" },
    ]);
    first.write("/run/failing", "annotate\n");
    const { failures } = await run("remove", [[second, "master"]], onFirst());
    expect(failures).toMatchObject([{ host: second.ip, task: "Ask k3s to remove the etcd member" }]);
    expect([callsOf(second), second.has(CONFIG)]).toEqual([[], true]);
    first.remove("/run/failing");
    first.calls();
    const dead = { ip: await network.addAddress(), name: "dead" };
    expect((await run("rejoin", [[dead, "master"]], onFirst())).failures).toMatchObject([{ host: dead.ip }]);
    expect(callsOf(first)).toEqual([]);
  });

  test("remove takes masters out of etcd, dead ones too, and then wipes them", async () => {
    const dead = { ip: await network.addAddress(), name: "dead" };
    const remove = () =>
      run(
        "remove",
        [
          [second, "master"],
          [dead, "master"],
        ],
        onFirst(),
      );
    expect(await remove()).toMatchObject({ failures: [], unreached: [dead.ip] });
    expect(
      callsOf(first)
        .filter((call) => call.includes("annotate"))
        .sort(),
    ).toEqual(
      [dead, second].map(
        ({ name }) =>
          `k3s kubectl --request-timeout=10s annotate node ${name} --overwrite etcd.k3s.cattle.io/remove=true`,
      ),
    );
    expect(callsOf(second)).toEqual(
      ["disable k3s", "stop k3s", "stop kubepods.slice", "kill --signal=SIGKILL k3s"].map(
        (call) => `systemctl ${call}`,
      ),
    );
    const places = [
      "/etc/chandler",
      "/etc/rancher/k3s",
      "/var/lib/rancher/k3s",
      "/usr/local/bin/k3s",
      "/run/systemd/system/k3s.service.d",
    ];
    expect(places.filter(second.has)).toEqual([]);
    expect(await remove()).toMatchObject({ failures: [], changed: 0 });
  });

  test("delete wipes this cluster's hosts, and no other", async () => {
    second.write(CONFIG, "theirs");
    expect(
      (
        await run("delete", [
          [first, "master"],
          [second, "master"],
          [agent, "node"],
        ])
      ).failures,
    ).toEqual([]);
    expect([first, second, agent].map((host) => host.has(CONFIG))).toEqual([false, true, false]);
    expect(agent.has("/etc/rancher/node")).toBe(false);
  });
});
