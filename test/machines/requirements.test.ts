// What a host must have, by installer and version. Stand-ins give the versions of its kernel, Python and containerd.
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { LONG } from "../support/cli.ts";
import { canMakeHosts, startNetwork } from "../support/hosts.ts";
import { as, requestFor, runRequest } from "../support/jobs.ts";

(LONG && canMakeHosts() ? describe : describe.skip)("a host's requirements", () => {
  let network;
  beforeAll(async () => void (network = await startNetwork()));
  afterAll(() => network?.stop());

  const prints = (host, program, line) => host.write(`/usr/local/bin/${program}`, `#!/bin/sh\necho '${line}'\n`, 0o755);
  const play = (hosts, tasks) => {
    const environment = { PATH: "{{ program_folders | join(':') }}" };
    return runRequest(requestFor(network, "join", ["test.yml"], hosts), {
      "test.yml": JSON.stringify([{ hosts: "targets", vars_files: ["vars.yml"], environment, tasks }]),
    });
  };

  test("the precheck names an old or missing Python, and a missing iproute2", async () => {
    const hosts = await Promise.all([1, 2, 3].map(() => network.addHost()));
    const [old, none, bare] = hosts;
    for (const host of [old, none]) await host.run("rm /usr/bin/python3*");
    old.write("/usr/bin/python3", "#!/bin/sh\necho Python 3.6.8\n", 0o755);
    await bare.run("rm /usr/bin/ss");
    const { failures } = await runRequest(requestFor(network, "precheck", ["precheck.yml"], hosts));
    expect(Object.fromEntries(failures.map(({ host, message }) => [host, message]))).toEqual({
      [old.ip]: expect.stringContaining("has Python 3.6.8, and Ansible needs 3.9"),
      [none.ip]: expect.stringContaining("has no Python 3,"),
      [bare.ip]: expect.stringContaining("Install iproute2"),
    });
  });

  test("the kernel, the cgroups and containerd must suit the installer and the version", async () => {
    const RHEL_8 = { kernel: "4.18.0-553.el8_10.x86_64", controllers: "" };
    const cases = [
      ["kubeadm", "1.31.4", RHEL_8],
      ["kubeadm", "1.32.3", RHEL_8, "Linux 4.19 or later is needed by kubeadm 1.32.3."],
      ["kubeadm", "1.33.4", RHEL_8, "Linux 4.19 or later"],
      ["kubeadm", "1.34.3", RHEL_8],
      ["kubeadm", "1.35.0", RHEL_8, "needs cgroups v2"],
      ["k3s", "1.33.4", { ...RHEL_8, containerd: "1.4.13~ds1" }],
      ["k3s", "1.33.4", { kernel: "3.10.0-1160.el7" }, "Linux 4.18 or later is needed."],
      ["k3s", "1.33.4", { controllers: "cpuset cpu io pids" }, "cgroup_enable=memory"],
      ["kubeedge", "1.33.4", { containerd: "1.4.13~ds1" }, "containerd 1.4.13, and its kubelet needs 1.6.0"],
      ["kubeadm", "1.37.0", { containerd: "1.6.20~ds1" }],
      ["kubeadm", "1.38.0", { containerd: "v1.7.28" }, "needs 2.0.0"],
      ["kubeadm", "1.38.0", { containerd: "v2.2.0" }],
    ];
    const [hosts, expected] = [[], {}];
    for (const [installer, kube_version, system, fault] of cases) {
      const { kernel = "6.1.0-18-amd64", controllers = "cpuset cpu io memory pids", containerd } = system;
      const host = await network.addHost();
      prints(host, "uname", `Linux ${kernel}`);
      if (controllers) host.write("/sys/fs/cgroup/cgroup.controllers", `${controllers}\n`);
      if (containerd)
        prints(host, "containerd", `containerd github.com/containerd/containerd/v2 ${containerd} 1c4457e`);
      hosts.push(as(host, { installer, own_version: kube_version }));
      if (fault) expected[host.ip] = expect.stringContaining(fault);
    }
    const { failures } = await play(hosts, [
      { import_tasks: "tasks-suitable.yml", vars: { kube_version: "{{ own_version }}" } },
    ]);
    expect(Object.fromEntries(failures.map(({ host, message }) => [host, message]))).toEqual(expected);
  });

  test("missing programs come from the packages of either family, with the CAs for a download", async () => {
    const managers = ["apt", "dnf"];
    const hosts = await Promise.all(managers.map(async (manager) => as(await network.addHost(), { manager })));
    for (const host of hosts) {
      await host.run("rm -f /usr/*bin/sysctl /usr/*bin/swapoff /usr/*bin/losetup /usr/*bin/update-ca-*");
      host.standIn("dnf");
    }
    const needed = ["tar", "conntrack", "sysctl", "swapoff", "losetup"];
    const vars = { needed, download_prefix: "https://" };
    const { failures } = await play(hosts, [
      { set_fact: { ansible_facts: { pkg_mgr: "{{ manager }}" } } },
      { include_tasks: "tasks-programs.yml", vars },
    ]);
    expect([failures, ...hosts.map((host) => host.calls().at(-1))]).toEqual([
      [],
      "apt-get install --yes -o DPkg::Lock::Timeout=300 conntrack procps mount ca-certificates",
      "dnf install --assumeyes conntrack-tools procps-ng util-linux ca-certificates",
    ]);
  });

  test("containerd's pause image is the one that kubeadm lists", async () => {
    const versions = { "1.33.4": "3.10", "1.34.3": "3.10.1", "1.35.7": "3.10.1", "1.36.3": "3.10.2" };
    const tasks = Object.keys(versions).map((kube_version, index) => ({
      set_stats: { per_host: true, aggregate: false, data: { [`v${index}`]: "pause:{{ pause_version }}" } },
      vars: { kube_version },
    }));
    const host = await network.addHost();
    const { results } = await play([host], tasks);
    expect(Object.values(results[host.ip])).toEqual(Object.values(versions).map((tag) => `pause:${tag}`));
  });
});
