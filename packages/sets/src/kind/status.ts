// Nothing here grows with the number of clusters. Each cluster's own state is in its addon.
import type { InferFields } from "@chandler/declarative";
import { text } from "@chandler/declarative/engine";

const count = (description: string) => ({ type: "integer", description }) as const;
const time = (description: string) => ({ ...text(description), format: "date-time" }) as const;

const counts = {
  clusters: count("The clusters that match."),
  updated: count("Those that have been given the newest revision."),
  ready: count("Those whose addon is Ready, on whichever revision."),
  failed: count("Those whose addon has failed."),
  unreachable: count("Those that do not answer."),
} as const;

const revisionSummary = {
  type: "object",
  required: ["number", "result", "startedAt"],
  properties: {
    number: count("It rises with each change."),
    versions: { type: "array", items: { type: "string" }, description: "The package's versions in it, newest first." },
    result: { type: "string", enum: ["Progressing", "Complete", "Failed", "Superseded"], description: "Its end." },
    startedAt: time("When it was first seen."),
    endedAt: time("When it came to its end."),
    failure: text("Why it was given up, if it was."),
  },
} as const;

export const setStatus = {
  ...counts,
  waves: {
    type: "array",
    description: "The same counts for each wave, in order.",
    items: {
      type: "object",
      required: ["name", "state"],
      properties: {
        name: text("Its name. The clusters that no wave selects are in rest."),
        state: {
          type: "string",
          enum: ["Pending", "Progressing", "Soaking", "Complete", "Stopped"],
          description: "How far the newest revision has come in it.",
        },
        soakUntil: time("When its soak ends, if it stays healthy."),
        ...counts,
      },
    },
  },
  problems: {
    type: "array",
    description: "The first few clusters that have failed, or that the rollout cannot reach.",
    items: {
      type: "object",
      required: ["cluster", "wave", "reason", "message"],
      properties: {
        cluster: text("Its name."),
        wave: text("Its wave."),
        reason: text("The cause, in one word."),
        message: text("The cause."),
      },
    },
  },
  revisions: { type: "array", description: "The last few revisions, newest first.", items: revisionSummary },
  releases: {
    type: "array",
    description: "The content that the operator keeps stored for the set.",
    items: {
      type: "object",
      required: ["package", "version", "digest"],
      properties: { package: text("The package."), version: text("Its version."), digest: text("Its digest.") },
    },
  },
} as const;

export type SetStatus = InferFields<typeof setStatus>;
export type RevisionSummary = NonNullable<SetStatus["revisions"]>[number];
