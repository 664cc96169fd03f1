import { stripVTControlCharacters, styleText } from "node:util";
import { keyOf } from "@chandler/declarative/kit";
import { describeRef } from "@chandler/object";
import { printable } from "../program/table.ts";
import type { Summary } from "./summary.ts";
import { byWave, type WaveView } from "./waves.ts";

const CLUSTERS_IN_A_WAVE = 5;

const STATES = {
  Ready: ["✔", "green"],
  Waiting: ["…", "yellow"],
  Stalled: ["✘", "red"],
  Suspended: ["‖", "gray"],
} as const;

interface Node {
  text: string;
  detail?: string;
  children: Node[];
}

export interface TreeOptions {
  colour: boolean;
  objects?: boolean;
  /** The most clusters to draw of one wave. */
  clusters?: number;
}

/**
 * Namespaces, then their addons, each under the first addon of the same namespace that it depends on. A set has its waves
 * under it, and they its members.
 */
export function drawTree(summaries: Summary[], options: TreeOptions): string {
  const paint = (colour: Parameters<typeof styleText>[0], text: string): string =>
    options.colour ? styleText(colour, text, { validateStream: false }) : text;
  const key = ({ apiVersion, kind, namespace, name }: Summary): string =>
    keyOf({ apiVersion, kind, metadata: { namespace, name } });
  const leaf = (text: string, colour: "gray" | "reset"): Node => ({
    text: paint(colour, printable(text)),
    children: [],
  });

  const versionsOf = ({ version = "-", kubeVersion = version, availableVersion }: Summary): string =>
    availableVersion ? `${kubeVersion} (${availableVersion} available)` : kubeVersion;
  const versionsWidth = summaries.reduce((most, summary) => Math.max(most, versionsOf(summary).length), 0);

  const line = (summary: Summary, children: Node[]): Node => {
    const { kind, name, state, reason, member } = summary;
    const [mark, colour] = STATES[state];
    const verdict = state === "Ready" || state === reason ? state : `${state}: ${reason}`;
    const revision = member?.revision ? paint("gray", `  revision ${member.revision}`) : "";
    const detail = `${versionsOf(summary).padEnd(versionsWidth)}  ${paint(colour, verdict)}${revision}`;
    return { text: `${paint(colour, mark)} ${kind}/${name}`, detail, children };
  };
  const remarks = ({ messages, drift, reason, objects }: Summary): Node[] => [
    ...messages.map((message) => leaf(message, "reset")),
    ...(drift && reason !== "Drifted" ? [leaf(`drifted: ${drift}`, "reset")] : []),
    ...(options.objects ? objects.map((ref) => leaf(describeRef(ref), "gray")) : []),
  ];
  const drawSet = (set: Summary, members: Summary[]): Node[] => {
    const { messages, waves } = byWave(set, members, options.clusters ?? CLUSTERS_IN_A_WAVE);
    const drawWave = ({ title, shown, rest }: WaveView): Node => ({
      ...leaf(title, "reset"),
      children: [
        ...shown.map((each) => (typeof each === "string" ? leaf(each, "reset") : line(each, remarks(each)))),
        ...(rest ? [leaf(rest, "gray")] : []),
      ],
    });
    // Such a set is Ready, which would hide a mistyped selector.
    if (set.ready && waves.length === 0) messages.push("spec.clusterSelector matches no cluster of this namespace");
    return [...remarks({ ...set, messages }), ...waves.map(drawWave)];
  };

  const roots = [...new Set(summaries.map(({ namespace }) => namespace))].map((namespace): Node => {
    const all = summaries.filter((summary) => summary.namespace === namespace);
    const sets = new Set(all.flatMap(({ rollout, name }) => (rollout ? name : [])));
    const own = all.filter(({ member }) => !member || !sets.has(member.set));
    const keys = new Set(own.map(key));
    const parentOf = (summary: Summary): string | undefined => summary.dependsOn.find((other) => keys.has(other));
    const drawn = new Set<Summary>();
    const draw = (summary: Summary): Node[] => {
      if (drawn.has(summary)) return [];
      drawn.add(summary);
      const members = summary.rollout && all.filter(({ member }) => member?.set === summary.name);
      const dependents = own.filter((other) => parentOf(other) === key(summary)).flatMap(draw);
      return [line(summary, [...(members ? drawSet(summary, members) : remarks(summary)), ...dependents])];
    };
    // The second round picks up the members of a cycle, none of which is a root.
    return {
      text: paint("bold", namespace),
      children: [...own.filter((summary) => !parentOf(summary)), ...own].flatMap(draw),
    };
  });

  const rows = roots.flatMap((root) => flatten(root, "", ""));
  const width = (text: string): number => stripVTControlCharacters(text).length;
  const column = rows.reduce((most, { text, detail }) => Math.max(most, detail ? width(text) : 0), 0) + 2;
  return rows
    .map(({ text, detail }) => (detail ? `${text}${" ".repeat(column - width(text))}${detail}\n` : `${text}\n`))
    .join("");
}

function flatten({ text, detail, children }: Node, branch: string, indent: string): Omit<Node, "children">[] {
  const below = children.flatMap((child, index) =>
    index === children.length - 1
      ? flatten(child, `${indent}└─ `, `${indent}   `)
      : flatten(child, `${indent}├─ `, `${indent}│  `),
  );
  return [{ text: branch + text, detail }, ...below];
}
