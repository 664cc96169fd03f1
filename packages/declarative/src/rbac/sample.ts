// Which values, resources and namespace a package is tried with, and which failures count.
import { isExact, isSameVersion, satisfies, type Package } from "@chandler/channels";
import { InputError, faultsOf, type Manifest } from "@chandler/object";
import { SETTINGS_FILE, readSettings } from "@chandler/render";
import type { Addon } from "../resource/read.ts";
import { askedVersion } from "../revisions/query.ts";
import { renderResource, renderValues, sampleName, type SampleRender, type Sampler } from "./sample-render.ts";
import { BASE_VALUES, isSampleValues, layeredValues, withSampleValues } from "./sample-values.ts";

export interface Sampled {
  /** `input` names the ci/ file or the resource. It is empty for the package's defaults and its base values. */
  renders: (SampleRender & { input: string })[];
  /** Says which samples did not render, and why. */
  skipped: string[];
}

type Outcome = SampleRender | InputError;

/** Throws if nothing renders, or if the base values do not, or a resource that asks for this version. */
export async function samplePackage(given: Package, sampler: Sampler): Promise<Sampled> {
  const content = withSampleValues(given);
  const sampled = await sampleResources(content, sampler);
  const failures = new Map<string, InputError>();
  for (const namespace of sampler.namespace ? [sampler.namespace] : namespacesFor(content)) {
    const own = await attempt(() => sampleValues(content, namespace, sampler));
    if (own instanceof InputError) failures.set(namespace, own);
    else return { renders: [...own.renders, ...sampled.renders], skipped: [...own.skipped, ...sampled.skipped] };
  }
  if (sampled.renders.length > 0 && !content.files.has(BASE_VALUES)) return sampled;
  throw failureOf(content, failures);
}

export async function sampleObjects(content: Package, sampler: Sampler): Promise<Manifest[]> {
  return (await samplePackage(content, sampler)).renders.flatMap(({ objects }) => objects);
}

/** Some packages refuse kube-system, or have objects there that their own would collide with. */
function namespacesFor(content: Package): string[] {
  const { namespace } = readSettings(content.files.get(SETTINGS_FILE) ?? "", `${content.location}/${SETTINGS_FILE}`);
  return namespace ? [namespace] : ["kube-system", sampleName(content)];
}

async function sampleValues(content: Package, namespace: string, sampler: Sampler): Promise<Sampled> {
  const paths = content.files.has("Chart.yaml") ? [...content.files.keys()].filter(isSampleValues).sort() : [];
  const renderWith = (...layers: string[]): Promise<Outcome> =>
    attempt(() => renderValues(content, layeredValues(content, layers), namespace, sampler));
  const base = paths.includes(BASE_VALUES) ? await renderWith(BASE_VALUES) : undefined;
  if (base instanceof InputError) throw base;
  const defaults = await renderWith();
  const sampled: Sampled = { renders: [], skipped: [] };
  for (const own of [defaults, base])
    if (own && !(own instanceof InputError)) sampled.renders.push({ ...own, input: "" });

  const layered = async (input: string): Promise<[string, Outcome]> => {
    const outcome = await renderWith(BASE_VALUES, input);
    // A ci/ file may conflict with the base values, so it is tried alone too.
    const alone = outcome instanceof InputError && base ? await renderWith(input) : outcome;
    return [input, alone instanceof InputError ? outcome : alone];
  };
  for (const [input, outcome] of await Promise.all(paths.filter((path) => path !== BASE_VALUES).map(layered))) {
    if (outcome instanceof InputError)
      sampled.skipped.push(`${input} is no sample, since it fails: ${outcome.message}`);
    else sampled.renders.push({ ...outcome, input });
  }
  if (defaults instanceof InputError && sampled.renders.length === 0) throw defaults;
  return sampled;
}

async function sampleResources(content: Package, sampler: Sampler): Promise<Sampled> {
  const sampled: Sampled = { renders: [], skipped: [] };
  for (const addon of sampler.resources ?? []) {
    if (addon.kind.packageOf(addon.spec) !== content.name) continue;
    const outcome = await attempt(() => renderResource(content, addon, sampler));
    if (!(outcome instanceof InputError)) sampled.renders.push({ ...outcome, input: addon.where() });
    else if (allows(addon, content.version)) throw outcome;
    else sampled.skipped.push(`a resource for another version fails with this one: ${outcome.message}`);
  }
  return sampled;
}

function allows(addon: Addon, version: string): boolean {
  const asked = askedVersion(addon);
  return !asked || (isExact(asked) ? isSameVersion(asked, version) : satisfies(version, asked));
}

/** Names the namespaces only if they fail in different ways. */
function failureOf({ files }: Package, failures: Map<string, InputError>): InputError {
  const distinct = [...new Map([...failures].map((each) => [each[1].message, each])).values()];
  const first = distinct[0]?.[1];
  if (first && distinct.length === 1 && !files.has("Chart.yaml")) return first;
  const faults = distinct.flatMap(([namespace, error]) =>
    faultsOf(error).map((fault) =>
      distinct.length > 1 ? { ...fault, message: `${fault.message} (in the namespace ${namespace})` } : fault,
    ),
  );
  const last = faults.at(-1);
  if (last && files.has("Chart.yaml")) {
    const advice = `if the chart needs values, put some in ${BASE_VALUES}, as channel add --sample-values does`;
    faults.splice(-1, 1, { ...last, message: `${last.message}; ${advice}` });
  }
  return new InputError(first?.reason ?? "InvalidPackage", faults);
}

async function attempt<T>(run: () => Promise<T>): Promise<T | InputError> {
  try {
    return await run();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
