import { styleText } from "node:util";
import type { Change } from "@chandler/apply";
import { RENDERED } from "@chandler/declarative/engine";
import { writeYaml } from "@chandler/input";
import {
  LAST_APPLIED,
  copy,
  describeRef,
  isRecord,
  isSecret,
  redact,
  secretValues,
  withSortedKeys,
} from "@chandler/object";
import type { KubeObject } from "@chandler/object";
import { structuredPatch } from "diff";

const BOOKKEEPING = ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "ownerReferences"];
const VERBS: Partial<Record<Change["result"], string>> = {
  created: "created",
  updated: "changed",
  adopted: "adopted",
  recreated: "deleted and made again",
  deleted: "pruned",
};
const COLOURS = { "+": "green", "-": "red", "@": "cyan" } as const;

/** One object's change as a unified diff, with no Secret's value in it. Empty if nothing that a user would see differs. */
export function unifiedDiff(
  { ref, result, before, after }: Change,
  secrets: string[],
  colour: boolean,
  cluster?: string,
): string {
  const hidden = [...secrets, ...secretValues([before, after])];
  const [old, current] = [before, after].map((object) => object && withoutBookkeeping(object));
  if (isSecret(ref)) mask(old?.data, current?.data);
  const [from = "", to = ""] = [old, current].map((object) => object && writeYaml(withSortedKeys(object)));
  if (from === to && result !== "recreated") return "";
  const hunks = structuredPatch("", "", from, to, "", "", { context: 3, maxEditLength: 5000 })?.hunks ?? [
    whole(from, to),
  ];

  const paint = (style: Parameters<typeof styleText>[0] | undefined, line: string): string =>
    colour && style ? styleText(style, line, { validateStream: false }) : line;
  const name = [cluster, ref.kind, ref.namespace, ref.name].filter(Boolean).join("/");
  const head = [
    `# ${describeRef(ref)} would be ${VERBS[result]}${cluster ? ` in the cluster ${cluster}` : ""}`,
    `--- ${before ? `live/${name}` : "/dev/null"}`,
    `+++ ${after ? `new/${name}` : "/dev/null"}`,
  ];
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...redact(lines.join("\n"), hidden).split("\n"),
  ]);
  const painted = body.map((line) => paint(COLOURS[line[0] as keyof typeof COLOURS], line));
  return [...head.map((line) => paint("bold", line)), ...painted, ""].join("\n");
}

function withoutBookkeeping(object: KubeObject): KubeObject {
  const result = copy({ ...object, status: undefined });
  for (const field of BOOKKEEPING) delete result.metadata[field as "uid"];
  // The first may hold a Secret's values, and the second only repeats that something has changed.
  delete result.metadata.annotations?.[LAST_APPLIED];
  delete result.metadata.labels?.[RENDERED];
  return result;
}

/** As kubectl does it: a value shows only whether it changes. */
function mask(before: unknown, after: unknown): void {
  const [old, current] = [isRecord(before) ? before : {}, isRecord(after) ? after : {}];
  for (const key of new Set([...Object.keys(old), ...Object.keys(current)])) {
    const changes = key in old && key in current && old[key] !== current[key];
    if (key in old) old[key] = changes ? "*** (before)" : "***";
    if (key in current) current[key] = changes ? "*** (after)" : "***";
  }
}

/** For two texts so unlike that the shortest way between them would take minutes to find. */
function whole(from: string, to: string): ReturnType<typeof structuredPatch>["hunks"][number] {
  const [old, current] = [from.split("\n").slice(0, -1), to.split("\n").slice(0, -1)];
  const lines = [...old.map((line) => `-${line}`), ...current.map((line) => `+${line}`)];
  return { oldStart: 1, oldLines: old.length, newStart: 1, newLines: current.length, lines };
}
