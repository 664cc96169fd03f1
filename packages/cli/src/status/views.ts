// What `status` reads, and how it words that: for all addons, or for one.
import type { AddonResource } from "@chandler/declarative";
import { KubeClient, connect, hasCode, ignoring, nameSelector, type Selection } from "@chandler/kube";
import { InputError, describeRef } from "@chandler/object";
import type { AddonSet } from "@chandler/sets";
import { SET_LABEL, isComposite, kindNamed, withSharedSpec } from "@chandler/declarative/engine";
import { locate, readSubject } from "../daily/subject.ts";
import type { Operator } from "../operator.ts";
import { wantsColour } from "../program/flags.ts";
import { formatValue } from "../program/output.ts";
import { detailOf, drawDetail } from "./detail.ts";
import { summarize, type Summary } from "./summary.ts";
import { drawTree, type TreeOptions } from "./tree.ts";

export interface Flags {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
  allNamespaces?: boolean;
  watch?: boolean;
  objects?: boolean;
  allClusters?: boolean;
  color: string;
  output?: "yaml" | "json";
}

export interface View {
  client: KubeClient;
  lists: { selection: Selection; addons: AddonResource[] }[];
  format: (addons: AddonResource[]) => string;
}

export async function viewOfAll(operator: Operator, flags: Flags): Promise<View> {
  const connection = await connect(flags);
  const client = new KubeClient(connection);
  const namespace = flags.allNamespaces ? undefined : (flags.namespace ?? connection.namespace ?? "default");
  const format = (addons: AddonResource[]): string => {
    const items = summariesOf(operator, addons);
    if (flags.output) return formatValue({ items }, flags.output);
    if (items.length === 0)
      console.error(namespace ? `No addons in the namespace ${namespace}; -A shows all namespaces.` : "No addons.");
    return drawTree(items, treeOptions(flags));
  };
  return { client, lists: await listKinds(operator, client, namespace), format };
}

export async function viewOfOne(operator: Operator, named: string, flags: Flags): Promise<View> {
  if (flags.allNamespaces)
    throw new InputError("InvalidFlag", `-A cannot go with ${named}; give its namespace with -n`);
  const located = await locate(operator, named, flags);
  const { client, ref } = located;
  const { kind, resource } = await readSubject(located);
  const { name, ...place } = ref;
  const lists: View["lists"] = [{ selection: { ...place, fieldSelector: nameSelector(name) }, addons: [resource] }];
  const memberKind =
    isComposite(kind) && operator.kinds.find((each) => each.kind === (resource as AddonSet).spec.template.kind);
  if (memberKind) {
    const selection = {
      ...place,
      apiVersion: memberKind.apiVersion,
      kind: memberKind.kind,
      labelSelector: `${SET_LABEL}=${name}`,
    };
    const addons = await client.list<AddonResource>(selection).catch(ignoring(403));
    if (addons) lists.push({ selection, addons });
    else console.error(`note: you may not list ${memberKind.kind} in ${place.namespace}`);
  }
  const format = (addons: AddonResource[]): string => {
    const live = addons.find((each) => each.kind === kind.kind);
    if (!live) return (console.error(`${describeRef(ref)} does not exist any more.`), "");
    const members = summariesOf(operator, addons).filter((each) => each.kind !== kind.kind && each.member);
    const detail = detailOf({ kind, resource: live }, members, operator.name);
    return flags.output ? formatValue(detail, flags.output) : drawDetail(detail, treeOptions(flags));
  };
  return { client, lists, format };
}

function summariesOf({ kinds }: Operator, addons: AddonResource[]): Summary[] {
  const order = ({ kind, metadata }: AddonResource): string => `${metadata.namespace} ${kind} ${metadata.name}`;
  return addons
    .toSorted((a, b) => (order(a) < order(b) ? -1 : 1))
    .map((addon) => summarize(withSharedSpec(kindNamed(kinds, addon.kind), addon)));
}

function treeOptions(flags: Flags): TreeOptions {
  return { colour: wantsColour(flags), objects: flags.objects, ...(flags.allClusters && { clusters: Infinity }) };
}

/** A user may be allowed only some of the kinds, and a cluster may have only some of the CRDs. */
async function listKinds(
  { name, kinds }: Operator,
  client: KubeClient,
  namespace: string | undefined,
): Promise<View["lists"]> {
  const forbidden: string[] = [];
  const lists = await Promise.all(
    kinds.map(async ({ apiVersion, kind }) => {
      const selection = { apiVersion, kind, namespace };
      try {
        return [{ selection, addons: await client.list<AddonResource>(selection) }];
      } catch (error) {
        if (!hasCode(error, 403, 404)) throw error;
        if (error.code === 403) forbidden.push(kind);
        return [];
      }
    }),
  );
  const refusal = `you may not list ${forbidden.sort().join(", ")} in ${namespace ?? "all namespaces"}`;
  if (lists.flat().length === 0) {
    throw new Error(
      forbidden.length > 0
        ? refusal
        : `this cluster has none of ${name}'s CRDs; install them with: ${name} manifests --crds | kubectl apply --server-side -f -`,
    );
  }
  if (forbidden.length > 0) console.error(`note: ${refusal}`);
  return lists.flat();
}
