import type { SetItem } from "../../src/model.ts";
import type { Cell } from "./cells.ts";

/** An empty filter matches everything. `q` is words, which must all occur. */
export type Filters = Record<"q" | "health" | "set" | "namespace", string>;

export const THIS_CLUSTER = "this cluster";

export function showsCell({ q, health, set, namespace }: Filters, cell: Cell): boolean {
  const { cluster = THIS_CLUSTER, title, wave, state, reason, addon } = cell;
  const texts = [cluster, cell.namespace, cell.set, title, wave, state, reason];
  return (
    allows(health, state) &&
    allows(set, cell.set) &&
    allows(namespace, cell.namespace) &&
    hasWords(q, [...texts, addon?.kind, addon?.name, addon?.version, addon?.nextVersion])
  );
}

/** Whether a set is shown even if none of its clusters is. */
export function showsSet({ q, health, set, namespace }: Filters, item: SetItem): boolean {
  const texts = [item.name, item.namespace, item.state, item.reason, item.version];
  return (
    allows(health, item.state) && allows(set, item.name) && allows(namespace, item.namespace) && hasWords(q, texts)
  );
}

function allows(filter: string, value: string | undefined): boolean {
  return filter === "" || filter === value;
}

function hasWords(query: string, texts: (string | undefined)[]): boolean {
  if (query === "") return true;
  const text = texts.join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
