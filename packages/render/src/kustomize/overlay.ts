import { CRD, InputError, copy, errorAt, formatPath, formatPointer, groupKind, isSecret } from "@chandler/object";
import { redact, scalarsIn, secretValues, type Manifest } from "@chandler/object";
import { matchesNothing, type Draft } from "../patches/draft.ts";
import { completePatchPorts } from "../patches/ports.ts";
import { selectorOf, type UserPatch } from "../patches/user.ts";
import { OBJECTS_PER_BUILD, identityOf, type Builder, type Overlay } from "./builder.ts";
import { mergeSchemaSuffices } from "./merge-schema.ts";
import { BuildFailure, forKustomize } from "./run.ts";
import { unmatchedDrafts, draftsAreFinal, isSelfContained, mayRename, placedLike } from "./shortcuts.ts";
import jsonPatch from "fast-json-patch";

/** kustomize carries unknown top-level fields through, so they can say where an object came from and what matched it. */
const ORIGIN = "x-chandler-origin";
const MATCHED = "x-chandler-matched-";

type Marked = Manifest & Record<string, unknown>;

/** Has kustomize apply the derived patches and then the user's. Each result comes with the object that it came from. */
export async function applyPatches(
  drafts: Draft[],
  patches: UserPatch[],
  builder: Builder,
  shortcuts: boolean,
): Promise<Draft[]> {
  const kept = drafts.filter((draft) => !draft.omitted);
  const matched = new Set<number>();
  const results = await inTurns(kept, (distinct) => applyToDistinct(distinct, patches, builder, shortcuts, matched));
  const missed = patches.find((_, index) => !matched.has(index));
  if (missed) throw explainMiss(missed, kept);
  return results;
}

/** A chart's hooks may share a name, with each other or with another object. kustomize takes each name once. */
async function inTurns(drafts: Draft[], patch: (distinct: Draft[]) => Promise<Draft[]>): Promise<Draft[]> {
  const namesakes = new Map<string, Draft[]>();
  for (const draft of drafts) {
    const name = identityOf(draft.object);
    namesakes.set(name, [...(namesakes.get(name) ?? []), draft]);
  }
  const groups = [...namesakes.values()];
  const results = await patch(groups.flatMap((group) => group.slice(0, 1)));
  for (let turn = 1; groups.some((group) => turn < group.length); turn++) {
    // The others are there too, so that a reference still follows a change of name.
    const patched = await patch(groups.flatMap((group) => group[turn] ?? group.slice(0, 1)));
    const due = new Set(groups.map((group) => group[turn]?.origin));
    results.push(...patched.filter(({ origin }) => due.has(origin)));
  }
  return results;
}

/** Adds the index of each patch that matches something to `matched`. */
async function applyToDistinct(
  drafts: Draft[],
  patches: UserPatch[],
  builder: Builder,
  shortcuts: boolean,
  matched: Set<number>,
): Promise<Draft[]> {
  const objects = drafts.map(({ object }) => object);
  // CRDs can run to megabytes, and are slow to pass through kustomize for nothing.
  const mayPatchCrds = patches.some(({ selector: { kind = "" } }) => !/^(?!CustomResourceDefinition$)\w+$/.test(kind));
  const isIdle = ({ origin, object }: Draft): boolean =>
    groupKind(origin) === CRD && !mayPatchCrds && jsonPatch.compare(origin, object).length === 0;
  const idle = new Set(drafts.filter(isIdle));
  const sent = drafts.filter((draft) => !idle.has(draft));

  if (shortcuts && draftsAreFinal(sent, patches))
    return [...idle, ...sent].map(({ origin, object }) => ({ origin, object: copy(object) }));

  const trimmed = shortcuts && !patches.some(mayRename) && mergeSchemaSuffices(patches, objects);
  const shared = trimmed && isSelfContained(sent, patches);
  const spared = new Set(shared ? unmatchedDrafts(sent, patches) : []);
  const needed = [...sent.entries()].filter(([, draft]) => !spared.has(draft));
  const build = async (count: number): Promise<Manifest[]> => {
    const builds = partsOf(needed, patches).map((part) => {
      // Builds that search for a faulty patch are not shared, since they would delay the others.
      const identities =
        shared && count === patches.length ? part.map(([, { object }]) => identityOf(object)) : undefined;
      return builder.build({ ...overlay(part, patches.slice(0, count), objects), trimmed, identities });
    });
    return (await Promise.all(builds)).flat();
  };
  const built = await build(patches.length).catch((error) => throwForFailedPatch(error, build, patches, objects));
  for (const [index, draft] of sent.entries())
    if (spared.has(draft)) built.splice(index, 0, { ...copy(draft.object), [ORIGIN]: index } as Marked);

  const results = (built as Marked[]).flatMap((object) => {
    const origin = sent[Number(object[ORIGIN])]?.origin ?? object;
    delete object[ORIGIN];
    for (const [index, patch] of patches.entries()) {
      if (!(MATCHED + index in object)) continue;
      delete object[MATCHED + index];
      matched.add(index);
      if (deletes(patch)) return [];
    }
    return [{ origin, object }];
  });
  return [...idle, ...results];
}

/** Splits the objects into several builds, unless one is renamed: kustomize must then see all references to it. */
function partsOf(drafts: [number, Draft][], patches: UserPatch[]): [number, Draft][][] {
  const renames =
    drafts.some(([, { origin, object }]) => origin.metadata.name !== object.metadata.name) || patches.some(mayRename);
  const size = renames ? drafts.length : OBJECTS_PER_BUILD;
  return Array.from({ length: drafts.length && Math.ceil(drafts.length / size) }, (_, part) =>
    drafts.slice(part * size, (part + 1) * size),
  );
}

function overlay(
  drafts: [number, Draft][],
  patches: UserPatch[],
  objects: Manifest[],
): Pick<Overlay, "objects" | "patches"> {
  const resources = drafts.map(([index, { origin, object }]) => ({ base: placedLike(origin, object), object, index }));
  const derived = resources.flatMap(({ base, object, index }) => {
    const operations = jsonPatch.compare(base, object);
    const guard = { op: "test", path: `/${ORIGIN}`, value: index };
    return operations.length > 0
      ? [{ target: selectorOf(base), patch: forKustomize([guard, ...keepingAnnotations(operations)]) }]
      : [];
  });
  const users = patches.flatMap((patch, index) => {
    const mark = {
      target: patch.selector,
      patch: forKustomize([{ op: "add", path: `/${MATCHED}${index}`, value: true }]),
    };
    // A deletion would remove the marker too. So only the marker is applied, and it stands for the deletion.
    if (deletes(patch)) return [mark];
    const body = copy(patch.body);
    if (!Array.isArray(body)) completePatchPorts(body as Marked, patch.typed.kind, objects);
    return [mark, { target: patch.selector, patch: forKustomize(body), options: patch.options }];
  });
  const texts = resources.map(({ base, index }) => `---\n${forKustomize({ ...base, [ORIGIN]: index })}\n`);
  return { objects: texts.join(""), patches: [...derived, ...users] };
}

/** kustomize keeps an object's former names in its annotations, so they are added one by one and never as a whole. */
function keepingAnnotations(operations: jsonPatch.Operation[]): jsonPatch.Operation[] {
  return operations.flatMap((operation): jsonPatch.Operation[] => {
    if (operation.op !== "add" || operation.path !== "/metadata/annotations") return [operation];
    return Object.entries(operation.value as Record<string, string>).map(([key, value]) => ({
      op: "add",
      path: formatPointer(["metadata", "annotations", key]),
      value,
    }));
  });
}

function deletes({ body }: UserPatch): boolean {
  return "$patch" in body && body.$patch === "delete";
}

/** kustomize does not say which patch failed, so this finds the shortest run of them that fails. */
async function throwForFailedPatch(
  error: unknown,
  build: (count: number) => Promise<unknown>,
  patches: UserPatch[],
  objects: Manifest[],
): Promise<never> {
  if (!(error instanceof BuildFailure)) throw error;
  let [passes, fails, cause] = [-1, patches.length, error.message];
  while (fails - passes > 1) {
    const count = Math.ceil((passes + fails) / 2);
    try {
      await build(count);
      passes = count;
    } catch (next) {
      if (!(next instanceof BuildFailure)) throw next;
      [fails, cause] = [count, next.message];
    }
  }
  const mayHoldSecrets = patches.filter(({ typed }) => !typed.kind || isSecret(typed));
  const patchValues = mayHoldSecrets.flatMap(({ body }) =>
    scalarsIn(
      Array.isArray(body)
        ? body.map((op) => ("value" in op ? (op.value as unknown) : null))
        : [body.data, body.stringData],
    ),
  );
  const problem = `kustomize: ${redact(cause, [...secretValues(objects), ...patchValues])}`;
  const place = patches[fails - 1]?.place;
  if (!place) throw new InputError("PatchFailed", `the package's objects: ${problem}`);
  throw errorAt("PatchFailed", place.where, place.path, problem);
}

function explainMiss({ place, typed }: UserPatch, drafts: Draft[]): InputError {
  const { where, path } = place;
  const what = `${formatPath(path)} matches nothing`;
  const miss = (message: string): InputError =>
    new InputError("PatchFailed", { where: where(path) || undefined, path, message });
  const objects = drafts.flatMap(({ origin, object }) => [origin, object]);
  const alike = objects.filter(
    ({ kind, metadata }) => (typed.kind ?? kind) === kind && (typed.name ?? metadata.name) === metadata.name,
  );
  const [first] = alike;
  if (!first) return miss(matchesNothing(what, typed, objects).message);
  const target = Object.entries(typed).flatMap(([key, value]) => (value ? [`${key}: ${value}`] : []));
  const namespaces = [...new Set(alike.map(({ metadata }) => metadata.namespace).filter(Boolean))].join(" or ");
  const message =
    `${what}: its target is {${target.join(", ")}}, and the package has ` +
    `${first.apiVersion} ${first.kind} ${first.metadata.name}${namespaces && ` in ${namespaces}`}`;
  return miss(message);
}
