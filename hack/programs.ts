// Installs the programs that the tests run, and prints the folders that hold them, for PATH.
// With --unit, only the one that the unit tests run.
import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { ensureHelm, ensureNode, ensureProgram, installedBin } from "@chandler/testkit";
import { execa } from "execa";

const progress = (message: string): void => console.error(message);
const has = async (program: string): Promise<boolean> =>
  !(await execa("sh", ["-c", 'command -v "$0"', program], { reject: false })).failed;
const canUseDebian = async (): Promise<boolean> => process.getuid?.() === 0 && (await has("apt-get"));

/**
 * For each program, its Debian package. Only root can install them; for others, a test that needs one says so and is
 * skipped.
 */
async function installFromDebian(packages: Record<string, string>): Promise<void> {
  const missing: string[] = [];
  for (const [program, name] of Object.entries(packages)) if (!(await has(program))) missing.push(name);
  if (missing.length === 0 || !(await canUseDebian())) return;
  progress(`installing ${missing.join(", ")} from Debian`);
  await execa("apt-get", ["update"]);
  await execa("apt-get", ["install", "--yes", "--no-install-recommends", ...missing], {
    env: { DEBIAN_FRONTEND: "noninteractive" },
  });
}

/** Only this program is taken from its package: Debian's prometheus, which lacks Kubernetes discovery, must stay off PATH. */
async function unpackPromtool(): Promise<void> {
  const file = join(installedBin(), "promtool");
  if (existsSync(file) || (await has("promtool")) || !(await canUseDebian())) return;
  progress("unpacking promtool from Debian's prometheus");
  const cwd = await mkdtemp(join(tmpdir(), "chandler-"));
  await execa("apt-get", ["update"]);
  await execa("sh", ["-c", "apt-get download prometheus && dpkg-deb --extract prometheus_*.deb ."], { cwd });
  await mkdir(installedBin(), { recursive: true });
  await copyFile(join(cwd, "usr/bin/promtool"), file);
  await rm(cwd, { recursive: true });
}

async function installAll(): Promise<string[]> {
  const folders = new Set([installedBin()]);
  for (const name of [
    "kustomize",
    "helm",
    "kubectl",
    "etcd",
    "etcdctl",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-proxy",
    "coredns",
    "prometheus",
    "cosign",
    "crane",
  ] as const) {
    folders.add(dirname(await ensureProgram(name, { progress })));
  }
  // A hosted cluster is upgraded from one to the other.
  for (const kubeVersion of ["1.33.4", "1.34.3"])
    for (const name of ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubeadm"] as const)
      await ensureProgram(name, { kubeVersion, progress });
  // Charts are compared with both.
  if (process.env.CHANDLER_LONG) for (const major of [3, 4] as const) await ensureHelm(major, { progress });
  if (process.env.CHANDLER_LONG) folders.add(dirname(await ensureProgram("flux", { progress })));
  if (process.env.CHANDLER_LONG) await ensureNode({ progress });
  await installFromDebian({
    memcached: "memcached",
    "docker-registry": "docker-registry",
    "/usr/sbin/sshd": "openssh-server",
    ssh: "openssh-client",
    sshpass: "sshpass",
    "ansible-playbook": "ansible-core",
    sudo: "sudo",
    ip: "iproute2",
    git: "git",
    "lua5.1": "lua5.1",
    zsh: "zsh",
    fish: "fish",
    ...(process.env.CHANDLER_LONG && { chromium: "chromium" }),
  });
  await unpackPromtool();
  return [...folders];
}

try {
  const folders = process.argv.includes("--unit")
    ? [dirname(await ensureProgram("kustomize", { progress }))]
    : await installAll();
  console.log(folders.join(delimiter));
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
}
