import { setMaxListeners } from "node:events";
import { Problem } from "@chandler/apply";
import { KubeClient, connectInline, hasCode, pause, readInline } from "@chandler/kube";
import { messageOf } from "@chandler/object";
import type { Wakeups } from "../watches/wakeups.ts";
import type { Watching } from "../watches/watching.ts";
import type { Cluster } from "./cluster.ts";
import { readKubeconfig, type KubeconfigRef } from "./member-kubeconfig.ts";

export interface MembersOptions extends Watching {
  intervalMs: number;
  wakeups: Wakeups;
  clusterFor: (watching: Watching) => Cluster;
  onChange: (topic: string) => void;
}

interface Member {
  cluster?: Cluster;
  /** Ends the cluster's watches and requests. */
  closing?: AbortController;
  problem?: Problem;
}

const PROBE_TIMEOUT_MS = 5_000;
const RETRY_MS = 2_000;
/** Reading the facts takes seven requests, and a probe two. */
const PROBES_PER_READ = 4;

/**
 * The other clusters that addons are installed into. A loop for each finds out whether it answers, so that no pass
 * waits on one that does not.
 */
export class Members {
  private readonly byTopic = new Map<string, Member>();

  constructor(private readonly options: MembersOptions) {}

  /** Throws at once unless the cluster has answered lately. */
  clusterOf(ref: KubeconfigRef, wakeOn: (topic: string) => void): Cluster {
    const topic = `member ${ref.namespace}/${ref.name}/${ref.key}`;
    wakeOn(topic);
    const member = this.byTopic.get(topic) ?? {};
    if (!this.byTopic.has(topic)) void this.attend(topic, ref, member);
    if (member.cluster && !member.problem) return member.cluster;
    throw member.problem ?? new Problem("Retrying", "connecting to the cluster", { fleeting: true, retry: "never" });
  }

  private async attend(topic: string, ref: KubeconfigRef, member: Member): Promise<void> {
    const { signal, wakeups, intervalMs, onChange } = this.options;
    this.byTopic.set(topic, member);
    do {
      const { cluster, problem } = member;
      member.problem = await this.probe(ref, member).then(() => undefined, explain);
      if (member.cluster !== cluster || member.problem?.message !== problem?.message) onChange(topic);
      await pause(member.problem ? Math.min(RETRY_MS, intervalMs) : intervalMs, signal);
    } while (!signal.aborted && wakeups.isAwaited(topic));
    this.byTopic.delete(topic);
    member.closing?.abort();
  }

  private async probe(ref: KubeconfigRef, member: Member): Promise<void> {
    const { client: home, clusterFor } = this.options;
    const read = (): Promise<string> => readKubeconfig(home, ref);
    const text = await read().catch((error) => {
      // Once the kubeconfig is gone or invalid, the watches that use its credentials end.
      if (error instanceof Problem && error.reason !== "Retrying") member.cluster = void member.closing?.abort();
      throw error;
    });
    if (readInline(text).server !== member.cluster?.client.transport.connection.server) {
      const connection = await connectInline(read);
      member.closing?.abort();
      member.closing = new AbortController();
      const signal = AbortSignal.any([this.options.signal, member.closing.signal]);
      setMaxListeners(0, signal);
      const client = new KubeClient(connection, { ...home.transport.options, signal });
      member.cluster = clusterFor({ ...this.options, client, signal });
    }
    const { client, facts } = member.cluster;
    // /version answers anyone, whereas /api also shows whether the credentials are accepted.
    await client.with({ timeoutMs: PROBE_TIMEOUT_MS, retries: 0 }).transport.json({ method: "GET", path: "/api" });
    // After an outage, the cluster may have been upgraded.
    await facts.get(performance.now() - (member.problem ? 0 : PROBES_PER_READ * this.options.intervalMs));
  }
}

function explain(error: unknown): Problem {
  if (error instanceof Problem) return new Problem(error.reason, error.message, { ...error.options, retry: "never" });
  const refused = hasCode(error, 401, 403);
  const message = `spec.cluster: ${refused ? "the cluster refuses the kubeconfig's credentials: " : ""}${messageOf(error)}`;
  return new Problem("ClusterUnreachable", message, { stalled: refused, retry: "never" });
}
