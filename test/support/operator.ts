import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { eventually } from "@chandler/testkit";
import { CHANDLER } from "./cli.ts";

/** The built `chandler run`, as a process of its own. */
export class Operator {
  lines = [];
  ports = {};

  constructor(args, env = {}) {
    const addresses = ["--metrics-bind-address=127.0.0.1:0", "--health-probe-bind-address=127.0.0.1:0"];
    this.process = spawn(process.execPath, [CHANDLER, "run", ...addresses, ...args], {
      env: { ...process.env, ...env },
      stdio: ["ignore", "ignore", "pipe"],
    });
    createInterface(this.process.stderr).on("line", (line) => this.lines.push(line));
    this.exited = once(this.process, "close").then(([code]) => code);
  }

  get logs() {
    return this.lines.map((line) => JSON.parse(line));
  }

  logged(text) {
    return eventually(() => this.lines.find((line) => line.includes(text)));
  }

  async fetch(path) {
    this.ports[path] ??= (await eventually(() => this.logs.find((entry) => entry.paths?.includes(path)))).port;
    return fetch(`http://127.0.0.1:${this.ports[path]}${path}`);
  }

  async ready() {
    await eventually(async () => (await this.fetch("/readyz")).ok).catch((error) => {
      throw new Error(`the operator is not ready:\n${this.lines.join("\n")}`, { cause: error });
    });
    return this;
  }

  /** The page of metrics. It may trail a status that the API server already shows. */
  async metrics() {
    return (await this.fetch("/metrics")).text();
  }

  /** The sum over the series of these metrics, at one moment. */
  async metric(...names) {
    const lines = (await this.metrics()).split("\n").filter((line) => names.some((name) => line.startsWith(name)));
    return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }

  /** Settles once at least `passes` passes have ended, and none is waiting or under way. */
  async idle(passes = 0) {
    await eventually(
      async () =>
        (await this.metric("controller_runtime_reconcile_total")) >= passes &&
        (await this.metric("workqueue_depth", "controller_runtime_active_workers")) === 0,
    );
  }

  stop(signal = "SIGTERM") {
    this.process.kill(signal);
    return this.exited;
  }
}
