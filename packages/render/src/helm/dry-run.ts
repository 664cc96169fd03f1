// Renders a chart by a dry run of `helm install` or `upgrade`. `helm template` would get capabilities and revision wrong.
import type { Package } from "@chandler/channels";
import { readObjects } from "@chandler/input";
import { CRD, InputError, copy, describeRef, getField, groupKind, listAt, redact, scalarsIn } from "@chandler/object";
import type { Manifest } from "@chandler/object";
import type { ProgramOptions } from "@chandler/programs";
import { setField } from "../patches/set-field.ts";
import { contentsOf, type ChartContents } from "./contents.ts";
import { withTwins } from "./generated/fields.ts";
import { mayGenerate } from "./generated/functions.ts";
import { withInstallOnly } from "./install-only.ts";
import { prepared, readOutput } from "./output.ts";
import { TIME_ZONES, withHelm, type Helm } from "./run.ts";
import type { ChartObject, ClusterView, FreshRender, HelmRelease, Lookup } from "./types.ts";
import { ViewServer } from "./view-server.ts";

/** On the objects of `crds/`, which several releases may want. */
const SHARED = "addons.x-k8s.io/shared";

const ENV = {
  KUBECONFIG: "kubeconfig",
  HELM_BURST_LIMIT: "10000",
  // With releases from a file, helm stores nothing, and asks the cluster only for discovery and `lookup`.
  HELM_DRIVER: "memory",
};

export async function dryRun(
  chart: Package,
  release: HelmRelease,
  view: ClusterView,
  options: ProgramOptions,
): Promise<FreshRender> {
  const contents = await contentsOf(chart);
  const { outsideReferences: outside } = contents;
  const crds = await checkValuesAndReadCrds(chart, contents, release, view, options);
  const server = new ViewServer(withDefinitions(view, release.skipCRDs ? [] : crds));
  try {
    const beside = { kubeconfig: await server.start(), releases: "[]", earlier: earlierRelease(release) };
    const job = { chart, release, beside, secrets: () => server.secrets };
    const flags = ["--dry-run=server", "--output=json", ...(outside.length > 0 ? ["--skip-schema-validation"] : [])];
    let upgraded: ChartObject[] = [];
    const objects = await withHelm(job, options, async (helm: Helm) => {
      const run = async (command: "install" | "upgrade", TZ: string = TIME_ZONES[0]): Promise<ChartObject[]> => {
        const env = { ...ENV, TZ, HELM_MEMORY_DRIVER_DATA: command === "install" ? "releases" : "earlier" };
        return readOutput(await helm(command, flags, env), chart.location, release);
      };
      const command = release.revision === 1 ? "install" : "upgrade";
      const first = await run(command).catch((error: Error) => Promise.reject(server.failure ?? error));
      const second = mayDiffer(contents, release, server.lookups) ? await run(command, TIME_ZONES[1]) : copy(first);
      const paired = withTwins(first, second, chart.location);
      if (command === "upgrade" || !["IsInstall", "IsUpgrade", ".Revision"].some(contents.mentions)) return paired;
      // A chart may refuse an upgrade of what is not installed yet.
      upgraded = await run("upgrade").catch((error: Error) =>
        error instanceof InputError ? [] : Promise.reject(error),
      );
      return withInstallOnly(paired, upgraded);
    });
    const text = JSON.stringify(objects.map(({ object }) => object));
    return {
      objects: [...crds.map((object) => ({ object, twin: object })), ...objects],
      secrets: [...new Set(server.secrets)].filter((value) => redact(text, [value]) !== text),
      warnings: outside.map(
        (url) => `the values schema refers to ${url}, which is not fetched, so that part is not checked`,
      ),
      lookups: server.lookups,
      inputs: [release.values, server.secrets],
      upgradeOnly: view.read
        ? []
        : upgraded.map(({ object }) => object).filter((object) => !text.includes(JSON.stringify(object))),
      assumptions: view.read ? [] : assumptionsOf(contents, view, server.lookups),
    };
  } catch (error) {
    // A fault in an object may quote what `lookup` has read.
    throw error instanceof InputError ? new InputError(error.reason, redact(error.message, server.secrets)) : error;
  } finally {
    server.stop();
  }
}

/** `tpl` runs values as templates, and may do so with what `lookup` finds. */
function mayDiffer(contents: ChartContents, { values }: HelmRelease, lookups: readonly Lookup[]): boolean {
  return contents.mayGenerate || scalarsIn(values).some(mayGenerate) || lookups.length > 0;
}

/** Only helm knows which subcharts are enabled. It is given the chart without templates, which may need the CRDs. */
async function checkValuesAndReadCrds(
  { location }: Package,
  { bare, hasCrds, outsideReferences }: ChartContents,
  release: HelmRelease,
  { version }: ClusterView,
  options: ProgramOptions,
): Promise<Manifest[]> {
  if (!hasCrds && outsideReferences.length === 0) return [];
  const flags = ["--kube-version", version.gitVersion, "--include-crds"];
  const text = await withHelm({ chart: { location, files: bare }, release }, options, (helm) =>
    helm("template", flags),
  );
  const crds = readObjects(text, `${location}/crds`).map(({ value }) => prepared(value, release));
  for (const object of crds) setField(object, `metadata.annotations[${SHARED}]`, "true");
  // Subcharts may bring the same CRD. Helm creates the first, and skips the others.
  return [...new Map(crds.toReversed().map((crd) => [`${crd.kind}/${crd.metadata.name}`, crd])).values()].reverse();
}

/** Helm installs `crds/` before it renders, so the templates see their APIs. */
function withDefinitions(view: ClusterView, crds: readonly Manifest[]): ClusterView {
  const apis = new Map(view.apis);
  for (const crd of crds.filter((object) => groupKind(object) === CRD)) {
    const [group, name, kind] = ["group", "names.plural", "names.kind"].map((path) =>
      String(getField(crd, `spec.${path}`)),
    );
    const resource = { name: name ?? "", kind: kind ?? "", namespaced: getField(crd, "spec.scope") !== "Cluster" };
    for (const version of listAt(crd, "spec.versions").filter((each) => getField(each, "served"))) {
      const apiVersion = `${group}/${String(getField(version, "name"))}`;
      apis.set(apiVersion, [...(apis.get(apiVersion) ?? []), resource]);
    }
  }
  return { ...view, apis };
}

/** What `helm upgrade` needs to find, in order to count one revision on. */
function earlierRelease({ name, namespace, revision }: HelmRelease): string {
  const chart = { metadata: { apiVersion: "v2", name, version: "0.0.0" } };
  return JSON.stringify([{ name, namespace, version: Math.max(1, revision - 1), info: { status: "deployed" }, chart }]);
}

function assumptionsOf({ mentions }: ChartContents, { version }: ClusterView, lookups: readonly Lookup[]): string[] {
  const sought = lookups.map((lookup) => describeRef({ ...lookup, name: lookup.name ?? "*" }));
  return [
    mentions(".Capabilities") &&
      `the chart is told of Kubernetes ${version.major}.${version.minor}, and only of its built-in APIs and those of --api-versions`,
    sought.length > 0 && `with no cluster, lookup finds nothing; the chart looked for ${sought.join(", ")}`,
  ].filter((note) => typeof note === "string");
}
