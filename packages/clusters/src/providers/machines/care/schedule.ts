import { messageOf } from "@chandler/declarative/kit";
import { Cron } from "croner";

/** The schedule's first time after this one, in UTC. */
export function nextRun(schedule: string, after: number): number {
  return new Cron(schedule, { utcOffset: 0 }).nextRun(new Date(after))?.getTime() ?? Infinity;
}

export function scheduleFault(schedule: string): string | undefined {
  try {
    return nextRun(schedule, Date.now()) === Infinity ? "it never comes" : undefined;
  } catch (error) {
    return messageOf(error).replace(/^CronPattern: /, "");
  }
}
