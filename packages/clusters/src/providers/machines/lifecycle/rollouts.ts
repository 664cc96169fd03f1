import type { Rollout } from "../state/rollout.ts";

/** If several are due, the first goes first. */
export const ROLLOUTS: Rollout[] = [];

export const rolloutOf = (operation: string | undefined): Rollout | undefined =>
  ROLLOUTS.find((rollout) => rollout.operation === operation);
