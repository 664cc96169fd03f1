import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readDocument } from "@chandler/input";
import { getField } from "@chandler/object";
import { eventually, freePort } from "@chandler/testkit";
import type { Cluster } from "./cluster.ts";
import { Process, folderInMemory } from "./process.ts";
import { timed, type Profile } from "./timing.ts";
import { CHANDLER } from "./workloads.ts";

const DEPLOYMENT = "manifests/manager/deployment.yaml";
const VARIABLES = getField(
  readDocument(readFileSync(DEPLOYMENT, "utf8"), DEPLOYMENT).value,
  "spec.template.spec.containers.0.env",
) as { name: string; value: string }[];
const NODE_OPTIONS = VARIABLES.find(({ name }) => name === "NODE_OPTIONS")?.value;

/** The built `chandler run`, with its default settings and the install's options for Node.js. As in its pod, temporary files are in memory. */
export class Operator extends Process {
  private port = 0;

  static async start({ kubeconfig, plane }: Cluster, channels: string, env?: NodeJS.ProcessEnv): Promise<Operator> {
    const port = await freePort();
    const flags = [`--kubeconfig=${kubeconfig}`, `--channel=${channels}`];
    const addresses = [`--metrics-bind-address=127.0.0.1:${port}`, "--health-probe-bind-address=0"];
    const profile = process.env.CHANDLER_PROFILE
      ? ["--cpu-prof", `--cpu-prof-dir=${process.env.CHANDLER_PROFILE}`]
      : [];
    const args = [...profile, CHANDLER, "run", ...flags, ...addresses];
    const operator = new Operator(process.execPath, args, join(plane.folder, "operator.log"), {
      NODE_OPTIONS,
      TMPDIR: folderInMemory(),
      ...env,
    });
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

  /** Times work that it does. */
  async timed(clusters: Cluster[], work: () => Promise<unknown>): Promise<Profile> {
    let ownSeconds = -this.cpuSeconds();
    const timing = await timed(clusters, () => work().then(() => (ownSeconds += this.cpuSeconds())));
    return { ...timing, ownSeconds };
  }

  resync(): void {
    this.signal("SIGUSR2");
  }

  private async metrics(): Promise<string> {
    return (await fetch(`http://127.0.0.1:${this.port}/metrics`)).text();
  }
}
