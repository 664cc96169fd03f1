// Writes a request into its resource.
import { setTimeout as sleep } from "node:timers/promises";
import type { AddonResource } from "@chandler/declarative";
import { RETRY_ANNOTATION } from "@chandler/declarative/kit";
import { hasCode, type JsonPatch } from "@chandler/kube";
import { EDIT_MANAGER, changedFields, lastAppliedAfterEdit, managersAfterEdit, type FieldPath } from "./fields.ts";
import { refusal, type Request } from "./request.ts";
import { readSubject, type Located, type Subject } from "./subject.ts";

export interface Edit {
  request: Request;
  before: AddonResource;
  after: AddonResource;
  changed: FieldPath[];
}

export type Decide = (subject: Subject) => Request | Promise<Request>;

const TRIES = 10;

/** If the resource changes between the read and the write, it is read and decided on again. */
export function edit(located: Located, decide: Decide, dryRun = false): Promise<Edit> {
  return despiteConflicts(async () => {
    const subject = await readSubject(located);
    const before = subject.resource;
    const request = await decide(subject);
    if (request.spec && before.metadata.deletionTimestamp && !before.spec?.suspend)
      throw refusal(subject, "is being deleted");
    const { spec = before.spec, retry } = request;
    const asked = { ...before.metadata.annotations, ...(retry && { [RETRY_ANNOTATION]: retry }) };
    const wanted = { ...before, metadata: { ...before.metadata, annotations: asked }, spec };
    const changed = changedFields(before, wanted);
    if (changed.length === 0) return { request, before, after: before, changed };

    const annotations = { ...asked, ...lastAppliedAfterEdit(wanted, changed) };
    const patch: JsonPatch = [
      { op: "add", path: "/metadata/annotations", value: annotations },
      { op: "add", path: "/spec", value: spec },
    ];
    return { request, before, after: await patchIfUnchanged(located, before, patch, dryRun), changed };
  });
}

/** The API server makes the writer of a field its manager, so it takes a second write to give that up. */
export function releaseFields(located: Located, { before, after, changed }: Edit): Promise<void> {
  return despiteConflicts(async () => {
    const live = await located.client.get<AddonResource>(located.ref);
    if (!live || live.metadata.uid !== after.metadata.uid) return;
    const now = live.metadata.managedFields ?? [];
    // If someone has changed the spec since the edit, the fields that they manage stay theirs.
    const isOvertaken = live.metadata.generation !== after.metadata.generation;
    const value = isOvertaken
      ? managersAfterEdit(now, now, [])
      : managersAfterEdit(before.metadata.managedFields ?? [], now, changed);
    await patchIfUnchanged(located, live, [{ op: "add", path: "/metadata/managedFields", value }]);
  });
}

function patchIfUnchanged(
  { client, ref }: Located,
  { metadata }: AddonResource,
  patch: JsonPatch,
  dryRun = false,
): Promise<AddonResource> {
  const precondition = { op: "replace", path: "/metadata/resourceVersion", value: metadata.resourceVersion };
  return client.patch<AddonResource>(ref, [precondition, ...patch], { fieldManager: EDIT_MANAGER, dryRun });
}

async function despiteConflicts<T>(work: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!hasCode(error, 409) || tries === TRIES) throw error;
      await sleep(tries * 50);
    }
  }
}
