// How large etcd's database may grow, which follows from the size of its volumes.
import { getField, type KubeObject } from "@chandler/declarative";
import { amountOf } from "@chandler/declarative/kit";
import { readBeside } from "../../core/secrets.ts";
import { etcdMembers } from "./names.ts";
import type { HostedContext } from "./spec.ts";
import type { State } from "./status.ts";

const GIB = 2 ** 30;
const ETCD_DEFAULT = 2 * GIB;
/** etcd advises against more. */
const LARGEST = 8 * GIB;

/** The volume also holds the WAL, the copy that a defragmentation makes, and the folder that a restore leaves. */
export function quotaFor(size: string): number {
  const bytes = amountOf(size);
  const wal = Math.min(GIB, bytes / 2);
  return Math.min(LARGEST, Math.floor((bytes - wal) / 3));
}

/** The etcd quota that the smallest volume allows. It is never lowered, since the database may have grown up to it. */
export function raisedQuota(quota: string | undefined, claims: (KubeObject | undefined)[]): string {
  // While a volume is being grown, the claim asks for more than it has.
  const sizes = claims.flatMap((claim) =>
    ["spec.resources.requests.storage", "status.capacity.storage"].map((path) => getField(claim, path) ?? "0"),
  );
  return String(Math.max(Number(quota ?? ETCD_DEFAULT), Math.min(...sizes.map((size) => quotaFor(size as string)))));
}

export async function withQuota(context: HostedContext, state: State): Promise<State> {
  const members = etcdMembers(context.resource.metadata, Number(state.members));
  const claims = await Promise.all(
    members.map(({ claim }) => readBeside(context, "v1", "PersistentVolumeClaim", claim)),
  );
  return { ...state, quota: raisedQuota(state.quota, claims) };
}
