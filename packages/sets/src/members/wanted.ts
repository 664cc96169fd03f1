// The spec that a revision gives one cluster's addon.
import { compareVersions } from "@chandler/channels";
import type { AddonResource } from "@chandler/declarative";
import { takes, wholeSpec, type Addon, type Resolver } from "@chandler/declarative/engine";
import { InputError, hashOf } from "@chandler/object";
import { releaseKey, valueKey, type PinnedRelease, type Revision } from "../revisions/revision.ts";
import { COPY_KEY } from "../revisions/values.ts";

export interface Wanted {
  spec: Record<string, unknown>;
  hash: string;
  revision: number;
}

interface Place {
  kubeVersion?: string;
  member?: AddonResource;
}

/** `undefined` if the revision has no version or value for this cluster. */
export async function wantedOf(
  revision: Revision,
  draft: Addon,
  place: Place,
  catalog: Resolver,
): Promise<Wanted | undefined> {
  const goal = place.kubeVersion ? revision.releases[releaseKey(draft, place.kubeVersion)] : undefined;
  const sources = draft.spec.parametersFrom?.map((source) => ({ source, copy: revision.values[valueKey(source)] }));
  if (!goal || sources?.some(({ copy }) => copy === undefined)) return undefined;
  const { version, digest } = await nextStep(goal, draft, place, catalog);
  const parametersFrom = sources?.flatMap(({ source: { targetPath }, copy }) =>
    copy ? [{ kind: "Secret", name: copy, key: COPY_KEY, ...(targetPath && { targetPath }) }] : [],
  );
  const spec = {
    ...(draft.spec.version === undefined && draft.kind.whenPinned),
    ...wholeSpec(draft.spec),
    ...(takes(draft.kind, "version") && { version }),
    ...(takes(draft.kind, "digest") && { digest }),
    ...(parametersFrom && { parametersFrom }),
  };
  return { spec, hash: hashOf(spec), revision: revision.number };
}

/** A cluster that has missed rollouts may have to pass through other versions. The way back is never refused. */
async function nextStep(
  goal: PinnedRelease,
  { spec: { channel } }: Addon,
  { kubeVersion, member }: Place,
  catalog: Resolver,
): Promise<Pick<PinnedRelease, "version" | "digest">> {
  const status = member?.status?.package === goal.package ? member.status : undefined;
  const [installed, healthy] = [status?.version, status?.history?.[0]?.version];
  if (member?.spec?.digest === goal.digest || (installed && compareVersions(goal.version, installed) <= 0)) return goal;
  const query = { package: goal.package, channel, kubeVersion, installed, healthy };
  // Only a refused version counts here. After any other failure, the addon can run from its stored copy.
  const refusal = await catalog.resolve({ ...query, version: goal.version }).then(() => undefined, asRefusal);
  if (!refusal) return goal;
  const step = installed && (await catalog.resolve({ ...query, version: `<${goal.version}` }).catch(() => undefined));
  if (!step || step.version === healthy) throw refusal;
  return step.package;
}

function asRefusal(error: unknown): InputError | undefined {
  return error instanceof InputError && error.reason === "VersionRefused" ? error : undefined;
}
