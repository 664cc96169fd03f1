// Throwaway control planes. One serves case after case, until a case leaves a trace that cannot be removed at once.
import { releaseOf } from "@chandler/channels";
import type { KubeClient } from "@chandler/kube";
import { messageOf } from "@chandler/object";
import { ensureProgram, type ControlPlane } from "@chandler/testkit";
import { startPlane } from "../../testing/plane.ts";
import { cleanUp } from "./clean-up.ts";
import type { Cluster, ClusterOptions, Use } from "./cluster.ts";

/** The server stores and validates webhook configurations, but calls none: their pods do not run. */
const API_SERVER_FLAGS = { "disable-admission-plugins": "MutatingAdmissionWebhook,ValidatingAdmissionWebhook" };

/** The API server and the garbage collector go by these for a while after they are deleted. */
const LINGERING = /^customresourcedefinitions$|admissionpolic/;

/** Longer than this, and a new control plane is quicker. */
const CLEAN_UP_MS = 2_000;

/** Gets every Kubernetes first, so that one which cannot be had ends the command before any test. */
export async function throwawayClusters(
  versions: string[] | undefined,
  options: ClusterOptions,
): Promise<(() => Promise<Cluster>)[]> {
  for (const kubeVersion of versions ?? []) {
    await ensureProgram("kube-apiserver", { kubeVersion, progress: options.progress }).catch((error) => {
      throw new Error(`--kube-version ${kubeVersion}: ${messageOf(error)}`);
    });
  }
  return [...new Set(versions ?? [undefined])].map((version) => () => new Throwaway(version, options).open());
}

class Throwaway implements Cluster {
  readonly simulated = true;
  kubeVersion = "";
  private running: { plane: ControlPlane; ending: AbortController } | undefined;
  /** One that an earlier case has made. Deleting it would take longer than a new control plane. */
  private namespace: string | undefined;

  constructor(
    private readonly asked: string | undefined,
    private readonly options: ClusterOptions,
  ) {}

  async open(): Promise<this> {
    try {
      const version = await (await this.start()).serverVersion();
      this.kubeVersion = releaseOf(version) ?? version;
      return this;
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async lend(namespace: string): Promise<KubeClient> {
    if ((this.namespace ?? namespace) !== namespace) await this.close();
    return this.running?.plane.client ?? this.start();
  }

  async reclaim({ ledger, operator, isDeleted }: Use): Promise<void> {
    await operator.stop();
    const made = ledger.made.filter((each) => !operator.keepsForItself(each));
    const namespaces = made.filter(({ resource }) => resource === "namespaces");
    const others = made.filter((each) => !namespaces.includes(each));
    // A control plane is reused only while it has at most one namespace from earlier cases.
    const isOnlyNamespace = namespaces.length + Number(this.namespace !== undefined) <= 1;
    this.namespace ??= namespaces[0]?.name;
    const canBeCleaned =
      isDeleted &&
      isOnlyNamespace &&
      ledger.foreign.size === 0 &&
      !made.some(({ resource }) => LINGERING.test(resource));
    const client = canBeCleaned ? this.running?.plane.client : undefined;
    if (!client || (await cleanUp(client, others, CLEAN_UP_MS)).length > 0) await this.close();
  }

  async close(): Promise<void> {
    const { running } = this;
    this.running = this.namespace = undefined;
    running?.ending.abort();
    await running?.plane.stop();
  }

  private async start(): Promise<KubeClient> {
    const { operator, signal, progress } = this.options;
    const ending = new AbortController();
    progress("  starting a control plane");
    const plane = await startPlane(operator, {
      ...{ kubeVersion: this.asked, simulateRollouts: true, apiServerFlags: API_SERVER_FLAGS },
      signal: AbortSignal.any([signal, ending.signal]),
      progress: (message) => void (message.startsWith("starting") || progress(message)),
    });
    this.running = { plane, ending };
    return plane.client;
  }
}
