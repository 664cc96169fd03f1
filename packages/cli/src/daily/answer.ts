// Whether the operator has answered an edit, and how. Nothing here reads.
import { compareVersions } from "@chandler/channels";
import type { AddonKind, AddonResource } from "@chandler/declarative";
import { isReady, sharedField, withSharedSpec } from "@chandler/declarative/engine";
import { requestOf } from "@chandler/declarative/kit";
import { fieldAt, formatPath, isSameJson } from "@chandler/object";
import type { Edit } from "./edit.ts";

export interface Answer {
  state: "done" | "failed" | "pending";
  text: string;
}

export type Goal = "Ready" | "Suspended";

export function answerTo(edit: Edit, goal: Goal, kind: AddonKind, live: AddonResource | undefined): Answer {
  const { after, changed, request } = edit;
  if (!live || live.metadata.uid !== after.metadata.uid) return { state: "failed", text: "it has been deleted" };
  // Only the spec is compared, since a later retry annotation asks for the same as this one.
  const undone = changed.find((path) => path[0] === "spec" && !isSameJson(fieldAt(live, path), fieldAt(after, path)));
  if (undone) return { state: "failed", text: `someone else has changed ${formatPath(undone)} again` };
  if (goal === "Ready" && withSharedSpec(kind, live).spec?.suspend)
    return { state: "failed", text: "it is suspended, so nothing happens until it is resumed" };

  const { metadata, status } = live;
  const retries = [status?.lastRetry, sharedField(kind, status, "seenRetry")];
  const [ready, stalled] = ["Ready", "Stalled"].map((type) => status?.conditions?.find((each) => each.type === type));
  const isSeen =
    status?.observedGeneration === metadata.generation && (!request.retry || retries.includes(requestOf(live).retry));
  if (!isSeen || !ready) return { state: "pending", text: "waiting for the operator to see it" };

  const text = `${ready.reason}: ${ready.message}`;
  if (stalled?.status === "True") return { state: "failed", text };
  const isDone = goal === "Suspended" ? ready.reason === goal : isReady(live) && hasReached(live, request.version);
  return { state: isDone ? "done" : "pending", text };
}

/** A set's status lists its versions, newest first. */
function hasReached({ status }: AddonResource, version: string | undefined): boolean {
  return version === undefined || compareVersions(status?.version?.split(", ")[0] ?? "", version) >= 0;
}
