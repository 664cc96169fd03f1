// The state of each host. A stage is stored before the action that it describes begins.
import type { CareStatus } from "../care/status.ts";
import type { Host, Role } from "../installers/installer.ts";
import type { MachineSpec, MachineStepContext } from "../spec.ts";
import type { Machine, MachineStatus } from "../status.ts";

const MOST_UNRESET = 1000;

export const LISTS = { master: "masterList", node: "nodeList", edge: "edgeList", etcd: "etcdList" } as const;

/** Whether a Job may have changed it. */
export const isTouched = ({ stage }: Machine): boolean => stage !== "New" && stage !== "Checked";

/** Whether it is a node of the cluster. */
export const isMember = ({ stage, role }: Machine): boolean =>
  role !== "etcd" && (stage === "Joined" || stage === "Draining" || stage === "Returning");

export function machinesIn({ status }: { status?: MachineStatus }): Machine[] {
  return status?.machines ?? [];
}

export function hostsIn(spec: MachineSpec): Host[] {
  const hosts = new Map<string, Host>();
  for (const role of Object.keys(LISTS) as Role[])
    for (const { ip } of spec[LISTS[role]] ?? []) if (!hosts.has(ip)) hosts.set(ip, { ip, role });
  return [...hosts.values()];
}

export class MachineStates {
  all: Machine[];
  unreset: string[];
  care: CareStatus;
  private readonly wanted: Map<string, Role>;

  constructor(private readonly context: MachineStepContext) {
    this.all = structuredClone(machinesIn(context.resource));
    this.unreset = context.resource.status?.unresetHosts ?? [];
    this.care = context.resource.status ?? {};
    this.wanted = new Map(hostsIn(context.spec).map(({ ip, role }) => [ip, role]));
  }

  get masters(): Machine[] {
    return this.all.filter((machine) => machine.role === "master" && isMember(machine));
  }

  /** A host whose role has changed is not wanted: it leaves, and then joins again. */
  isWanted({ ip, role, stage }: Machine): boolean {
    return this.wanted.get(ip) === role && stage !== "Leaving" && stage !== "Left";
  }

  isListed({ ip }: Machine): boolean {
    return this.wanted.has(ip);
  }

  at(...stages: Machine["stage"][]): Machine[] {
    return this.all.filter(({ stage }) => stages.includes(stage));
  }

  /** Adds the spec's new hosts, and forgets removed hosts that need no reset. */
  follow(): void {
    const kept = this.all.filter((each) => this.isWanted(each) || (isTouched(each) && each.role !== "etcd"));
    const known = new Set(kept.map(({ ip }) => ip));
    const added = [...this.wanted].filter(([ip]) => !known.has(ip));
    this.all = [...kept, ...added.map(([ip, role]): Machine => ({ ip, role, stage: "New" }))];
    this.report();
  }

  set(machines: Machine[], change: Partial<Machine>): void {
    for (const machine of machines) Object.assign(machine, change);
    if (machines.length > 0) this.report();
  }

  noteLeft(machines: Machine[], unreached: string[]): void {
    const others = this.unreset.filter((ip) => !machines.some((machine) => machine.ip === ip));
    this.unreset = [...others, ...unreached].slice(-MOST_UNRESET);
    this.context.report({ unresetHosts: this.unreset.length > 0 ? this.unreset : undefined });
    this.set(machines, { stage: "Left" });
  }

  noteCare(change: CareStatus): void {
    this.care = { ...this.care, ...change };
    this.context.report(change);
  }

  remove(machines: Machine[]): void {
    this.all = this.all.filter((machine) => !machines.includes(machine));
    this.report();
  }

  /** Starts the timer of each machine that has none, and returns whether any timer has expired. */
  hasWaited(machines: Machine[], ms: number): boolean {
    this.set(
      machines.filter(({ since }) => !since),
      { since: new Date().toISOString() },
    );
    const left = Math.min(...machines.map(({ since = "" }) => Date.parse(since) + ms - Date.now()));
    if (left > 0) this.context.wakeIn(left);
    return left <= 0;
  }

  /** Reports a copy, since the status writer compares what it is given with what it has stored. */
  private report(): void {
    const machines = JSON.parse(JSON.stringify(this.all)) as Machine[];
    this.context.report({ machines: machines.length > 0 ? machines : undefined });
  }
}
