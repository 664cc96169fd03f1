// The tunnel (konnectivity) carries the API server's calls to nodes and pods, over connections that the nodes open.
import type { Infer } from "@chandler/declarative";

/** In the API server's pod. */
export const PORTS = { agent: 8132, admin: 8133, health: 8134 } as const;

// The package konnectivity-agent has these names too.
export const AGENT = { namespace: "kube-system", name: "konnectivity-agent" } as const;
/** The server's user in the cluster, and the audience of the agents' tokens. */
export const SERVER_USER = "system:konnectivity-server";

export const tunnelSchema = {
  type: "object",
  description: "Turns on a tunnel, by which the API server reaches webhooks, aggregated APIs and kubelets.",
  properties: {
    port: {
      type: "integer",
      minimum: 1024,
      maximum: 65535,
      default: PORTS.agent,
      description: "Where nodes reach it, at the API server's address; on a node too.",
    },
    version: {
      type: "string",
      pattern: "^[0-9]+\\.[0-9]+\\.[0-9]+(\\+r\\.[0-9]+)?$",
      maxLength: 20,
      default: "0.34.0",
      description: "Of the package konnectivity-agent, and of the servers' image.",
    },
  },
} as const;

export type Tunnel = Infer<typeof tunnelSchema>;

const TAKEN: number[] = Object.values(PORTS);

export const tunnelPortsApart = {
  cel:
    "!has(self.hosted) || !has(self.hosted.konnectivity) || " +
    `self.hosted.port != self.hosted.konnectivity.port && !(self.hosted.port in ${JSON.stringify(TAKEN)})`,
  holds: ({ hosted }: { hosted?: { port?: number; konnectivity?: Tunnel } }): boolean =>
    !hosted?.konnectivity || ![hosted.konnectivity.port, ...TAKEN].some((port) => port === hosted.port),
  message: `hosted.port must differ from hosted.konnectivity.port, and from ${TAKEN.join(", ")}, which the tunnel uses`,
};
