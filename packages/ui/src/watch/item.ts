// Picks what the grid shows of a resource. Each field is named here, so that no other can reach the page.
import type { AddonKind, AddonResource } from "@chandler/declarative";
import { ADDON_SET, UNREACHABLE_REASONS, isComposite, isSetMember, keyOf } from "@chandler/declarative/engine";
import { textAt } from "@chandler/object";
import { MEMBER_MARKS, kubeconfigSecretOf, type SetStatus } from "@chandler/sets";
import type { AddonItem, Counts, Item, SetItem, State } from "../model.ts";
import type { Wording } from "../wording.ts";

type Common = "id" | "kind" | "namespace" | "name" | "resourceVersion" | "state" | "reason" | "version";

export function itemOf(kind: AddonKind, resource: AddonResource, summarize: Wording["summarize"]): Item {
  const { namespace, name, resourceVersion = "" } = resource.metadata;
  const { state, reason, kubeVersion } = summarize(resource);
  const isCluster = kind.kind === "KubernetesCluster";
  const common = {
    ...{ id: keyOf(resource), kind: kind.kind, namespace, name, resourceVersion, reason },
    state: UNREACHABLE_REASONS.includes(reason ?? "") ? ("Unreachable" as const) : state,
    version: isCluster ? kubeVersion : resource.status?.version,
  };
  if (kind.kind === ADDON_SET && isComposite(kind)) return { ...common, ...setFields(resource) };
  if (!isCluster) return { ...common, ...addonFields(kind, resource) };
  return { ...common, type: "addon", title: "Kubernetes", cluster: { name, secret: kubeconfigSecretOf(name) } };
}

function addonFields({ kind, packageName }: AddonKind, resource: AddonResource): Omit<AddonItem, Common> {
  const { metadata, spec, status } = resource;
  const label = (mark: keyof typeof MEMBER_MARKS.labels): string | undefined =>
    isSetMember(resource) ? metadata.labels?.[MEMBER_MARKS.labels[mark]] : undefined;
  const [set, attempt] = [label("set"), status?.attempt];
  return {
    type: "addon",
    title: packageName ? kind : (textAt(spec, "package") ?? kind),
    nextVersion: attempt && !attempt.failure && attempt.version !== status?.version ? attempt.version : undefined,
    cluster: spec?.cluster && { name: label("cluster"), secret: spec.cluster.kubeconfigSecretRef.name },
    set: set === undefined ? undefined : { name: set, wave: label("wave") },
  };
}

function setFields({ metadata, status }: AddonResource): Omit<SetItem, Common> {
  const { waves = [], problems = [], revisions = [], ...counts } = (status ?? {}) as SetStatus;
  return {
    type: "set",
    isObserved: status?.observedGeneration === metadata.generation,
    ...countsOf(counts),
    waves: waves.map(({ name, state, soakUntil, ...counts }) => ({ name, state, soakUntil, ...countsOf(counts) })),
    problems: problems.map(({ cluster, wave, reason, message }) => ({
      ...{ cluster, wave, reason, message },
      state: stateOfProblem(reason),
    })),
    revisions: revisions.map(({ number, versions = [], result, startedAt, endedAt, failure }) => ({
      ...{ number, versions, result, failure },
      time: endedAt ?? startedAt,
    })),
  };
}

function countsOf({ clusters = 0, updated = 0, ready = 0, failed = 0, unreachable = 0 }: Partial<Counts>): Counts {
  return { clusters, updated, ready, failed, unreachable };
}

function stateOfProblem(reason: string): State {
  return UNREACHABLE_REASONS.includes(reason) ? "Unreachable" : "Skipped";
}
