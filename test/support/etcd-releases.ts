// The releases of etcd that the packages name, which no registry of ours has. `CHANDLER_ETCD`, or else PATH, lists
// folders that each hold one release's etcd, etcdctl and etcdutl.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execaSync } from "execa";

const folders = (process.env.CHANDLER_ETCD ?? process.env.PATH ?? "")
  .split(delimiter)
  .filter((folder) => ["etcd", "etcdctl", "etcdutl"].every((name) => existsSync(join(folder, name))));
const minorIn = (text) => /\b3\.\d+/.exec(text)?.[0];
const byMinor = new Map(
  folders.toReversed().map((folder) => [minorIn(execaSync(join(folder, "etcd"), ["--version"]).stdout), folder]),
);

/** The program in the minor version of `version`, if that is there. */
export function etcdProgram(name, version) {
  const folder = byMinor.get(minorIn(version));
  return folder && join(folder, name);
}
