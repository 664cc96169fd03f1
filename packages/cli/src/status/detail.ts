// What `status KIND/NAME` shows. Nothing here reads.
import { historyOf, historyTable, type HistoryEntry } from "../daily/history.ts";
import { sharedView, type Subject } from "../daily/subject.ts";
import { printable } from "../program/table.ts";
import { nextCommand, type NextCommand } from "./next-command.ts";
import { summarize, type Summary } from "./summary.ts";
import { drawTree, type TreeOptions } from "./tree.ts";

/** As `-o json` prints it. */
export interface Detail extends Summary {
  /** Of a set. */
  members?: Summary[];
  history: HistoryEntry[];
  next?: NextCommand;
}

const CLUSTERS_IN_A_WAVE = 20;

export function detailOf(subject: Subject, members: Summary[], program: string): Detail {
  const resource = sharedView(subject);
  const summary = summarize(resource);
  // The Ready message of a healthy set names the version that waits for approval.
  const said = resource.status?.conditions?.find(({ type }) => type === "Ready")?.message;
  return {
    ...summary,
    messages: summary.messages.length === 0 && said ? [said] : summary.messages,
    members: summary.rollout && members,
    history: historyOf(subject),
    next: nextCommand(resource, program),
  };
}

export function drawDetail({ members, history, next, ...summary }: Detail, options: TreeOptions): string {
  const objects = !members || options.objects;
  const { member } = summary;
  const sections = [
    drawTree([summary, ...(members ?? [])], { clusters: CLUSTERS_IN_A_WAVE, ...options, objects }),
    member &&
      `${printable(`AddonSet/${member.set} has made it for the cluster ${member.cluster}, of the wave ${member.wave}.`)}\n`,
    history.length > 0 && historyTable(history),
    next && `${printable(next.purpose)} Run:\n  ${printable(next.command)}\n`,
  ];
  return sections.filter(Boolean).join("\n");
}
