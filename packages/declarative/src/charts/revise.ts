// Gives a chart's objects as helm rendered them: from the store, or for a new revision from helm. Nothing here writes.
import type { Package, Release } from "@chandler/channels";
import { hashOf } from "@chandler/object";
import { isChart, type ChartRender } from "@chandler/render";
import type { ChartRelease } from "../kind/chart-status.ts";
import { sharedField, takesStatus } from "../kind/status-fields.ts";
import type { Revision } from "../kind/status.ts";
import { contextOf, parametersOf } from "../reconcile/desired-state.ts";
import type { Addon } from "../resource/read.ts";
import { requestOf } from "../resource/request.ts";
import { shapingFields } from "../revisions/change.ts";
import { installedRevision, loadRelease, type Sources } from "../revisions/load.ts";
import type { ChartJob, ChartRenderer, ChartTarget } from "./chart-renderer.ts";
import { newRun } from "./hooks.ts";
import { nextMove, type Predecessor } from "./next-move.ts";
import { helmRelease, installedChart } from "./predecessor.ts";

export interface Wanted {
  addon: Addon;
  release: Release;
  /** What the kind's steps have found. */
  found: object;
  isRollback?: boolean;
}

export interface ChartTools extends Sources {
  charts: ChartRenderer;
  target: ChartTarget;
  /** Called before a new revision is rendered, and may hold it back by throwing. Gives the last one as it then stands. */
  beforeNew?: () => Promise<ChartRelease | undefined>;
}

/** The addon with its `chart`, if its package is one. `next` is the revision that applying it would begin. */
export async function revise(wanted: Wanted, tools: ChartTools): Promise<{ addon: Addon; next?: ChartRelease }> {
  const { addon, release, isRollback = false } = wanted;
  const { kind, resource } = addon;
  if (!isChart(release.package) || !takesStatus(kind, "chartRelease")) return { addon: await withChart(wanted, tools) };

  const { kubeVersion } = tools.target.facts;
  const job = jobFor(wanted, tools.target);
  const { retry } = requestOf(resource);
  const key = keyOf(job, retry);
  let last = resource.status?.chartRelease;
  const previous = (await tools.revisions.readInputs(resource, (last ?? resource.status)?.inputs))?.chart;
  const predecessor = last || isRollback ? undefined : await predecessorOf(wanted, key, tools);
  const goal = { key, kubeVersion, isRollback };
  if (last && tools.beforeNew && nextMove(last, goal)) last = await tools.beforeNew();
  const move = nextMove(last, goal, predecessor);
  if (!move) return { addon: await withChart({ ...wanted, addon: { ...addon, chart: previous } }, tools) };

  const { action } = move;
  const isSameRevision = action === "Takeover" || action === "Adopt";
  const stored = isRollback ? addon.chart : action === "Takeover" ? previous : undefined;
  const revision =
    action === "Takeover" ? "template" : (action === "Adopt" && predecessor?.renderedAt) || move.revision;
  const fromHelm = predecessor?.installedBy === "Helm";
  const installed = (): Promise<Package | undefined> =>
    replacedChart(wanted, last ?? installedRevision(resource), tools);
  const chart =
    stored ??
    (await tools.charts.render({ ...job, revision, isSameRevision, fromHelm, previous, installed }, tools.target));
  const { name, version, digest } = release.package;
  // A retry is the user's word that objects which lack what a hook once added may stay so.
  const completed = last?.retry === retry ? last?.completed : undefined;
  const readsSecrets = (JSON.parse(chart.toString()) as ChartRender).secrets.length > 0 || undefined;
  const next = {
    ...move,
    key,
    kubeVersion,
    retry,
    package: name,
    version,
    digest,
    run: newRun(),
    completed,
    readsSecrets,
  };
  return { addon: { ...addon, chart }, next };
}

/** For a revision that has been applied. Only if its render is not stored does this run helm, with the live values. */
export async function withChart(
  wanted: Wanted,
  { charts, target }: Pick<ChartTools, "charts" | "target">,
): Promise<Addon> {
  const { addon, release } = wanted;
  if (addon.chart || !isChart(release.package)) return addon;
  const last = sharedField(addon.kind, addon.resource.status, "chartRelease");
  const revision = !last || last.action === "Takeover" ? "template" : last.revision;
  return {
    ...addon,
    chart: await charts.render({ ...jobFor(wanted, target), revision, isSameRevision: true }, target),
  };
}

/** The chart that this release replaces, or `undefined` if it cannot be loaded. Only a warning depends on it. */
async function replacedChart(
  { addon, release }: Wanted,
  before: Revision | undefined,
  sources: Sources,
): Promise<Package | undefined> {
  if (before?.package !== release.package.name || before.digest === release.package.digest) return undefined;
  const old = await loadRelease(addon.resource, sources, before).catch(() => undefined);
  return old && isChart(old.package) ? old.package : undefined;
}

type Inputs = Pick<ChartJob, "addon" | "content" | "values">;

function jobFor({ addon, release, found }: Wanted, { facts }: ChartTarget): Inputs {
  const values = parametersOf(addon, contextOf(addon, release.package, facts, found)) ?? {};
  return { addon, content: release.package, values };
}

/** Statuses store it, so a change to it would give every chart a new revision. */
function keyOf({ addon: { kind, spec }, content, values }: Inputs, retry: string | undefined): string {
  return hashOf([content.digest, shapingFields(kind, spec), values, retry]);
}

async function predecessorOf(
  wanted: Wanted,
  key: string,
  tools: ChartTools,
): Promise<(Predecessor & { renderedAt?: number }) | undefined> {
  const { addon, release } = wanted;
  const { resource } = addon;
  const installed = installedRevision(resource);
  const isSame = (old: Addon, content: Package): boolean =>
    keyOf(
      jobFor({ ...wanted, addon: old, release: { ...release, package: content } }, tools.target),
      resource.status?.lastRetry,
    ) === key;
  if (installed) return installedChart(addon, installed, tools, isSame);
  if (!resource.spec?.adopt) return undefined;
  return helmRelease(addon, release.package, jobFor(wanted, tools.target).values, tools.target.client);
}
