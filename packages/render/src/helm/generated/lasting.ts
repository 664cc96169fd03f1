// Tells the objects whose content only the cluster has.
import { groupKind, isSameJson, isSecret, secretValues, type Manifest } from "@chandler/object";
import type { ChartObject, FreshRender } from "../types.ts";
import { isTime } from "./tokens.ts";

/** Whether the chart takes a Secret's values from that same Secret, as many do once they have generated a password. */
export function readsItself(object: Manifest, { lookups, secrets }: Pick<FreshRender, "lookups" | "secrets">): boolean {
  const isLookedUp = isSecret(object) && lookups.some((each) => isSecret(each) && each.name === object.metadata.name);
  return isLookedUp && secretValues([object]).some((value) => secrets.includes(value));
}

/** Whether it is a Secret with no values, for a Job or a controller to fill. Kubernetes can fill an account's token again. */
function isLeftToFill(object: Manifest): boolean {
  const isToken = object.type === "kubernetes.io/service-account-token";
  return isSecret(object) && !isToken && secretValues([object]).every((value) => value === "");
}

/**
 * Whether the object holds generated values that are worth keeping. A timestamp is not, nor is an object with a random
 * name, which is never found again.
 */
export function holdsGeneratedData({ object, generated = [], readsItself }: ChartObject): boolean {
  if (!["Secret", "ConfigMap"].includes(groupKind(object))) return false;
  if (generated.some(({ path }) => isSameJson(path, ["metadata", "name"]))) return false;
  // Outside a Secret, a token of digits alone is taken for a part of a time.
  const isRandom = (token: string): boolean => !isTime(token) && (isSecret(object) || /[a-z].*[a-z]/i.test(token));
  const inData = generated.filter(({ path }) => path[0] !== "metadata");
  if (readsItself || isLeftToFill(object)) return true;
  return inData.some(({ tokens = [] }) => tokens.length === 0 || tokens.some(isRandom));
}
