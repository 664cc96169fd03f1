import { LRUCache } from "lru-cache";
import { InputError } from "./errors.ts";
import { copy, isRecord } from "./json.ts";
import type { Path } from "./types.ts";

/** A key or list position, `*` for all of them, or the list item with a given field. */
export type Step = string | { field: string; equals: string };

const STEP = /\.?\[(?:([^\]="]+)=([^\]]*)|"([^"]*)"|([^\]]+))\]|(?:^|\.)([^.[\]]+)/y;

/** Reads `spec.containers[name=app].image`, `metadata.labels[example.com/tier]`, or a JSON pointer. */
export function parseFieldPath(text: string): Step[] {
  let steps = parsed.get(text);
  if (!steps) parsed.set(text, (steps = parse(text)));
  return [...steps];
}

/** Kinds and health rules read the same few paths in every pass. */
const parsed = new LRUCache<string, Step[]>({ max: 1000 });

function parse(text: string): Step[] {
  if (text.startsWith("/")) return keysOfPointer(text);
  const steps: Step[] = [];
  STEP.lastIndex = 0;
  do {
    const match = STEP.exec(text);
    if (!match) {
      throw new InputError("InvalidSpec", `"${text}" is not a field path, such as spec.containers[name=app].image`);
    }
    const [, field, equals = "", quoted, bracketed, plain = ""] = match;
    steps.push(field ? { field, equals } : (quoted ?? bracketed ?? plain));
  } while (STEP.lastIndex < text.length);
  return steps;
}

export function keysOfPointer(pointer: string): string[] {
  const [, ...keys] = pointer.split("/");
  return keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The keys or positions of `parent` that a step selects. */
export function keysAt(parent: unknown, step: Step): string[] {
  if (typeof parent !== "object" || parent === null) return [];
  if (step === "*") return Object.keys(parent);
  if (typeof step === "string") return Object.hasOwn(parent, step) ? [step] : [];
  if (!Array.isArray(parent)) return [];
  return parent.flatMap((item, index) =>
    isRecord(item) && String(item[step.field]) === step.equals ? [String(index)] : [],
  );
}

/** The value at a path such as `spec.containers[name=app].image`, or `undefined`. */
export function getField(root: unknown, path: string): unknown {
  return fieldAt(root, parseFieldPath(path));
}

/** As `getField`, but `undefined` for anything but a text that is not empty. */
export function textAt(root: unknown, path: string): string | undefined {
  const value = getField(root, path);
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** As `getField`, but empty for anything but a list. */
export function listAt(root: unknown, path: string): unknown[] {
  const value = getField(root, path);
  return Array.isArray(value) ? value : [];
}

/** Every value that the steps lead to, where `fieldAt` gives the first. */
export function fieldsAt(root: unknown, steps: readonly Step[]): unknown[] {
  const childrenAt = (parent: unknown, step: Step): unknown[] =>
    keysAt(parent, step).map((key) => (parent as Record<string, unknown>)[key]);
  return steps.reduce<unknown[]>((parents, step) => parents.flatMap((parent) => childrenAt(parent, step)), [root]);
}

export function fieldAt(root: unknown, steps: readonly Step[]): unknown {
  return steps.reduce((parent, step) => {
    const [key] = keysAt(parent, step);
    return key === undefined ? undefined : (parent as Record<string, unknown>)[key];
  }, root);
}

/** Such as `spec.ports[0].name`, for a message. */
export function formatPath(path: Path): string {
  return path.map((step, index) => (typeof step === "number" ? `[${step}]` : index ? `.${step}` : step)).join("");
}

/** Such as `["a.b"]["c"]`: a path for `getField` or `setField`, whose keys may hold dots. */
export function quotePath(keys: readonly string[]): string {
  return keys.map((key) => `["${key}"]`).join("");
}

/** As a JSON patch names a field. */
export function formatPointer(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** The path of a JSON pointer into `root`, with a number for each position in a list. */
export function pathOfPointer(pointer: string, root: unknown): Path {
  let value = root;
  return keysOfPointer(pointer).map((key) => {
    const step = Array.isArray(value) ? Number(key) : key;
    value = (value as Record<string, unknown> | undefined)?.[key];
    return step;
  });
}

/** A copy of the object with these fields taken from `source`, wherever both have them. */
export function withFieldsFrom<T>(object: T, paths: readonly Step[][], source: (path: Step[]) => unknown): T {
  if (paths.length === 0) return object;
  const result = copy(object);
  for (const path of paths) {
    const parent = fieldAt(result, path.slice(0, -1));
    const [key] = keysAt(parent, path.at(-1) ?? "");
    const value = source(path);
    if (key !== undefined && value !== undefined) (parent as Record<string, unknown>)[key] = value;
  }
  return result;
}
