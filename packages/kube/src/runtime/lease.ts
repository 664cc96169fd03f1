import type { KubeObject, ObjectRef } from "@chandler/object";
import { nameSelector, type KubeClient } from "../client.ts";
import { hasCode } from "../errors.ts";
import { pause } from "../timing.ts";
import { Informer } from "./informer.ts";

interface LeaseObject extends KubeObject {
  spec?: { holderIdentity?: string; leaseDurationSeconds?: number; leaseTransitions?: number };
}

export interface LeaseOptions {
  namespace: string;
  name: string;
  identity: string;
  durationSeconds?: number;
  onError: (error: unknown) => void;
}

const TYPE = { apiVersion: "coordination.k8s.io/v1", kind: "Lease" };
const RETRY_MS = 2_000;

/** Leader election. The holder counts the lease as lost after two thirds of its duration, well before others may take it. */
export class Lease {
  private readonly ref: ObjectRef;
  private readonly durationMs: number;
  private readonly losing = new AbortController();
  private readonly releasing = new AbortController();
  private renewals: Promise<void> = Promise.resolve();
  private deadline: NodeJS.Timeout | undefined;
  private validUntil = 0;

  /** Aborts when a lease that was held has not been renewed in time. */
  readonly lost: AbortSignal = this.losing.signal;

  /** Why this process could not take the lease if it were free. */
  obstacle: unknown = new Error("it has not been read yet");

  constructor(
    private readonly client: KubeClient,
    private readonly options: LeaseOptions,
  ) {
    this.ref = { ...TYPE, namespace: options.namespace, name: options.name };
    this.durationMs = (options.durationSeconds ?? 15) * 1000;
  }

  /** Reads the clock, so it is right even after a pause in which no timer could fire. */
  get held(): boolean {
    return performance.now() < this.validUntil;
  }

  /** Settles once the lease is held, or the signal aborts. */
  async acquire(signal: AbortSignal): Promise<void> {
    const { namespace, name, onError } = this.options;
    const watching = new AbortController();
    let changed = new AbortController();
    // Clocks differ between machines, so a lease expires by how long this process has seen it unchanged.
    let seen = { version: "", since: 0 };
    new Informer(this.client, {
      selection: { ...TYPE, namespace, fieldSelector: nameSelector(name) },
      signal: watching.signal,
      shrink: (lease) => lease,
      onChange: () => changed.abort(),
      onError,
    });
    const wake = (): void => changed.abort();
    signal.addEventListener("abort", wake);
    while (!signal.aborted && !this.held) {
      changed = new AbortController();
      try {
        const lease = await this.within(this.durationMs / 3, signal).get<LeaseObject>(this.ref);
        const version = lease?.metadata.resourceVersion ?? "";
        if (version !== seen.version) seen = { version, since: performance.now() };
        const expired = performance.now() - seen.since > (lease?.spec?.leaseDurationSeconds ?? 0) * 1000;
        if (!lease?.spec?.holderIdentity || expired || this.isOurs(lease)) await this.claim(lease);
        // A standby that may only read would otherwise find out when it is needed.
        else if (this.obstacle) await this.within(this.durationMs / 3, signal).patch(this.ref, {}, { dryRun: true });
        this.obstacle = undefined;
      } catch (error) {
        if (!hasCode(error, 409) && !signal.aborted) onError((this.obstacle = error));
      }
      const interval = Math.min(this.durationMs / 7.5, this.obstacle ? RETRY_MS : Infinity);
      if (!this.held) await pause(interval, changed.signal);
    }
    signal.removeEventListener("abort", wake);
    watching.abort();
    if (this.held) this.renewals = this.keepRenewing();
  }

  /** Lets another process lead at once. Call it only after the last write has ended. */
  async release(): Promise<void> {
    this.releasing.abort();
    await this.renewals;
    clearTimeout(this.deadline);
    if (!this.held) return;
    this.validUntil = 0;
    const patch = [
      { op: "test", path: "/spec/holderIdentity", value: this.options.identity },
      { op: "replace", path: "/spec/holderIdentity", value: "" },
    ];
    await this.within(1000).patch(this.ref, patch).catch(this.options.onError);
  }

  private async keepRenewing(): Promise<void> {
    const { signal } = this.releasing;
    for (;;) {
      await pause(this.durationMs / 7.5, signal);
      if (signal.aborted || !this.held) return;
      try {
        const lease = await this.within(this.durationMs / 5, signal).get<LeaseObject>(this.ref);
        if (lease && !this.isOurs(lease)) return this.lose();
        await this.claim(lease, signal);
      } catch (error) {
        if (!signal.aborted) this.options.onError(error);
      }
    }
  }

  private async claim(lease: LeaseObject | undefined, signal?: AbortSignal): Promise<void> {
    const sentAt = performance.now();
    const now = new Date().toISOString().replace("Z", "000Z");
    const taking = { acquireTime: now, leaseTransitions: (lease?.spec?.leaseTransitions ?? -1) + 1 };
    const spec = {
      holderIdentity: this.options.identity,
      leaseDurationSeconds: this.durationMs / 1000,
      renewTime: now,
      ...(!this.isOurs(lease) && taking),
    };
    const client = this.within(this.durationMs / 5, signal);
    if (lease) await client.patch(this.ref, { metadata: { resourceVersion: lease.metadata.resourceVersion }, spec });
    else await client.create({ ...TYPE, metadata: { name: this.ref.name, namespace: this.ref.namespace }, spec });
    if (this.lost.aborted) return;
    this.validUntil = sentAt + (this.durationMs * 2) / 3;
    clearTimeout(this.deadline);
    this.deadline = setTimeout(() => this.lose(), this.validUntil - performance.now());
  }

  private lose(): void {
    this.validUntil = 0;
    this.losing.abort();
  }

  private isOurs(lease: LeaseObject | undefined): boolean {
    return lease?.spec?.holderIdentity === this.options.identity;
  }

  private within(ms: number, signal?: AbortSignal): KubeClient {
    return this.client.with({ signal, timeoutMs: ms, retries: 0, mayWrite: undefined });
  }
}
