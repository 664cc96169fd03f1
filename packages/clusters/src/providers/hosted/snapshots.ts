// etcd's image has no shell to delete old files with, so scheduled snapshots rotate through a fixed set of names.
import { getField, type KubeObject } from "@chandler/declarative";
import type { State } from "./status.ts";

export interface Snapshot {
  name: string;
  time: string;
  /** A revision that etcd had reached by then. */
  minRevision?: string;
}

export function snapshotsIn({ snapshots = "" }: Pick<State, "snapshots">): Snapshot[] {
  const lines = [...snapshots.matchAll(/^(\S+) (\S+)(?: (\d+))?$/gm)];
  return lines.map(([, name = "", time = "", minRevision]) => ({ name, time, minRevision }));
}

export function withSnapshot(state: State, taken: Snapshot): State {
  const all = [
    { ...taken, minRevision: state.minRevision },
    ...snapshotsIn(state).filter(({ name }) => name !== taken.name),
  ];
  const lines = all.map(({ name, time, minRevision = "0" }) => `${name} ${time} ${minRevision}\n`);
  return { ...state, snapshots: lines.join("") };
}

/** The name for the next scheduled snapshot: an unused one, or else the oldest. */
export function nextName(state: Pick<State, "snapshots">, keep: number): string {
  const names = Array.from({ length: keep }, (_, slot) => `scheduled-${slot}`);
  const used = snapshotsIn(state).flatMap(({ name }) => (names.includes(name) ? [name] : []));
  return names.find((name) => !used.includes(name)) ?? (used.at(-1) as string);
}

/** Takes note of the CronJob's last success. */
export function withScheduled(state: State, cronJob: KubeObject | undefined): State {
  const time = getField(cronJob, "status.lastSuccessfulTime");
  const name = getField(cronJob, "spec.jobTemplate.spec.template.spec.containers[0].env[name=SNAPSHOT].value");
  const known = snapshotsIn(state).some((each) => each.name.startsWith("scheduled-") && each.time === time);
  return typeof time === "string" && typeof name === "string" && !known ? withSnapshot(state, { name, time }) : state;
}

export function hasFailed(cronJob: KubeObject | undefined): boolean {
  const status = (cronJob?.status ?? {}) as {
    lastScheduleTime?: string;
    lastSuccessfulTime?: string;
    active?: unknown;
  };
  return !status.active && (status.lastScheduleTime ?? "") > (status.lastSuccessfulTime ?? "");
}
