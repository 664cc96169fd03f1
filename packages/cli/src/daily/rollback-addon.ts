// What rollback changes in an addon. Nothing here reads or writes.
import { compareVersions, isSameVersion } from "@chandler/channels";
import type { AddonStatus } from "@chandler/declarative";
import { isReady, takes } from "@chandler/declarative/engine";
import { isSameJson } from "@chandler/object";
import { wouldStrandDigest } from "./fields.ts";
import { refusal, type Request } from "./request.ts";
import { sharedView, type Subject } from "./subject.ts";

type Healthy = NonNullable<AddonStatus["history"]>[number];

const VALUES_STAY = "the values that spec.parametersFrom refers to are not put back";

/** `healthySpec` is as `lastHealthySpec` gives it. */
export function rollBackAddon(subject: Subject, healthySpec: object | undefined, to?: string): Request {
  const { kind, resource } = subject;
  const { attempt, history = [] } = resource.status ?? {};
  const [last] = history;
  if (!last) throw refusal(subject, "has never been healthy, so there is nothing to go back to");

  const isSettled = isReady(resource) || attempt?.passed === true;
  const restored = !isSettled && healthySpec && !isSameJson(healthySpec, resource.spec) ? healthySpec : undefined;
  const hasNewVersion = !isSettled && (hasMoved(subject, last) || (!restored && isHeldUp(subject, last)));
  if (to === undefined && !isSettled && !restored && !hasNewVersion) checkCanUndo(subject, healthySpec);
  if (to === undefined && restored && !hasNewVersion)
    return { spec: restored, summary: "goes back to its last healthy spec", notes: notesOnValues(subject, restored) };

  const spec = restored ?? resource.spec ?? {};
  if (!takes(kind, "version")) throw refusal(subject, "is of a kind that has no spec.version to pin");
  const own = history.filter((each) => each.package === kind.packageOf(spec as Parameters<typeof kind.packageOf>[0]));
  const { version, digest } = chosen(subject, own, to ?? (hasNewVersion ? last.version : undefined));
  const present = attempt ?? resource.status;
  if (present?.version === version && present.digest !== digest && !restored)
    throw refusal(subject, `has new content under ${version}, which no pin can undo; put it back in the source`);

  const pin = { version, ...(takes(kind, "digest") && !wouldStrandDigest(resource, ["spec"]) && { digest }) };
  if (isSameJson({ ...spec, ...pin }, resource.spec)) return { summary: `is pinned to ${version} already` };
  const isLost = !isSettled && !healthySpec;
  const notes = [
    ...(isLost ? ["its last healthy spec cannot be read, so only the version goes back"] : []),
    ...notesOnValues(subject, spec),
    "data that a newer version has migrated stays as it is",
    `it stays at ${version} until you remove or change spec.${Object.keys(pin).join(" and spec.")}`,
  ];
  const summary = `goes back to ${version}${restored ? ", with its last healthy spec" : ""}`;
  return { spec: { ...spec, ...pin }, summary, notes };
}

/** Whether other content than the last healthy is applied, or has been tried. */
function hasMoved({ resource: { status } }: Subject, last: Healthy): boolean {
  const { version, digest } = status?.attempt ?? status ?? {};
  return version !== last.version || digest !== last.digest;
}

/** A new version that is refused before its first write leaves no attempt. What runs is then the one to keep. */
function isHeldUp(subject: Subject, last: Healthy): boolean {
  const { spec, status } = sharedView(subject);
  const stalled = status?.conditions?.find((each) => each.type === "Stalled" && each.status === "True");
  return !!stalled && stalled.reason !== "Unhealthy" && !status?.attempt && spec?.version !== last.version;
}

/** Throws if a changed spec is what must be undone, and that cannot be done. An earlier version would not help then. */
function checkCanUndo(subject: Subject, healthySpec: object | undefined): void {
  const { metadata, status } = subject.resource;
  if (!healthySpec && (status?.attempt || status?.appliedGeneration !== metadata.generation))
    throw refusal(
      subject,
      "has a changed spec, but its last healthy one is lost, or is in a Secret of the operator that you may not read; see --operator-namespace",
    );
  if (status?.attempt) throw refusal(subject, `has its last healthy spec, and ${VALUES_STAY}; change them back`);
}

/** With no version named, the latest that is older than the last healthy one, so that a second rollback goes on back. */
function chosen(subject: Subject, history: readonly Healthy[], version: string | undefined): Healthy {
  const found = history.find((each) =>
    version === undefined
      ? compareVersions(each.version, history[0]?.version ?? "") < 0
      : isSameVersion(each.version, version),
  );
  if (found) return found;
  const known = [...new Set(history.map((each) => each.version))].join(", ") || "none of this package";
  const problem = version === undefined ? "no older version" : `no version ${version}`;
  throw refusal(subject, `has ${problem} in its history; the healthy ones were: ${known}`);
}

function notesOnValues({ kind }: Subject, spec: object): string[] {
  return takes(kind, "parametersFrom") && "parametersFrom" in spec ? [VALUES_STAY] : [];
}
