export function minorOf(kubeVersion: string | undefined): number {
  return Number(kubeVersion?.split(".")[1]);
}

/** Kubernetes moves one minor version at a time. These are the versions on the way, and `to` itself. */
export function upgradesBetween(from: string, to: string): string[] {
  const between = Array.from({ length: minorOf(to) - minorOf(from) - 1 }, (_, index) => minorOf(from) + index + 1);
  return [...between.map((minor) => `1.${minor}.0`), to];
}
