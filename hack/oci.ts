// Makes an OCI archive of a folder, with no container engine.
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { execa } from "execa";

const OCI = "application/vnd.oci.image";
const BYTES = { encoding: "buffer", stripFinalNewline: false, maxBuffer: 2 ** 30 } as const;

export interface Image {
  /** In full, as in `docker.io/library/busybox:1.37`. */
  names: string[];
  config: { User?: string; Env?: string[]; Entrypoint?: string[]; Cmd?: string[] };
  /** Keeps what `setcap` has given to its files. */
  capabilities?: boolean;
}

export function put(root: string, path: string, content: string | Uint8Array, mode = 0o644): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content, { mode });
}

/**
 * Copies a program of this machine, or of the `system` in another folder. The loader keeps its path, which programs
 * name, and a library that the program finds beside itself stays beside it. The others go where the loader always looks.
 */
export async function addProgram(root: string, from: string, to: string, system?: string): Promise<void> {
  const read = async (path: string): Promise<Uint8Array> =>
    system ? (await execa("chroot", [system, "cat", path], BYTES)).stdout : readFileSync(path);
  put(root, to, await read(from), 0o755);
  const { stdout } = await execa(system ? "chroot" : "ldd", system ? [system, "ldd", from] : [from], { reject: false });
  for (const [, name, path = ""] of stdout.matchAll(/^\s*(?:(\S+) => )?(\/\S+) \(0x/gm)) {
    const folder = path.startsWith(`${dirname(from)}/../lib/`) ? join(to, "../../lib") : "/usr/lib";
    put(root, name && !name.startsWith("/") ? join(folder, name) : (name ?? path), await read(path), 0o755);
  }
}

/** Returns the image's digest. */
export async function writeArchive(root: string, archive: string, image: Image): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), "chandler-image-"));
  try {
    const [layer, layout] = [join(scratch, "layer.tar"), join(scratch, "layout")];
    await pack(root, layer, image.capabilities ? ["--xattrs", "--xattrs-include=security.capability"] : []);
    const digest = writeLayout(layout, readFileSync(layer), image);
    await pack(layout, archive);
    return digest;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** With no times or owners in it, the same files give the same digest. */
async function pack(folder: string, file: string, flags: string[] = []): Promise<void> {
  const plain = ["--sort=name", "--mtime=@0", "--owner=0", "--group=0", "--numeric-owner"];
  await execa("tar", [...plain, ...flags, "-cf", file, "-C", folder, "."]);
}

function digestOf(content: Buffer): string {
  return `sha256:${createHash("sha256").update(content).digest("hex")}`;
}

function writeLayout(layout: string, layer: Buffer, { names, config }: Image): string {
  const blob = (type: string, content: Buffer | object): { mediaType: string; digest: string; size: number } => {
    const bytes = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content));
    put(layout, `blobs/${digestOf(bytes).replace(":", "/")}`, bytes);
    return { mediaType: `${OCI}.${type}`, digest: digestOf(bytes), size: bytes.length };
  };
  const platform = { os: "linux", architecture: process.arch === "x64" ? "amd64" : process.arch };
  const image = blob("manifest.v1+json", {
    schemaVersion: 2,
    mediaType: `${OCI}.manifest.v1+json`,
    config: blob("config.v1+json", { ...platform, config, rootfs: { type: "layers", diff_ids: [digestOf(layer)] } }),
    layers: [blob("layer.v1.tar+gzip", gzipSync(layer))],
  });
  const manifests = names.map((name) => ({
    ...image,
    platform,
    annotations: { "org.opencontainers.image.ref.name": name.split(":").at(-1), "io.containerd.image.name": name },
  }));
  put(layout, "index.json", JSON.stringify({ schemaVersion: 2, manifests }));
  put(layout, "oci-layout", JSON.stringify({ imageLayoutVersion: "1.0.0" }));
  return image.digest;
}
