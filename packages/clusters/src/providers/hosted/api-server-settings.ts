// `spec.apiServer` for a hosted control plane. The files are copied into a Secret that is named after their content, so
// that a pod keeps those that it began with while a change rolls out.
import { edit, getField, setField, type Patch } from "@chandler/declarative";
import { about, healthOf, listAt, refOf } from "@chandler/declarative/kit";
import { CLUSTER_LABEL, readBeside, readOwnSecret, refIn, removeBeside, secretOf } from "../../core/secrets.ts";
import type { ClusterCAs } from "../../pki/ca.ts";
import { FILES_FOLDER, LOG_FOLDER, podArgumentsOf, writesLog } from "../../settings/arguments.ts";
import { digestOf, readFiles } from "../../settings/files.ts";
import type { SettingsSpec } from "../../settings/spec.ts";
import type { HostedContext } from "./spec.ts";

const DIGEST = "spec.template.metadata.annotations[addons.x-k8s.io/settings]";
const FILES_LABEL = "addons.x-k8s.io/apiserver-files";
const POD = "spec.template.spec";

const copyOf = (cluster: string, digest = "files"): string => `${cluster}-apiserver-${digest}`;

/** Gives the digest of the settings, and whether the API server's Deployment has yet to be given them. */
export async function keepApiServerFiles(
  context: HostedContext,
  cas: ClusterCAs,
): Promise<{ digest?: string; changed: boolean }> {
  const cluster = context.resource.metadata.name;
  const files = (await readFiles(context)).map(({ name, content }) => [name, content] as const);
  const digest = digestOf(cas, { ...context.spec.apiServer, files });
  const name = copyOf(cluster, digest);
  if (files.length > 0) {
    const [secret, stored] = [secretOf(context, name, Object.fromEntries(files)), await readOwnSecret(context, name)];
    setField(secret, `metadata.labels[${FILES_LABEL}]`, "true");
    await context.ensure(secret, { over: stored?.live ?? null });
  }
  const live = await readBeside(context, "apps/v1", "Deployment", `${cluster}-apiserver`);
  const changed = live !== undefined && getField(live, DIGEST) !== digest;
  if (live && !changed && healthOf(live).state === "Current") await removeApiServerFiles(context, name);
  return { digest, changed };
}

export async function removeApiServerFiles(context: HostedContext, except?: string): Promise<void> {
  const { name: cluster, namespace } = context.resource.metadata;
  const labelSelector = `${CLUSTER_LABEL}=${cluster},${FILES_LABEL}`;
  const copies = await about(context.client, refIn(context, "v1", "Secret", ""), () =>
    context.client.list({ apiVersion: "v1", kind: "Secret", namespace, labelSelector, metadataOnly: true }),
  );
  for (const { name } of copies.map(refOf)) if (name !== except) await removeBeside(context, "Secret", name);
}

export function apiServerSettings(cluster: string, { apiServer }: SettingsSpec, digest: string | undefined): Patch {
  return edit({ kind: "Deployment", name: "apiserver" }, (object) => {
    const add = (path: string, items: unknown[]): void =>
      setField(object, `${POD}.${path}`, [...listAt(object, `${POD}.${path}`), ...items]);
    const mount = (name: string, mountPath: string, source: object, readOnly?: true): void => {
      add("volumes", [{ name, ...source }]);
      add("containers[0].volumeMounts", [{ name, mountPath, ...(readOnly && { readOnly }) }]);
    };
    const given = podArgumentsOf(apiServer);
    const command = listAt(object, `${POD}.containers[0].command`) as string[];
    setField(object, `${POD}.containers[0].command`, [
      ...command.filter((word) => !given.some(({ name }) => word.startsWith(`--${name}=`))),
      ...given.map(({ name, value }) => `--${name}=${value}`),
    ]);
    const items = apiServer?.files?.map(({ name }) => ({ key: name, path: name })) ?? [];
    const projected = { defaultMode: 0o440, sources: [{ secret: { name: copyOf(cluster, digest), items } }] };
    if (items.length > 0) mount("files", FILES_FOLDER, { projected }, true);
    if (writesLog(apiServer)) mount("log", LOG_FOLDER, { emptyDir: {} });
    if (digest) setField(object, DIGEST, digest);
  });
}
