// Which additions may be what makes the server refuse a repair, such as `valueFrom` in the place of our `value`.
import { isRecord, type KubeObject } from "@chandler/object";
import type { Desired } from "../plan/types.ts";
import { additionsIn, isKubectl, subsetAt, valueAt, type Addition } from "./additions.ts";
import { isAllowed } from "./allowed.ts";
import { isOurs, ourFields } from "./managed-fields.ts";

export interface Suspect extends Addition {
  /** No other manager has a part in it. */
  isKubectls: boolean;
  /** It sits beside a field of ours that was changed or removed. */
  displaces: boolean;
}

/**
 * The additions that may be why an apply is refused. A controller's counts only if it may have replaced a field of
 * ours.
 */
export function suspectsIn(live: KubeObject, desired: Desired): Suspect[] {
  const managers = (live.metadata.managedFields ?? []).filter((entry) => !isOurs(entry));
  const isKubectlOnly = ({ steps }: Addition): boolean =>
    managers.every((entry) => isKubectl(entry) || !subsetAt(entry.fieldsV1, steps));
  const added = additionsIn(live, managers, ({ path }) => valueAt(desired.object, path) !== undefined).filter(
    (addition) => !isAllowed(desired, addition),
  );
  return added
    .map((one) => ({ ...one, isKubectls: isKubectlOnly(one), displaces: displacesOurs(one, live, desired.object) }))
    .filter(({ isKubectls, displaces }) => isKubectls || displaces);
}

function displacesOurs({ path, steps }: Addition, live: KubeObject, desired: KubeObject): boolean {
  const parent = path.slice(0, -1);
  const [wanted, found] = [valueAt(desired, parent), valueAt(live, parent)];
  const ours = subsetAt(ourFields(live), steps.slice(0, -1)) ?? {};
  if (Array.isArray(wanted)) return Object.keys(ours).filter((step) => step !== ".").length < wanted.length;
  if (!isRecord(wanted) || !isRecord(found)) return false;
  // The server drops a value that is false or empty.
  return Object.entries(wanted).some(
    ([key, value]) => !!value && (typeof value === "object" ? found[key] === undefined : found[key] !== value),
  );
}
