// The values in a chart's ci/ folder, where Helm's chart-testing keeps them too.
import { SAMPLE_VALUES_SUFFIX, type Package } from "@chandler/channels";
import { readDocuments } from "@chandler/input";
import { InputError, isRecord, mergeDeep } from "@chandler/object";

type Values = Record<string, unknown>;

/** The values that the chart needs in order to render at all. Each other file goes on top of them. */
export const BASE_VALUES = "ci/sample-values.yaml";

export function isSampleValues(path: string): boolean {
  return /^ci\/[^/]*values\.ya?ml$/.test(path);
}

/** Values that lie beside a chart take the place of its own base values. */
export function withSampleValues(content: Package): Package {
  const { files, location, sampleValues } = content;
  if (!sampleValues) return content;
  readValues(sampleValues, location + SAMPLE_VALUES_SUFFIX);
  return { ...content, files: new Map(files).set(BASE_VALUES, sampleValues) };
}

/** Later files, and later documents of a file, win. */
export function layeredValues({ files, location }: Package, paths: string[]): Values {
  return paths
    .flatMap((path) => readValues(files.get(path) ?? "", `${location}/${path}`))
    .reduce((under, over) => mergeDeep(under, over) as Values, {});
}

export function readValues(content: Buffer | string, file: string): Values[] {
  return readDocuments(content, file).map(({ value, where }) => {
    if (isRecord(value)) return value;
    throw new InputError("InvalidPackage", { where: where(), message: "values are a mapping" });
  });
}
