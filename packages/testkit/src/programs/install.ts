import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { lock } from "proper-lockfile";
import {
  HELM_VERSIONS,
  KUBE_VERSION,
  helmSpec,
  nodeSpec,
  specOf,
  type ProgramName,
  type ProgramSpec,
} from "./catalog.ts";
import { download } from "./download.ts";
import { cacheFolder, findIn, installedBin, searchPath } from "./places.ts";

export interface InstallOptions {
  /** Asks for exactly this Kubernetes, and so passes over the programs on PATH. */
  kubeVersion?: string;
  progress?: (message: string) => void;
}

/** Looks in KUBEBUILDER_ASSETS and on PATH; else installs from conda-forge; else downloads the makers' release. */
export async function ensureProgram(name: ProgramName, options: InstallOptions = {}): Promise<string> {
  const exact = options.kubeVersion !== undefined && /^kube(-|let|adm)/.test(name);
  const folders = [process.env.KUBEBUILDER_ASSETS, ...searchPath().filter((folder) => folder !== installedBin())];
  const found = exact ? undefined : findIn(folders, name);
  if (found) return found;
  const file = await install(specOf(name, (exact && options.kubeVersion) || KUBE_VERSION), options.progress);
  if (!exact && !findIn([installedBin()], name)) await link(file, name);
  return file;
}

/** The pinned release of this major version, whichever is on PATH. */
export function ensureHelm(major: keyof typeof HELM_VERSIONS, { progress }: InstallOptions = {}): Promise<string> {
  return install(helmSpec(HELM_VERSIONS[major]), progress);
}

/** The pinned release of the newest LTS, whichever Node.js runs this. */
export function ensureNode({ progress }: InstallOptions = {}): Promise<string> {
  return install(nodeSpec(), progress);
}

async function install(spec: ProgramSpec, progress: InstallOptions["progress"]): Promise<string> {
  const prefix = join(cacheFolder(), "programs", spec.conda.replace(/[^\w.]+/g, "-"));
  const file = join(prefix, "bin", spec.name);
  if (findIn([dirname(file)], spec.name) && !existsSync(`${prefix}.lock`)) return file;
  await mkdir(dirname(prefix), { recursive: true });
  // Test files run side by side, and each may find the program missing.
  const release = await lock(prefix, {
    realpath: false,
    stale: 60_000,
    retries: { forever: true, minTimeout: 20, maxTimeout: 500 },
  });
  try {
    if (!findIn([dirname(file)], spec.name)) await fetchInto(prefix, spec, progress);
    return file;
  } finally {
    await release();
  }
}

async function fetchInto(prefix: string, spec: ProgramSpec, progress: InstallOptions["progress"]): Promise<void> {
  const file = join(prefix, "bin", spec.name);
  const failures: string[] = [];
  const conda = ["micromamba", "mamba", "conda"].map((name) => findIn(searchPath(), name)).find(Boolean);
  if (conda) {
    progress?.(`installing ${spec.conda} from conda-forge into ${prefix}`);
    await rm(prefix, { recursive: true, force: true });
    const args = [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--override-channels",
      "--channel",
      "conda-forge",
      spec.conda,
    ];
    const result = await execa(conda, args, { reject: false, stdin: "ignore" });
    if (!result.failed && findIn([join(prefix, "bin")], spec.name)) return;
    failures.push(`conda-forge: ${result.stderr.trim().split("\n").at(-1)}`);
  }
  if (spec.download) {
    progress?.(`downloading ${spec.download.url}`);
    const failure = await download(spec.download, file).catch((error: Error) => error.message);
    if (!failure) return;
    failures.push(failure);
  }
  const advice = "Put it on PATH or in KUBEBUILDER_ASSETS, or install micromamba so that it can come from conda-forge";
  throw new Error(`cannot get ${spec.name}${failures.length > 0 ? ` (${failures.join("; ")})` : ""}. ${advice}`);
}

async function link(file: string, name: string): Promise<void> {
  await mkdir(installedBin(), { recursive: true });
  const draft = join(installedBin(), `.${name}-${randomUUID()}`);
  await symlink(file, draft);
  await rename(draft, join(installedBin(), name));
}
