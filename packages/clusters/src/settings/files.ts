// The API server's files, from the Secrets and ConfigMaps beside the cluster.
import { isUtf8 } from "node:buffer";
import { getField } from "@chandler/declarative";
import { hashOf } from "@chandler/declarative/kit";
import { precheckFailed } from "../core/precheck-failed.ts";
import type { ProviderContext } from "../core/provider.ts";
import { refIn } from "../core/secrets.ts";
import type { ClusterCAs } from "../pki/ca.ts";
import type { SettingsSpec } from "./spec.ts";

export interface ApiServerFile {
  name: string;
  content: string;
  isSecret: boolean;
}

/** A change of any of them starts a pass. */
export async function readFiles(context: ProviderContext<SettingsSpec>): Promise<ApiServerFile[]> {
  const files: ApiServerFile[] = [];
  for (const [index, { name, secretRef, configMapRef }] of (context.spec.apiServer?.files ?? []).entries()) {
    const { name: source = "", key = name } = secretRef ?? configMapRef ?? {};
    const kind = secretRef ? "Secret" : "ConfigMap";
    const refuse = (fault: string): Error =>
      precheckFailed([`spec.apiServer.files[${index}]: ${kind} ${source} ${fault}`]);
    const live = await context.watch(refIn(context, "v1", kind, source));
    if (!live) throw refuse("does not exist");
    const data = new Map(Object.entries((getField(live, "data") ?? {}) as Record<string, string>));
    const stored = data.get(key);
    if (stored === undefined) throw refuse(`has no key ${key}; it has: ${[...data.keys()].join(", ") || "nothing"}`);
    const bytes = Buffer.from(stored, secretRef ? "base64" : "utf8");
    if (!isUtf8(bytes)) throw refuse(`has no text under ${key}`);
    files.push({ name, content: bytes.toString(), isSecret: secretRef !== undefined });
  }
  return files;
}

/**
 * Stands for some settings in a status or a name, and is `undefined` if there are none. The CA's key goes into it, so
 * that a secret cannot be guessed from it.
 */
export function digestOf(cas: ClusterCAs, settings: Record<string, unknown>): string | undefined {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined && !isEmptyList(value));
  return given.length > 0 ? hashOf([cas["ca.key"], Object.fromEntries(given)]) : undefined;
}

const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;
