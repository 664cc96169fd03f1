// Packs the newest Node.js LTS and this machine's git, ssh, kustomize and helm, with the libraries that they load, into an OCI archive.
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { rootCertificates } from "node:tls";
import { ensureNode, ensureProgram } from "@chandler/testkit";
import { execa } from "execa";
import manifest from "../package.json" with { type: "json" };
import { addProgram, put, writeArchive, type Image } from "./oci.ts";

const USER = 65532;
const CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt";
const NODE = "/opt/node/bin/node";
const NAME = `localhost/chandler:${manifest.version}`;
const IMAGE: Image = {
  names: [NAME],
  config: {
    User: `${USER}:${USER}`,
    Env: ["PATH=/usr/bin", "HOME=/tmp", "GIT_EXEC_PATH=/usr/lib/git-core", `GIT_SSL_CAINFO=${CERTIFICATES}`],
    Entrypoint: ["/usr/bin/node", "/opt/chandler/dist/chandler.js"],
    Cmd: ["run"],
  },
};

async function fill(root: string): Promise<void> {
  const progress = (message: string): void => console.error(message);
  const gitCore = (await execa("git", ["--exec-path"])).stdout;
  // It may bring an OpenSSL of its own, which must not meet that of git and ssh.
  await addProgram(root, await ensureNode({ progress }), NODE);
  await addProgram(root, join(gitCore, "git"), "/usr/bin/git");
  await addProgram(root, join(gitCore, "git-remote-http"), "/usr/lib/git-core/git-remote-http");
  symlinkSync(NODE, join(root, "usr/bin/node"));
  symlinkSync("git-remote-http", join(root, "usr/lib/git-core/git-remote-https"));
  // git starts ssh and its credential helper through a shell.
  await addProgram(root, "/bin/sh", "/bin/sh");
  await addProgram(root, "/usr/bin/ssh", "/usr/bin/ssh");
  for (const name of ["kustomize", "helm"] as const)
    await addProgram(root, await ensureProgram(name, { progress }), `/usr/bin/${name}`);
  for (const path of ["dist", "channels", "package.json", "LICENSE"])
    cpSync(path, join(root, "opt/chandler", path), { recursive: true });
  put(root, CERTIFICATES, `${rootCertificates.join("\n")}\n`);
  put(root, "/etc/passwd", `chandler:x:${USER}:${USER}::/tmp:/sbin/nologin\n`);
  put(root, "/etc/group", `chandler:x:${USER}:\n`);
  put(root, "/etc/nsswitch.conf", "hosts: files dns\n");
  for (const folder of ["dev", "proc", "tmp"]) mkdirSync(join(root, folder));
  await execa("chmod", ["-R", "a+rX", root]);
  chmodSync(join(root, "tmp"), 0o1777);
}

const [archive = "chandler-image.tar"] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "chandler-image-"));
try {
  if (process.platform !== "linux")
    throw new Error("an image is made of this machine's programs, so this needs Linux; use the Dockerfile");
  if (!existsSync(dirname(archive))) throw new Error(`there is no folder ${dirname(archive)}`);
  const root = join(scratch, "root");
  await fill(root);
  console.log(`${archive}: ${NAME}@${await writeArchive(root, archive, IMAGE)}`);
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
