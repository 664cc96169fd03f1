// Asks the sources what `choose` needs to know, and loads what it chooses.
import { isExact, type Release } from "@chandler/channels";
import { messageOf } from "@chandler/object";
import type { ClusterFacts } from "../kind/facts.ts";
import type { Attempt } from "../kind/status.ts";
import { withReferenced, type ReadObject } from "../resource/parameters.ts";
import type { Addon } from "../resource/read.ts";
import { isSetMember } from "../resource/set-member.ts";
import { choose, isAbsence, type Choice, type Offers } from "./choose.ts";
import { installedRevision, loadRelease, storedPackage, type Sources } from "./load.ts";
import { select, type Resolver } from "./query.ts";
import { knownFailures } from "./upgrade/failures.ts";

/** A release to apply; or a failure, in whose place the last healthy revision is to be applied. */
export type Selected = Pick<Choice, "sought" | "wakeInMs"> &
  ({ release: Release; failure?: undefined } | { release?: undefined; failure: Attempt });

/** `read` gives the referenced objects. A changed value asks for a failed revision again. */
export async function selectRelease(
  given: Addon,
  sources: Sources,
  cluster: Pick<ClusterFacts, "kubeVersion">,
  read: ReadObject,
): Promise<Selected> {
  // A rollback needs none of the present values, so a fault in them must not stop it.
  const addon = knownFailures(given).length > 0 ? await withReferenced(given, read).catch(() => given) : given;
  const choice = choose(addon, await readOffers(addon, sources.catalog, cluster), Date.now());
  if (choice.take === "nothing") return { release: await chosenBySet(addon, sources, choice.error) };
  if (choice.take !== "stored") return choice;
  const { revision, available, note, error, sought, wakeInMs } = choice;
  const stored = await loadRelease(addon.resource, sources, revision).catch((lost: Error) =>
    Promise.reject(error ?? lost),
  );
  return { release: { ...stored, available, note }, sought, wakeInMs };
}

/** A set has chosen its member's release already. It keeps the content stored, since a fleet may have to go back to it. */
async function chosenBySet({ kind, resource, spec }: Addon, { revisions }: Sources, error: Error): Promise<Release> {
  const { version, digest } = spec;
  const files = isSetMember(resource) && version && digest && (await revisions.read(digest));
  if (!files) throw error;
  const content = storedPackage({ package: kind.packageOf(spec), version, digest }, files);
  return { version, package: content, note: `it runs from its stored copy, since ${error.message}` };
}

/** Asks the sources all that `choose` needs. For an addon that simply follows its channel, that is one query. */
export async function readOffers(
  addon: Addon,
  catalog: Resolver,
  cluster: Pick<ClusterFacts, "kubeVersion">,
): Promise<Offers> {
  const { kind, resource, spec } = addon;
  const pinnedTo = (version: string): Promise<Release | Error> =>
    select(addon, catalog, cluster, version).catch(asError);
  const newest = await select(addon, catalog, cluster).catch(asError);
  const name = kind.packageOf(spec);
  const from = installedRevision(resource, name)?.version;
  if (newest instanceof Error)
    return { newest, installed: from && isAbsence(newest) ? await pinnedTo(from) : undefined };

  const { approval, approvedVersion: version, window } = spec.upgrade ?? {};
  if (!from || from === newest.version || (approval !== "Manual" && !window)) return { newest };
  const installed = await pinnedTo(from);
  if (approval !== "Manual" || !version || !isExact(version)) return { newest, installed };
  const approved = await pinnedTo(version);
  if (!(approved instanceof Error)) return { newest, installed, approved, approvedExists: true };
  const anywhere = await catalog.resolve({ package: name, channel: spec.channel, version }).catch(asError);
  return { newest, installed, approvedExists: !(anywhere instanceof Error) };
}

function asError(error: unknown): Error {
  return error instanceof Error ? error : new Error(messageOf(error));
}
