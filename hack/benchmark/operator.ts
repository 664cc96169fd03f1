import { join } from "node:path";
import { eventually, freePort } from "@chandler/testkit";
import type { Cluster } from "./cluster.ts";
import { Process } from "./process.ts";
import { CHANDLER } from "./workloads.ts";

/** The built `chandler run`, with its default settings but for a short poll of the channels. */
export class Operator extends Process {
  private port = 0;

  static async start({ kubeconfig, plane }: Cluster, channels: string, env?: NodeJS.ProcessEnv): Promise<Operator> {
    const port = await freePort();
    const flags = [`--kubeconfig=${kubeconfig}`, `--channel=${channels}`, "--channel-interval=1s"];
    const addresses = [`--metrics-bind-address=127.0.0.1:${port}`, "--health-probe-bind-address=0"];
    const profile = process.env.CHANDLER_PROFILE
      ? ["--cpu-prof", `--cpu-prof-dir=${process.env.CHANDLER_PROFILE}`]
      : [];
    const args = [...profile, CHANDLER, "run", ...flags, ...addresses];
    const operator = new Operator(process.execPath, args, join(plane.folder, "operator.log"), env);
    operator.port = port;
    return operator;
  }

  async memory(): Promise<{ heapMiB: number; residentMiB: number }> {
    const text = await this.metrics();
    const mib = (name: string): number => Number(new RegExp(`^${name} (\\d+)`, "m").exec(text)?.[1]) / 2 ** 20;
    return { heapMiB: mib("nodejs_heap_size_used_bytes"), residentMiB: mib("process_resident_memory_bytes") };
  }

  /** Counts its writes, dry runs and events included, once it has made at least so many passes and is idle. */
  async writesOnceIdle(passes = 0): Promise<number> {
    const look = async (): Promise<number | undefined> => {
      const text = await this.metrics();
      const sum = (pattern: RegExp): number =>
        [...text.matchAll(pattern)].reduce((total, [, value]) => total + Number(value), 0);
      const busy =
        sum(/^(?:workqueue_depth|controller_runtime_active_workers)\S* (\d+)/gm) > 0 ||
        sum(/^controller_runtime_reconcile_total\S* (\d+)/gm) < passes;
      return busy ? undefined : sum(/^rest_client_requests_total\{method="(?!GET)\S* (\d+)/gm);
    };
    return eventually(look, 600_000, 1000);
  }

  resync(): void {
    this.signal("SIGUSR2");
  }

  private async metrics(): Promise<string> {
    return (await fetch(`http://127.0.0.1:${this.port}/metrics`)).text();
  }
}
