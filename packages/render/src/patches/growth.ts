// Works out the most that patches can add to the objects, without applying them. kustomize has no such limit.
import { limits, weightOf } from "@chandler/input";
import { errorAt, isRecord, keysOfPointer } from "@chandler/object";
import type { Operation } from "fast-json-patch";
import { OBJECTS_PER_BUILD } from "../kustomize/builder.ts";
import { mayRename } from "../kustomize/shortcuts.ts";
import { allowanceFor, growthProblem, overgrown } from "./allowance.ts";
import type { Draft } from "./draft.ts";
import type { UserPatch } from "./user.ts";

/** Positions in lists shift as patches apply, so each stands for any. */
const ANY = "-";

/** What a patch has put into an object. A merge has no path, since it may add anywhere. */
interface Addition {
  path?: string[];
  weight: number;
}

/** Throws if what the derived patches have added, with what the user's may add, is over the allowance. */
export function checkGrowth(drafts: readonly Draft[], patches: readonly UserPatch[]): void {
  const allowance = allowanceFor(drafts.length);
  let added = drafts.reduce((sum, { origin, object }) => sum + Math.max(0, weightOf(object) - weightOf(origin)), 0);
  if (added > allowance) throw overgrown("spec", allowance);

  const additions = new Map(drafts.map((draft) => [draft, [] as Addition[]]));
  const namesHold = !patches.some(mayRename);
  let copies = 0;
  for (const patch of patches) {
    const { body, place } = patch;
    const refuse = (problem: string): Error => errorAt("LimitExceeded", place.where, place.path, problem);
    const add = (weight: number): void => {
      if ((added += weight) > allowance) throw refuse(growthProblem(allowance));
    };
    if (Array.isArray(body) && (copies += body.filter(isCopy).length) > limits.copies)
      throw refuse(`over the limit of ${limits.copies} operations that copy or move`);
    const targets = drafts.filter((draft) => !namesHold || mayMatch(patch, draft));
    // Every build gets the patch, even one that holds none of its targets.
    add(weightOf(body) * Math.max(0, Math.ceil(drafts.length / OBJECTS_PER_BUILD) - targets.length));
    for (const draft of targets) {
      const earlier = additions.get(draft) ?? [];
      for (const step of Array.isArray(body) ? body : [undefined]) {
        const addition = step ? additionBy(step, draft, earlier) : { weight: weightOf(body) };
        add(addition.weight);
        earlier.push(addition);
      }
    }
  }
}

/** Only a plain name is compared. A pattern or a selector is taken to match. */
function mayMatch({ selector }: UserPatch, { origin, object }: Draft): boolean {
  const admits = (pattern: string | undefined, names: string[]): boolean =>
    !pattern || /[^\w-]/.test(pattern.replaceAll("\\.", "")) || names.includes(pattern.replaceAll("\\.", "."));
  return (
    admits(selector.kind, [origin.kind, object.kind]) &&
    admits(selector.name, [origin.metadata.name, object.metadata.name])
  );
}

function isCopy(step: Operation): step is Operation & { from: string } {
  return step.op === "copy" || step.op === "move";
}

function additionBy(step: Operation, { object }: Draft, earlier: readonly Addition[]): Addition {
  const path = keysOfPointer(step.path).map(asStep);
  if (!isCopy(step)) return { path, weight: step.path.length + weightOf("value" in step ? step.value : null) };
  const from = keysOfPointer(step.from).map(asStep);
  let weight = heaviestAt(object, from);
  for (const { path: to, weight: more } of earlier) {
    if (to?.some((key, index) => index < from.length && key !== from[index])) continue;
    // What was put inside the source adds to it. What was put in its place, or above it, replaces it.
    weight = !to || to.length > from.length ? weight + more : Math.max(weight, more);
  }
  return { path, weight: step.path.length + weight };
}

function asStep(key: string): string {
  return /^[-+]?\d+$/.test(key) ? ANY : key;
}

function heaviestAt(value: unknown, [key, ...rest]: readonly string[]): number {
  if (key === undefined) return weightOf(value);
  if (key !== ANY) return isRecord(value) && Object.hasOwn(value, key) ? heaviestAt(value[key], rest) : 0;
  const items: [string, unknown][] = typeof value === "object" ? Object.entries(value ?? {}) : [];
  return items.reduce((most, [at, item]) => (asStep(at) === ANY ? Math.max(most, heaviestAt(item, rest)) : most), 0);
}
