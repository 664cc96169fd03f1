// Real sshd as hosts for playbooks. Each has namespaces and a throwaway root of its own, and no route out.
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { eventually } from "@chandler/testkit";
import { execa } from "execa";
import { ROOT } from "./cli.ts";
import { hasProgram } from "./debian.ts";
import { startMirror } from "./mirror.ts";
import { sshKey } from "./ssh.ts";
import { STAND_INS, standIn } from "./stand-ins.ts";

/** Whether hosts can be made here. If not, it says so; under CI their tests run all the same, and fail. */
export function canMakeHosts() {
  if (!process.env.CI && process.getuid() !== 0) {
    console.warn("skipping the tests on hosts with real sshd; run them as root");
    return false;
  }
  const programs = { "ansible-playbook": "ansible-core", "/usr/sbin/sshd": "openssh-server", ip: "iproute2" };
  return Object.entries(programs).every(([program, name]) => hasProgram(program, name));
}

/** One veth pair, whose far end holds every host's address. Hosts share its ports. */
export async function startNetwork() {
  const folder = mkdtempSync(join(tmpdir(), "chandler-hosts-"));
  const script = `echo ready; cat >/dev/null; rm -rf --one-file-system "$0"`;
  const holder = await hold("unshare", ["--net", "sh", "-c", script, folder]);
  const enter = `--net=/proc/${holder.pid}/ns/net`;
  const ipInside = (...args) => execa("nsenter", [enter, "ip", ...args]);
  const { prefix, link } = await claimRange(holder.pid);
  await execa("ip", ["address", "add", `${prefix}.1/24`, "dev", link]);
  await execa("ip", ["link", "set", link, "up"]);
  for (const name of ["lo", "eth0"]) await ipInside("link", "set", name, "up");

  const key = sshKey(join(folder, "key"));
  const mirror = await startMirror(`${prefix}.1`);
  const hosts = [];
  let last = 1;
  /** An address at which nothing listens. */
  const addAddress = async () => {
    const ip = `${prefix}.${++last}`;
    await ipInside("address", "add", `${ip}/24`, "dev", "eth0");
    return ip;
  };
  return {
    /** This side's address, which hosts can reach. */
    gateway: `${prefix}.1`,
    mirror,
    login: { user: "root", port: 22, privateKey: readFileSync(key, "utf8"), knownHosts: "", pinned: false },
    addAddress,
    async addHost(name) {
      const host = await startHost(await addAddress(), name, enter, folder, `${key}.pub`);
      hosts.push(host);
      return host;
    },
    async stop() {
      await Promise.all([mirror.stop(), ...hosts.map((host) => host.stop())]);
      await holder.stop();
    },
  };
}

/** A /24 of 198.18.0.0/15. The link is named after it, so the kernel gives it to one run only. */
async function claimRange(pid) {
  for (;;) {
    const number = randomInt(512);
    const [prefix, link] = [`198.${18 + (number >> 8)}.${number & 255}`, `chandler${number}`];
    const addresses = Object.values(networkInterfaces()).flat();
    if (addresses.some(({ address }) => address.startsWith(`${prefix}.`))) continue;
    try {
      await execa("ip", ["link", "add", link, "type", "veth", "peer", "name", "eth0", "netns", String(pid)]);
      return { prefix, link };
    } catch (error) {
      if (!error.stderr?.includes("File exists")) throw error;
    }
  }
}

/** Starts a program that prints a line when it is ready and ends with its input, and so also with a killed test. */
async function hold(program, args) {
  const child = execa(program, args, { reject: false, detached: true, env: { LC_ALL: "C" } });
  const first = await Promise.race([once(createInterface(child.stdout), "line"), child]);
  if (!Array.isArray(first)) throw new Error(`${program} ended: ${first.stderr}`);
  return { pid: child.pid, line: first[0], stop: async () => void (child.stdin.end(), await child) };
}

async function startHost(ip, name = `host-${ip.split(".")[3]}`, enter, networkFolder, authorized) {
  const folder = join(networkFolder, ip);
  mkdirSync(folder);
  const key = sshKey(join(folder, "key"));
  const namespaces = ["--mount", "--uts", "--ipc", "--pid", "--fork", "--kill-child"];
  const script = [`${ROOT}test/support/host.sh`, folder, name, ip, authorized];
  const init = await hold("nsenter", [enter, "unshare", ...namespaces, "sh", ...script]);
  /** The host's file, as this process reaches it. A link to an absolute path would lead out of the host. */
  const path = (file) => `/proc/${init.line}/root${file}`;
  const host = {
    ip,
    name,
    path,
    knownHosts: `${ip} ${readFileSync(`${key}.pub`, "utf8").split(" ", 2).join(" ")}\n`,
    has: (file) => existsSync(path(file)),
    read: (file) => readFileSync(path(file), "utf8"),
    remove: (file) => rmSync(path(file), { recursive: true, force: true }),
    write(file, content, mode = 0o644) {
      mkdirSync(dirname(path(file)), { recursive: true });
      rmSync(path(file), { force: true });
      writeFileSync(path(file), content, { mode });
    },
    /** Puts a program there that records its call, and then runs `script` in sh. */
    standIn: (program, script) => host.write(`/usr/bin/${program}`, standIn(script), 0o755),
    /** The calls of stand-ins since the last look, each as a line such as `systemctl restart kubelet`. */
    calls() {
      const lines = host.has("/run/calls") ? host.read("/run/calls").trimEnd().split("\n") : [];
      host.remove("/run/calls");
      return lines;
    },
    /** Runs a command of the shell there, over ssh. */
    async run(command, input = "") {
      const options = ["-F", "/dev/null", "-i", authorized.replace(/\.pub$/, ""), "-o", "IdentityAgent=none"];
      writeFileSync(join(folder, "known_hosts"), host.knownHosts);
      options.push("-o", `UserKnownHostsFile=${join(folder, "known_hosts")}`, "-o", "BatchMode=yes");
      return (await execa("ssh", [...options, `root@${ip}`, command], { input })).stdout;
    },
    /** Lists what has been written to the host's disk, with sizes and times. */
    async changes() {
      const layers = `/proc/${init.line}/root/run/layers`;
      return (await execa("find", [layers, "!", "-type", "d", "-printf", "%P %s %T@\n"])).stdout.split("\n").sort();
    },
    stop: init.stop,
  };
  for (const [program, script] of Object.entries(STAND_INS)) host.standIn(program, script);
  await eventually(() => host.has("/run/sshd.pid"));
  return host;
}
