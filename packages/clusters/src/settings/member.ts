import type { Client } from "@chandler/declarative";
import { keepKubeletConfig } from "./kubelet-config.ts";
import { keepNodeSettings, type NodesContext } from "./nodes.ts";

/** The settings that are kept in the member cluster itself. */
export async function keepMemberSettings(context: NodesContext, member: Client): Promise<void> {
  await keepKubeletConfig(context.spec, member);
  await keepNodeSettings(context, member);
}
