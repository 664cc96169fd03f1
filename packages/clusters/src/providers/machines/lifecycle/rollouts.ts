import { renewal } from "../care/renewal.ts";
import type { Rollout } from "../state/rollout.ts";
import { configure } from "./configure.ts";

/** If several are due, the first goes first. */
export const ROLLOUTS: Rollout[] = [renewal, configure];

export const rolloutOf = (operation: string | undefined): Rollout | undefined =>
  ROLLOUTS.find((rollout) => rollout.operation === operation);
