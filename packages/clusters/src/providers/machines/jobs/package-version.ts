import { Problem, type AddonResource } from "@chandler/declarative";
import { refIn } from "../../../core/secrets.ts";
import { jobAddonOf, type JobContext } from "./addon.ts";

/** The Problem to report if the cluster's package `machines` is older than `least`, which `feature` needs. */
export async function packageTooOld(context: JobContext, least: string, feature: string): Promise<Problem | undefined> {
  const { apiVersion, metadata } = context.resource;
  const addon = await context.watch<AddonResource>(refIn(context, apiVersion, "Addon", jobAddonOf(metadata.name)));
  const version = addon?.status?.version;
  if (!version || version.localeCompare(least, "en", { numeric: true }) >= 0) return undefined;
  const message = `${feature} needs version ${least} of the package machines, and the cluster has ${version}`;
  return new Problem("PackageTooOld", `${message}; raise or remove spec.job.version`, { stalled: true, retry: 10_000 });
}
