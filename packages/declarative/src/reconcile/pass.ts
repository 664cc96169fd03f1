// Only the functions that string the stages together take these whole. A stage takes the parts that it uses.
import type { Catalog } from "@chandler/channels";
import type { Renderer } from "@chandler/render";
import type { Logger } from "pino";
import type { ChartRenderer } from "../charts/chart-renderer.ts";
import type { AddonKind } from "../kind/options.ts";
import type { AddonResource } from "../resource/resource.ts";
import { AddonCache } from "../watches/addon-cache.ts";
import type { Stage } from "../operator/metrics.ts";
import { Shard } from "../watches/shard.ts";
import type { Waker } from "../watches/wakeups.ts";
import type { Resolver } from "../revisions/query.ts";
import { RenderCache } from "../revisions/render-cache.ts";
import { RevisionStore } from "../revisions/store/revision-store.ts";
import { StatusWriter } from "../status/writer.ts";
import type { ObjectWatches } from "../steps/watch.ts";
import type { Cluster } from "../targets/cluster.ts";
import { Members } from "../targets/members.ts";
import { Namespaces } from "../targets/namespaces.ts";

/** One run of the pipeline over one resource. */
export interface Pass extends Waker {
  kind: AddonKind;
  /** As it was when the pass began. */
  resource: AddonResource;
  /**
   * When a change of spec last arrived, if this resource has one to act on; else 0. A new spec gets facts, channels and
   * objects as read since then. A repair uses the old facts, since the damage may have altered them.
   */
  askedAt: number;
  /** When this operator began to watch, by the wall clock. */
  watchingSince: number;
  /** Asks for another pass when its answer changes. */
  catalog: Resolver;
  status: StatusWriter;
  log: Logger;
  /** Says which stage begins, for the metrics. */
  enter: (stage: Stage) => void;
}

/** What all passes share. */
export interface Services {
  kinds: readonly AddonKind[];
  /** For plans. A pass selects its own release with `Pass.catalog`. */
  catalog: Catalog;
  renderer: Renderer;
  /** The cluster that holds the resources. */
  home: Cluster;
  members: Members;
  watches: ObjectWatches;
  addons: AddonCache;
  namespaces: Namespaces;
  shard: Shard;
  revisions: RevisionStore;
  renders: RenderCache;
  charts: ChartRenderer;
}
