import { precheckFailed } from "../../core/precheck-failed.ts";
import { isBehind, partsOf, versionChangeError } from "../../core/versions.ts";
import type { Change, Part, Pool } from "./cloud.ts";

export interface Wanted {
  kubeVersion?: string;
  nodePools?: { name: string; size: number }[];
}

/** The one thing to do next. Sizes come first: they are quick, and an upgrade may need the room. */
export function nextChange(wanted: Wanted, plane: Part, pools: Pool[]): Change | undefined {
  const faults = faultsOf(wanted, plane, pools);
  if (faults.length > 0) throw precheckFailed(faults, 60_000);
  const resized = wanted.nodePools?.find(({ name, size }) => pools.find((pool) => pool.name === name)?.size !== size);
  if (resized) return { pool: resized.name, size: resized.size };
  const version = wanted.kubeVersion?.replace(/^v/, "");
  if (!version) return undefined;

  const [running, asked] = [partsOf(plane.version).minor, partsOf(version).minor];
  // A cloud may upgrade by itself, so a version that is newer than the spec's is left alone.
  if (isBehind(plane.version, version)) {
    // The control plane must not leave a pool two minor versions behind.
    const lagging = pools.filter((pool) => asked > running && partsOf(pool.version).minor < running);
    return upgradeOneOf(lagging, plane.version) ?? { version };
  }
  const behind = pools.filter((pool) => isBehind(pool.version, version));
  // A bare minor version means its newest patch, which may be newer than the control plane.
  return upgradeOneOf(behind, asked === running ? plane.version : version);
}

/** A pool that the cloud cannot upgrade holds up no other pool. */
function upgradeOneOf(pools: Pool[], version: string): Change | undefined {
  const able = pools.find((pool) => !pool.upgradeError?.(version));
  if (able || pools.length === 0) return able && { pool: able.name, version };
  const fault = (pool: Pool): string =>
    `spec.kubeVersion: the pool ${pool.name} cannot go to ${version}: ${pool.upgradeError?.(version)}`;
  throw precheckFailed(pools.map(fault), 60_000);
}

export function describeChange(change: Change): string {
  if ("size" in change) return `scaling the pool ${change.pool} to ${change.size}`;
  return `upgrading the ${change.pool ? `pool ${change.pool}` : "control plane"} to ${change.version}`;
}

function faultsOf({ kubeVersion, nodePools = [] }: Wanted, plane: Part, pools: Pool[]): string[] {
  const skip = kubeVersion && isBehind(plane.version, kubeVersion) && versionChangeError(plane.version, kubeVersion);
  const known = pools.map(({ name }) => name).join(", ") || "none";
  const ofPools = nodePools.flatMap(({ name }) => {
    const pool = pools.find((each) => each.name === name);
    if (!pool) return [`spec.nodePools: the cluster has no pool ${name}; it has: ${known}`];
    return pool.autoscaled ? [`spec.nodePools: the cloud's autoscaler sizes the pool ${name}; leave it out`] : [];
  });
  return [...(skip ? [`spec.kubeVersion: ${skip}`] : []), ...ofPools];
}
