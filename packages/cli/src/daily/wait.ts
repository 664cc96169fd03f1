import type { AddonResource } from "@chandler/declarative";
import { Informer, hasCode, nameSelector } from "@chandler/kube";
import { messageOf } from "@chandler/object";
import { printable } from "../program/table.ts";
import type { Answer } from "./answer.ts";
import type { Located } from "./subject.ts";

/** Prints each step on the way, and gives the last answer, which is pending if the time has run out. */
export function waitFor(
  { client, ref: { name, ...place } }: Located,
  answerOf: (live: AddonResource | undefined) => Answer,
  timeoutMs: number,
): Promise<Answer> {
  const stopping = new AbortController();
  return new Promise((resolve) => {
    let last: Answer = { state: "pending", text: "it could not be read" };
    const end = (): void => (clearTimeout(timer), stopping.abort(), resolve(last));
    const timer = setTimeout(end, timeoutMs);
    const take = (answer: Answer): void => {
      if (stopping.signal.aborted) return;
      if (answer.state !== "failed" && answer.text !== last.text) console.log(printable(answer.text));
      last = answer;
      if (answer.state !== "pending") end();
    };
    const look = (): void => void (informer.isCurrent && take(answerOf(informer.get(place.namespace, name))));
    const informer = new Informer(client, {
      selection: { ...place, fieldSelector: nameSelector(name) },
      signal: stopping.signal,
      shrink: (object) => object as AddonResource,
      onChange: look,
      onRelist: look,
      // An API server that is down may come back, as when the addon is its network.
      onError: (error) =>
        take({ state: hasCode(error, 401, 403) ? "failed" : "pending", text: `cannot watch it: ${messageOf(error)}` }),
    });
    void informer.started.then(look);
  });
}
