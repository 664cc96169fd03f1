// What admission refuses of the settings, also for a resource that is read from a file.
import { isIP } from "node:net";
import { fieldError } from "@chandler/declarative/kit";
import type { Provider } from "../core/provider.ts";
import type { ClusterSpec } from "../core/spec.ts";
import { partsOf } from "../core/versions.ts";
import { FILES_FOLDER, FILE_ARGUMENTS, MANAGED_ARGUMENTS, type Argument } from "./arguments.ts";
import { KUBELET_FIELD_SINCE } from "./kubelet-schema.ts";
import { FAULTS, KEY_PATTERN, LOG_PATTERN, MOST_KEY_LENGTH, NODE_LISTS } from "./spec.ts";
import type { NodeLists, SettingsSpec } from "./spec.ts";

type Rule = NonNullable<Provider<ClusterSpec & SettingsSpec>["rules"]>[number];

/** Refuses `spec.kubelet`, or one field of it, before a minor version of Kubernetes. */
export function kubeletSince(minor: number, field?: string): Rule {
  const given = `has(self.kubelet)${field ? ` && has(self.kubelet.${field})` : ""}`;
  return {
    cel: `!(${given}) || !has(self.kubeVersion) || int(self.kubeVersion.split(".")[1]) >= ${minor}`,
    holds: ({ kubelet, kubeVersion = "" }) =>
      !kubelet || (field !== undefined && !(field in kubelet)) || !(partsOf(kubeVersion).minor < minor),
    message: `kubelet${field ? `.${field}` : ""} needs kubeVersion 1.${minor} or later`,
  };
}

export const settingsRules = Object.entries(KUBELET_FIELD_SINCE).map(([field, minor]) => kubeletSince(minor, field));

function refuse(field: string, problem: string): never {
  throw fieldError("InvalidSpec", `spec.${field}`, problem);
}

export function checkClusterSettings(spec: SettingsSpec & NodeLists): void {
  const { extraArgs = [], files = [], certSANs = [] } = spec.apiServer ?? {};
  const paths = files.map(({ name }) => `${FILES_FOLDER}/${name}`);
  for (const [index, argument] of extraArgs.entries()) {
    const fault = faultOf(argument, paths);
    if (fault) refuse(`apiServer.extraArgs[${index}]`, `${argument.name} ${fault}`);
  }
  for (const [index, { name, secretRef, configMapRef }] of files.entries()) {
    if (!secretRef === !configMapRef) refuse(`apiServer.files[${index}]`, `${name} ${FAULTS.source}`);
    if (paths.indexOf(`${FILES_FOLDER}/${name}`) < index)
      refuse(`apiServer.files[${index}]`, `${name} is in the list twice`);
  }
  for (const [index, name] of certSANs.entries())
    if (name.includes(":") && !isIP(name)) refuse(`apiServer.certSANs[${index}]`, `${name} is not an address`);
  checkNodes(spec);
}

function faultOf({ name, value }: Argument, paths: string[]): string | undefined {
  if (name.startsWith("-")) return FAULTS.dashes;
  if (MANAGED_ARGUMENTS.includes(name)) return FAULTS.managed;
  if (name === "audit-log-path" && !new RegExp(LOG_PATTERN).test(value)) return FAULTS.log;
  const isFile = FILE_ARGUMENTS.includes(name) || (value.startsWith(`${FILES_FOLDER}/`) && !value.includes(","));
  return isFile && !paths.includes(value) ? FAULTS.file : undefined;
}

function checkNodes(spec: NodeLists): void {
  const pattern = new RegExp(KEY_PATTERN);
  for (const list of NODE_LISTS)
    for (const [index, { labels = {}, taints = [] }] of (spec[list] ?? []).entries()) {
      const odd = Object.keys(labels).find((key) => key.length > MOST_KEY_LENGTH || !pattern.test(key));
      if (odd !== undefined) refuse(`${list}[${index}].labels`, `${odd} ${FAULTS.key}`);
      const twice = taints.map(({ key, effect }) => `${key}:${effect}`).find((id, at, all) => all.indexOf(id) < at);
      if (twice) refuse(`${list}[${index}].taints`, `${twice} is in the list twice`);
    }
}
