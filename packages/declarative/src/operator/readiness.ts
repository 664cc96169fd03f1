// What /readyz says. Each gives the cause, or nothing if the operator is ready.
import type { KubeClient, Lease } from "@chandler/kube";
import { messageOf } from "@chandler/object";
import type { Controller } from "./controller.ts";

export function whyNotReconciling(controller: Controller | undefined): string | undefined {
  if (controller?.ready) return undefined;
  const failure = controller?.listFailure;
  return failure ? `cannot list addons: ${messageOf(failure)}` : "cannot list addons yet";
}

/** A standby is ready only if it could lead. */
export async function whyNoStandby(client: KubeClient, lease: Lease, leaseName: string): Promise<string | undefined> {
  if (lease.obstacle) return `cannot take the lease ${leaseName}: ${messageOf(lease.obstacle)}`;
  try {
    await client.with({ timeoutMs: 900, retries: 0 }).serverVersion();
    return undefined;
  } catch (error) {
    return `cannot reach the API server: ${messageOf(error)}`;
  }
}
