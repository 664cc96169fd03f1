import { tmpdir } from "node:os";
import { tryParseJson } from "@chandler/object";
import { runProgram } from "@chandler/programs";
import { looseText } from "../network/json.ts";
import { DEFAULT_TIMEOUT_MS, type NetworkOptions } from "../network/settings.ts";
import type { Lookup } from "./login.ts";

/** Docker's user name for a secret that is an OAuth refresh token. */
const IDENTITY_USER = "<token>";
const NOT_FOUND = "credentials not found in native keychain";

/** A helper that is missing or fails stops nothing, since the registry may let anyone read. */
export async function askHelper(helper: string, server: string, options: NetworkOptions): Promise<Lookup> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const program = `docker-credential-${helper}`;
  const result = await runProgram(program, ["get"], tmpdir(), { signal, timeoutMs, input: server });
  if (result.missing) return { problem: `${program} is not on PATH` };
  const answer = tryParseJson(result.stdout);
  if (!result.ok) {
    if (result.stdout.trim() === NOT_FOUND) return {};
    // By the protocol, the message is on standard output. An answer there is not shown, since it may hold the secret.
    const message = `${answer === undefined ? result.stdout : ""} ${result.stderr}`
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim();
    return { problem: `${program} failed${message && `: ${message.slice(0, 500)}`}` };
  }
  if (answer === undefined) return { problem: `${program} does not answer in JSON` };
  const [username, secret] = ["Username", "Secret"].map((name) => looseText(answer, name));
  if (!secret) return {};
  return { login: username === IDENTITY_USER ? { identityToken: secret } : { password: { username, secret } } };
}
