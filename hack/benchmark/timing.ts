// Where the time of some work goes: on two cores, it cannot end sooner than half its CPU time.
import { seconds, type Cluster } from "./cluster.ts";
import type { Row } from "./table.ts";

export interface Timing {
  seconds: number;
  /** CPU time of the clusters' API servers and etcds. */
  planeSeconds: number;
}

export interface Profile extends Timing {
  /** CPU time of the operator. */
  ownSeconds: number;
}

export async function timed(clusters: Cluster[], work: () => Promise<unknown>): Promise<Timing> {
  const before = await planeSecondsOf(clusters);
  const time = await seconds(work);
  return { seconds: time, planeSeconds: (await planeSecondsOf(clusters)) - before };
}

/** A time beside its floor, and its profile. */
export function rowsBesideFloor(figure: string, ours: Profile, floor: Timing, mostTimes: number): Row[] {
  const beside = (value: number): Row["peer"] => ({ name: "floor", value });
  return [
    { figure, value: ours.seconds, unit: "s", peer: beside(floor.seconds), mostTimes },
    {
      figure: "– CPU of the API server and etcd",
      value: ours.planeSeconds,
      unit: "s",
      peer: beside(floor.planeSeconds),
    },
    { figure: "– CPU of the operator", value: ours.ownSeconds, unit: "s" },
  ];
}

async function planeSecondsOf(clusters: Cluster[]): Promise<number> {
  const pages = clusters.flatMap(({ plane }) => [
    plane.kubectl(["get", "--raw", "/metrics"]),
    fetch(`${plane.etcdUrl}/metrics`).then((answer) => answer.text()),
  ]);
  const each = (await Promise.all(pages)).map((text) => Number(/^process_cpu_seconds_total (\S+)/m.exec(text)?.[1]));
  return each.reduce((sum, time) => sum + time);
}
