// What rollback changes in a set. Nothing here reads or writes.
import { compareVersions, isSameVersion } from "@chandler/channels";
import type { AddonKind } from "@chandler/declarative";
import { isSameJson } from "@chandler/object";
import {
  pinnedConfig,
  releasesIn,
  sourceOfValue,
  versionsIn,
  type AddonSet,
  type Revision,
  type SetRecord,
} from "@chandler/sets";
import { wouldStrandDigest } from "./fields.ts";
import { refusal, type Request } from "./request.ts";
import type { Subject } from "./subject.ts";

/** `memberKind` is that of the template. */
export function rollBackSet(subject: Subject, memberKind: AddonKind, record: SetRecord, to?: string): Request {
  const { spec } = subject.resource as AddonSet;
  const { good, target } = record;
  if (!good) throw refusal(subject, "has never finished a rollout, so there is nothing to go back to");
  const present = { template: spec.template, overrides: spec.overrides };
  const isChanging = target !== undefined || !isSameJson(present, good.config);
  const revision = to === undefined ? (isChanging ? good : before(subject, record)) : having(subject, record, to);
  const left = target ?? good;
  const versions = versionsIn(revision).join(", ");

  // Where only the configuration has changed, the set goes on following its channel.
  const digests = releasesIn(revision).map(({ digest }) => digest);
  const needsPin =
    to !== undefined ||
    releasesIn(left).some(({ digest }) => !digests.includes(digest)) ||
    present.template.spec?.version !== revision.config.template.spec?.version;
  const withDigest = !wouldStrandDigest(subject.resource, ["spec", "template", "spec"]);
  const pinned = needsPin ? pinnedConfig(memberKind, revision, withDigest) : undefined;
  const { template, overrides } = pinned ?? revision.config;
  const notes = [
    ...notesOnValues(revision, left, revision === good),
    ...(needsPin && !pinned ? [`${versions} cannot be pinned in this template, so the channel still decides`] : []),
  ];
  if (isSameJson({ template, overrides }, present)) {
    if (notes.length > 0)
      throw refusal(subject, `has the template of revision ${revision.number}; ${notes.join("; ")}`);
    return { summary: `has the template of revision ${revision.number} (${versions}) already` };
  }
  if (pinned) notes.push(`it stays at ${versions} until you remove or change version and digest in spec.template.spec`);
  return {
    spec: { ...spec, template, overrides },
    summary: `goes back to revision ${revision.number} (${versions})`,
    notes,
  };
}

/** The good revision before the present one. If it is newer, as after a rollback, the user must name it with --to. */
function before(subject: Subject, { good, previous }: SetRecord): Revision {
  if (!previous) throw refusal(subject, `has no good revision before revision ${good?.number}`);
  const [[earlier = ""], [present = ""]] = [versionsIn(previous), versionsIn(good)];
  if (compareVersions(earlier, present) <= 0) return previous;
  throw refusal(subject, `had the newer ${earlier} before ${present}; to go there, add --to ${earlier}`);
}

function having(subject: Subject, { good, previous }: SetRecord, version: string): Revision {
  const stored = [good, previous].filter((each) => each !== undefined);
  const found = stored.find((revision) => versionsIn(revision).some((each) => isSameVersion(each, version)));
  if (found) return found;
  const known = stored.map((revision) => `${revision.number} (${versionsIn(revision).join(", ")})`).join(" and ");
  throw refusal(
    subject,
    `has no stored revision with ${version}, only ${known}; for another version, set spec.template.spec.version`,
  );
}

/** Only the good revision's copies of the values are still there. */
function notesOnValues(revision: Revision, left: Revision, isCopied: boolean): string[] {
  return Object.entries(revision.values).flatMap(([key, copy]) => {
    if (left.values[key] === copy) return [];
    const { kind, name, key: entry } = sourceOfValue(key);
    const state = key in left.values ? "has changed" : "may have changed";
    const where = isCopied && copy ? `; the Secret ${copy} has the old value` : "";
    return `${entry} of the ${kind} ${name} ${state} since revision ${revision.number}, and is not put back${where}`;
  });
}
