// Member clusters for `dev --clusters`: more throwaway control planes, which the hub knows by labelled Secrets.
import { readFileSync } from "node:fs";
import { TRUSTED_LABEL } from "@chandler/declarative/engine";
import { writeKubeconfig } from "@chandler/declarative/kit";
import type { KubeClient } from "@chandler/kube";
import { MEMBER_MARKS } from "@chandler/sets";
import { ControlPlane, simulateCluster } from "@chandler/testkit";
import type { PlaneOptions } from "./plane.ts";

const FLEET_NAMESPACE = "clusters";

/** Starts them one by one, and gives each to the caller to stop. The first is the canary. */
export async function* startMembers(
  hub: KubeClient,
  count: number,
  options: PlaneOptions,
): AsyncGenerator<ControlPlane> {
  const labels = { [TRUSTED_LABEL]: "true" };
  await hub.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: FLEET_NAMESPACE, labels } });
  for (let number = 1; number <= count; number++) {
    const name = `edge-${number}`;
    const progress = (message: string): void => options.progress(`${name}: ${message}`);
    const plane = await ControlPlane.start({ ...options, name, progress });
    yield plane;
    if (options.simulateRollouts) simulateCluster(plane.client, options.signal);
    const ca = readFileSync(plane.certificateFile, "utf8");
    await hub.create({
      ...{ apiVersion: "v1", kind: "Secret" },
      metadata: {
        ...{ name, namespace: FLEET_NAMESPACE },
        labels: { [MEMBER_MARKS.labels.cluster]: name, tier: "edge", ring: number === 1 ? "canary" : "main" },
      },
      stringData: { value: writeKubeconfig(name, { server: plane.server, ca }, { token: plane.token }) },
    });
  }
}
