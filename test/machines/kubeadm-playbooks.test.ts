// Real Ansible over real sshd, with stand-ins for kubeadm, etcd and systemd: what is called, and in which order.
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { canMakeHosts, startNetwork } from "../support/hosts.ts";
import { CLUSTER_ID, as, requestFor, runRequest } from "../support/jobs.ts";
import { programAt, publishKubeadm } from "../support/kubeadm-stand-in.ts";
import { longTest } from "../support/long.ts";
import { sha256 } from "../support/mirror.ts";
import { actions } from "../support/stand-ins.ts";

const CONFIG = "--config=/etc/chandler/kubeadm.yaml";
const ADDONS = "addon/coredns,addon/kube-proxy";
const JOIN = `kubeadm join ${CONFIG}`;
const RESET =
  "kubeadm reset --force --cri-socket=unix:///run/containerd/containerd.sock --skip-phases=remove-etcd-member";
const files = [{ path: "/etc/chandler/kubeadm.yaml", content: "kind: Some\n" }];
const masterFiles = [...files, { path: "/etc/kubernetes/pki/ca.key", content: "key\n" }];

(canMakeHosts() ? describe : describe.skip)("the playbooks of kubeadm and etcd", () => {
  let network;
  beforeAll(async () => {
    network = await startNetwork();
    publishKubeadm(network.mirror);
  });
  afterAll(() => network?.stop());

  const run = (operation, playbooks, targets, options) =>
    runRequest(
      requestFor(
        network,
        operation,
        playbooks.split(" ").map((name) => `${name}.yml`),
        targets,
        options,
      ),
    );
  const newHost = async (vars) => as(await network.addHost(), { files, ...vars });
  const newMaster = (vars) => newHost({ role: "master", files: masterFiles, ...vars });
  const did = (host) => actions(host.calls());
  const ran = (host) => did(host).filter((call) => /^kube/.test(call));
  const unchanged = { outcome: "Succeeded", changed: 0 };
  /** As a finished join leaves it. */
  function joined(host) {
    host.write("/etc/chandler/cluster", `${CLUSTER_ID}\n`);
    host.write("/etc/chandler/version", "1.33.4\n");
    for (const file of ["/etc/systemd/system/kubelet.service", "/etc/kubernetes/kubelet.conf"]) host.write(file, "");
    host.write("/run/units/kubelet.active", "");
    for (const name of ["kubeadm", "kubelet", "kubectl"]) {
      host.write(`/usr/local/bin/${name}`, network.mirror.files.get(programAt("1.33.4", name)), 0o755);
    }
    return host;
  }
  async function controlWith(...members) {
    const control = joined(await newMaster());
    const lines = members.map(({ ip }, index) => `a${index}, started, , https://${ip}:2380, , false\n`);
    control.write("/run/members", lines.join(""));
    return control;
  }
  const etcdctlCalls = (control) => ran(control).map((call) => call.replace(/.* exec (\S+) -- .*\.key/, "$1"));

  test("a host with another cluster's mark is not joined", async () => {
    const host = await newHost();
    host.write("/etc/chandler/cluster", `${CLUSTER_ID}-2\n`);
    const before = await host.changes();
    const { failures } = await run("join", "kubeadm-join", [host]);
    expect(failures).toMatchObject([{ host: host.ip, task: "Check that the host is in no other cluster" }]);
    expect([await host.changes(), host.calls()]).toEqual([before, []]);
  });

  longTest("create readies the host, finishes a failed init without a reset, and then changes nothing", async () => {
    const host = await newMaster();
    const create = () => run("create", "kubeadm-create", [host], { vars: { image_registry: "registry.example/k8s" } });
    host.write("/run/half-way", "");
    const message = "exit status 1: error execution phase wait";
    expect((await create()).failures).toEqual([{ host: host.ip, task: "Run kubeadm init", message }]);
    expect(did(host)).toEqual([
      "apt-get update",
      "apt-get install --yes -o DPkg::Lock::Timeout=300 containerd conntrack iptables",
      "systemctl mask swap.target",
      "modprobe --all overlay br_netfilter",
      "sysctl --load=/etc/sysctl.d/99-zz-chandler.conf",
      "swapoff --all",
      "systemctl enable containerd",
      "systemctl start containerd",
      "systemctl daemon-reload",
      "systemctl enable kubelet",
      `kubeadm init ${CONFIG} --skip-token-print --skip-phases=${ADDONS}`,
    ]);
    expect(host.read("/etc/containerd/config.toml")).toContain('sandbox_image = "registry.example/k8s/pause:3.10"');
    expect(host.read("/etc/sysctl.d/99-zz-chandler.conf")).toMatch(/^net.ipv4.ip_forward=1\n/);
    expect(host.read("/etc/fstab")).toBe("# /swapfile none swap sw 0 0\n");
    expect(await host.run("stat -c '%a %U' /etc/kubernetes/pki/ca.key")).toBe("600 root");
    expect([host.has("/opt/cni/bin/bridge"), host.has("/etc/chandler/version")]).toEqual([true, false]);

    expect((await create()).failures).toEqual([]);
    expect(ran(host)).toEqual([`kubeadm init ${CONFIG} --skip-token-print --skip-phases=preflight,${ADDONS}`]);
    expect(host.read("/etc/chandler/version")).toBe("1.33.4\n");
    expect([await create(), did(host)]).toMatchObject([unchanged, []]);
  });

  longTest("masters join one at a time and before nodes, and a half-finished join is undone first", async () => {
    const hosts = [await newHost(), await newMaster(), await newMaster()];
    const [, first, second] = hosts;
    const control = await controlWith(first, second, { ip: `${second.ip}0` });
    const join = (control) => run("join", "kubeadm-join", hosts, { control });
    second.write("/run/half-way", "");
    expect((await join(control)).failures).toMatchObject([{ host: second.ip, task: "Run kubeadm join" }]);
    expect([...hosts, control].map(ran)).toEqual([[], [JOIN], [JOIN], []]);
    expect(BigInt(second.read("/run/began"))).toBeGreaterThan(BigInt(first.read("/run/ended")));

    expect((await join()).failures).toMatchObject([{ host: second.ip, task: "Check that another master is up" }]);
    expect(hosts.map(ran)).toEqual([[], [], []]);

    expect((await join(control)).failures).toEqual([]);
    expect(etcdctlCalls(control)).toEqual([
      `etcd-${control.name} member list`,
      `etcd-${control.name} member remove a1`,
    ]);
    expect(hosts.map(ran)).toEqual([[JOIN], [], [expect.stringContaining(`get node/${second.name}`), RESET, JOIN]]);
    expect(second.has("/etc/kubernetes/pki/ca.key")).toBe(true);
    expect([await join(control), ...hosts.map(did)]).toMatchObject([unchanged, [], [], []]);
  });

  longTest("a hosted cluster's node has joined only once the Job reaches its kubelet", async () => {
    const hosts = [await newHost(), await newHost()];
    const [open, closed] = hosts;
    const listen = `import os, socket, time; s = socket.create_server(("${open.ip}", 10250)); os.fork() or time.sleep(600)`;
    await open.run(`python3 -c '${listen}' >/dev/null 2>&1`);
    const { failures } = await run("join", "kubeadm-join", hosts, { vars: { hosted: true, reach_timeout: 2 } });
    expect(failures).toMatchObject([{ host: closed.ip, message: expect.stringContaining(`reach ${closed.ip}:10250`) }]);
    expect(hosts.map((host) => host.has("/etc/chandler/version"))).toEqual([true, false]);
  });

  longTest("an upgrade leaves the addons alone, and moves the kubelet only after kubeadm has succeeded", async () => {
    const [leader, master, node] = [await newMaster(), await newMaster(), await newHost()].map(joined);
    const upgrade = (targets, vars) =>
      run("upgrade", "kubeadm-upgrade", targets, { vars: { kube_version: "1.34.3", ...vars } });
    leader.write("/run/failing", "^kubeadm upgrade\n");
    expect((await upgrade([leader], { upgrade_leader: true })).outcome).toBe("Failed");
    expect([leader.read("/usr/local/bin/kubelet"), did(leader).length]).toEqual([expect.stringContaining("1.33.4"), 1]);
    leader.remove("/run/failing");

    expect((await upgrade([leader], { upgrade_leader: true })).failures).toEqual([]);
    expect((await upgrade([master, node])).failures).toEqual([]);
    const ignored = ["CoreDNSUnsupportedPlugins,CoreDNSMigration", "CreateJob"]
      .map((checks) => `--ignore-preflight-errors=${checks}`)
      .join(" ");
    expect([leader, master, node].map(did)).toEqual(
      [`apply v1.34.3 --yes --skip-phases=${ADDONS} ${ignored}`, `node --skip-phases=${ADDONS}`, "node"].map((args) => [
        `kubeadm upgrade ${args}`,
        "systemctl restart kubelet",
      ]),
    );
    expect(node.read("/usr/local/bin/kubelet")).toContain("1.34.3");
    expect([await upgrade([master, node]), did(master)]).toMatchObject([unchanged, []]);
    const { failures } = await upgrade([master], { kube_version: "1.31.9" });
    expect(failures).toMatchObject([{ message: expect.stringContaining("would replace CoreDNS") }]);

    const before = await node.changes();
    const refused = await upgrade([node], { kube_version: "1.35.0" });
    expect(refused.failures).toMatchObject([{ host: node.ip, message: expect.stringContaining("needs cgroups v2") }]);
    expect(await node.changes()).toEqual(before);
  });

  longTest("a download that does not match its checksum is not installed", async () => {
    const host = joined(await newHost());
    const path = programAt("1.34.9", "kubeadm");
    network.mirror.files.set(path, "cut short").set(`${path}.sha256`, sha256("whole"));
    const { failures } = await run("upgrade", "kubeadm-upgrade", [host], { vars: { kube_version: "1.34.9" } });
    expect(failures).toMatchObject([{ host: host.ip, message: expect.stringContaining("checksum") }]);
    expect([host.read("/usr/local/bin/kubeadm"), did(host)]).toEqual([expect.stringContaining("1.33.4"), []]);
  });

  longTest("remove takes a live and a dead master out of etcd, and leaves another cluster's host alone", async () => {
    const [master, foreign] = [await newMaster(), await newHost()].map(joined);
    foreign.write("/etc/chandler/cluster", "another\n");
    const dead = as({ ip: await network.addAddress() }, { role: "master" });
    const [control, before] = [await controlWith(master, dead), await foreign.changes()];
    const remove = (control) => run("remove", "kubeadm-remove", [master, dead, foreign], { control });
    expect((await remove()).failures).toMatchObject([{ host: master.ip, task: "Check that another master is up" }]);

    expect(await remove(control)).toMatchObject({ failures: [], unreached: [dead.ip] });
    expect(
      ran(control)
        .flatMap((call) => call.match(/remove \w+$/) ?? [])
        .sort(),
    ).toEqual(["remove a0", "remove a1"]);
    expect(did(master)).toEqual([RESET, "systemctl stop kubelet", "systemctl daemon-reload"]);
    expect(["/etc/chandler", "/etc/kubernetes", "/usr/local/bin/kubelet"].filter(master.has)).toEqual([]);
    expect([await foreign.changes(), foreign.calls()]).toEqual([before, []]);
    control.write("/run/members", "");
    expect(await remove(control)).toMatchObject(unchanged);
  });

  longTest("a rejoin resets and joins, unless a target does not answer", async () => {
    const [master, dead] = [joined(await newMaster()), { ip: await network.addAddress() }];
    const control = await controlWith(master);
    const rejoin = (...targets) => run("rejoin", "kubeadm-remove kubeadm-join", targets, { control });
    expect(await rejoin(master, dead)).toMatchObject({ failures: [{ host: dead.ip }], changed: 0 });
    expect([did(master), did(control)]).toEqual([[], []]);
    expect((await rejoin(master)).failures).toEqual([]);
    expect([ran(master), ran(control).length, master.read("/etc/chandler/version")]).toEqual([
      [RESET, JOIN],
      2,
      "1.33.4\n",
    ]);
  });

  longTest("a separate etcd starts once, outlives its host's node, and is deleted past a dead host", async () => {
    const etcd = {
      is_etcd: true,
      etcd_files: [{ path: "/etc/chandler/etcd/config.yaml", content: '{"name": "a"}\n' }],
    };
    const hosts = [await newHost({ ...etcd, role: "etcd", installer: "" }), await newHost(etcd)];
    const [alone, shared] = hosts;
    const vars = { separate_etcd: true };
    await alone.run("mkdir /opt/packages && mv /usr/bin/tar /usr/bin/gzip /opt/packages");
    expect((await run("create", "etcd-create", hosts, { vars })).failures).toEqual([]);
    expect(did(alone)).toEqual([
      "apt-get update",
      "apt-get install --yes -o DPkg::Lock::Timeout=300 tar gzip",
      "systemctl daemon-reload",
      "systemctl enable chandler-etcd",
      "systemctl start chandler-etcd",
      expect.stringMatching(`^etcdctl --endpoints=https://${alone.ip}:2379 .* endpoint health$`),
    ]);
    expect(alone.has(/^ExecStart=(\S+)/m.exec(alone.read("/etc/systemd/system/chandler-etcd.service"))[1])).toBe(true);
    expect(alone.read("/etc/chandler/etcd/config.yaml")).toBe('{"name": "a"}\n');
    expect(await run("create", "etcd-create", hosts, { vars })).toMatchObject(unchanged);

    expect((await run("remove", "kubeadm-remove", [joined(shared)], { vars })).failures).toEqual([]);
    expect(await shared.run("ls /etc/chandler")).toBe("cluster\netcd");

    const dead = as({ ip: await network.addAddress() }, etcd);
    alone.write("/var/lib/chandler-etcd/db", "");
    const { failures } = await run("delete", "kubeadm-remove etcd-remove", [...hosts, dead], { vars });
    expect(failures).toMatchObject([{ host: dead.ip, task: "Reach the host" }]);
    expect(did(alone)).toContain("systemctl stop chandler-etcd");
    expect(hosts.flatMap((host) => ["/etc/chandler", "/var/lib/chandler-etcd"].filter(host.has))).toEqual([]);
  });
});
