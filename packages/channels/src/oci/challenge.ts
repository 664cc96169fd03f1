const PARAMETER = /([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))|([^\s,="]+)/g;

/** The parameters of the Bearer challenge in a `WWW-Authenticate`, which may hold other challenges too. */
export function bearerChallenge(header = ""): Map<string, string> | undefined {
  let bearer: Map<string, string> | undefined;
  for (const [, name, quoted, bare = "", scheme] of header.matchAll(PARAMETER)) {
    if (scheme && bearer) break;
    if (scheme?.toLowerCase() === "bearer") bearer = new Map();
    if (name) bearer?.set(name.toLowerCase(), quoted?.replace(/\\(.)/g, "$1") ?? bare);
  }
  return bearer;
}
