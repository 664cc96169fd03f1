// Images of real programs under the names that the packages use, for a node that can reach no registry.
import { mkdirSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { readDocument } from "@chandler/input";
import { execa } from "execa";
import { addProgram, writeArchive, type Image } from "../oci.ts";

export const PAUSE_IMAGE = "registry.k8s.io/pause:3.10";
export const CLIENT_IMAGE = "docker.io/library/busybox:1.37";

const XTABLES = "/usr/lib/x86_64-linux-gnu/xtables";
const Env = ["PATH=/usr/local/bin:/usr/sbin:/bin"];

interface StandIn extends Image {
  /** `system` is the guest's root, which has the programs. */
  fill: (root: string, system: string) => Promise<void>;
}

export function standIns(): Record<string, StandIn> {
  return {
    pause: { names: [PAUSE_IMAGE], config: { Env, Entrypoint: ["sleep", "infinity"] }, fill: addBusybox },
    busybox: { names: [CLIENT_IMAGE], config: { Env, Cmd: ["sh"] }, fill: addBusybox },
    memcached: {
      names: namesIn("memcached"),
      config: { Env, Cmd: ["memcached"] },
      fill: (root, system) => addProgram(root, "/usr/bin/memcached", "/usr/local/bin/memcached", system),
    },
    coredns: { names: namesIn("coredns"), config: { Entrypoint: ["/coredns"] }, capabilities: true, fill: addCoreDns },
    "kube-proxy": { names: namesIn("kubeproxy"), config: { Env }, fill: addKubeProxy },
  };
}

export async function writeStandIns(system: string, scratch: string, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  for (const [name, image] of Object.entries(standIns())) {
    const root = join(scratch, name);
    await image.fill(root, system);
    await writeArchive(root, join(folder, `${name}.tar`), image);
  }
}

/** The image of each version of a package. */
function namesIn(name: string): string[] {
  const folder = join("channels/packages", name);
  const names = readdirSync(folder).flatMap((version) => {
    const file = join(folder, version, "kustomization.yaml");
    const { images } = readDocument(readFileSync(file), file).value as { images: { name: string; newTag: string }[] };
    return images.map(({ name, newTag }) => `${name.includes("/") ? "" : "docker.io/library/"}${name}:${newTag}`);
  });
  return [...new Set(names)];
}

async function addBusybox(root: string, system: string): Promise<void> {
  await addProgram(root, "/bin/busybox", "/bin/busybox", system);
  for (const name of ["sh", "sleep", "nc", "printf"]) symlinkSync("busybox", join(root, "bin", name));
}

async function addCoreDns(root: string, system: string): Promise<void> {
  await addProgram(root, "/usr/local/bin/coredns", "/coredns", system);
  // The package runs it as a user other than root, on port 53, and counts on the image for this.
  await execa("setcap", ["cap_net_bind_service=+ep", join(root, "coredns")]);
}

async function addKubeProxy(root: string, system: string): Promise<void> {
  const extensions = readdirSync(join(system, XTABLES)).map((name) => join(XTABLES, name));
  for (const path of ["/usr/local/bin/kube-proxy", "/usr/sbin/xtables-nft-multi", ...extensions])
    await addProgram(root, path, path, system);
  for (const family of ["iptables", "ip6tables"])
    for (const verb of ["", "-save", "-restore"])
      symlinkSync("xtables-nft-multi", join(root, "usr/sbin", family + verb));
}
