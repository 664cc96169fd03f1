// Versions of Kubernetes, and the bounds of a channel's entries.
import { compareVersions, satisfies, type ChannelEntry } from "@chandler/channels";
import { ASSUMED_VERSION } from "@chandler/render";

/**
 * The Kubernetes version to render an entry for, since Helm refuses a chart whose `kubeVersion` is not met. It is the
 * newest of `given` that suits. Failing that, it is `undefined` if the assumed version suits, and else the nearest that
 * does.
 */
export function suitedBy({ kubernetes = "*" }: ChannelEntry, given: string[] = []): string | undefined {
  const suits = (version: string): boolean => satisfies(version, kubernetes);
  const own = given.toSorted(compareVersions).findLast(suits);
  if (own !== undefined || suits(ASSUMED_VERSION)) return own;
  const distance = (minor: number): number => Math.abs(minor - Number(ASSUMED_VERSION.split(".")[1]));
  const minors = Array.from({ length: 100 }, (_, minor) => minor).sort((a, b) => distance(a) - distance(b));
  return minors.flatMap((minor) => [`1.${minor}.0`, `1.${minor}.99`]).find(suits);
}

/** Advice, if the version is for some clusters only, and the source has others for the rest. */
export function aboutKubeVersion(offered: ChannelEntry[], version: string): string | undefined {
  const bounds = offered.find((entry) => entry.version === version)?.kubernetes;
  const differs = offered.some(({ kubernetes, withdrawn }) => kubernetes && kubernetes !== bounds && !withdrawn);
  return bounds && differs
    ? `${version} needs Kubernetes ${bounds}; for other clusters, give --kube-version`
    : undefined;
}
