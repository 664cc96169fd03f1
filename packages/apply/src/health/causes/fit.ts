// Whether a node could take a pod if it were in service. The scheduler stops at such a node's taint, so it does not say.
import { getField, listAt, meetsRequirement, type KubeObject, type Requirement } from "@chandler/object";

/** These come and go with a node's state. */
const PASSING_TAINT = /^node\.(cloudprovider\.)?kubernetes\.io\//;
const REQUIRED = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";

type Strings = Record<string, string | undefined>;

/** A toleration has the same fields, and an operator. */
interface Taint {
  key?: string;
  value?: string;
  effect?: string;
}

export interface Needs {
  labels: Strings;
  terms: { matchExpressions?: Requirement[]; matchFields?: Requirement[] }[];
  tolerations: (Taint & { operator?: string })[];
  /** For each container. */
  requests: Strings[];
}

export interface Offer {
  name: string;
  labels: Strings;
  taints: Taint[];
  allocatable?: Strings;
}

export function needsOf(pod: KubeObject): Needs {
  return {
    labels: (getField(pod, "spec.nodeSelector") ?? {}) as Strings,
    terms: listAt(pod, REQUIRED) as Needs["terms"],
    tolerations: listAt(pod, "spec.tolerations") as Needs["tolerations"],
    requests: listAt(pod, "spec.containers").map((each) => (getField(each, "resources.requests") ?? {}) as Strings),
  };
}

export function offerOf(node: KubeObject): Offer {
  const taints = (listAt(node, "spec.taints") as Taint[]).filter(
    ({ key = "", effect }) => effect !== "PreferNoSchedule" && !PASSING_TAINT.test(key),
  );
  const { name, labels = {} } = node.metadata;
  return { name, labels, taints, allocatable: getField(node, "status.allocatable") as Strings | undefined };
}

/** Whether the pod could run on this node if the node were empty. */
export function fits({ labels, terms, tolerations, requests }: Needs, node: Offer): boolean {
  const meetsTerm = ({ matchExpressions = [], matchFields = [] }: Needs["terms"][number]): boolean =>
    matchExpressions.every((each) => meetsRequirement(each, node.labels[each.key])) &&
    matchFields.every((each) => meetsRequirement(each, node.name));
  const isTolerated = (taint: Taint): boolean =>
    tolerations.some(
      ({ key = taint.key, effect = taint.effect, operator, value }) =>
        key === taint.key && effect === taint.effect && (operator === "Exists" || value === taint.value),
    );
  const hasRoomFor = (resource: string): boolean =>
    requests.reduce((sum, each) => sum + amountOf(each[resource]), 0) <= amountOf(node.allocatable?.[resource]);
  return (
    Object.entries(labels).every(([key, value]) => node.labels[key] === value) &&
    (terms.length === 0 || terms.some(meetsTerm)) &&
    node.taints.every(isTolerated) &&
    (!node.allocatable || requests.flatMap((each) => Object.keys(each)).every(hasRoomFor))
  );
}

/** A quantity, such as `500m` or `2Gi`. */
export function amountOf(quantity = "0"): number {
  const [, prefix = " ", binary] = /([numkKMGTPE])(i)?$/.exec(quantity) ?? [];
  const power = "num kMGTPE".indexOf(prefix === "K" ? "k" : prefix) - 3;
  return parseFloat(quantity) * (binary ? 1024 : 1000) ** power;
}
