// Kubeconfigs, each with the user that it logs in as, or with what chandler says when it refuses.
import { dump } from "js-yaml";

export const V1 = "client.authentication.k8s.io/v1";
export const ACCOUNT = "system:serviceaccount:default:default";
const NO_CA = { "certificate-authority-data": undefined };

/** A row gives a config's fields, a file's content, or `{ run }` for `Bench.ask`. */
export function runOf(bench, given) {
  if (given.run) return given.run;
  const isContent = typeof given === "string" || ArrayBuffer.isView(given);
  const { env, args = [], ...fields } = isContent ? {} : given;
  return { env, args: ["--kubeconfig", bench.write("config", isContent ? given : bench.config(fields)), ...args] };
}

/** A user whose plugin prints this status. */
export function plugin(b, status, exec = {}, first = "") {
  const answer = JSON.stringify({ apiVersion: exec.apiVersion ?? V1, kind: "ExecCredential", status });
  b.write("bin/login", `#!/bin/sh\n${first}\ncat <<'END'\n${answer}\nEND\n`);
  return { exec: { apiVersion: V1, command: "./bin/login", interactiveMode: "Never", ...exec } };
}

const admin = (b, more) => ({ user: { token: b.plane.token, ...more } });
const carol = (b) => ({ "client-certificate-data": b.data("carol.crt"), "client-key-data": b.data("carol.key") });
const byToken = (b, exec, first) => ({ user: plugin(b, { token: b.accountToken }, exec, first) });
const yaml = (b, fields) => dump(JSON.parse(JSON.stringify(b.config(fields))));
const base64 = (text) => Buffer.from(text).toString("base64");
const named = (b, ca) => ({ server: `https://localhost:${b.port}`, "certificate-authority-data": ca && base64(ca) });
/** It leads to this host, yet is no loopback address, which would never go through a proxy. */
export const afar = (b) => ({ server: `https://0.0.0.0:${b.port}`, "tls-server-name": "127.0.0.1" });
const merged = (b, ...files) => ({
  run: {
    env: { KUBECONFIG: files.map((file, at) => (file ? b.write(`${at}/config`, file) : b.path("no"))).join(":") },
  },
});

function inPod(b, home) {
  b.write("pod/token", b.accountToken);
  b.write("pod/ca.crt", b.read("middle.crt"));
  const env = { KUBERNETES_SERVICE_HOST: "localhost", KUBERNETES_SERVICE_PORT: b.port };
  if (home) b.write("pod-home/.kube/config", home);
  return { run: { pod: b.path("pod"), env: { ...env, ...(home && { HOME: b.path("pod-home") }) } } };
}

/** These name no file, program or proxy, so they also work from a Secret. */
// prettier-ignore
export const SELF_CONTAINED = [
  ["a token", "admin", () => ({})],
  ["a client certificate", "carol", (b) => ({ user: carol(b) })],
  ["a certificate and a token", "carol", (b) => admin(b, carol(b))],
  ["a key with no certificate", "admin", (b) => admin(b, { "client-key-data": b.data("carol.key") })],
  ["a root CA", "admin", (b) => ({ cluster: named(b, b.read("root.crt")) })],
  ["an intermediate CA", "admin", (b) => ({ cluster: named(b, b.read("middle.crt")) })],
  ["the server's own certificate as CA", "admin", (b) => ({ cluster: named(b, b.read("server.crt")) })],
  ["a bundle with text, CRLF and a faulty certificate", "admin", (b) => ({ cluster: named(b,
    `# ours\n-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n${b.read("root.crt")}`.replaceAll("\n", "\r\n")) })],
  ["another CA", /cannot reach .*certificate/, (b) => ({ cluster: named(b, b.read("stranger.crt")) })],
  ["no CA", /cannot reach .*certificate/, () => ({ cluster: NO_CA })],
  ["a CA that is no PEM", /holds no PEM certificate/, (b) => ({ cluster: named(b, "text") })],
  ["no check of the server", "admin", () => ({ cluster: { ...NO_CA, "insecure-skip-tls-verify": true } })],
  ["yes for true", "admin", (b) => yaml(b, { cluster: { ...NO_CA, "insecure-skip-tls-verify": true } }).replace("verify: true", "verify: yes")],
  ["a name as tls-server-name", "admin", (b) => ({ cluster: { "tls-server-name": "api.test", "certificate-authority-data": b.data("root.crt") } })],
  ["an IP as tls-server-name", "admin", (b) => ({ cluster: { server: `https://localhost:${b.port}`, "tls-server-name": "10.96.0.1" } })],
  ["a wrong IP as tls-server-name", /not for 10.9.9.9/, () => ({ cluster: { "tls-server-name": "10.9.9.9" } })],
  ["a wrong name as tls-server-name", /does not match/, () => ({ cluster: { "tls-server-name": "other.test" } })],
  ["a server with a last slash", "admin", (b) => ({ cluster: { server: `${b.plane.server}/` } })],
  ["a wrong token", /Unauthorized/, () => ({ user: { token: "wrong" } })],
  ["a password, which no server takes", /cannot create/, () => ({ user: { username: "ann", password: "x" } })],
  ["another's key", /no PEM pair/, (b) => ({ user: { ...carol(b), "client-key-data": b.data("server.key") } })],
  ["unused entries that are broken", "admin", () => ({
    contexts: [{ name: "a", context: {} }, { name: "b", context: { cluster: "gone", user: "gone" } }, { name: "c" }],
    clusters: [{ name: "a", cluster: { "certificate-authority": "gone.crt" } }, { name: "b", cluster: null }],
    users: [{ name: "a", user: { tokenFile: "gone" } }, { name: "b", user: { exec: {} } }, { name: "c" }],
  })],
  ["unknown fields and extensions", "admin", () => ({ preferences: {}, colour: 1, cluster: { extensions: [{ name: "x", extension: { a: 1 } }] } })],
  ["no apiVersion or kind", "admin", () => ({ apiVersion: undefined, kind: undefined })],
  ["a second document", "admin", (b) => `---\n${yaml(b)}---\ncurrent-context: other\n`],
  ["a key set twice", "admin", (b) => `current-context: other\n${yaml(b)}`],
  ["anchors and merge keys", "admin", (b) => `login: &login {token: ${b.plane.token}}\n${yaml(b, { user: { a: 1 } }).replace(" a: 1", " <<: *login")}`],
  ["JSON with tabs", "admin", (b) => JSON.stringify(b.config(), null, "\t")],
  ["a byte order mark and CRLF", "admin", (b) => `\uFEFF${yaml(b).replaceAll("\n", "\r\n")}`],
  ["broken YAML", /config: |not valid YAML/, (b) => `${yaml(b)}  - [`],
];

// prettier-ignore
export const OTHERS = [
  ["UTF-16, as PowerShell writes it", "admin", (b) => Buffer.from(`\uFEFF${yaml(b)}`, "utf16le")],
  ["relative paths", "carol", () => ({ cluster: { ...NO_CA, "certificate-authority": "plane.crt" }, user: { "client-certificate": "./carol.crt", "client-key": "home/../carol.key" } })],
  ["a certificate and its key in one file", "carol", (b) => (b.write("both", b.read("carol.key") + b.read("carol.crt")), { user: { "client-certificate": "both", "client-key": "both" } })],
  ["a certificate with no key", /user "main": client-certificate needs client-key/, () => ({ user: { "client-certificate": "carol.crt" } })],
  ["a missing CA file", /cluster "main": certificate-authority: ENOENT/, () => ({ cluster: { ...NO_CA, "certificate-authority": "gone" } })],
  ["a CA that the system trusts", "admin", (b) => ({ cluster: named(b), env: { SSL_CERT_FILE: b.path("root.crt") } })],
  ["a token file", ACCOUNT, (b) => (b.write("token", `${b.accountToken}\n`), { user: { tokenFile: "token" } })],
  ["a token file beside a token", ACCOUNT, (b) => admin(b, { tokenFile: b.write("token", b.accountToken) })],
  ["a missing token file beside a token", "admin", (b) => admin(b, { tokenFile: "gone" })],
  ["a missing token file", /user "main": tokenFile: ENOENT/, () => ({ user: { tokenFile: "gone" } })],
  ["an empty token file", /tokenFile: the file is empty/, (b) => ({ user: { tokenFile: b.write("token", "\n") } })],
  ["a token of two lines", /must be one line/, () => ({ user: { token: "a\nb" } })],

  ["as", "ann", (b) => admin(b, { as: "ann" })],
  ["as, with a UID, groups and extras", "李é", (b) => admin(b, { as: "李é", "as-uid": "7", "as-groups": ["a, b", "système"], "as-user-extra": { "example.com/why (100%)": ["one", "two"], Scope: ["x"] } })],
  ["as-groups alone", /need as/, (b) => admin(b, { "as-groups": ["ops"] })],
  ["as, with a line break", /no control character/, (b) => admin(b, { as: "ann\nImpersonate-Group: x" })],

  ["http://, which gets no token", "admin", (b) => ({ cluster: { server: `http://${b.plain}` }, user: { token: b.accountToken } })],
  ["http://, which runs no plugin", "admin", (b) => ({ ...byToken(b, {}, "exit 1"), cluster: { server: `http://${b.plain}` } })],
  ["http:// with as", "ann", (b) => ({ cluster: { server: `http://${b.plain}` }, user: { as: "ann" } })],
  ["a server with no scheme", "admin", (b) => ({ cluster: { ...NO_CA, server: b.plain }, user: {} })],
  ["a TLS server with no scheme", /HTTP request to an HTTPS server|cannot reach/, (b) => ({ cluster: { server: `127.0.0.1:${b.port}` } })],
  ["a server with a path", "admin", (b) => ({ cluster: { server: `http://${b.prefixed}/k8s/clusters/c-1` } })],
  ["a server with a path and a query", "admin", (b) => ({ cluster: { server: `http://${b.prefixed}/k8s/clusters/c-1/?a=b` } })],
  ["a context with no user", "admin", (b) => ({ cluster: { server: `http://${b.plain}` }, contexts: [{ name: "bare", context: { cluster: "main" } }], "current-context": "bare" })],

  ["--context", "carol", (b) => ({ args: ["--context", "c"], users: [{ name: "c", user: carol(b) }], contexts: [{ name: "c", context: { cluster: "main", user: "c" } }] })],
  ["an unknown --context", /no cluster for context "c"; its contexts: main/, () => ({ args: ["--context", "c"] })],
  ["--kubeconfig before KUBECONFIG", "admin", (b) => ({ env: { KUBECONFIG: b.write("other", b.config({ user: carol(b) })) } })],
  ["~/.kube/config", "admin", (b) => (b.write("ann/.kube/config", b.config()), { run: { env: { HOME: b.path("ann") } } })],
  ["a list with missing and empty files", "admin", (b) => merged(b, undefined, "# nothing\n", { users: null }, b.config())],
  ["a list, whose first entry wins whole", "admin", (b) => merged(b, { users: b.config().users }, b.config({ user: { token: "x", as: "ann" } }))],
  ["a list, whose first current context wins", "admin", (b) => merged(b, { "current-context": "" }, { "current-context": "main" }, b.config({ "current-context": "c" }))],
  ["a list, with paths from each file's folder", ACCOUNT, (b) => (b.write("0/token", b.accountToken), merged(b, { users: [{ name: "main", user: { tokenFile: "token" } }] }, b.config()))],
  ["a list with a broken file", /1\/config: /, (b) => merged(b, b.config(), "[")],
  ["a pod's account, with an intermediate CA", ACCOUNT, (b) => inPod(b)],
  ["a pod's account, beside an empty kubeconfig", ACCOUNT, (b) => inPod(b, { kind: "Config", apiVersion: "v1" })],

  ["proxy-url", "admin", (b) => ({ cluster: { "proxy-url": b.proxy.url } })],
  ["proxy-url, with a name that only the proxy knows", "carol", (b) => ({ user: carol(b), cluster: { ...named(b, b.read("middle.crt")), server: `https://api.test:${b.port}`, "proxy-url": b.proxy.url } })],
  ["proxy-url, with another CA", /cannot reach .*certificate/, (b) => ({ cluster: { ...named(b, b.read("stranger.crt")), "proxy-url": b.proxy.url } })],
  ["proxy-url with SOCKS", "admin", (b) => ({ cluster: { "proxy-url": b.socks.url } })],
  ["proxy-url with SOCKS, to http://", "admin", (b) => ({ cluster: { server: `http://${b.plain}`, "proxy-url": b.socks.url } })],
  ["proxy-url before NO_PROXY", "admin", (b) => ({ cluster: { "proxy-url": b.proxy.url }, env: { NO_PROXY: "*" } })],
  ["proxy-url of an unknown kind", /cluster "main": proxy-url is not/, () => ({ cluster: { "proxy-url": "ftp://127.0.0.1" } })],
  ["HTTPS_PROXY", "admin", (b) => ({ cluster: afar(b), env: { HTTPS_PROXY: b.proxy.url } })],
  ["https_proxy with no scheme", "admin", (b) => ({ cluster: afar(b), env: { https_proxy: new URL(b.proxy.url).host } })],
  ["HTTPS_PROXY, and loopback", "admin", (b) => ({ env: { HTTPS_PROXY: b.proxy.url } })],
  ["HTTP_PROXY, and https://", "admin", (b) => ({ cluster: afar(b), env: { HTTP_PROXY: b.proxy.url } })],
  ["NO_PROXY with a range", "admin", (b) => ({ cluster: afar(b), env: { HTTPS_PROXY: b.proxy.url, NO_PROXY: "a.test, 0.0.0.0/8" } })],
  ["NO_PROXY with another port", "admin", (b) => ({ cluster: afar(b), env: { HTTPS_PROXY: b.proxy.url, no_proxy: "0.0.0.0:1" } })],

  ["a plugin beside the kubeconfig", ACCOUNT, (b) => byToken(b)],
  ["a plugin on PATH", ACCOUNT, (b) => ({ ...byToken(b, { command: "login" }), env: { PATH: `${b.path("bin")}:/usr/bin:/bin` } })],
  ["a plugin of v1beta1", ACCOUNT, (b) => byToken(b, { apiVersion: `${V1}beta1`, interactiveMode: undefined, args: null, env: null })],
  ["a plugin's arguments and variables", ACCOUNT, (b) => byToken(b, { args: ["a $b", ""], env: [{ name: "HOME", value: "c d" }] }, `[ "$#|$1|$HOME" = '2|a $b|c d' ] || exit 1`)],
  ["a plugin's certificate", "carol", (b) => ({ user: plugin(b, { clientCertificateData: b.read("carol.crt"), clientKeyData: b.read("carol.key") }) })],
  ["a plugin's token that has expired", ACCOUNT, (b) => ({ user: plugin(b, { token: b.accountToken, expirationTimestamp: "2020-01-01T00:00:00Z" }) })],
  ["a plugin with as", "ann", (b) => ({ user: { ...plugin(b, { token: b.plane.token }), as: "ann" } })],
  ["a plugin beside a token", "admin", (b) => admin(b, byToken(b, {}, "exit 1").user)],
  ["a plugin beside a certificate", "carol", (b) => ({ user: { ...carol(b), ...byToken(b, {}, "exit 1").user } })],
  ["a plugin that fails", /^denied\n.*plugin .\/bin\/login failed with exit code 3/, (b) => byToken(b, {}, "echo denied >&2; exit 3")],
  ["a plugin that is not installed", /no-such-plugin was not found\nGet it\[2J from us/, (b) => byToken(b, { command: "no-such-plugin", installHint: "Get it\u001b[2J from us\n" })],
  ["a plugin that needs a terminal", /needs a terminal/, (b) => byToken(b, { interactiveMode: "Always" })],
  ["a plugin that gives nothing", /neither status.token nor/, (b) => ({ user: plugin(b, {}) })],
  ["a plugin that gives half a pair", /only one of/, (b) => ({ user: plugin(b, { clientKeyData: b.read("carol.key") }) })],
  ["a plugin that chatters", /printed no ExecCredential$/, (b) => byToken(b, {}, "echo 'note: a: b'")],

  ["the provider oidc", ACCOUNT, (b) => ({ user: { "auth-provider": { name: "oidc", config: { "idp-issuer-url": b.web.url, "client-id": "us", "id-token": b.accountToken } } } })],
  ["the provider gcp", /no provider "gcp" any more; use a login plugin/, (b) => ({ user: { "auth-provider": { name: "gcp", config: { "access-token": b.plane.token } } } })],
];

/** kubectl refuses these. Release 0.1.0 took them, and their meaning is plain. */
// prettier-ignore
export const TOLERATED = [
  ["a CA as data and as a file", () => ({ cluster: { "certificate-authority": "stranger.crt" } })],
  ["a CA, and no check of the server", () => ({ cluster: { "insecure-skip-tls-verify": true } })],
  ["a token and a password", (b) => admin(b, { username: "ann", password: "x" })],
  ["a token with a line break after it", (b) => ({ user: { token: `${b.plane.token}\n` } })],
  ["a name that one file has twice", () => ({ users: [{ name: "main", user: { token: "x" } }] })],
  ["a plugin with no interactiveMode", (b) => ({ user: plugin(b, { token: b.plane.token }, { interactiveMode: undefined }) })],
  ["a plugin of v1alpha1", (b) => ({ user: plugin(b, { token: b.plane.token }, { apiVersion: `${V1}alpha1` }) })],
];
