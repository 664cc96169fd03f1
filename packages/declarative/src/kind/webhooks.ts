/** A rule on the spec, stated once for the API server and once for `render`, the webhook and the reconciler. */
export interface Rule<Spec> {
  /** In CEL, with the spec as `self`. Guard a field that may be absent: `!has(self.size) || self.size < 5`. */
  cel: string;
  /** The same, in code. */
  holds(spec: Spec): boolean;
  /** What a user is told. */
  message: string;
}

/** A rule on a change, in CEL, with the whole resource as `self` and `oldSelf`. Only the API server checks it. */
export interface Transition {
  cel: string;
  message: string;
  /** Checks a creation too. `oldSelf` is then a CEL optional. */
  optionalOldSelf?: boolean;
}

/**
 * A kind's webhooks, as options of `defineAddon`. The operator serves and registers them. Each check also runs before
 * every render, or lives in the API server, so nothing depends on a webhook being up.
 */
export interface Webhooks<Spec> {
  /** Fills in, in place, what a schema's `default` cannot. It runs in the mutating webhook, and again before each render. */
  defaults?(spec: Spec): void;
  /** Rules on the spec, each in CEL for the CRD and in code for all else. */
  rules?: Rule<Spec>[];
  /** Rules on a change, in CEL, which only the API server checks. */
  transitions?: Transition[];
  /** Throws an `InputError` for what CEL cannot state. */
  validate?(spec: Spec): void;
  /** What the resource's name must look like. */
  name?: { pattern: string; message: string };
  /** A resource with this label cannot be deleted. */
  undeletable?: { label: string; value: string };
}
