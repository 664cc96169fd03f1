// When a chart gets a new revision, and what Helm would call it. Nothing here reads.
import type { ChartRelease } from "../kind/chart-status.ts";
import { minorOf } from "../kube-upgrade/versions.ts";

export type Action = "Install" | "Upgrade" | "Rollback" | "Adopt" | "Takeover";

export interface Move {
  action: Action;
  revision: number;
  pending: string[];
}

export interface Wanted {
  key: string;
  kubeVersion: string | undefined;
  isRollback: boolean;
}

/** What runs already, where no revision is on record. */
export interface Predecessor {
  installedBy: "0.1.0" | "Helm";
  revision: number;
  /** It has the same chart and the same values. */
  isSame: boolean;
  /** Helm has never finished installing it. */
  isUnfinished?: boolean;
}

/** The steps that are no hook events. */
export const OBJECTS = "objects";
export const HELM_RELEASE = "helm-release";

/** `undefined` if the last revision still holds. */
export function nextMove(last: ChartRelease | undefined, wanted: Wanted, predecessor?: Predecessor): Move | undefined {
  if (!last) return firstMove(wanted, predecessor);
  // A patch release of Kubernetes must not run every chart's upgrade hooks, nor an old API server's answer undo a render.
  const isNewKubernetes = minorOf(wanted.kubeVersion) > minorOf(last.kubeVersion);
  if (last.key === wanted.key && (wanted.isRollback || !isNewKubernetes)) return undefined;
  const retires = last.pending.includes(HELM_RELEASE);
  if (wanted.isRollback) return move("Rollback", last.revision + 1, retires);
  // An unfinished install stays an install. An upgrade would skip the install hooks
  // that have failed, or have yet to run.
  const isInstalling = last.action === "Install" && last.pending.includes("post-install");
  return isInstalling ? move("Install", 1, retires) : move("Upgrade", last.revision + 1, retires);
}

function firstMove({ isRollback }: Wanted, predecessor: Predecessor | undefined): Move {
  if (isRollback) return move("Takeover", 1, false);
  if (!predecessor) return move("Install", 1, false);
  const { installedBy, revision, isSame, isUnfinished } = predecessor;
  const isHelm = installedBy === "Helm";
  if (isUnfinished) return move("Install", 1, isHelm);
  return isSame ? move(isHelm ? "Adopt" : "Takeover", revision, isHelm) : move("Upgrade", revision + 1, isHelm);
}

function move(action: Action, revision: number, retires: boolean): Move {
  const objects = retires ? [OBJECTS, HELM_RELEASE] : [OBJECTS];
  if (action === "Adopt" || action === "Takeover") return { action, revision, pending: objects };
  const event = action.toLowerCase();
  const tests = action === "Rollback" ? [] : ["test"];
  return { action, revision, pending: [`pre-${event}`, ...objects, `post-${event}`, ...tests] };
}
