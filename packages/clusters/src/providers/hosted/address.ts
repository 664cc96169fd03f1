// The API server needs an IP address that lasts: pods are sent to it, and certificates and nodes hold it.
import { isIP } from "node:net";
import { Problem, getField } from "@chandler/declarative";
import { listAt } from "@chandler/declarative/kit";
import { isClusters, readBeside } from "../../core/secrets.ts";
import type { HostedContext, Settings } from "./spec.ts";

export async function serviceAddress(context: HostedContext, settings: Settings): Promise<string | undefined> {
  const name = `${context.resource.metadata.name}-apiserver`;
  const service = await readBeside(context, "v1", "Service", name);
  if (!service || !isClusters(context, service)) return undefined;
  if (settings.serviceType !== "LoadBalancer") return getField(service, "spec.clusterIP") as string | undefined;

  const ingress = listAt(service, "status.loadBalancer.ingress") as { ip?: string; hostname?: string }[];
  const family = settings.serviceCIDR.includes(":") ? 6 : 4;
  const address = ingress.find(({ ip = "" }) => isIP(ip) === family)?.ip;
  const others = ingress.flatMap(({ ip, hostname }) => ip ?? hostname ?? []);
  if (address || others.length === 0) return address;
  // A name is not resolved, since its addresses may change at any time. The pass goes on, since the remedy may be a
  // patch of the Service.
  const message =
    `Service ${name}: its load balancer has no IPv${family} address, only ${others.join(", ")}, and pods need one to ` +
    "reach the API server. Use a load balancer with a fixed address, such as an NLB on AWS, and put that in " +
    "spec.hosted.address and its name in spec.hosted.host";
  context.defer(new Problem("NoLoadBalancerAddress", message, { stalled: true }));
  return undefined;
}
