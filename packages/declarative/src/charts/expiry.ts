// Only a new revision renews a chart's generated certificates, so the status must say when one is due.
import type { Desired, Health } from "@chandler/apply";
import { timestamp } from "@chandler/object";
import { firstToExpire, type RenderedObject, type Validity } from "@chandler/render";
import { RETRY_ANNOTATION } from "../resource/request.ts";

const WARNING_MS = 30 * 86_400_000;
const ADVICE = `to renew it, change the annotation ${RETRY_ANNOTATION}`;

/** For an object that holds a generated certificate. It is read only once the rendered one nears its end. */
export function expiryCheck({ object, generated }: RenderedObject): Desired["contentHealth"] {
  const rendered = firstToExpire(object, generated);
  if (!rendered) return undefined;
  let seen: { resourceVersion?: string; validity?: Validity } | undefined;
  return async (resourceVersion, read) => {
    const expected = healthAt(rendered, Date.now());
    if (!expected.message) return expected;
    // The addon's own controller may have replaced it.
    if (!seen || seen.resourceVersion !== resourceVersion) {
      const live = await read();
      seen = { resourceVersion: live?.metadata.resourceVersion, validity: firstToExpire(object, generated, live) };
    }
    return healthAt(seen.validity, Date.now());
  };
}

export function healthAt(validity: Validity | undefined, now: number): Health {
  if (!validity) return { state: "Current", message: "" };
  const { from, to } = validity;
  const date = timestamp(to);
  if (now >= to) return { state: "Failed", message: `its generated certificate expired at ${date}; ${ADVICE}` };
  // A new revision renews it only in the last third of its life.
  const warnAt = to - Math.min(WARNING_MS, (to - from) / 3);
  if (now < warnAt) return { state: "Current", message: "", recheckAt: warnAt };
  return { state: "Current", message: `its generated certificate expires at ${date}; ${ADVICE}`, recheckAt: to };
}
