import { cloudRefused, type CloudAccess } from "@chandler/clouds";
import type { Problem } from "@chandler/declarative";
import type { Status } from "../status.ts";

/** Gateways find out over this port whether there is NAT between them. */
export const NAT_DISCOVERY_PORT = 4490;
/** Nodes reach their cluster's gateway over VXLAN. */
export const VXLAN_PORT = 4800;

export type Place = NonNullable<Status["cloud"]>;

export interface Access extends CloudAccess {
  place: Place;
  /** The cluster's UID. Only cloud resources that are marked with it are changed or removed. */
  owner: string;
}

/** The machines are given by their nodes' `providerID`. */
export interface Opening {
  gateways: string[];
  nodes: string[];
  nattPort: number;
}

/** Both methods write only what differs. */
export interface Firewall {
  /** Calls `beforeWrite` after it has found the machines, and before its first write. */
  open(access: Access, opening: Opening, beforeWrite: () => Promise<void>): Promise<void>;
  close(access: Access): Promise<void>;
}

export function nameTaken(what: string): Problem {
  return cloudRefused(`${what} exists, and was not made for this cluster; set another cloudPrepareConfig.infraID`);
}

export function nameUnfit(rule: string): Problem {
  return cloudRefused(`${rule}; set another cloudPrepareConfig.infraID`);
}
