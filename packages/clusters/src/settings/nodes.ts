// Keeps each host's labels and taints on its Node. They are set through the API, since a kubelet sets them only when it
// registers, and may not set every label.
import { getField, type Client, type KubeObject } from "@chandler/declarative";
import { hasCode, hashOf, refOf } from "@chandler/declarative/kit";
import type { ProviderContext } from "../core/provider.ts";
import { listedIn, type NodeLists, type NodeSettings, type SettingsSpec, type Taint } from "./spec.ts";

/** These list what chandler has set, which is all that it ever removes. */
const OWN_LABELS = "addons.x-k8s.io/labels";
const OWN_TAINTS = "addons.x-k8s.io/taints";

const idOf = ({ key, effect }: Taint): string => `${key}:${effect}`;

/** As the kubelet's and k3s's arguments have them. */
export function taintsOf(spec: NodeLists, ip: string): string[] {
  const { taints = [] } = listedIn(spec).find((host) => host.ip === ip) ?? {};
  return taints.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ""}:${effect}`);
}

export type NodesContext = Pick<
  ProviderContext<SettingsSpec & NodeLists, { machines?: { ip: string; node?: string }[] }>,
  "spec" | "resource" | "wakeIn"
>;

export async function keepNodeSettings({ spec, resource, wakeIn }: NodesContext, member: Client): Promise<void> {
  const names = new Map(resource.status?.machines?.map(({ ip, node }) => [ip, node]));
  const wanted = new Map(listedIn(spec).map((host) => [names.get(host.ip), host]));
  if (wanted.size === 0) return;
  const list = (metadataOnly: boolean): Promise<KubeObject[]> =>
    member.list({ apiVersion: "v1", kind: "Node", metadataOnly });
  const hasOwn = ({ metadata: { annotations = {} } }: KubeObject): boolean =>
    OWN_LABELS in annotations || OWN_TAINTS in annotations;
  if (!listedIn(spec).some(({ labels, taints }) => labels ?? taints) && !(await list(true)).some(hasOwn)) return;
  for (const node of await list(false)) {
    const host = wanted.get(node.metadata.name);
    const patch = host && nodePatch(node, host);
    if (!patch) continue;
    await member.patch(refOf(node), patch).catch((error: unknown) => {
      if (!hasCode(error, 404, 409)) throw error;
      wakeIn(0);
    });
  }
}

/** `undefined` if nothing differs. It fails if the Node has changed, since taints are replaced as a whole. */
export function nodePatch(node: KubeObject, { labels = {}, taints = [] }: NodeSettings): object | undefined {
  const { annotations = {}, labels: liveLabels = {}, resourceVersion } = node.metadata;
  const own = (annotation: string): string[] => annotations[annotation]?.split(",") ?? [];
  const live = (getField(node, "spec.taints") ?? []) as Taint[];
  const isIn = (list: Taint[], taint: Taint): boolean =>
    list.some((each) => idOf(each) === idOf(taint) && (each.value ?? "") === (taint.value ?? ""));
  const ours = [...own(OWN_TAINTS), ...taints.map(idOf)];
  const nextTaints = [
    ...live.filter((taint) => !ours.includes(idOf(taint)) || isIn(taints, taint)),
    ...taints.filter((taint) => !isIn(live, taint)),
  ];
  const metadata = {
    labels: { ...Object.fromEntries(own(OWN_LABELS).map((key) => [key, null])), ...labels },
    annotations: {
      [OWN_LABELS]: Object.keys(labels).sort().join() || null,
      [OWN_TAINTS]: taints.map(idOf).sort().join() || null,
    },
  };
  const holds = (has: Record<string, string>, change: Record<string, string | null>): boolean =>
    Object.entries(change).every(([key, value]) => (has[key] ?? null) === value);
  const isSame =
    holds(liveLabels, metadata.labels) &&
    holds(annotations, metadata.annotations) &&
    hashOf(live) === hashOf(nextTaints);
  return isSame ? undefined : { metadata: { ...metadata, resourceVersion }, spec: { taints: nextTaints } };
}
