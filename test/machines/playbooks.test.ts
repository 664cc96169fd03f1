import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { execa } from "execa";
import fc from "fast-check";
import { LONG } from "../support/cli.ts";
import { testWith } from "../support/debian.ts";
import { canMakeHosts, startNetwork } from "../support/hosts.ts";
import { CLUSTER_ID, PLAYBOOKS, as, requestFor, runRequest } from "../support/jobs.ts";
import { longDescribe, longTest } from "../support/long.ts";
import { actions } from "../support/stand-ins.ts";

const testWithAnsible = testWith("ansible-playbook", "ansible-core");
const playOn = (hosts, ...tasks) => ({ "test.yml": JSON.stringify([{ hosts, vars_files: ["vars.yml"], tasks }]) });

testWithAnsible("every playbook is in the package, and passes Ansible's syntax check", async () => {
  const files = readdirSync(PLAYBOOKS);
  const listed = readFileSync(`${PLAYBOOKS}/../kustomization.yaml`, "utf8").match(/(?<=- playbooks\/)\S+/g);
  expect(listed.sort()).toEqual(files.sort());

  const playbooks = files.filter((file) => /^ {2}hosts:/m.test(readFileSync(`${PLAYBOOKS}/${file}`, "utf8")));
  const options = { cwd: PLAYBOOKS, stdin: "ignore", env: { LC_ALL: "C.UTF-8", PYTHONDONTWRITEBYTECODE: "1" } };
  const { stdout, stderr } = await execa("ansible-playbook", ["-i", "a,", "--syntax-check", ...playbooks], options);
  expect(stdout).toContain("playbook: kubeadm-create.yml");
  expect(stderr).toBe("");
});

testWithAnsible("any text reaches a play on localhost as that text, and results are not redacted", async () => {
  const words = ["{{ 6 * 7 }}", "{% if", "{#", "#jinja2:", "[1]", '{"a": 1}', "True", "no", "null", "~", "=", "<<"];
  words.push("1", "0x1f", "1:30", "1e3", ".inf", "2020-01-01", "!", "*", "'", '"', "\\", "\n", " ", "\u2028", "\x85");
  const unit = fc.oneof(fc.constantFrom(...words), fc.string({ unit: "binary", maxLength: 2 }));
  const texts = ["", ...words, ...fc.sample(fc.string({ unit, maxLength: 4 }), { seed: 1, numRuns: 500 })];
  const data = { all: "{{ given | to_json }}", secret: "{{ secret }}" };
  const report = await runRequest(
    {
      playbooks: ["test.yml"],
      vars: { given: { texts, others: [1, true, {}], absent: undefined }, secret: "hidden-value" },
      secrets: ["hidden-value"],
    },
    playOn("localhost", { set_stats: { per_host: true, data } }, { debug: { var: "secret" } }),
  );
  expect(report.failures).toEqual([]);
  expect(JSON.parse(report.results.localhost.all)).toEqual({ texts, others: [1, true, {}] });
  expect(report.results.localhost.secret).toBe("hidden-value");
  expect(report.log).toContain('"secret": "***"');
});

(canMakeHosts() ? longDescribe : describe.skip)("over real sshd", () => {
  let network, one, two;
  beforeAll(async () => {
    network = await startNetwork();
    [one, two] = await Promise.all([network.addHost("One.example"), network.addHost("localhost")]);
  });
  afterAll(() => network?.stop());
  const ping = playOn("targets", { name: "Answer", ping: {} });
  const withLogin = (login, ...hosts) => ({
    ...requestFor(network, "join", ["test.yml"], hosts),
    login: { ...network.login, ...login },
  });

  test("the precheck changes nothing, names each fault's host and task, and records the hosts' keys", async () => {
    const silent = { ip: await network.addAddress() };
    two.write("/etc/chandler/cluster", "another\n");
    const before = [await one.changes(), await two.changes()];
    const targets = [one, two, silent];
    const report = await runRequest(
      requestFor(network, "precheck", ["precheck.yml"], targets, { vars: { hosted: true } }),
    );

    expect(report.outcome).toBe("Failed");
    expect(report.failures).toEqual([
      { host: silent.ip, task: "Log in, become root and run Python", message: expect.stringContaining("refused") },
      { host: two.ip, task: "Check that the host is in no other cluster", message: expect.stringContaining("another") },
      { host: two.ip, task: "Check the host's name", message: expect.stringContaining("localhost cannot name a Node") },
    ]);
    expect(report.results[one.ip]).toEqual({ node: "one.example", machine: expect.stringMatching(/^\w{12}$/) });
    expect(report.results[two.ip].machine).not.toBe(report.results[one.ip].machine);
    expect(report.knownHosts.split(/^/m).sort()).toEqual([one.knownHosts, two.knownHosts].sort());
    expect([await one.changes(), await two.changes(), report.changed]).toEqual([...before, 0]);
  });

  test("a host whose key has changed is refused, and so is one that pinned keys lack", async () => {
    const knownHosts = two.knownHosts.replace(two.ip, one.ip);
    const [changed, pinned] = await Promise.all([
      runRequest(withLogin({ knownHosts }, one), ping),
      runRequest(withLogin({ knownHosts: one.knownHosts, pinned: true }, one, two), ping),
    ]);
    const refusal = (host, why) => [{ host: host.ip, task: "Answer", message: expect.stringContaining(why) }];
    expect(changed).toMatchObject({ failures: refusal(one, "has changed"), knownHosts });
    expect(pinned).toMatchObject({ failures: refusal(two, "host key is known"), knownHosts: one.knownHosts });
  });

  longTest("a failed login names its cause, even if ssh is slow to end", async () => {
    const [folder, { PATH }] = [mkdtempSync(join(tmpdir(), "chandler-ssh-")), process.env];
    // As on a busy node, where its input closes well before it is seen to have ended.
    const slow = '#!/bin/sh\nexec </dev/null\n/usr/bin/ssh "$@"\nstatus=$?\nsleep 0.2\nexit $status\n';
    writeFileSync(join(folder, "ssh"), slow, { mode: 0o755 });
    const silent = { ip: await network.addAddress() };
    process.env.PATH = `${folder}:${PATH}`;
    const { failures } = await runRequest(withLogin({}, silent), ping).finally(() => {
      process.env.PATH = PATH;
      rmSync(folder, { recursive: true });
    });
    expect(failures).toEqual([{ host: silent.ip, task: "Answer", message: expect.stringContaining("refused") }]);
  });

  test("Jinja, JSON and shell in files stay text, and a failure holds the end of stderr but no secret", async () => {
    const files = ["{{ 6 * 7 }} $(touch /tmp/ran) $HOME\n", '{"a": [1]}\n'].map((content, index) => ({
      path: `/tmp/files/${index}`,
      content,
    }));
    one.standIn("noisy", "seq 100 >&2; echo 'token abc.def is wrong' >&2; exit 3");
    const report = await runRequest(
      { ...withLogin({}, as(one, { files })), secrets: ["abc.def"] },
      playOn("targets", { import_tasks: "tasks-files.yml" }, { name: "Make noise", command: "noisy" }),
    );
    expect(files.map(({ path }) => ({ path, content: one.read(path) }))).toEqual(files);
    expect(one.has("/tmp/ran")).toBe(false);
    const message = expect.stringMatching(/^exit status 3: 94\n.*token \*\*\* is wrong$/s);
    expect(report.failures).toEqual([{ host: one.ip, task: "Make noise", message }]);
    expect(report.log).not.toMatch(/abc\.def|touch/);
  });

  longTest("the precheck passes a master, gives our host's version, and finds each other fault", async () => {
    const [master, ours, bad] = await Promise.all([1, 2, 3].map(() => network.addHost()));
    ours.write("/etc/chandler/cluster", `${CLUSTER_ID}\n`);
    ours.write("/etc/chandler/version", "1.32.3\n");
    for (const host of [ours, bad]) host.write("/usr/local/bin/k3s", "");
    const check = (targets, vars) => runRequest(requestFor(network, "precheck", ["precheck.yml"], targets, { vars }));
    const passed = await check([as(master, { role: "master" }), ours]);
    expect(passed).toMatchObject({ outcome: "Succeeded", results: { [ours.ip]: { version: "1.32.3" } } });

    bad.remove("/run/systemd");
    const scripts = {
      ip: `echo "2: eth0 inet ${bad.ip}0/24"`,
      ss: "echo 'LISTEN 0 9 *:10250 *:*'; echo 'LISTEN 0 9 [::]:16443 [::]:*'",
      date: 'echo "$((${1#* } - 600)) ${1#* }"',
      grep: "echo 'processor : 0'; echo 'MemTotal:  1048576 kB'",
    };
    for (const [name, script] of Object.entries(scripts)) {
      bad.write(`/usr/local/bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
    }
    const vars = { hosted: true, api_port: 1, api_host: bad.ip, reach_timeout: 1, kube_version: "1.35.0" };
    const { failures } = await check([as(bad, { role: "master" })], vars);
    expect(failures.map(({ message }) => message)).toEqual(
      [
        "not run by systemd",
        "needs cgroups v2",
        `No interface of the host has ${bad.ip}.`,
        "the host has 1 and 1024 MB",
        "has /usr/local/bin/k3s from another",
        "listens on port 10250.",
        "600 seconds off",
        `cannot reach the API server at ${bad.ip}:1`,
      ].map((part) => expect.stringContaining(part)),
    );
  });

  (LONG ? testWith("sudo") : test.skip)("an account logs in with its password, which sudo gets too", async () => {
    const [host, password] = [await network.addHost(), `{{ 1 }} "it's" $é`];
    await host.run("useradd --create-home deploy && chpasswd --crypt-method SHA512", `deploy:${password}\n`);
    host.write("/etc/sudoers.d/deploy", "deploy ALL=(ALL) ALL\n", 0o440);
    const play = playOn(
      "targets",
      { name: "Write", copy: { dest: "/root/x", content: "x" } },
      { debug: { var: "ansible_password" } },
    );
    const logIn = (password) => runRequest(withLogin({ user: "deploy", privateKey: undefined, password }, host), play);

    const refused = [{ host: host.ip, task: "Write", message: expect.stringContaining("Permission denied") }];
    expect((await logIn("another-password")).failures).toEqual(refused);
    host.write("/home/deploy/.ssh/authorized_keys", host.read("/root/.ssh/authorized_keys"));
    const withKey = await runRequest(withLogin({ user: "deploy", password: "another-password" }, host), play);
    expect(withKey.failures).toEqual([{ ...refused[0], message: expect.stringContaining("Incorrect sudo password") }]);
    const report = await logIn(`${password}\n`);
    expect([report.failures, host.read("/root/x")]).toEqual([[], "x"]);
    expect(report.log).not.toContain("it's");
    const precheck = {
      ...withLogin({ user: "deploy", privateKey: undefined, password }, host),
      playbooks: ["precheck.yml"],
    };
    expect((await runRequest(precheck)).failures).toEqual([]);
  });

  longTest(
    "a rescued failure does not count, and a playbook that does not parse is the Job's own failure",
    async () => {
      const rescued = playOn("targets", { block: [{ fail: {} }], rescue: [{ ping: {} }] });
      expect(await runRequest(withLogin({}, one), rescued)).toMatchObject({ outcome: "Succeeded", failures: [] });
      const { failures } = await runRequest(withLogin({}, one), playOn("targets", { no_such_module: {} }));
      expect(failures).toEqual([{ message: expect.stringMatching(/^ansible-playbook ended with .*no_such_module/) }]);
    },
  );

  longTest(
    "a restart takes each installer's services, and a reboot waits for a new boot, on our hosts alone",
    async () => {
      const services = [["containerd", "kubelet"], ["k3s"], ["k3s-agent"], ["containerd", "edgecore"]];
      const kinds = [{}, { installer: "k3s", role: "master" }, { installer: "k3s" }, { installer: "kubeedge" }];
      const hosts = await Promise.all(kinds.map(async (kind) => as(await network.addHost(), kind)));
      for (const [index, host] of hosts.entries()) {
        host.write("/etc/chandler/cluster", `${CLUSTER_ID}\n`);
        for (const name of services[index]) host.standIn(name);
        for (const name of services[index]) host.write(`/run/units/${name}.active`, "");
      }
      const run = (name, ...targets) => runRequest(requestFor(network, name, [`${name}.yml`], [...targets, two]));
      const refused = [expect.objectContaining({ host: two.ip, task: "Check that the host is this cluster's" })];
      expect((await run("restart", ...hosts)).failures).toEqual(refused);
      expect(hosts.map((host) => actions(host.calls()))).toEqual(
        services.map((names) => names.map((name) => `systemctl restart ${name}`)),
      );

      const [host] = hosts;
      host.standIn("shutdown", "echo second >/run/boot");
      host.write("/run/boot", "first\n");
      host.write(
        "/usr/local/bin/cat",
        '#!/bin/sh\ncase $1 in */boot_id) set /run/boot; esac\nexec /bin/cat "$@"',
        0o755,
      );
      expect((await run("reboot", host)).failures).toEqual(refused);
      expect([host.calls(), two.calls()]).toEqual([[expect.stringMatching(/^shutdown -r 0/)], []]);
    },
  );
});
