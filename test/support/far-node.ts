// A member's node in a network namespace of its own, to which nothing has a route. In place of a kubelet, it runs the
// tunnel's agent from the live pod spec, and reports what the pod's readiness probe says.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pause } from "@chandler/kube";
import { refOf } from "@chandler/object";
import { execa } from "execa";

/** Opens a port in the namespace for each message, and hands it out. */
const HOLDER = `
  const { execSync } = require("node:child_process");
  execSync("ip link set lo up");
  process.on("message", ({ host, port }) => {
    execSync("ip address replace " + host + "/32 dev lo");
    const server = require("node:net").createServer();
    server.listen(port, host, () => process.send("open", server, () => server.close()));
  });`;

export class FarNode {
  /** While this is false, the agent is not running. */
  runsAgent = false;
  output = "";
  stopping = new AbortController();
  servers = [];
  holder = spawn("unshare", ["--net", "--map-root-user", process.execPath, "-e", HOLDER], {
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });

  constructor(member, { name, ip, folder }) {
    Object.assign(this, { member, name, ip, folder });
    this.running = this.run();
  }

  async listen(host, port, accept) {
    this.holder.send({ host, port });
    const [, server] = await once(this.holder, "message");
    this.servers.push(server.on("connection", accept));
  }

  async stop() {
    this.stopping.abort();
    await this.running;
    await this.killAgent();
    for (const server of this.servers) server.close();
    this.holder.kill("SIGKILL");
  }

  exec(command, options) {
    const enter = ["--target", String(this.holder.pid), "--user", "--net", "--preserve-credentials"];
    return execa("nsenter", [...enter, ...command], { reject: false, ...options });
  }

  async run() {
    for (const { signal } = this.stopping; !signal.aborted; await pause(500, signal))
      await this.sync().catch((error) => (this.error = error));
  }

  async sync() {
    const selection = { apiVersion: "v1", kind: "Pod", namespace: "kube-system" };
    const [pod] = await this.member.list({ ...selection, fieldSelector: `spec.nodeName=${this.name}` });
    if (!this.runsAgent || pod?.metadata.uid !== this.agent?.uid) await this.killAgent();
    if (!pod) return;
    if (this.runsAgent) this.agent ??= await this.startAgent(pod);
    const { host, port, path } = pod.spec.containers[0].readinessProbe.httpGet;
    const { failed } = await this.exec(["curl", "-fsm5", "--noproxy", "*", `http://${host}:${port}${path}`]);
    const ready = { type: "Ready", status: failed ? "False" : "True" };
    if (pod.status.conditions.find(({ type }) => type === "Ready")?.status === ready.status) return;
    await this.member.patch(refOf(pod), { status: { conditions: [ready] } }, { subresource: "status" });
  }

  async startAgent(pod) {
    const [{ command, env, volumeMounts }] = pod.spec.containers;
    const fields = { "status.hostIP": this.ip };
    const values = new Map(
      env.map(({ name, value, valueFrom }) => [name, value ?? fields[valueFrom.fieldRef.fieldPath]]),
    );
    let args = command.slice(1).map((word) => word.replace(/\$\((\w+)\)/g, (same, key) => values.get(key) ?? same));
    for (const { name, mountPath } of volumeMounts) {
      const folder = await this.mount(pod, name);
      args = args.map((word) => word.replace(`=${mountPath}/`, `=${folder}/`));
    }
    const options = { env: { PATH: process.env.PATH }, extendEnv: false, all: true, buffer: false };
    const agent = this.exec([basename(command[0]), ...args], options);
    agent.all.on("data", (chunk) => (this.output = (this.output + chunk).slice(-1500)));
    return { uid: pod.metadata.uid, process: agent };
  }

  async mount({ metadata: { name, namespace, uid }, spec }, volume) {
    const folder = mkdtempSync(join(this.folder, "agent-"));
    const ref = (kind, name) => ({ apiVersion: "v1", kind, namespace, name });
    for (const source of spec.volumes.find((each) => each.name === volume).projected.sources) {
      const { configMap, serviceAccountToken: token } = source;
      for (const { key, path } of configMap?.items ?? [])
        writeFileSync(join(folder, path), (await this.member.get(ref("ConfigMap", configMap.name))).data[key]);
      if (!token) continue;
      const account = `/api/v1/namespaces/${namespace}/serviceaccounts/${spec.serviceAccountName}`;
      const body = {
        spec: { audiences: [token.audience], boundObjectRef: { apiVersion: "v1", kind: "Pod", name, uid } },
      };
      const { status } = await this.member.transport.json({ method: "POST", path: `${account}/token`, body });
      writeFileSync(join(folder, token.path), status.token);
    }
    return folder;
  }

  async killAgent() {
    const { process } = this.agent ?? {};
    this.agent = undefined;
    process?.kill("SIGKILL");
    await process;
  }
}
