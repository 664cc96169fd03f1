// What the parts of the state machine share. Each part reads the machines' states and the Nodes, and returns the next
// move.
import type { ClusterCAs } from "../../../pki/ca.ts";
import type { ApiServerFile } from "../../../settings/files.ts";
import type { Installer } from "../installers/installer.ts";
import type { MachineStepContext } from "../spec.ts";
import type { Machine } from "../status.ts";
import type { MachineStates } from "./states.ts";

/** The control plane that the hosts run or join. */
export interface ControlPlane {
  installer: Installer;
  /** The control plane is not on these hosts. */
  hosted?: boolean;
  /** The version that its nodes are to run. */
  version: string;
  server: string;
  cas: ClusterCAs;
  kubeconfig: string;
}

export interface MachineContext {
  step: MachineStepContext;
  controlPlane: ControlPlane;
  states: MachineStates;
  /** For the masters. Absent if they could not be read. */
  files?: ApiServerFile[];
}

export type HostOperation =
  | "precheck"
  | "create"
  | "join"
  | "upgrade"
  | "remove"
  | "delete"
  | "inspect"
  | "snapshot"
  | NonNullable<Machine["remedy" | "rolling"]>;

/** A Job that is to run. */
export interface Order {
  operation: HostOperation;
  machines: Machine[];
  /** What the targets are to run afterwards. */
  version?: string;
  /** A running master that is not among `machines`. */
  control?: Machine;
}

export type Move =
  { order: Order } | { waiting: string } | { failed: { reason: "DrainFailed" | "NodeNotReady"; message: string } };

/** A number, or a percentage that is rounded down. */
export function shareOf(share: unknown, total: number): number {
  return typeof share === "string" ? Math.floor((parseInt(share) * total) / 100) : Number(share);
}
