// Brings a change of the settings to the hosts. Each host's state has digests of those that it runs with.
import { FILES_FOLDER } from "../../../settings/arguments.ts";
import { digestOf, type ApiServerFile } from "../../../settings/files.ts";
import type { HostFile } from "../installers/installer.ts";
import type { MachineContext } from "../state/context.ts";
import type { Rollout } from "../state/rollout.ts";
import { ascending } from "../state/versions.ts";
import type { Machine } from "../status.ts";

type Digests = NonNullable<Machine["settings"]>;

/** What a host has after a Job that may have ended halfway. No spec asks for it, not even the one from before. */
const UNKNOWN = "unknown";
const PARTS = ["apiServer", "kubelet"] as const;

function wanted({ step: { spec }, controlPlane, files = [] }: MachineContext, { role }: Machine): Digests {
  if (role !== "master" && role !== "node") return {};
  const { cas, installer } = controlPlane;
  const server = { ...spec.apiServer, files: files.map(({ name, content }) => [name, content]) };
  return {
    apiServer: role === "master" ? digestOf(cas, { ...server, ...installer.serverSettings?.(spec) }) : undefined,
    kubelet: digestOf(cas, { ...spec.kubelet }),
  };
}

function staleParts(context: MachineContext, machine: Machine): (typeof PARTS)[number][] {
  const digests = wanted(context, machine);
  return PARTS.filter((part) => machine.settings?.[part] !== digests[part]);
}

function withUnknown(digests: Digests, parts: string[]): Digests | undefined {
  return orNone({ ...digests, ...Object.fromEntries(parts.map((part) => [part, UNKNOWN])) });
}

const orNone = (digests: Digests = {}): Digests | undefined =>
  PARTS.some((part) => digests[part]) ? digests : undefined;

export const configure: Rollout = {
  operation: "configure",
  title: "a change of settings",
  since: "1.1.0",
  // Until the files have been read, what a master should have is not known.
  isDue: (context, machine) => context.files !== undefined && staleParts(context, machine).length > 0,
  work: (context, machine, target) => ({
    files: [...(context.controlPlane.installer.settings?.(target, machine) ?? []), ...filesOf(context, machine)],
    vars: {
      changed_settings: staleParts(context, machine),
      // Halfway through an upgrade, an older master would take the cluster's version back.
      uploads_settings: machine.version === ascending(context.states.masters).at(-1),
    },
  }),
  begun(context, machine) {
    const digests = wanted(context, machine);
    return { settings: withUnknown(digests, staleParts(context, machine)), nextSettings: orNone(digests) };
  },
  done: (_, { nextSettings }) => ({ settings: nextSettings, nextSettings: undefined }),
};

/** The settings that a host will have once the Job that installs it has succeeded. */
export function installedSettings(context: MachineContext, machine: Machine): Digests | undefined {
  // A second attempt may keep what the first has done.
  const parts: string[] = machine.stage === "Checked" ? [] : staleParts(context, machine);
  // kubeadm gives a new master the arguments that the others have.
  const isBehind = context.states.masters.some((master) => staleParts(context, master).includes("apiServer"));
  return withUnknown(wanted(context, machine), machine.role === "master" && isBehind ? [...parts, "apiServer"] : parts);
}

/** The API server's files, if the host runs one. */
export function filesOf({ files = [] }: MachineContext, { role }: Machine): HostFile[] {
  return role === "master" ? files.map(({ name, content }) => ({ path: `${FILES_FOLDER}/${name}`, content })) : [];
}

export const secretsIn = (files: ApiServerFile[] = []): string[] =>
  files.flatMap(({ content, isSecret }) => (isSecret ? [content] : []));
