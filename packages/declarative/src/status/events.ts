import { randomBytes } from "node:crypto";
import type { KubeClient } from "@chandler/kube";
import { messageOf, refOf, shorten, timestamp, type KubeObject } from "@chandler/object";
import type { Logger } from "pino";

export interface AddonEvent {
  type: "Normal" | "Warning";
  reason: string;
  message: string;
}

/** Dates the event now, and gives the function that sends it. A failure to send it is only logged. */
export function eventSender(
  client: KubeClient,
  log: Logger,
  subject: KubeObject,
  event: AddonEvent,
): () => Promise<void> {
  const { name, namespace = "default", uid } = subject.metadata;
  const now = timestamp();
  const suffix = Date.now().toString(16) + randomBytes(3).toString("hex");
  const body = {
    apiVersion: "v1",
    kind: "Event",
    metadata: { namespace, name: `${name.slice(0, 200).replace(/[.-]+$/, "")}.${suffix}` },
    involvedObject: { ...refOf(subject), uid },
    ...event,
    message: shorten(event.message, 1000),
    source: { component: client.sender.operator },
    firstTimestamp: now,
    lastTimestamp: now,
    count: 1,
  };
  return () =>
    client
      .with({ retries: 0 })
      .create(body)
      .then(
        () => undefined,
        (error) => log.debug(`event not written: ${messageOf(error)}`),
      );
}
