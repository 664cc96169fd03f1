import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { standIn } from "./stand-ins.ts";

export const ARCH = { x64: "amd64", arm64: "arm64" }[process.arch];
export const sha256 = (content) => createHash("sha256").update(content).digest("hex");

/** A .tar.gz of these programs, by their paths. */
export function archiveOf(programs) {
  const folder = mkdtempSync(join(tmpdir(), "chandler-"));
  for (const [path, content] of Object.entries(programs)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: 0o755 });
  }
  const archive = execFileSync("tar", ["-cz", "-C", folder, ...Object.keys(programs)]);
  rmSync(folder, { recursive: true });
  return archive;
}

/** Serves `files`, whose keys are HOST/PATH. At first it has what tasks-runtime.yml downloads. */
export async function startMirror(address) {
  const [files, requests] = [new Map(), []];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url.slice(1));
    requests.push(path);
    response.writeHead(files.has(path) ? 200 : 404).end(files.get(path));
  });
  await once(server.listen(0, address), "listening");

  const [name, archive] = [`cni-plugins-linux-${ARCH}-v1.7.1.tgz`, archiveOf({ bridge: standIn() })];
  const path = `github.com/containernetworking/plugins/releases/download/v1.7.1/${name}`;
  files.set(path, archive).set(`${path}.sha256`, `${sha256(archive)}  ${name}\n`);

  const { port } = server.address();
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://${address}:${port}`, port, files, requests, stop };
}
