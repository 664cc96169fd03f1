// Clusters on hosts that do not exist. The tests answer their Jobs and write their Nodes, on a second real API server.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { renewCertificate } from "@chandler/declarative/kit";
import { refOf } from "@chandler/object";
import { ControlPlane, eventually, simulateRollouts } from "@chandler/testkit";
import { afterAll, beforeAll } from "@jest/globals";
import { JobDesk, textsOf } from "./job-desk.ts";
import { inNamespace, object, secret } from "./objects.ts";

export const VERSION = "1.33.4";
const NO_ADDONS = ["kube-proxy", "coredns", "flannel"];
export const listOf = (ips) => ips.map((ip) => ({ ip }));
export const nameOf = (ip) => `host-${ip.replaceAll(".", "-")}`;
export const retry = (world, cluster) =>
  world.client.patch(cluster.ref, { metadata: { annotations: { "addons.x-k8s.io/retry": world.unique("try") } } });

/** A passed precheck. With a version, the hosts are the cluster's already. */
export function factsOf(ips, version) {
  return { results: Object.fromEntries(ips.map((ip) => [ip, { node: nameOf(ip), machine: ip, version }])) };
}

class Fleets {
  last = 0;
  stopping = new AbortController();

  constructor(world) {
    this.world = world;
  }

  /** The member takes the certificates that the operator signs, since it has CAs which the operator made. */
  async start() {
    const { world } = this;
    const first = await this.create({ controlPlaneEndpoint: "localhost:1", masterList: listOf(this.hosts(1)) });
    this.authorities = textsOf(await eventually(() => first.object(secret("main-authorities"))));
    await first.delete();
    await world.gone(secret("main-authorities"), first.namespace);
    const authority = { cert: this.authorities["ca.crt"], key: this.authorities["ca.key"] };
    const serving = await renewCertificate({ name: "member", hosts: ["localhost"], authority, validityMs: 3_600_000 });
    const [ca, cert, key] = [authority.cert, serving.cert, serving.key].map((content, index) => {
      writeFileSync(join(world.plane.folder, `member-${index}.pem`), content);
      return join(world.plane.folder, `member-${index}.pem`);
    });
    const apiServerFlags = {
      ...{ "client-ca-file": ca, "tls-sni-cert-key": `${cert},${key}:localhost` },
      "enable-bootstrap-token-auth": "true",
    };
    this.plane = await ControlPlane.start({ apiServerFlags });
    this.member = this.plane.client;
    this.endpoint = `localhost:${new URL(this.plane.server).port}`;
    simulateRollouts(this.member, this.stopping.signal);
  }

  stop() {
    this.stopping.abort();
    return this.plane?.stop();
  }

  /** Addresses that are reserved for examples. Nothing dials them. */
  hosts = (count) => Array.from({ length: count }, () => `192.0.2.${++this.last}`);

  specOf(spec) {
    const own = (spec.provider ?? "Kubeadm") === "Kubeadm" && { withoutAddons: NO_ADDONS };
    // A test that wants the daily reading of certificates among its Jobs asks for it.
    const quiet = spec.provider !== "Hosted" && { certificates: { policy: "Ignore" } };
    const ssh = { secretRef: { name: "login" } };
    return {
      provider: "Kubeadm",
      kubeVersion: VERSION,
      controlPlaneEndpoint: this.endpoint,
      ssh,
      ...own,
      ...quiet,
      ...spec,
    };
  }

  async create(spec, { login = { "ssh-privatekey": "a key" }, namespace, name = "main" } = {}) {
    const { world } = this;
    namespace ??= await world.namespace();
    if (login) await world.apply(inNamespace(secret("login", login), namespace));
    const metadata = { name: `${name}-authorities`, namespace, labels: { "addons.x-k8s.io/cluster": name } };
    if (this.authorities) await world.apply({ ...secret("", this.authorities), metadata });
    const cluster = await world.create("KubernetesCluster", this.specOf(spec), { namespace, name });
    return Object.assign(cluster, { jobs: new JobDesk(world.client, namespace) });
  }

  /** A cluster whose hosts have all joined, and are Ready. */
  async running(masterCount, nodeCount, spec = {}) {
    const [masters, nodes] = [this.hosts(masterCount), this.hosts(nodeCount)];
    for (const ip of [...masters, ...nodes]) await this.report(ip);
    const cluster = await this.create({ masterList: listOf(masters), nodeList: listOf(nodes), ...spec });
    await (await cluster.jobs.next("precheck")).succeed(factsOf([...masters, ...nodes], VERSION));
    await cluster.status({ healthy: true, phase: "Running" });
    return Object.assign(cluster, { masters, nodes });
  }

  /** Writes what the host's kubelet would. */
  async report(ip, { ready = "True", version = VERSION, agoMs = 0, name = nameOf(ip) } = {}) {
    const node = object("v1", "Node", name);
    if (!(await this.member.get(refOf(node)))) await this.member.create(node);
    const lastTransitionTime = new Date(Date.now() - agoMs).toISOString().replace(/\.\d+/, "");
    const conditions = [{ type: "Ready", status: ready, lastTransitionTime }];
    const status = { conditions, nodeInfo: { kubeletVersion: `v${version}` } };
    await this.member.patch(refOf(node), { status }, { subresource: "status" });
  }

  node = (ip) => this.member.get({ apiVersion: "v1", kind: "Node", name: nameOf(ip) });
  cordoned = async (ips) =>
    (await Promise.all(ips.map(async (ip) => ((await this.node(ip))?.spec.unschedulable ? [ip] : [])))).flat();
}

/** After `useWorld`. */
export function useFleets(world) {
  const fleets = new Fleets(world);
  beforeAll(() => fleets.start());
  afterAll(() => fleets.stop());
  return fleets;
}
