import type { Package } from "@chandler/channels";
import { MiB, weightOf } from "@chandler/input";
import { InputError, copy, hashOf } from "@chandler/object";
import type { ProgramOptions } from "@chandler/programs";
import { LRUCache } from "lru-cache";
import { finish } from "./finish.ts";
import { assumedCluster } from "./helm/built-in-apis.ts";
import { dryRun } from "./helm/dry-run.ts";
import { noteOnGenerated } from "./helm/generated/fields.ts";
import { settle } from "./helm/generated/settle.ts";
import { isChart } from "./helm/run.ts";
import { templateWithoutCluster } from "./helm/template.ts";
import type { ChartRender, ClusterView, FreshRender, HelmRelease } from "./helm/types.ts";
import { Builder } from "./kustomize/builder.ts";
import { applyPatches } from "./kustomize/overlay.ts";
import { loadChart } from "./package/chart.ts";
import { fillingsOf, load, type Fillings, type Loaded } from "./package/load.ts";
import { parameterPatches } from "./package/settings.ts";
import type { Draft } from "./patches/draft.ts";
import { checkGrowth } from "./patches/growth.ts";
import { isNamespace, placementOf } from "./patches/namespace-placement.ts";
import { qualifiedNames } from "./patches/namespace.ts";
import { mergeRepeatedItems } from "./patches/repeated-items.ts";
import { repeatedVariables } from "./patches/repeated-variables.ts";
import { readUserPatches } from "./patches/user.ts";
import { checkDistinct } from "./policy.ts";
import type { RenderRequest, Rendered } from "./request.ts";
import { resize } from "./resize.ts";
import { ValuesChecker } from "./values/checker.ts";

export interface RendererOptions extends ProgramOptions {
  /** With `false`, each render is a build of its own, with kustomize's whole schema. The result is the same. */
  shortcuts?: boolean;
}

/** A package and patches in, objects out. It holds no credentials: a chart sees a cluster only through a given view. */
export class Renderer {
  private readonly loaded = new LRUCache<string, Promise<Loaded>>({
    max: 64,
    maxSize: 64 * MiB,
    sizeCalculation: () => 1,
  });

  private readonly builder: Builder;
  readonly values = new ValuesChecker();

  constructor(private readonly options: RendererOptions = {}) {
    this.builder = new Builder(options);
  }

  async render(request: RenderRequest): Promise<Rendered> {
    const { package: content, namespace, parameters = {}, where = () => "", chart } = request;
    if (isChart(content) && !chart) return this.renderWithoutCluster(request);
    const userPatches = readUserPatches(request.patches ?? [], where);
    const { objects, settings } = chart
      ? loadChart(content, chart)
      : await this.load(content, fillingsOf(content, request.placeholders ?? {}));

    const placement = placementOf({ objects, settings }, request, chart !== undefined);
    const drafts: Draft[] = objects.map((origin) => ({
      origin,
      object: copy(origin),
      omitted: isNamespace(origin, namespace),
    }));
    const derived = [
      ...(chart ? [] : parameterPatches(settings, parameters, where)),
      ...(request.derive?.(objects) ?? []),
      placement.move,
      qualifiedNames(namespace),
      repeatedVariables(userPatches),
    ];
    for (const patch of derived) {
      patch(drafts.filter((draft) => !draft.omitted));
      drafts.push(...drafts.flatMap(({ copies }) => copies?.splice(0) ?? []));
    }
    checkGrowth(
      drafts.filter((draft) => !draft.omitted),
      userPatches,
    );
    checkDistinct(
      drafts.flatMap(({ object, omitted }, index) => (omitted || chart?.objects[index]?.hook ? [] : [object])),
    );

    const shortcuts = this.options.shortcuts ?? true;
    const patched = await applyPatches(drafts, userPatches, this.builder, shortcuts);
    const postponed = new Set(drafts.filter((draft) => draft.postponed).map(({ origin }) => origin));
    const { owned, namespace: shipped } = placement.split([
      ...patched.filter(({ origin }) => !postponed.has(origin)),
      ...(request.stated ?? []).map((origin) => ({ origin, object: copy(origin) })),
    ]);
    const merges = mergeRepeatedItems(owned.map(({ object }) => object));
    const finished = finish(owned, request);
    const warnings = [...(chart?.warnings ?? []), ...placement.warnings, ...merges, ...finished.warnings];
    return {
      ...finished,
      health: settings.health,
      healthChecks: { checks: settings.healthChecks, where: settings.where },
      namespace: shipped,
      warnings,
      lookups: [],
      assumptions: [],
      upgradeOnly: [],
    };
  }

  /** The objects that `helm install` or `helm upgrade` would apply. */
  runHelm(chart: Package, release: HelmRelease, view: ClusterView): Promise<FreshRender> {
    return this.builder.inTurn(() => dryRun(chart, release, view, this.options));
  }

  /** The objects that release 0.1.0 made of a chart. */
  runHelmTemplate(chart: Package, release: HelmRelease, kubeVersion: string | undefined): Promise<FreshRender> {
    return this.builder.inTurn(() => templateWithoutCluster(chart, release, kubeVersion, this.options));
  }

  private async renderWithoutCluster(request: RenderRequest): Promise<Rendered> {
    const { name, namespace, parameters: values = {}, kubeVersion, apiVersions } = request;
    const release = { name, namespace, values, skipCRDs: request.skipCRDs, revision: request.asUpgrade ? 2 : 1 };
    const fresh = await this.runHelm(request.package, release, assumedCluster(kubeVersion, apiVersions));
    const circumstances = { isSameRevision: false, passwords: [], now: Date.now() };
    const chart: ChartRender = await settle(fresh, () => Promise.resolve({}), circumstances);
    const rendered = await this.render({ ...request, chart });
    const unused = await this.values.check({ chart: request.package, values, confidential: request.confidential });
    return {
      ...rendered,
      warnings: [...unused.warnings, ...rendered.warnings],
      lookups: fresh.lookups,
      upgradeOnly: fresh.upgradeOnly ?? [],
      assumptions: [...fresh.assumptions, ...noteOnGenerated(rendered.objects)],
    };
  }

  private load(content: Package, fillings: Fillings): Promise<Loaded> {
    const key = hashOf([content.location, content.digest, fillings]);
    const known = this.loaded.get(key);
    if (known) return known;
    const loading = this.builder.inTurn(() => load(content, fillings, this.options));
    this.loaded.set(key, loading);
    loading.then(
      ({ objects }) => resize(this.loaded, key, loading, weightOf(objects)),
      // An error in the package is cached, since the same digest fails the same way. Any other error may be temporary.
      (error) => error instanceof InputError || this.loaded.delete(key),
    );
    return loading;
  }
}
