// What the reconciler knows of an AddonSet.
import type { AddonResource } from "./resource.ts";

export const ADDON_SET = "AddonSet";
/** Names the set that has made an object. */
export const SET_LABEL = "addons.x-k8s.io/set";

/** Whether a set has made the addon. A tenant cannot forge that, since `spec.cluster` needs a trusted namespace. */
export function isSetMember({ metadata, spec }: AddonResource): boolean {
  return spec?.cluster !== undefined && metadata.labels?.[SET_LABEL] !== undefined;
}
