// A real API server with every way of logging in, and what stands between it and its clients.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ControlPlane } from "@chandler/testkit";
import { build } from "esbuild";
import { execa } from "execa";
import { ROOT } from "../support/cli.ts";
import { WebServer, tunnellingProxy } from "../support/web.ts";

const ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

export class Bench {
  folder = mkdtempSync(join(tmpdir(), "chandler-kubeconfig-"));
  stops = [];

  async start() {
    const authority = ["basicConstraints=critical,CA:TRUE"];
    this.certify("root", "/CN=root", authority);
    this.certify("middle", "/CN=middle", authority, "root");
    this.certify("stranger", "/CN=stranger", authority);
    const leaf = "basicConstraints=CA:FALSE";
    this.certify("server", "/CN=server", [leaf, "subjectAltName=DNS:localhost,DNS:api.test,IP:127.0.0.1"], "middle");
    this.certify("carol", "/O=ops/CN=carol", [leaf], "root");
    this.write("chain.crt", this.read("server.crt") + this.read("middle.crt"));
    this.plane = await ControlPlane.start({
      apiServerFlags: {
        "client-ca-file": this.path("root.crt"),
        // Whoever asks for one of these names gets a certificate from the intermediate CA.
        "tls-sni-cert-key": `${this.path("chain.crt")},${this.path("server.key")}:localhost,api.test`,
      },
    });
    this.stops.push(() => this.plane.stop());
    this.port = new URL(this.plane.server).port;
    this.accountToken = await this.plane.kubectl(["create", "token", "default"]);
    this.write("plane.crt", readFileSync(this.plane.certificateFile));
    this.proxy = await tunnellingProxy();
    this.socks = await socksProxy(this.proxy.tunnels);
    this.web = await WebServer.start(this.path("nothing"), {
      certificate: this.path("chain.crt"),
      key: this.path("server.key"),
    });
    this.stops.push(this.proxy.stop, this.socks.stop, () => this.web.stop());
    this.plain = await this.kubectlProxy("/");
    this.prefixed = await this.kubectlProxy("/k8s/clusters/c-1/");
    await build({
      entryPoints: [`${ROOT}test/kubeconfig/whoami.ts`],
      ...{ outfile: this.path("whoami.mjs"), bundle: true, format: "esm", platform: "node", external: ["undici"] },
      banner: { js: 'import { createRequire as from } from "node:module"; const require = from(import.meta.url);' },
    });
  }

  async stop() {
    for (const stop of this.stops.reverse()) await stop();
    rmSync(this.folder, { recursive: true, force: true });
  }

  path = (name) => join(this.folder, name);
  read = (name) => readFileSync(this.path(name), "utf8");
  data = (name) => readFileSync(this.path(name), "base64");

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    const isText = typeof content === "string" || ArrayBuffer.isView(content);
    writeFileSync(this.path(name), isText ? content : JSON.stringify(content), { mode: 0o700 });
    return this.path(name);
  }

  /** The admin's, but for the fields given. */
  config({ cluster = {}, user = { token: this.plane.token }, ...more } = {}) {
    const usual = { server: this.plane.server, "certificate-authority-data": this.data("plane.crt") };
    return {
      ...{ apiVersion: "v1", kind: "Config", "current-context": "main", ...more },
      clusters: [{ name: "main", cluster: { ...usual, ...cluster } }, ...(more.clusters ?? [])],
      users: [{ name: "main", user }, ...(more.users ?? [])],
      contexts: [{ name: "main", context: { cluster: "main", user: "main" } }, ...(more.contexts ?? [])],
    };
  }

  /** Who the server sees, or why it sees nobody. `pod` is a folder to mount as the pod's account. */
  async ask(client, { args = [], env = {}, pod, terminal } = {}) {
    const own =
      client === "kubectl"
        ? [this.plane.kubectlPath, "auth", "whoami", "-o", "json"]
        : [process.execPath, this.path("whoami.mjs")];
    let command = [...own, ...args];
    const mount = `mount -t tmpfs none /var/run && mkdir -p ${ACCOUNT} && cp "$0"/* ${ACCOUNT} && exec "$@"`;
    if (pod) command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, pod, ...command];
    if (terminal) command = ["script", "-qec", `${command.join(" ")} >${this.path("answer")}`, "/dev/null"];
    this.proxy.tunnels.length = 0;
    const { stdout, stderr, exitCode } = await execa(command[0], command.slice(1), {
      ...{ reject: false, input: terminal ?? "", cwd: "/", timeout: 30_000, extendEnv: false },
      env: { PATH: process.env.PATH, HOME: this.path("home"), ...env },
    });
    const user = exitCode === 0 ? JSON.parse(terminal ? this.read("answer") : stdout).status.userInfo : undefined;
    return { user, stderr, proxied: this.proxy.tunnels.length > 0 };
  }

  certify(name, subject, extensions, issuer) {
    const args = [
      ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -config /dev/null".split(" "),
      ...["-subj", subject, "-out", `${name}.crt`, "-keyout", `${name}.key`],
      ...extensions.flatMap((extension) => ["-addext", extension]),
      ...(issuer ? ["-CA", `${issuer}.crt`, "-CAkey", `${issuer}.key`] : []),
    ];
    execFileSync("openssl", args, { cwd: this.folder, stdio: "pipe" });
  }

  /** Its `host:port`. It speaks plain HTTP, and logs in as the admin. */
  async kubectlProxy(prefix) {
    const args = ["--kubeconfig", this.plane.kubeconfig, "proxy", "--port=0", `--api-prefix=${prefix}`];
    const child = execa(this.plane.kubectlPath, args, { reject: false });
    this.stops.push(() => (child.kill(), child));
    return /127\.0\.0\.1:\d+/.exec(String(await once(child.stdout, "data")))[0];
  }
}

/** A SOCKS5 proxy that tunnels to loopback only. */
async function socksProxy(tunnels) {
  const server = net.createServer(async (client) => {
    await once(client, "data");
    client.write(Buffer.from([5, 0]));
    const [request] = await once(client, "data");
    const port = request.readUInt16BE(request.length - 2);
    tunnels.push(`socks:${port}`);
    const upstream = net.connect(port, "127.0.0.1", () => {
      client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      client.pipe(upstream).pipe(client);
    });
    for (const socket of [client, upstream]) socket.on("error", () => [client, upstream].map((each) => each.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `socks5://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}
