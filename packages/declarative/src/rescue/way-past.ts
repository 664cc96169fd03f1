// What may be done when one of an addon's own webhooks or policies refuses its write. Nothing here reads.

export interface Obstruction {
  /** The webhook does not answer. Otherwise it, or a policy, has said no. */
  isDown: boolean;
  /** The revision that is being applied drops or changes the webhook or policy. */
  isOutdated: boolean;
  isWebhook: boolean;
  /** The refused object is one that a first install writes before any webhook exists. */
  comesBeforeWebhooks: boolean;
  /** The same content has been applied to it last. */
  isRepair: boolean;
  /** What is in the cluster now: a revision that has `failed`, one that is still `onTrial`, or neither. */
  replaces: "failed" | "onTrial" | undefined;
  isRollback: boolean;
}

/**
 * How to get past the addon's own webhook or policy; `undefined` if the refusal stands. `updateFirst` brings forward a
 * write or a deletion that is due anyway.
 */
export function wayPast(obstruction: Obstruction): "updateFirst" | "bypass" | undefined {
  const { isDown, isOutdated, isWebhook, comesBeforeWebhooks, isRepair, replaces, isRollback } = obstruction;
  if (isOutdated && (isDown || replaces)) return "updateFirst";
  // A custom object waits, since it may need the webhook's defaults, and the webhook does not need it in order to run.
  if (!isWebhook || !comesBeforeWebhooks) return undefined;
  // The content of a rollback has been accepted before, so it is the failed version's program that says no.
  return (isDown && !isRepair) || (isRollback && replaces === "failed") ? "bypass" : undefined;
}
