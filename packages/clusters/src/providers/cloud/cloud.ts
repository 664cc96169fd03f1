// What a cloud must be able to do. The rules for when to do it are the same for all, and are in plan.ts and visit.ts.
import { CloudError, type CloudAccess } from "@chandler/clouds";
import type { KubeconfigUser } from "@chandler/declarative/kit";

export interface Access extends CloudAccess {
  /** Gives the token that was last minted for this purpose, until two thirds of its life are over. */
  token: (purpose: string, mint: () => Promise<Token>) => Promise<string>;
}

export interface Token {
  value: string;
  expiresAt: number;
}

/** The cluster's API server. `user` is there if the cloud hands out lasting credentials in place of tokens. */
export interface ApiAccess {
  server: string;
  ca?: string;
  user?: KubeconfigUser;
  /** What a token must name, where that is not the cluster's name. */
  audience?: string;
}

/** A control plane or a node pool. */
export interface Part {
  version: string;
  /** The cloud's name for the operation in progress on it, if any. */
  busy?: string;
  /** If its last change failed, its version and size may be those that were asked for, and not those reached. */
  mayBeUnfinished?: boolean;
}

export interface Pool extends Part {
  name: string;
  /** Absent if it was not asked for, or if its zones differ. */
  size?: number;
  autoscaled?: boolean;
  /** Why the cloud cannot upgrade it to this version, if it cannot. */
  upgradeError?(version: string): string | undefined;
}

export interface CloudCluster extends Part {
  /** Absent while the cluster is being made. */
  apiAccess?: ApiAccess;
  /** All of them, with the sizes of at least those named. */
  pools(sized: string[]): Promise<Pool[]>;
}

export type Change = { pool?: string; version: string } | { pool: string; size: number };

/** Deliberately has no method that deletes anything. */
export interface Cloud {
  describe(): Promise<CloudCluster>;
  /** For the cluster's API server. */
  token(apiAccess: ApiAccess): Promise<string>;
  /** Returns the cloud's name for the operation. */
  start(change: Change): Promise<string>;
  /** An operation that the cloud no longer knows counts as done. */
  follow(id: string, pool?: string): Promise<"running" | "done" | { error: string }>;
}

/** For `catch`: turns a 404 into `undefined`. */
export function unlessMissing(error: unknown): undefined {
  if (!(error instanceof CloudError && error.code === 404)) throw error;
}

export function pemIn(base64: string | undefined): string | undefined {
  return base64 && Buffer.from(base64, "base64").toString();
}
