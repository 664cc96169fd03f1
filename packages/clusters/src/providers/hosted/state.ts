// What must be known of a cluster for as long as its data lasts. It is in a ConfigMap that outlives the resource, and
// the status has a copy, from which a deleted ConfigMap is made again.
import type { KubeObject } from "@chandler/declarative";
import { hashOf, validate } from "@chandler/declarative/kit";
import { precheckFailed } from "../../core/precheck-failed.ts";
import { isClusters, labelledFor, nameTaken, readBeside } from "../../core/secrets.ts";
import type { HostedContext } from "./spec.ts";
import { stateSchema, type State } from "./status.ts";

export interface StoredState {
  state?: State;
  live?: KubeObject;
}

export async function readState(context: HostedContext): Promise<StoredState> {
  const name = `${context.resource.metadata.name}-state`;
  const live = await readBeside(context, "v1", "ConfigMap", name);
  if (!live) return { state: context.resource.status?.state };
  if (!isClusters(context, live)) throw precheckFailed([nameTaken("ConfigMap", name)]);
  const document = { value: live.data ?? {}, where: () => `ConfigMap ${name}` };
  return { live, state: validate(stateSchema, document, "PrecheckFailed", ["data"]) };
}

/** Call this before acting on the new state. */
export async function keepState(context: HostedContext, state: State, { live }: StoredState): Promise<void> {
  const name = `${context.resource.metadata.name}-state`;
  const configMap = { apiVersion: "v1", kind: "ConfigMap", metadata: labelledFor(context, name), data: state };
  await context.ensure(configMap, { over: live ?? null });
  context.report({ state });
}

/** For what is found after the render. The next pass acts on it. */
export async function changeState(context: HostedContext, before: State, after: State): Promise<void> {
  if (hashOf(before) === hashOf(after)) return;
  await keepState(context, after, await readState(context));
  context.wakeIn(0);
}
