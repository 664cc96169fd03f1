// Which of an addon's objects stay for as long as its claims do, since no later render could make their values again.
import { alsoKeptWith, claimsAmong, type Desired } from "@chandler/apply";
import { holdsGeneratedData, type RenderedHook, type RenderedObject } from "@chandler/render";

type Marker = (rendered: RenderedObject | RenderedHook, desired: Desired) => Desired;

/**
 * Marks the objects with generated values, so that they are kept as long as the addon's claims are. The mark is in no
 * hash, so it counts as no change of the addon.
 */
export function keepingValuesOf(all: readonly RenderedObject[]): Marker {
  const claims = claimsAmong(all.map(({ object }) => object));
  return (rendered, desired) => {
    const isTemporary = "deletePolicies" in rendered && rendered.deletePolicies.includes("hook-succeeded");
    if (claims.length === 0 || isTemporary || !holdsGeneratedData(rendered)) return desired;
    return { ...desired, object: alsoKeptWith(desired.object, claims) };
  };
}
