// What the status says has been applied, and the way from there back to a release and a spec.
import { Problem } from "@chandler/apply";
import type { Package, Release } from "@chandler/channels";
import { takes } from "../kind/define.ts";
import { wholeSpec } from "../resource/own-fields.ts";
import { readAddon, type Addon } from "../resource/read.ts";
import type { AddonResource } from "../resource/resource.ts";
import type { Revision } from "../kind/status.ts";
import type { Resolver } from "./query.ts";
import { RevisionStore } from "./store/revision-store.ts";

/** These fields say how an addon is managed, and not what it consists of, so an old revision takes their present values. */
export const MANAGING = [
  "serviceAccountName",
  "deletionPolicy",
  "dependsOn",
  "adopt",
  "suspend",
  "driftPolicy",
] as const;

/** The revision that is applied. Given a package's name, only if the revision is of that package. */
export function installedRevision({ status }: AddonResource, name = status?.package): Revision | undefined {
  const { version, digest, inputs } = status ?? {};
  return name && status?.package === name && version && digest ? { package: name, version, digest, inputs } : undefined;
}

export function lastHealthyRevision({ status }: AddonResource, name?: string): Revision | undefined {
  const [last] = status?.history ?? [];
  return name === undefined || last?.package === name ? last : undefined;
}

/** Where a revision's content can come from. */
export interface Sources {
  catalog: Resolver;
  revisions: RevisionStore;
}

/** The addon as it was specified at that revision, and its content. If the spec has been lost, the present one stands in. */
export async function loadRevision(
  { kind, resource }: Pick<Addon, "kind" | "resource">,
  sources: Sources,
  revision: Revision,
  scale: "present" | "applied" = "present",
): Promise<{ addon: Addon; release: Release; found?: object }> {
  const now: Record<string, unknown> = wholeSpec(resource.spec) ?? {};
  const inputs = await sources.revisions.readInputs(resource, revision.inputs);
  if (!inputs && resource.spec?.parametersFrom?.length) {
    const message = `the values of spec.parametersFrom with which ${revision.version} was applied are no longer stored`;
    throw new Problem("ContentLost", message, { stalled: true });
  }
  const spec: Record<string, unknown> = { ...(inputs?.spec ?? now) };
  for (const field of [
    ...MANAGING.filter((field) => takes(kind, field)),
    ...(kind.scale && scale === "present" ? [kind.scale] : []),
  ])
    spec[field] = now[field];
  // `spec.upgrade` changes no object, and a fault in it must not stop a repair.
  if (takes(kind, "upgrade")) spec.upgrade = undefined;
  const addon = {
    ...readAddon(kind, { ...resource, spec }),
    resource,
    referenced: inputs?.referenced,
    chart: inputs?.chart,
  };
  return { addon, found: inputs?.found, release: await loadRelease(resource, sources, revision) };
}

export async function loadRelease(
  resource: AddonResource,
  { revisions, catalog }: Sources,
  revision: Revision,
): Promise<Release> {
  const { package: name, version, digest } = revision;
  const files = await revisions.read(digest);
  if (files) return { version, package: storedPackage(revision, files) };
  const query = { package: name, channel: resource.spec?.channel ?? "stable", version, digest, installed: version };
  return catalog.resolve(query).catch(() => {
    const message = `${name} ${version} is neither stored nor in any source with the digest ${digest}`;
    throw new Problem("ContentLost", message, { stalled: true });
  });
}

export function storedPackage({ package: name, version, digest }: Revision, files: Package["files"]): Package {
  return { name, version, digest, files, location: `stored/${name}/${version}` };
}
