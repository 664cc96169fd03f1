// A restore must leave etcd above every revision that a client has seen, or that client's watch would miss changes.
// etcd's tools only add to the snapshot's revision, so the state holds bounds for etcd's, and for each snapshot's.
import type { State } from "./status.ts";

type Bounds = Pick<State, "restored" | "minRevision" | "maxRevision">;

/** The bounds move in steps, so that the state is seldom written. */
const STEP = 100_000_000n;
/** For the writes since the operator last looked. */
const MARGIN = 1_000_000_000n;

function maxOf({ maxRevision, restored }: Bounds): bigint {
  // Without bounds, restore number N has added N margins.
  const count = BigInt(restored);
  return BigInt(maxRevision ?? ((count * (count + 1n)) / 2n + 1n) * MARGIN);
}

export function withRevision<S extends Bounds>(state: S, seen: bigint): S {
  // Just after a restore, the newest object is still one of the snapshot's.
  if (seen < BigInt(state.minRevision ?? 0)) return state;
  const min = seen - (seen % STEP);
  return { ...state, minRevision: String(min), maxRevision: String(min + MARGIN) };
}

/** What to add to a snapshot whose revision is at least `from`. */
export function bumpFor(state: Bounds, from = "0"): string {
  return String(maxOf(state) - BigInt(from));
}

export function withBump<S extends Bounds>(state: S, bump: string, from = "0"): S {
  const added = BigInt(bump);
  return { ...state, minRevision: String(BigInt(from) + added), maxRevision: String(maxOf(state) + added + MARGIN) };
}
