import { Problem, getField, type KubeObject } from "@chandler/declarative";
import { describeRef, listAt, textAt } from "@chandler/declarative/kit";
import type { Step } from "../found.ts";
import { TUNNELS } from "../names.ts";
import { textsAt } from "../objects.ts";
import { isMember } from "../schema.ts";
import type { Status } from "../status.ts";

const DAEMON_SETS = { gateway: "gateway", routeAgent: "route agent", globalnet: "Globalnet" };

/** A tunnel that is down may be the other side's fault, so it shows in the status and leaves this one Ready. */
export const reportConnections: Step = {
  name: "report the connections",
  when: "after",
  applies: isMember,
  async run({ found, applied, report, defer }) {
    if (!found.membership || !found.membership.connectivity) return;
    const object = await applied(TUNNELS);
    report({ connections: connectionsOf(object) });
    const lines = faultsOf(object, !!found.membership.globalCIDR).map((fault) => `${describeRef(TUNNELS)}: ${fault}`);
    if (lines.length > 0) defer(new Problem("Progressing", lines.join("\n"), { retry: "never" }));
  },
};

/** Without the latencies, which change every few seconds. */
function connectionsOf(object: KubeObject | undefined): Status["connections"] {
  const connections = listAt(object, "status.gateways").flatMap((gateway) =>
    listAt(gateway, "connections").map((connection) => ({
      clusterID: textAt(connection, "endpoint.cluster_id"),
      gateway: textAt(gateway, "localEndpoint.hostname"),
      status: textAt(connection, "status"),
      message: textAt(connection, "statusMessage")?.slice(0, 500),
      address: textAt(connection, "usingIP"),
      subnets: textsAt(connection, "endpoint.subnets"),
    })),
  );
  return connections.sort((a, b) => `${a.clusterID} ${a.gateway}`.localeCompare(`${b.clusterID} ${b.gateway}`));
}

function faultsOf(object: KubeObject | undefined, globalnet: boolean): string[] {
  if (!textAt(object, "status.clusterID")) return ["submariner-operator has not reported on it yet"];
  const pods = Object.entries(DAEMON_SETS).flatMap(([field, name]) => {
    const count = (of: string): number => Number(getField(object, `status.${field}DaemonSetStatus.status.${of}`) ?? 0);
    const [ready, wanted] = [count("numberReady"), Math.max(count("desiredNumberScheduled"), 1)];
    return ready < wanted && (globalnet || field !== "globalnet")
      ? [`${ready} of ${wanted} ${name} pods are ready`]
      : [];
  });
  const gateways = listAt(object, "status.gateways");
  const failures = gateways.flatMap((gateway) => {
    const failure = textAt(gateway, "statusFailure");
    return failure ? [`the gateway ${textAt(gateway, "localEndpoint.hostname")} says: ${failure}`] : [];
  });
  const faults = [...failures, ...pods];
  // A gateway's pod is ready even while the gateway hangs before its first tunnel.
  const isActive = gateways.some((gateway) => textAt(gateway, "haStatus") === "active");
  return faults.length > 0 || isActive ? faults : ["no gateway is active; see the log of the pod submariner-gateway"];
}
