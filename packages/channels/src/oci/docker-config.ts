import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { InputError, isRecord, messageOf, tryParseJson } from "@chandler/object";
import { looseField, looseText } from "../network/json.ts";
import { readSetting, type NetworkOptions } from "../network/settings.ts";
import { askHelper } from "./credential-helper.ts";
import { keysByScope, scopesOf, serverOf } from "./docker-keys.ts";
import type { Lookup } from "./login.ts";
import type { Reference } from "./reference.ts";

export interface DockerOptions extends NetworkOptions {
  /** A file, or a folder that holds `config.json`, or a pull Secret's `.dockerconfigjson`. */
  dockerConfig?: string;
}

/** What `docker login` stored for a repository, in its file or with a credential helper. */
export async function dockerLogin({ registry, repository }: Reference, options: DockerOptions): Promise<Lookup> {
  const scopes = scopesOf(registry.host, repository);
  const stored = await lookUp(readDockerConfig(options.dockerConfig), scopes, options);
  const inline = options.dockerConfig ? undefined : process.env.DOCKER_AUTH_CONFIG;
  if (stored.login || !inline) return stored;
  const config = tryParseJson(inline);
  if (!isRecord(config)) return { problem: stored.problem ?? "DOCKER_AUTH_CONFIG is not a JSON object" };
  const { login, problem = stored.problem } = await lookUp({ auths: looseField(config, "auths") }, scopes, options);
  return { login, problem };
}

export function readDockerConfig(given: string | undefined): unknown {
  const file = (given ? [given] : usualPlaces()).flatMap(filesAt).find(existsSync);
  if (!file && given) throw new InputError("InvalidFlag", `there is no Docker config at ${given}`);
  const text = (file && readSetting(file, "Docker config").trimEnd()) || "{}";
  let where = "";
  try {
    const config: unknown = JSON.parse(text);
    if (isRecord(config)) return config;
  } catch (error) {
    // The rest of the parser's message may quote the file.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    if (position) where = `; see line ${text.slice(0, Number(position)).split("\n").length}`;
  }
  throw new InputError("InvalidFlag", `the Docker config ${file} is not a JSON object${where}`);
}

/** Docker's, and then Podman's. */
function usualPlaces(): string[] {
  const { DOCKER_CONFIG, REGISTRY_AUTH_FILE, XDG_RUNTIME_DIR, XDG_CONFIG_HOME } = process.env;
  const podman = [XDG_RUNTIME_DIR, XDG_CONFIG_HOME || join(homedir(), ".config")].map(
    (folder) => folder && join(folder, "containers/auth.json"),
  );
  return [DOCKER_CONFIG || join(homedir(), ".docker"), REGISTRY_AUTH_FILE, ...podman].flatMap((place) => place || []);
}

function filesAt(place: string): string[] {
  const isFile = existsSync(place) && !statSync(place).isDirectory();
  return isFile ? [place] : ["config.json", ".dockerconfigjson"].map((name) => join(place, name));
}

/** The narrowest scope with a login wins, and within one scope a helper goes before the file. */
async function lookUp(config: unknown, scopes: string[], options: NetworkOptions): Promise<Lookup> {
  const helpers = entriesOf(config, "credHelpers");
  // Beside a store, Docker leaves an empty entry for each login.
  const auths = new Map(
    [...entriesOf(config, "auths")]
      .map(([key, entry]) => [key, loginIn(key, entry)] as const)
      .filter(([, { login, problem }]) => login ?? problem),
  );
  const [helperKeys, authKeys] = [keysByScope([...helpers.keys()], scopes), keysByScope([...auths.keys()], scopes)];
  const store = helperKeys.size === 0 ? looseText(config, "credsStore") : undefined;
  let problem: string | undefined;
  for (const scope of scopes) {
    const isAskedOfStore = scope === scopes[0] || scope === scopes.at(-1);
    const helper = helpers.get(helperKeys.get(scope) ?? "") ?? (isAskedOfStore ? store : undefined);
    const helped = helper && typeof helper === "string" ? await askHelper(helper, serverOf(scope), options) : {};
    if (helped.login) return helped;
    const stored = auths.get(authKeys.get(scope) ?? "");
    problem = helped.problem ?? stored?.problem ?? problem;
    if (stored) return { login: stored.login, problem };
  }
  return { problem };
}

function entriesOf(config: unknown, field: string): Map<string, unknown> {
  const entries = looseField(config, field);
  return new Map(isRecord(entries) ? Object.entries(entries).filter(([key]) => key !== "") : []);
}

function loginIn(key: string, entry: unknown): Lookup {
  const auth = looseText(entry, "auth");
  // `echo USER:PASSWORD | base64` adds a line break.
  const pair = /^([^:]*):(.*?)(\s*\n|\0+)?$/s.exec(Buffer.from(auth ?? "", "base64").toString());
  const secret = pair?.[2] || looseText(entry, "password");
  const login = {
    password: secret ? { username: pair?.[1] ?? looseText(entry, "username"), secret } : undefined,
    identityToken: looseText(entry, "identitytoken"),
    registryToken: looseText(entry, "registrytoken")?.trim(),
  };
  if (Object.values(login).some(Boolean)) return { login };
  return auth ? { problem: `in the Docker config, the auth of ${key} is not USER:PASSWORD in base64` } : {};
}
