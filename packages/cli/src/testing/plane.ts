// An operator on a throwaway control plane, for `dev` and for sandboxes.
import { crdOf, deletionPolicyOf } from "@chandler/declarative/engine";
import { operate, type OperateOptions } from "@chandler/declarative/operator";
import { ControlPlane, freePort, simulateCluster } from "@chandler/testkit";
import { namespaceOf, type Operator } from "../operator.ts";
import { ensureRenderers } from "../program/renderers.ts";

export interface PlaneOptions {
  name?: string;
  kubeVersion?: string;
  simulateRollouts?: boolean;
  apiServerFlags?: Record<string, string>;
  signal: AbortSignal;
  progress: (message: string) => void;
}

export async function startPlane(operator: Operator, options: PlaneOptions): Promise<ControlPlane> {
  await ensureRenderers(operator);
  const plane = await ControlPlane.start({ ...options, crds: operator.kinds.map(crdOf) });
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: namespaceOf(operator) } };
  try {
    for (const object of [namespace, ...operator.kinds.flatMap(deletionPolicyOf)])
      await plane.client.apply(object, { fieldManager: "kubectl" });
  } catch (error) {
    await plane.stop();
    throw error;
  }
  if (options.simulateRollouts) simulateCluster(plane.client, options.signal);
  return plane;
}

export async function operateOn(
  { name, kinds }: Operator,
  options: Pick<OperateOptions, "connection" | "sources" | "log" | "signal">,
): Promise<void> {
  const webhooks = { url: `https://127.0.0.1:${await freePort()}` };
  await operate({ ...options, name, kinds, webhooks, channelIntervalMs: 1000 });
}
