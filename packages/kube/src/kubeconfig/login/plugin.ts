// A login plugin, by client-go's contract.
import { spawn } from "node:child_process";
import { isatty } from "node:tty";
import { decodeBytes } from "@chandler/object";
import { asFields, isTrue, listOf, parseDocument, textOf, type Fields } from "../document.ts";
import type { Entry } from "../entry.ts";
import { bearer, type Login } from "./login.ts";

const CLUSTER_EXTENSION = "client.authentication.k8s.io/exec";

export async function runPlugin(user: Entry, cluster: Entry): Promise<Login> {
  const exec = asFields(user.fields.exec);
  const command = textOf(exec.command);
  if (!command) throw user.error("exec.command: is missing");
  const fail = (problem: string): Error => user.error(`the login plugin ${command} ${problem}`);
  const interactive = exec.interactiveMode !== "Never" && isatty(0);
  if (exec.interactiveMode === "Always" && !interactive) throw fail("needs a terminal as standard input");

  const spec = { cluster: isTrue(exec.provideClusterInfo) ? clusterInfo(cluster) : undefined, interactive };
  const own = listOf(exec.env).map(asFields);
  const env = {
    ...process.env,
    ...Object.fromEntries(own.map(({ name, value }) => [String(name), textOf(value) ?? ""])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ kind: "ExecCredential", apiVersion: exec.apiVersion, spec }),
  };
  const args = listOf(exec.args).map((arg) => textOf(arg) ?? "");
  const program = command.includes("/") ? user.locate(command) : command;
  const output = await run(program, args, env, interactive).catch((error: NodeJS.ErrnoException) => {
    // The hint is someone else's text, and must not steer the terminal.
    const hint = textOf(exec.installHint)?.replace(/[^\P{C}\n\t]/gu, "");
    if (error.code === "ENOENT") throw fail(`was not found${hint ? `\n${hint.trim()}` : ""}`);
    throw fail(error.code ? `cannot be run: ${error.code}` : error.message);
  });
  return loginIn(output, fail);
}

function clusterInfo(cluster: Entry): Fields {
  const ca = cluster.pem("certificate-authority");
  const extensions = listOf(cluster.fields.extensions).map(asFields);
  return {
    server: cluster.text("server"),
    "tls-server-name": cluster.text("tls-server-name"),
    "insecure-skip-tls-verify": isTrue(cluster.fields["insecure-skip-tls-verify"]) || undefined,
    "certificate-authority-data": ca && Buffer.from(ca).toString("base64"),
    "proxy-url": cluster.text("proxy-url"),
    "disable-compression": isTrue(cluster.fields["disable-compression"]) || undefined,
    config: extensions.find(({ name }) => name === CLUSTER_EXTENSION)?.extension ?? null,
  };
}

/** It has no time limit, since a person may be logging in. Its prompts go straight to standard error. */
function run(program: string, args: string[], env: NodeJS.ProcessEnv, interactive: boolean): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env, stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"] });
    const chunks: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
    child.on("error", reject).on("close", (code, signal) => {
      if (code === 0) resolve(decodeBytes(Buffer.concat(chunks)));
      else reject(new Error(signal ? `was ended by ${signal}` : `failed with exit code ${code}`));
    });
  });
}

function loginIn(output: string, fail: (problem: string) => Error): Login {
  let status: Fields;
  try {
    status = asFields(parseDocument(output).status);
  } catch {
    // The parser's message would quote the credential.
    throw fail("printed no ExecCredential");
  }
  const [token, cert, key] = [status.token, status.clientCertificateData, status.clientKeyData].map(textOf);
  if (!cert !== !key) throw fail("gave only one of a certificate and its key");
  if (!token && !cert) throw fail("gave neither status.token nor a certificate");
  const expiresAt = Date.parse(textOf(status.expirationTimestamp) ?? "");
  // Go writes a time that was never set as the year 1.
  return { authorization: token && bearer(token), cert, key, expiresAt: expiresAt > 0 ? expiresAt : undefined };
}
