// What an addon asks of its namespace, and how much of that it may have. It never owns the namespace.
import { hashOf, type KubeObject, type Manifest, type ObjectRef } from "@chandler/object";
import { keyOf, placeOf, type AddonResource } from "../resource/resource.ts";
import { isReserved } from "./namespaces.ts";

const MAPS = ["labels", "annotations"] as const;
type Maps = Record<(typeof MAPS)[number], Record<string, string>>;

/** The namespace is made if it is missing, and gets these labels and annotations. */
export type DesiredNamespace = Maps;

export interface Labelling {
  /** All that the addon's field manager is to hold. Absent if nothing needs to be written. */
  apply?: Maps;
  /** The keys that the write sets or removes. With none, it only joins other addons in holding a value. */
  changed: { map: keyof Maps; key: string }[];
  warnings: string[];
}

const MANAGER = "chandler-namespace-";
const OUR_KEY = /^([^/]*\.)?addons\.x-k8s\.io\//;
/** The API server puts it on every namespace. */
export const NAME_LABEL = "kubernetes.io/metadata.name";

export function namespaceRef(resource: AddonResource): ObjectRef {
  return { apiVersion: "v1", kind: "Namespace", name: placeOf(resource) };
}

/** Each addon has a field manager of its own, so a label stays while any addon in the namespace wants it. */
export function managerOf(resource: AddonResource): string {
  return MANAGER + hashOf(keyOf(resource));
}

/** `shipped` is the package's Namespace. */
export function desiredNamespaceOf(
  resource: AddonResource,
  shipped: Manifest | undefined,
): { namespace?: DesiredNamespace; warnings: string[] } {
  if (!shipped && resource.spec?.targetNamespace === undefined) return { warnings: [] };
  const { labels, annotations } = shipped?.metadata ?? {};
  const allowed = (map?: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => !OUR_KEY.test(key) && key !== NAME_LABEL));
  const refused = Object.keys(labels ?? {}).filter((key) => OUR_KEY.test(key));
  return {
    namespace: { labels: allowed(labels), annotations: allowed(annotations) },
    warnings: refused.map((key) => notWritten(placeOf(resource), [key], "no package may set that label")),
  };
}

/** A value that is someone else's is left alone. Warnings do not quote it, since the addon may have no right to read it. */
export function planLabels(
  desired: DesiredNamespace | undefined,
  { metadata }: KubeObject,
  manager: string,
  operatorNamespace: string,
): Labelling {
  const apply: Maps = { labels: {}, annotations: {} };
  const changed: Labelling["changed"] = [];
  const taken: string[] = [];
  let joins = false;
  for (const map of MAPS) {
    const [wanted, live] = [
      new Map(Object.entries(desired?.[map] ?? {})),
      new Map(Object.entries(metadata[map] ?? {})),
    ];
    for (const key of new Set([...wanted.keys(), ...live.keys()])) {
      const holders = (metadata.managedFields ?? [])
        .filter(({ fieldsV1 }) => fieldsV1?.["f:metadata"]?.[`f:${map}`]?.[`f:${key}`])
        .map((entry) => entry.manager);
      const [value, isHeld] = [wanted.get(key), holders.includes(manager)];
      const isFree = !live.has(key) || (isHeld && holders.length === 1);
      if (value !== undefined && value === live.get(key)) {
        // A value that only an admin holds stays the admin's.
        if (!holders.some((holder) => holder.startsWith(MANAGER))) continue;
        apply[map][key] = value;
        joins ||= !isHeld;
      } else if (isFree) {
        if (value !== undefined) apply[map][key] = value;
        changed.push({ map, key });
      } else {
        if (value !== undefined) taken.push(key);
        // Letting go of a shared value lets the last addon that holds it change it.
        joins ||= isHeld;
      }
    }
  }
  const warn = (keys: string[], why: string): string[] =>
    keys.length > 0 ? [notWritten(metadata.name, keys, why)] : [];
  if (isReserved(metadata.name, operatorNamespace))
    return { changed: [], warnings: warn([...changed.map(({ key }) => key), ...taken], "no package may change it") };
  return {
    apply: joins || changed.length > 0 ? apply : undefined,
    changed,
    warnings: warn(taken, "someone else has set another value"),
  };
}

export function keysOf(desired: DesiredNamespace | undefined): string[] {
  return MAPS.flatMap((map) => Object.keys(desired?.[map] ?? {}));
}

export function notWritten(namespace: string, keys: readonly string[], why: string): string {
  return `the namespace ${namespace} does not get the package's ${keys.join(", ")}: ${why}`;
}
