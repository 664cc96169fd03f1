// The settings have files of their own beside k3s's configuration, so that a change never touches how a host has joined.
import { writeYaml } from "@chandler/declarative/kit";
import { argumentsOf } from "../../../settings/arguments.ts";
import { KUBELET_KIND } from "../../../settings/kubelet-schema.ts";
import type { MachineSpec } from "../spec.ts";
import type { HostFile, Role } from "./installer.ts";

export const disabledParts = ({ k3s }: MachineSpec): string[] => [...new Set(k3s?.disable)].sort();

/** What a server is told beyond its configuration. A key that ends in + adds to a list there. */
function serverSettings(spec: MachineSpec): object {
  const { apiServer } = spec;
  const lists = {
    "kube-apiserver-arg+": argumentsOf(apiServer).map(({ name, value }) => `${name}=${value}`),
    "tls-san+": apiServer?.certSANs ?? [],
    "disable+": disabledParts(spec),
  };
  return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0));
}

/** Only those that have something in them. k3s-configure.yml deletes the others. */
export function k3sSettingsFiles(spec: MachineSpec, role: Role): HostFile[] {
  const file = (path: string, fields: object, head = {}): HostFile[] =>
    Object.keys(fields).length > 0 ? [{ path, content: writeYaml({ ...head, ...fields }) }] : [];
  return [
    ...file("/etc/rancher/k3s/config.yaml.d/settings.yaml", role === "master" ? serverSettings(spec) : {}),
    // k3s writes its defaults into this folder, and the kubelet merges the files in the order of their names.
    ...file("/var/lib/rancher/k3s/agent/etc/kubelet.conf.d/50-chandler.conf", spec.kubelet ?? {}, KUBELET_KIND),
  ];
}
