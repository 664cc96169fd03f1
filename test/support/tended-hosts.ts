// Hosts of hosts.ts that run a real etcd, and servers that read their certificate once, as Kubernetes' programs do.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { issue } from "@chandler/kube/certificates";
import { ensureProgram } from "@chandler/testkit";
import { CLUSTER_ID } from "./jobs.ts";

export const DAY_MS = 86_400_000;
export const ETCD = "/opt/chandler-etcd/build";

/** It presents the pair that was on disk at its start, and answers every GET with 200. */
const SERVER = `
import http.server, ssl, sys
address, port, pair = sys.argv[1], int(sys.argv[2]), sys.argv[3].split("=")[1]
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
http.server.socket.getfqdn = str
server = http.server.HTTPServer((address, port), Handler)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(pair + ".crt", pair + ".key")
server.socket = context.wrap_socket(server.socket, server_side=True)
server.serve_forever()
`;

export async function markedHost(network) {
  const host = await network.addHost();
  host.write("/etc/chandler/cluster", `${CLUSTER_ID}\n`);
  host.write("/etc/chandler/version", "1.33.4\n");
  host.write("/run/server.py", SERVER);
  return host;
}

/** The suite's etcd, or the one on PATH. Returns the program that restores a snapshot. */
export async function installEtcd(host) {
  const folder = dirname(realpathSync(await ensureProgram("etcd")));
  const programs = ["etcd", "etcdctl", "etcdutl"].filter((name) => existsSync(join(folder, name)));
  for (const name of programs) host.write(`${ETCD}/${name}`, readFileSync(join(folder, name)), 0o755);
  return `${ETCD}/${programs.at(-1)}`;
}

/** Runs a command in the background. With `again`, it is started again when it ends, as the kubelet would. */
export function spawnOn(host, name, command, { again = false } = {}) {
  const once = `echo ${name} >>/run/starts; bash -c 'echo $$ >/run/${name}.pid; exec ${command}'`;
  host.write(`/run/${name}.sh`, again ? `while :; do ${once}; sleep 0.1; done` : once);
  return host.run(`setsid sh /run/${name}.sh </dev/null >>/run/${name}.log 2>&1 &`);
}

export const stopOn = (host, name) =>
  host.run(`pid=$(cat /run/${name}.pid); kill -9 $pid; while [ -e /proc/$pid ]; do sleep 0.05; done`);

export const serverCommand = (name, address, port, pair) =>
  `-a ${name} /usr/bin/python3 /run/server.py ${address} ${port} --pair=${pair}`;

/** A pair for the host that ends in so many days, and the second at which it does. */
export async function pairFor(host, cas, days, ca = "ca") {
  const end = Math.floor(Date.now() / 1000 + days * 86_400);
  const time = { now: Date.now() - 400 * DAY_MS, validityMs: 0 };
  time.validityMs = end * 1000 - time.now;
  const signer = { cert: cas[`${ca}.crt`], key: cas[`${ca}.key`] };
  return { ...(await issue({ name: "some", hosts: [host.ip], client: true }, time, signer)), end };
}

export function writePair(host, path, { cert, key }) {
  host.write(`${path}.crt`, cert);
  host.write(`${path}.key`, key);
}
