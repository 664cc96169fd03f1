// A LocalNode that also runs the tunnel's server beside each API server, with every port on loopback.
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { LocalNode } from "./node.ts";

const PORTS = ["agent", "admin", "health"];

export class TunnelNode extends LocalNode {
  sidecars = new Map();
  turn = 0;

  apiServers = () => [...this.pods].filter(([name, { ready }]) => ready && name.includes("-apiserver-"));

  async start(name, workload, output) {
    await this.killSidecar(name);
    const { template } = workload.spec;
    const sidecar = template.spec.initContainers?.find(({ restartPolicy }) => restartPolicy === "Always");
    if (sidecar) {
      const command = await Promise.all(sidecar.command.map((word) => this.onLoopback(name, word)));
      command.push(...PORTS.map((port) => `--${port}-bind-address=127.0.0.1`));
      const alone = { ...template, spec: { ...template.spec, containers: [{ ...sidecar, command }] } };
      this.sidecars.set(name, await super.start(name, { ...workload, spec: { template: alone } }));
    }
    return super.start(name, workload, output);
  }

  async onLoopback(pod, word) {
    const [, flag, port] = /^(--\w+-port)=([1-9]\d*)$/.exec(word) ?? [];
    return flag ? `${flag}=${await this.portOf(pod, port)}` : word.replace(/^\//, "");
  }

  async mount(pod, spec, name) {
    const folder = await super.mount(pod, spec, name);
    const { metadata, spec: podSpec } = spec.template;
    for (const { path, fieldRef } of podSpec.volumes.find((each) => each.name === name)?.downwardAPI?.items ?? []) {
      let text = metadata.annotations[/^metadata\.annotations\['(.+)'\]$/.exec(fieldRef.fieldPath)[1]];
      for (const { name: volume, mountPath } of podSpec.containers[0].volumeMounts)
        text = text.replace(` ${mountPath}/`, ` ${join(this.folder, `${pod}-${volume}`)}/`);
      writeFileSync(join(folder, path), text);
    }
    return folder;
  }

  async kill(name) {
    await super.kill(name);
    await this.killSidecar(name);
  }

  async killSidecar(name) {
    const { process } = this.sidecars.get(name) ?? {};
    this.sidecars.delete(name);
    process?.kill("SIGKILL");
    await process;
  }

  /** Passes a connection to a port of the API servers' Service on to each ready pod in turn. */
  async balance(near, port) {
    near.on("error", () => undefined);
    const ports = this.services.find(({ metadata }) => metadata.name.endsWith("-apiserver"))?.spec.ports ?? [];
    const [target, pods] = [ports.find((each) => each.port === port)?.targetPort, this.apiServers()];
    if (!target || pods.length === 0) return near.destroy();
    const far = connect(await this.portOf(pods[this.turn++ % pods.length][0], target), "127.0.0.1");
    far.on("error", () => undefined);
    near.on("close", () => far.destroy()).pipe(far);
    far.on("close", () => near.destroy()).pipe(near);
  }

  report() {
    const tails = [...this.sidecars].map(([name, { output }]) => `${name} sidecar: ${output.slice(-600)}`);
    return [super.report(), ...tails].join("\n");
  }
}
