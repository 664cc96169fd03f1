// Which keys of a Docker config's `auths` or `credHelpers` are for a repository.
import { DOCKER_HUB } from "./reference.ts";

/** `HOST/A/B`, `HOST/A` and `HOST`: the narrowest first. */
export function scopesOf(host: string, repository: string): string[] {
  const parts = [host, ...repository.split("/")];
  return parts.map((_, index) => parts.slice(0, parts.length - index).join("/"));
}

/**
 * The key for each of the scopes that has one. As for Docker, a key for another path will do for the whole host, but
 * only if it is the host's only key: of several, any choice could be another team's.
 */
export function keysByScope(keys: string[], scopes: string[]): Map<string, string> {
  const host = scopes.at(-1) ?? "";
  const ofHost = keys.filter((key) => scopeOf(key).split("/")[0] === host);
  const found = new Map<string, string>();
  for (const scope of scopes) {
    const matching = ofHost.filter((key) => scopeOf(key) === scope);
    const key = matching.find((each) => each === serverOf(scope)) ?? matching[0];
    if (key !== undefined) found.set(scope, key);
  }
  const [only, another] = ofHost;
  return found.size === 0 && only !== undefined && another === undefined ? new Map([[host, only]]) : found;
}

/** The name under which Docker and crane store a login. */
export function serverOf(scope: string): string {
  if (scope === DOCKER_HUB) return "https://index.docker.io/v1/";
  return scope.startsWith(`${DOCKER_HUB}/`) ? scope.replace(DOCKER_HUB, "index.docker.io") : scope;
}

export function canonicalHost(host: string): string {
  return host.replace(/:443$/, "").replace(/^(index\.)?docker\.io$/, DOCKER_HUB);
}

/** A key may be a URL, whose path may begin with the API's version. */
function scopeOf(key: string): string {
  const [host = "", ...path] = key
    .trim()
    .toLowerCase()
    .replace(/^https?:\/\//, "")
    .split("/")
    .filter(Boolean);
  const isApi = /^v[12]$/.test(path[0] ?? "") && (path.length === 1 || key.includes("://"));
  return [canonicalHost(host), ...path.slice(isApi ? 1 : 0)].join("/");
}
