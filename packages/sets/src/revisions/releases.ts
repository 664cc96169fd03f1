// Asks the channels which release a cluster gets.
import { SourceUnavailable } from "@chandler/channels";
import type { AddonResource } from "@chandler/declarative";
import { choose, isAbsence, readOffers, type Addon, type Resolver } from "@chandler/declarative/engine";
import { InputError } from "@chandler/object";
import type { SetSpec } from "../kind/spec.ts";
import { withApproval } from "../members/draft.ts";
import type { SetRecord } from "./record.ts";
import { releaseKey, releasesIn, type Content, type PinnedRelease } from "./revision.ts";

export interface Offer {
  release: PinnedRelease;
  /** A newer version that waits for approval. */
  held?: string;
}

/** What a single addon would take if it were healthy on `from`, with the set's approval as its own. */
export async function offerFor(
  draft: Addon,
  kubeVersion: string,
  from: PinnedRelease | undefined,
  rollout: SetSpec["rollout"],
  catalog: Resolver,
): Promise<Offer> {
  const status = from && { ...from, history: [{ ...from, time: "" }] };
  const addon = { ...withApproval(draft, rollout), resource: { ...draft.resource, status } };
  const offers = await readOffers(addon, catalog, { kubeVersion });
  if (offers.newest instanceof Error) throw offers.newest;
  const choice = choose(addon, offers, Date.now());
  const taken = choice.take === "release" ? choice.release.package : undefined;
  const release = taken
    ? { package: taken.name, version: taken.version, digest: taken.digest }
    : (from as PinnedRelease);
  return { release, held: choice.sought?.version === release.version ? undefined : choice.sought?.version };
}

/** A pin on a release that has been good holds even if the source has lost it, since its content is stored. */
export function storedOffer({ spec }: Addon, { good, previous }: SetRecord, error: unknown): Offer {
  const release = releasesIn(good, previous).find(({ digest }) => digest === spec.digest);
  const isLost = error instanceof SourceUnavailable || isAbsence(error);
  if (!release || !isLost) throw error;
  return { release };
}

/**
 * For a cluster on a Kubernetes that the good revision has not met: the newest of its releases that suits, or else the
 * one that the cluster has. The channel's newest has been through no rollout, so it is the last resort.
 */
export async function provenReleaseFor(
  good: Content,
  draft: Addon,
  { kubeVersion, member }: { kubeVersion: string; member?: AddonResource },
  catalog: Resolver,
): Promise<PinnedRelease | undefined> {
  const siblings = Object.entries(good.releases).filter(([key]) => key.startsWith(releaseKey(draft)));
  const proven = releasesIn({ ...good, releases: Object.fromEntries(siblings) });
  for (const release of proven) {
    try {
      await catalog.resolve({ ...release, channel: draft.spec.channel, kubeVersion });
      return release;
    } catch (error) {
      if (error instanceof SourceUnavailable || !(error instanceof InputError)) throw error;
      // A release that has left its source has no bounds any more, and runs from its stored copy.
      if (error.reason !== "VersionRefused") return release;
    }
  }
  return proven.find(({ digest }) => digest === member?.spec?.digest);
}
