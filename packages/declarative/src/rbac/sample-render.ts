// One render of a package with no cluster: for some values, or for a resource.
import type { Package } from "@chandler/channels";
import { validate } from "@chandler/input";
import { InputError, placeFaults, type Manifest } from "@chandler/object";
import {
  SETTINGS_FILE,
  readSettings,
  type Lookup,
  type Placeholders,
  type Rendered,
  type Renderer,
} from "@chandler/render";
import type { AddonKind } from "../kind/options.ts";
import type { CommonSpec } from "../kind/spec.ts";
import { contextOf, placeholdersOf, render, type DesiredState } from "../reconcile/desired-state.ts";
import { validatePackageChecks } from "../reconcile/health-checks.ts";
import type { Addon } from "../resource/read.ts";
import { placeOf } from "../resource/resource.ts";
import { DEFAULT_DNS_IP } from "../targets/cluster-facts.ts";
import { keysOf } from "../targets/desired-namespace.ts";

export interface Sampler {
  kinds: readonly AddonKind[];
  renderer: Renderer;
  kubeVersion?: string;
  /** What charts are told of, beside the built-in APIs. */
  apiVersions?: readonly string[];
  namespace?: string;
  /** Each is a sample for every version of its package. */
  resources?: readonly Addon[];
}

export interface SampleRender {
  objects: Manifest[];
  /** What a chart makes besides: its hooks of every event, and the objects that only an upgrade has. */
  occasional: Manifest[];
  lookups: Lookup[];
  warnings: string[];
  /** What it was rendered with, unless that was a resource. */
  given?: { namespace: string; parameters: object };
}

const CLUSTER = { apiEndpoint: { host: "api-server.invalid", port: 6443 }, dnsIP: DEFAULT_DNS_IP };

export function sampleName({ name }: Package): string {
  // A release's name has at most 53 characters.
  return name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 53)
    .replace(/-$/, "");
}

/** The result includes objects that a kind's patches would leave out. */
export async function renderValues(
  content: Package,
  parameters: object,
  namespace: string,
  { kinds, renderer, kubeVersion, apiVersions }: Sampler,
): Promise<SampleRender> {
  const rendered = await renderer.render({
    package: withoutRequiredParameters(content),
    name: sampleName(content),
    namespace,
    kubeVersion,
    apiVersions,
    reach: "cluster",
    placeholders: samplePlaceholders(content, kinds, namespace),
    parameters,
  });
  await validatePackageChecks(rendered.healthChecks);
  // The package's Namespace is included: labelling it needs a permission, and an addon
  // from release 0.1.0 may still own it.
  return { ...sampleOf(rendered, rendered.namespace), given: { namespace, parameters } };
}

export async function renderResource(content: Package, addon: Addon, sampler: Sampler): Promise<SampleRender> {
  const { renderer, kubeVersion, apiVersions } = sampler;
  try {
    const release = { package: content, version: content.version };
    const state = await render(addon, release, { ...CLUSTER, kubeVersion }, renderer, { apiVersions });
    const home = { apiVersion: "v1", kind: "Namespace", metadata: { name: placeOf(addon.resource) } };
    return sampleOf(state, keysOf(state.namespace).length > 0 ? home : undefined);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { kind, metadata } = addon.resource;
    throw new InputError(error.reason, placeFaults(error, addon.where, `${kind} ${metadata.name}`));
  }
}

function sampleOf(
  { objects, hooks, upgradeOnly, lookups, warnings }: Rendered | DesiredState,
  home: Manifest | undefined,
): SampleRender {
  return {
    objects: [...objects.map(({ object }) => object), ...(home ? [home] : [])],
    occasional: [...hooks.map(({ object }) => object), ...upgradeOnly],
    lookups,
    warnings,
  };
}

/** Parameters set fields, and add no objects. */
function withoutRequiredParameters(content: Package): Package {
  const { schema, namespace, healthChecks } = readSettings(
    content.files.get(SETTINGS_FILE) ?? "",
    `${content.location}/${SETTINGS_FILE}`,
  );
  if (!schema.required?.length || content.files.has("Chart.yaml")) return content;
  const files = new Map(content.files).set(SETTINGS_FILE, Buffer.from(JSON.stringify({ namespace, healthChecks })));
  return { ...content, files, digest: `${content.digest} without parameters` };
}

function samplePlaceholders(
  content: Package,
  kinds: readonly AddonKind[],
  namespace: string,
): Placeholders | undefined {
  const kind = kinds.find((each) => "placeholders" in each && each.packageName === content.name);
  if (!kind) return undefined;
  const resource = {
    apiVersion: kind.apiVersion,
    kind: kind.kind,
    metadata: { name: content.name, namespace },
  };
  // There is no user to state the required fields.
  const spec = validate({ ...kind.specSchema, required: [] }, { value: {} }) as CommonSpec;
  const given = Object.entries(placeholdersOf(kind, contextOf({ resource, spec }, content, CLUSTER)) ?? {});
  return Object.fromEntries(given.map(([name, text]) => [name, () => text() ?? "sample"]));
}
