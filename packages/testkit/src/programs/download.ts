import { createHash } from "node:crypto";
import { chmod, mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { proxiedFetch } from "@chandler/kube";
import { execa } from "execa";
import type { Download } from "./catalog.ts";

const TIMEOUT_MS = 600_000;

/** Puts a program at `target`, whole or not at all, once its checksum has matched. */
export async function download({ url, checksums, member }: Download, target: string): Promise<void> {
  const lines = (await fetchBytes(checksums))
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+\*?/));
  const expected = lines.find(([, file]) => file === undefined || file === basename(url))?.[0];
  if (!expected) throw new Error(`${checksums} lists no checksum for ${basename(url)}`);
  const content = await fetchBytes(url);
  const actual = createHash("sha256").update(content).digest("hex");
  if (actual !== expected) throw new Error(`${url} has the checksum ${actual}, but its makers list ${expected}`);

  await mkdir(dirname(target), { recursive: true });
  const scratch = await mkdtemp(`${target}-`);
  try {
    const file = join(scratch, member ?? "program");
    if (member) await execa("tar", ["-xzf", "-", "-C", scratch, member], { input: content });
    else await writeFile(file, content);
    await chmod(file, 0o755);
    await rename(file, target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function fetchBytes(url: string): Promise<Buffer> {
  const response = await proxiedFetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((error: Error) => {
    throw new Error(`cannot download ${url}: ${(error.cause as Error | undefined)?.message ?? error.message}`);
  });
  if (!response.ok) throw new Error(`cannot download ${url}: the server answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}
