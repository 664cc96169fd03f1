// Versions of a kind differ only in the fields that older ones lack. In an older version, an annotation carries those.
import { isRecord, tryParseJson, type KubeObject } from "@chandler/object";
import type { AddonKind } from "../options.ts";

const CARRIED = "addons.x-k8s.io/newer-fields";

export function convert(kind: AddonKind, object: KubeObject, apiVersion: string): KubeObject {
  const lacksIn = (wanted: string): readonly string[] => {
    const version = kind.versions.find(({ name }) => `${kind.group}/${name}` === wanted);
    if (!version) throw new Error(`${kind.kind} has no version ${wanted}`);
    return version.lacks;
  };
  const { [CARRIED]: carried, ...annotations } = object.metadata.annotations ?? {};
  // Older schemas keep the newer fields too. A value in the spec was set after the annotation, so it wins.
  const fields = Object.entries({ ...unpack(carried, lacksIn(object.apiVersion)), ...(object.spec as object) });
  const lacks = lacksIn(apiVersion);
  const hidden = fields.filter(([name]) => lacks.includes(name));
  if (hidden.length > 0) annotations[CARRIED] = JSON.stringify(Object.fromEntries(hidden));

  const metadata = { ...object.metadata, annotations: Object.keys(annotations).length > 0 ? annotations : undefined };
  return {
    ...object,
    apiVersion,
    metadata,
    spec: Object.fromEntries(fields.filter(([name]) => !lacks.includes(name))),
  };
}

/** An annotation that has been tampered with must not make the object unreadable. */
function unpack(text: string | undefined, allowed: readonly string[]): object {
  const fields = tryParseJson(text);
  return isRecord(fields) ? Object.fromEntries(Object.entries(fields).filter(([name]) => allowed.includes(name))) : {};
}
