// The agents are an addon of the cluster, so the cluster is not Ready while one of them is not.
import { Problem, getField, type Client } from "@chandler/declarative";
import type { ClusterSpec } from "../../../core/spec.ts";
import { settingsOf, type HostedSpec } from "../spec.ts";
import { AGENT } from "./spec.ts";

/** The agents dial an address, and so need no DNS. It is unknown only before there is an API server. */
export function agentAddons(spec: HostedSpec, address: string | undefined): NonNullable<ClusterSpec["addons"]> {
  const { konnectivity: tunnel, address: stated } = settingsOf(spec);
  if (!tunnel) return [];
  const { channel, imageRegistry } = spec;
  const known = address ?? stated;
  const parameters = { ...(known && { address: known }), port: String(tunnel.port) };
  // A deleted resource leaves the agents in the kept data, and its successor must take them back.
  const own = { package: AGENT.name, version: tunnel.version, parameters, adopt: true };
  const shared = { channel, ...(imageRegistry && { imageRegistry }) };
  return [{ kind: "Addon", name: "konnectivity", namespace: AGENT.namespace, spec: { ...own, ...shared } }];
}

/**
 * Throws if there are nodes, but no agent is ready. The agents' addon would miss that: a DaemonSet that fits no node is
 * healthy.
 */
export async function checkAgents(spec: HostedSpec, member: Client): Promise<void> {
  const tunnel = settingsOf(spec).konnectivity;
  if (!tunnel) return;
  const agents = await member.get({ apiVersion: "apps/v1", kind: "DaemonSet", ...AGENT });
  if (getField(agents, "status.numberReady")) return;
  if ((await member.list({ apiVersion: "v1", kind: "Node", metadataOnly: true })).length === 0) return;
  const cause = getField(agents, "status.desiredNumberScheduled")
    ? `none of its pods has reached port ${tunnel.port} at the API server's address`
    : "no node runs it";
  const effect = "so the API server reaches no webhook, aggregated API or kubelet";
  throw new Problem("TunnelDown", `DaemonSet ${AGENT.namespace}/${AGENT.name}: ${cause}, ${effect}`, { retry: 10_000 });
}
