import { suggest } from "@chandler/input";
import { InputError, copy, objectError, type Manifest } from "@chandler/object";
import { setField } from "./set-field.ts";

/** One object of a package, while patches are derived for it. */
export interface Draft {
  /** As the package has it. */
  readonly origin: Manifest;
  /** A copy to edit. How it differs from `origin` is the JSON patch that kustomize applies. */
  readonly object: Manifest;
  omitted?: boolean;
  /** @internal Left out once the user's patches have been applied. */
  postponed?: boolean;
  /** @internal New objects, which the renderer takes from here after each patch. */
  copies?: Draft[];
}

/** A patch derived from the resource. It sees the objects, so it can add to the lists that are there. */
export type Patch = (drafts: readonly Draft[]) => void;

/** Picks objects by kind, and by their names in the package. An empty one picks all. */
export interface Target {
  kind?: string;
  name?: string;
}

export const targetSchema = {
  type: "object",
  description: "Picks objects by kind and by name. A part that is left out matches all.",
  properties: {
    kind: { type: "string", description: "The objects' kind." },
    name: { type: "string", description: "The object's name, in the package or as applied." },
  },
} as const;

export function isTarget({ kind, name }: Target, object: Manifest): boolean {
  return (!kind || kind === object.kind) && (!name || name === object.metadata.name);
}

export function matchesNothing(what: string, target: Target, objects: readonly Manifest[]): InputError {
  const wanted = [target.kind, target.name].filter(Boolean).join(" ");
  const names = objects.map(({ kind, metadata }) =>
    [target.kind && kind, target.name && metadata.name].filter(Boolean),
  );
  const hint = suggest(
    wanted,
    names.map((parts) => parts.join(" ")),
  );
  return new InputError("PatchFailed", `${what}: the package has no ${wanted}${hint}`);
}

/** Changes each object that matches. It is an error if none does. */
export function edit(target: Target, change: (object: Manifest) => void): Patch {
  return (drafts) => {
    const matches = drafts.filter(({ origin }) => isTarget(target, origin));
    if (matches.length === 0)
      throw matchesNothing(
        "cannot patch",
        target,
        drafts.map(({ origin }) => origin),
      );
    for (const { object, origin } of matches) {
      try {
        change(object);
      } catch (error) {
        throw error instanceof InputError ? objectError(error.reason, origin, error.message) : error;
      }
    }
  };
}

/** Sets fields by their paths, but for those whose value is `undefined`. */
export function set(target: Target, fields: Record<string, unknown>): Patch {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  if (given.length === 0) return () => undefined;
  return edit(target, (object) => {
    for (const [path, value] of given) setField(object, path, value);
  });
}

/** Adds a copy of an object, as patched so far. Later patches, the user's too, take it for the package's `name`. */
export function addCopy(target: Required<Target>, name: string, change: (object: Manifest) => void): Patch {
  return (drafts) => {
    const source = drafts.find(({ origin }) => isTarget(target, origin));
    if (!source)
      throw matchesNothing(
        "cannot copy",
        target,
        drafts.map(({ origin }) => origin),
      );
    const [origin, object] = [copy(source.origin), copy(source.object)];
    origin.metadata.name = object.metadata.name = name;
    change(object);
    (source.copies ??= []).push({ origin, object });
  };
}

/** Leaves objects out, which prunes them if they were applied before. */
export function omit(target: Target): Patch {
  return (drafts) => {
    for (const draft of drafts) if (isTarget(target, draft.origin)) draft.omitted = true;
  };
}

/** Leaves objects out for now. Unlike with `omit`, a user's patch of one is no error. */
export function postpone(target: Target): Patch {
  return (drafts) => {
    for (const draft of drafts) if (isTarget(target, draft.origin)) draft.postponed = true;
  };
}
