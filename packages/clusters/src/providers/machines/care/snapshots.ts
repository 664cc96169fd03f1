// When snapshots are taken, and what is known of them. These rules read no cluster and no clock.
import { timeText, type Notice } from "./expiry.ts";
import { nextRun } from "./schedule.ts";
import type { SnapshotSettings } from "./spec.ts";
import type { CareStatus } from "./status.ts";

type Attempt = CareStatus["snapshotAttempt"];
type Snapshots = NonNullable<CareStatus["snapshots"]>;

const RETRY_MS = 15 * 60_000;
/** A snapshot waits for the Job before it, which by default may take an hour. */
const GRACE_MS = 2 * 3_600_000;
const MOST_LISTED = 100;
const NAME = /^(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\dZ)$/;

export const snapshotName = (now: number): string => timeText(now).replace(/[-:]/g, "");

/** The first is taken at once. Counting from an attempt's end leaves room for other Jobs, whatever the schedule. */
export function isSnapshotDue({ schedule }: SnapshotSettings, last: Attempt, asked: string, now: number): boolean {
  if (!last) return true;
  const ended = Date.parse(last.time);
  return (
    now >= nextRun(schedule, ended) || (last.error !== undefined && (last.asked !== asked || now >= ended + RETRY_MS))
  );
}

export function snapshotFault({ schedule }: SnapshotSettings, last: Attempt, now: number): Notice | undefined {
  if (!last) return undefined;
  if (last.error) return { reason: "SnapshotFailed", message: `the last snapshot has failed: ${last.error}` };
  const due = nextRun(schedule, Date.parse(last.time));
  if (now < due + GRACE_MS) return undefined;
  return { reason: "SnapshotOverdue", message: `the snapshot that was due at ${timeText(due)} has not been taken` };
}

/** For each member, `held` has the names that it has just reported, or `undefined` if what was known of it stands. */
export function listSnapshots(known: Snapshots, held: Map<string, string[] | undefined>): Snapshots {
  const namesOn = (ip: string): string[] =>
    held.get(ip) ?? known.flatMap(({ name = "", hosts }) => (hosts?.includes(ip) ? [name] : []));
  const members = [...held.keys()];
  const names = [...new Set(members.flatMap(namesOn))].filter((name) => NAME.test(name));
  return names
    .sort()
    .reverse()
    .slice(0, MOST_LISTED)
    .map((name) => ({
      name,
      time: name.replace(NAME, "$1-$2-$3:$4:$5"),
      hosts: members.filter((ip) => namesOn(ip).includes(name)),
    }));
}
