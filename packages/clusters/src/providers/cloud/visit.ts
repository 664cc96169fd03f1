// Reads the cluster from the cloud, and starts at most one change. It never waits: the status records the change in
// progress.
import { Problem, type InferFields } from "@chandler/declarative";
import { RETRY_ANNOTATION, hashOf, requestOf } from "@chandler/declarative/kit";
import type { ProviderContext, Provision } from "../../core/provider.ts";
import type { ClusterSpec } from "../../core/spec.ts";
import type { Change, Cloud, ApiAccess } from "./cloud.ts";
import { describeChange, nextChange, type Wanted } from "./plan.ts";

export const cloudStatus = {
  cloudChange: {
    type: "object",
    description: "The change that the cloud is making, or has failed to make.",
    required: ["id", "attempt"],
    properties: {
      id: { type: "string", description: "The cloud's name for it." },
      pool: { type: "string", description: "The node pool; absent for the control plane." },
      version: { type: "string", description: "The version that was asked for." },
      size: { type: "integer", description: "The size that was asked for." },
      attempt: { type: "string", description: "Changes with the spec's version and pools, and with each retry." },
      error: { type: "string", description: "Why it failed." },
    },
  },
} as const;

export type CloudContext = ProviderContext<ClusterSpec & Wanted, InferFields<typeof cloudStatus>>;
type Started = Change & Pick<NonNullable<InferFields<typeof cloudStatus>["cloudChange"]>, "id" | "attempt" | "error">;
type Operation = Provision["operation"];

export function startedIn({ resource }: CloudContext): Started | undefined {
  if (!resource.status?.cloudChange) return undefined;
  // The schema cannot say that a change has either a pool's size or a version.
  const { size, version = "", ...rest } = resource.status.cloudChange;
  return size === undefined ? { ...rest, version } : { ...rest, pool: rest.pool ?? "", size };
}

export function operationOf(change: Change, waitingFor?: string): Operation {
  const message = waitingFor ? `${waitingFor}; next: ${describeChange(change)}` : describeChange(change);
  return { phase: "size" in change ? "Scaling" : "Upgrading", message };
}

/** `onApiAccess` is called before any change, so that the kubeconfig is renewed even if the change fails. */
export async function visit(
  context: CloudContext,
  cloud: Cloud,
  onApiAccess: (found: ApiAccess) => void,
): Promise<Operation> {
  const { spec, report } = context;
  let started = startedIn(context);
  // The operation is read first, so that the cluster's description is at least as new as its result.
  const outcome = started && !started.error ? await cloud.follow(started.id, started.pool) : undefined;
  if (outcome === "done") started = undefined;
  else if (started && typeof outcome === "object") started = { ...started, error: outcome.error.slice(0, 1_000) };
  report({ cloudChange: started });

  const cluster = await cloud.describe();
  if (!cluster.apiAccess) return { phase: "Creating", message: `the cloud says that the cluster is ${cluster.busy}` };
  onApiAccess(cluster.apiAccess);
  if (started && !started.error) return operationOf(started);

  const sized = spec.nodePools?.map(({ name }) => name) ?? [];
  const pools = spec.kubeVersion || sized.length > 0 ? await cluster.pools(sized) : [];
  const partOf = ({ pool }: Change): typeof cluster | (typeof pools)[number] | undefined =>
    pool ? pools.find(({ name }) => name === pool) : cluster;
  const wanted = hashOf([spec.kubeVersion, spec.nodePools]);
  const attempt = `${wanted}/${hashOf([requestOf(context.resource).retry])}`;
  const unfinished =
    started?.attempt.startsWith(`${wanted}/`) && partOf(started)?.mayBeUnfinished ? started : undefined;
  const change = unfinished ?? nextChange(spec, cluster, pools);
  if (change && started?.attempt === attempt) throw failure(started);
  if (!change) return void report({ cloudChange: undefined });
  const busy = cluster.busy ?? partOf(change)?.busy;
  if (busy) return operationOf(change, `the cloud says that the ${cluster.busy ? "cluster" : "pool"} is ${busy}`);

  if (!context.mayWrite()) return operationOf(change);
  report({ cloudChange: { ...change, id: await cloud.start(change), attempt, error: undefined } });
  await context.store();
  return operationOf(change);
}

/** Each attempt at an upgrade drains nodes, so a failed one is not retried automatically. */
function failure(started: Started): Problem {
  const advice = `to try again, change the annotation ${RETRY_ANNOTATION}`;
  const message = `${describeChange(started)} failed: ${started.error}; ${advice}`;
  return new Problem("CloudChangeFailed", message, { stalled: true, retry: "never" });
}
