// What is in a chart, its archived subcharts included.
import { unpackArchive, type Package } from "@chandler/channels";
import { MiB, decodeText, limits, tooLarge } from "@chandler/input";
import { InputError, messageOf, type Files } from "@chandler/object";
import { asSavedCleanly } from "../package/text-files.ts";
import { mayGenerate } from "./generated/functions.ts";

const ARCHIVED_SUBCHART = /^(charts\/[^/]+\/)*charts\/[^/]+\.tgz$/;
const TEMPLATE = /^(charts\/[^/]+\/)*templates\//;
const SCHEMA = /^(charts\/[^/]+\/)*values\.schema\.json$/;
const DEFINITION = /^(charts\/[^/]+\/)*crds\//;
const KNOWN_DRAFT = /^https?:\/\/json-schema\.org\/(draft[-/][\d-]+\/)?schema#?$/;

export interface ChartContents {
  /** The chart without its templates, and without whatever its schemas would make helm fetch. */
  bare: Files;
  /** What was taken out of the schemas. */
  outsideReferences: string[];
  hasCrds: boolean;
  /** Whether a template, or a default value that may be run as one, holds the text. */
  mentions: (text: string) => boolean;
  /** Whether any of its files, run as a template, may give another result each time. */
  mayGenerate: boolean;
}

export async function contentsOf(chart: Package): Promise<ChartContents> {
  const files = await withSubchartsUnpacked(chart);
  const outside = new Set<string>();
  const bare = files
    .filter(([path]) => !TEMPLATE.test(path))
    .map(([path, content]) => {
      const local = SCHEMA.test(path) ? withoutOutside(content, `${chart.location}/${path}`, outside) : content;
      return [path, local] as const;
    });
  const templates = files.filter(([path]) => TEMPLATE.test(path) || path.endsWith("values.yaml"));
  return {
    bare: new Map(bare),
    outsideReferences: [...outside],
    hasCrds: files.some(([path]) => DEFINITION.test(path)),
    mentions: (text) => templates.some(([, content]) => content.includes(text)),
    mayGenerate: files.some(([path, content]) => mayGenerate(Buffer.from(asSavedCleanly(content, path)).toString())),
  };
}

export async function withSubchartsUnpacked({ files, location }: Package): Promise<[string, Buffer][]> {
  const all = [...files];
  let bytes = 0;
  // The loop also visits what it appends, and so the archives within archives.
  for (const [path, content] of all) {
    if ((bytes += content.length) > 2 * limits.bytes)
      throw tooLarge(location, `${(2 * limits.bytes) / MiB} MiB, unpacked`);
    if (all.length > 2 * limits.packageFiles) throw tooLarge(location, `${2 * limits.packageFiles} files, unpacked`);
    if (!ARCHIVED_SUBCHART.test(path)) continue;
    for (const [inner, file] of await unpackArchive(content, `${location}/${path}`))
      all.push([`${path}.d/${inner}`, file]);
  }
  return all.filter(([path]) => !ARCHIVED_SUBCHART.test(path));
}

/** Helm fetches whatever a schema refers to, from the network or the disk. */
function withoutOutside(schema: Buffer, file: string, outside: Set<string>): Buffer {
  const local = (key: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    const isOutside = key === "$schema" ? !KNOWN_DRAFT.test(value) : /^\$\w*ref$/i.test(key) && !value.startsWith("#");
    return isOutside ? void outside.add(value.replace(/#.*/, "")) : value;
  };
  const text = decodeText(schema, file);
  try {
    return Buffer.from(text.trim() && JSON.stringify(JSON.parse(text, local)));
  } catch (error) {
    throw new InputError("InvalidPackage", `${file}: ${messageOf(error)}`);
  }
}
