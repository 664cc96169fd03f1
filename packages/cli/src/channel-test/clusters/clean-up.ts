// Removes from a cluster what a test has made there.
import { ignoring, type KubeClient } from "@chandler/kube";
import { describeObject, messageOf, refOf, type KubeObject } from "@chandler/object";
import { readWritten, type Written } from "../ledger.ts";
import { waitWhile } from "../wait.ts";

/** Deletes what a case has made, newest first, and waits until it is gone. Gives a line for each object that stays. */
export async function cleanUp(admin: KubeClient, made: readonly Written[], timeoutMs: number): Promise<string[]> {
  const refusals = new Map<string, string>();
  let left: KubeObject[] = [];
  const late = new Error();
  const deleteAll = async (): Promise<Error | undefined> => {
    left = (await Promise.all(made.map((each) => readWritten(admin, each)))).flatMap((each) => each ?? []).reverse();
    // A policy or a webhook may refuse this for a moment after its own deletion, so it is tried again.
    for (const object of left.filter(({ metadata }) => !metadata.deletionTimestamp))
      await admin.delete(refOf(object)).catch((error) => refusals.set(describeObject(object), messageOf(error)));
    return left.length > 0 ? late : undefined;
  };
  const untilGone = (): Promise<void> =>
    // It goes on after Ctrl-C.
    waitWhile(deleteAll, { timeoutMs, signal: new AbortController().signal }).catch((error) => {
      if (error !== late) throw error;
    });

  await untilGone();
  if (left.length === 0) return [];
  // Whatever would have cleared these finalizers has had its time.
  for (const object of left) await admin.patch(refOf(object), { metadata: { finalizers: null } }).catch(ignoring(404));
  await untilGone();
  return left.map(describeObject).map((name) => `${name}: ${refusals.get(name) ?? "its deletion has not ended"}`);
}
