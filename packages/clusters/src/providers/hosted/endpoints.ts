// The endpoints of the member's Service `kubernetes`. All API servers advertise one address, so if they kept the
// endpoints themselves, each would take it away from the others as it stops.
import { edit, type Client, type KubeObject, type Patch } from "@chandler/declarative";
import { listAt, podTemplateOf, refOf } from "@chandler/declarative/kit";
import type { HostedContext } from "./spec.ts";
import type { State } from "./status.ts";

/** `state` is absent in `chandler render`. */
export function noEndpointReconciler(state: State | undefined): Patch {
  return edit({ kind: "Deployment", name: "apiserver" }, (object) => {
    if (state && !state.endpoints) return;
    listAt(podTemplateOf(object)?.spec, "containers[0].command").push("--endpoint-reconciler-type=none");
  });
}

export async function keepEndpoints(
  { ensure }: HostedContext,
  member: Client,
  { address = "", endpoints }: State,
  port: number,
): Promise<void> {
  const ports = [{ name: "https", port, protocol: "TCP" }];
  const slice = (name: string): KubeObject => ({
    apiVersion: "discovery.k8s.io/v1",
    kind: "EndpointSlice",
    metadata: { name, namespace: "default", labels: { "kubernetes.io/service-name": "kubernetes" } },
    addressType: address.includes(":") ? "IPv6" : "IPv4",
    endpoints: [{ addresses: [address], conditions: { ready: true } }],
    ports,
  });
  const labels = { "endpointslice.kubernetes.io/skip-mirror": "true" };
  const metadata = { name: "kubernetes", namespace: "default", labels };
  const subsets = [{ addresses: [{ ip: address }], ports }];
  const objects = [slice("kubernetes"), { apiVersion: "v1", kind: "Endpoints", metadata, subsets }];
  // API servers that still keep the endpoints empty them once more as they are replaced, but leave this slice alone.
  const spare = slice("kubernetes-spare");
  if (!endpoints || (await member.get(refOf(spare)))) objects.push(spare);
  await Promise.all(objects.map((object) => ensure(object, { client: member })));
}
