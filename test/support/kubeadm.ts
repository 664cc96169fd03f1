import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDocuments } from "@chandler/input";
import { ensureProgram } from "@chandler/testkit";
import { execa } from "execa";

/** Gives the documents by their kinds, once that version's kubeadm has accepted them. It only reads the file. */
export async function validated(config, kubeVersion) {
  const folder = mkdtempSync(join(tmpdir(), "chandler-kubeadm-"));
  try {
    writeFileSync(join(folder, "config.yaml"), config);
    const program = await ensureProgram("kubeadm", { kubeVersion });
    await execa(program, ["config", "validate", "--config", join(folder, "config.yaml")]);
    return Object.fromEntries(readDocuments(config, "config").map(({ value }) => [value.kind, value]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** That of one host of a Job. */
export const configIn = ({ request }, ip) =>
  validated(
    request.hostVars[ip].files.find(({ path }) => path.endsWith("kubeadm.yaml")).content,
    request.vars.kube_version,
  );
