// An etcd that is out of space passes every probe, and so does its API server. Only a write shows it.
import { Problem, type Client } from "@chandler/declarative";
import { hasCode, ignoring, messageOf } from "@chandler/declarative/kit";
import { withRevision } from "./revisions.ts";
import type { State } from "./status.ts";

const LEASES = { apiVersion: "coordination.k8s.io/v1", kind: "Lease" };
/** A policy of the member's that turns the probe away says nothing of etcd. */
const DENIED = [400, 403, 422];
const RETRY_MS = 10_000;

/** Gives the state with etcd's alarm and revision as they are now. */
export async function probeWrites(
  cluster: string,
  member: Client,
  { alarm, ...state }: State,
): Promise<{ state: State; problem?: Problem }> {
  try {
    // Once it exists this changes nothing, but etcd checks its alarms and its quota before it looks for the key.
    const probe = { ...LEASES, metadata: { name: "chandler-write-probe", namespace: "kube-system" } };
    await member.create(probe).catch(ignoring(409, ...DENIED));
  } catch (error) {
    if (!hasCode(error, 500)) throw error;
    const refusal = `the cluster refuses writes: ${messageOf(error)}`;
    if (!refusal.includes("database space exceeded"))
      return {
        state: { ...state, ...(alarm && { alarm }) },
        problem: new Problem("WritesRefused", refusal, { retry: RETRY_MS }),
      };
    const message =
      `${refusal}. CronJob ${cluster}-defrag frees what it can; if this lasts, delete objects in the cluster, ` +
      `or grow the claims data-${cluster}-etcd-N`;
    // Being stalled, this problem is shown ahead of its symptom: controllers that lose their leases and exit.
    const problem = new Problem("EtcdFull", message, { stalled: true, retry: RETRY_MS });
    return { state: { ...state, alarm: "NOSPACE" }, problem };
  }
  // The controllers renew their leases every few seconds.
  const leases = await member.list({ ...LEASES, namespace: "kube-system", metadataOnly: true });
  const revisions = leases.map(({ metadata }) => BigInt(metadata.resourceVersion ?? 0));
  return {
    state: withRevision(
      state,
      revisions.reduce((most, each) => (each > most ? each : most), 0n),
    ),
  };
}
