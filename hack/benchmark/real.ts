// The operator's memory with real addons, which the caller brings.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readObjects } from "@chandler/input";
import { getField } from "@chandler/object";
import { SIMULATED, simulateRollouts } from "@chandler/testkit";
import { Cluster } from "./cluster.ts";
import type { Bench } from "./install.ts";
import { Operator } from "./operator.ts";
import type { Row } from "./table.ts";

const REST_MS = 60_000;
/** No pod runs, so the addons' own webhooks could not answer. */
const apiServerFlags = { "disable-admission-plugins": "MutatingAdmissionWebhook,ValidatingAdmissionWebhook" };

export async function real({ real: folder }: Bench): Promise<Row[]> {
  if (!folder) return [];
  const [channels, addons] = [join(folder, "channels"), join(folder, "addons")];
  const resources = readdirSync(addons).flatMap((file) =>
    readObjects(readFileSync(join(addons, file), "utf8"), file).map(({ value }) => value),
  );
  const measure = async (cluster: Cluster): Promise<Row[]> => {
    await cluster.grant(channels, addons);
    simulateRollouts(cluster.plane.client, cluster.signal, SIMULATED);
    const reached = await cluster.watchVersions(await cluster.create(resources), (resource) =>
      String(getField(resource, "status.healthy")),
    );
    const operator = await Operator.start(cluster, channels);
    let peak = 0;
    const sampling = setInterval(() => (peak = Math.max(peak, operator.treeMiB())), 50);
    await reached("true").finally(() => clearInterval(sampling));
    await sleep(REST_MS);
    const [{ residentMiB }, ownPeak] = [await operator.memory(), operator.peakMiB()];
    await operator.stop();
    return [
      { figure: `Memory at rest with ${resources.length} real addons`, value: residentMiB, unit: "MiB", most: 200 },
      { figure: "Peak memory installing them, with helm", value: Math.max(peak, ownPeak), unit: "MiB", most: 512 },
    ];
  };
  return Cluster.use(measure, { apiServerFlags });
}
