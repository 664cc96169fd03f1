import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { writeJson } from "@chandler/input";
import { groupKind, type Manifest } from "@chandler/object";
import type { ProgramOptions } from "@chandler/programs";
import { MERGE_SCHEMA } from "./merge-schema.ts";
import { BuildFailure, kustomize } from "./run.ts";
import pLimit from "p-limit";

export interface Overlay {
  /** The objects, as the text that kustomize reads. */
  objects: string;
  patches: object[];
  /** `MERGE_SCHEMA` may stand in for kustomize's own. */
  trimmed: boolean;
  /** The objects that the build must output, in order. Set only if the overlay may share a build. */
  identities?: string[];
}

interface Waiting {
  overlay: Overlay & { identities: string[] };
  resolve: (objects: Manifest[] | Promise<Manifest[]>) => void;
}

/** kustomize's time grows with the square of a build's objects. */
export const OBJECTS_PER_BUILD = 100;
const SHARED_OBJECTS = 32;
const SHARED_BYTES = 100_000;
/** After this, each overlay is built alone, so that a slow one keeps no other waiting. */
const SHARED_TIMEOUT_MS = 5_000;
/** A program that takes longer frees its slot, so that a stuck one blocks no other. */
const SLOW_PROGRAM_MS = 1_000;
/** The most kustomize processes at once, however slow they are, and however many cores there are. */
const MAX_PROGRAMS = 4;

export function identityOf(object: Manifest): string {
  return `${groupKind(object)}/${object.metadata.namespace}/${object.metadata.name}`;
}

/** Runs one program for each core at a time. Overlays that wait meanwhile then share one build. */
export class Builder {
  private readonly places = pLimit(availableParallelism());
  private readonly running = pLimit(MAX_PROGRAMS);
  private waiting: Waiting[] = [];

  constructor(private readonly options: ProgramOptions) {}

  inTurn<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve) => {
      void this.places(async () => {
        const result = this.running(work);
        resolve(result);
        await settledWithin(result, SLOW_PROGRAM_MS);
      });
    });
  }

  build(overlay: Overlay): Promise<Manifest[]> {
    const { identities, objects, patches } = overlay;
    if (
      !identities ||
      identities.length > SHARED_OBJECTS ||
      objects.length + JSON.stringify(patches).length > SHARED_BYTES
    )
      return this.alone(overlay);
    return new Promise((resolve) => this.share([{ overlay: { ...overlay, identities }, resolve }]));
  }

  private alone(overlay: Overlay): Promise<Manifest[]> {
    return this.inTurn(() => kustomize(treeOf([overlay]), this.options));
  }

  private share(more: Waiting[]): void {
    this.waiting.push(...more);
    void nextTurn().then(() => this.inTurn(() => this.buildNext()));
  }

  private async buildNext(): Promise<void> {
    const batch = this.take();
    if (this.waiting.length > 0) this.share([]);
    const [only] = batch;
    if (!only) return;
    const tree = treeOf(batch.map(({ overlay }) => overlay));
    if (batch.length === 1) {
      const building = kustomize(tree, this.options);
      only.resolve(building);
      return building.then(
        () => undefined,
        () => undefined,
      );
    }
    const timeoutMs = Math.min(SHARED_TIMEOUT_MS, this.options.timeoutMs ?? Infinity);
    const result = await kustomize(tree, { ...this.options, timeoutMs }).catch((error: Error) => error);
    if (
      Array.isArray(result) &&
      result.map(identityOf).join() === batch.flatMap(({ overlay }) => overlay.identities).join()
    ) {
      for (const { overlay, resolve } of batch) resolve(result.splice(0, overlay.identities.length));
      return;
    }
    // The overlay that kustomize names is built alone to get its error, and the others are retried without it.
    const culprit = result instanceof BuildFailure ? batch[result.overlay ?? -1] : undefined;
    if (culprit) this.share(batch.filter((each) => each !== culprit));
    for (const { overlay, resolve } of culprit ? [culprit] : batch) resolve(this.alone(overlay));
  }

  /** kustomize refuses a build that holds one object twice. */
  private take(): Waiting[] {
    const taken = new Set<string>();
    const [batch, rest]: [Waiting[], Waiting[]] = [[], []];
    for (const each of this.waiting) {
      const { identities } = each.overlay;
      const fits =
        taken.size + identities.length <= SHARED_OBJECTS && !identities.some((identity) => taken.has(identity));
      if (fits) for (const identity of identities) taken.add(identity);
      (fits ? batch : rest).push(each);
    }
    this.waiting = rest;
    return batch;
  }
}

function treeOf(overlays: Overlay[]): Map<string, string> {
  const top = {
    sortOptions: { order: "fifo" },
    ...(overlays.every(({ trimmed }) => trimmed) && { openapi: { path: "schema.json" } }),
  };
  const folderOf = (index: number): string => (overlays.length > 1 ? `overlay-${index}/` : "");
  const tree = new Map([
    ["kustomization.yaml", writeJson({ ...top, resources: overlays.map((_, index) => `./${folderOf(index)}`) })],
  ]);
  if (top.openapi) tree.set("schema.json", MERGE_SCHEMA);
  for (const [index, { objects, patches }] of overlays.entries()) {
    const own = { ...(overlays.length === 1 && top), resources: ["objects.yaml"], patches };
    tree.set(`${folderOf(index)}kustomization.yaml`, writeJson(own)).set(`${folderOf(index)}objects.yaml`, objects);
  }
  return tree;
}

function settledWithin(work: Promise<unknown>, ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    const end = (): void => (clearTimeout(timer), resolve());
    work.then(end, end);
  });
}
