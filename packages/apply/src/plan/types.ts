import type { KubeObject, Manifest, ObjectRef, Step } from "@chandler/object";
import type { CachedObject } from "../cached-object.ts";
import type { Migration } from "../crds/versions.ts";
import { Problem } from "../errors/problem.ts";
import type { HealthCheck } from "../health/checks.ts";
import type { Health, HealthRule } from "../health/health.ts";
import { Inventory, type InventoryEntry } from "../inventory.ts";
import type { Owner } from "../owner.ts";

/** One object as it should be. */
export interface Desired {
  readonly object: Manifest;
  /** Of the object without its generated fields. */
  readonly hash: string;
  /** The fields that are left to others once the object exists. */
  readonly ignored: Step[][] | "all";
  /** The fields whose values are random. The first value that is applied stays. */
  readonly generated: Step[][];
  /** It is skipped where its kind is not served. */
  readonly optional?: boolean;
  /** Its status says nothing about the health of the whole. */
  readonly skipHealth?: boolean;
  /** Judges what the object holds, once its status is healthy. `read` makes a request. */
  readonly contentHealth?: (
    resourceVersion: string | undefined,
    read: () => Promise<KubeObject | undefined>,
  ) => Promise<Health>;
}

/** What was found in the cluster for one desired object. With no field set, it does not exist. */
export interface LiveObject {
  /** Why it could not be read. */
  readonly problem?: Problem;
  readonly clusterScoped?: boolean;
  readonly cached?: CachedObject;
  /** The whole object, if the cache could not show that it is up to date. */
  readonly object?: KubeObject;
  /** How it looked when it was deleted. */
  readonly lastSeen?: CachedObject;
  /** Its marks name another owner, which may still exist. */
  readonly otherOwnerExists?: boolean;
  /** Something keeps undoing its repairs. */
  readonly contested?: boolean;
}

/** By the identity of each desired object. */
export type LiveState = ReadonlyMap<string, LiveObject>;

export interface PlanOptions {
  readonly owner: Owner;
  readonly advice: Advice;
  /** Takes over objects that exist and have no owner. */
  readonly adopt?: boolean;
  /** Runs each failed Job again, once for each value. */
  readonly retry?: string;
  /** Reads even the objects that look up to date in the cache, since the watch may be behind. */
  readonly fresh?: boolean;
  /** Removes what kubectl has added to an object. */
  readonly strict?: boolean;
  /** Whether kubectl's additions to this object are meant, and so neither reported nor removed. */
  readonly keepsAdditions?: (ref: ObjectRef) => boolean;
  readonly health?: readonly HealthRule[];
  /** These come before `health` and the built-in rules. */
  readonly healthChecks?: readonly HealthCheck[];
  /** A change would be undone for bad health, so it is worth requests to learn whether that is its doing. */
  readonly onTrial?: boolean;
  /** When the soak of that change began, in ms since the epoch. */
  readonly soakingSince?: number;
  /** Neither changes nor deletes what holds data: an older CRD could drop stored fields, and a claim cannot shrink. */
  readonly spareData?: boolean;
  /** Deletes no CRD, whatever its annotations say. */
  readonly keepCRDs?: boolean;
  /** What happens to inventory entries that are not desired. `teardown` prunes too, but waits for each stage to go. */
  readonly leftovers: "prune" | "teardown" | "orphan" | "ignore";
  /** An orphan keeps its owner's name, so that an owner of that name can take it back without adopting it. */
  readonly mayReturn?: boolean;
  /** Hooks' objects are no leftovers. */
  readonly spareHooks?: boolean;
  /** Keeps a leftover that is a hook, unless it is a Job or a Pod. Release 0.1.0 recorded hooks as ordinary objects. */
  readonly keepOldHooks?: boolean;
  /** Keeps leftover Secrets: one may hold a generated password, which data depends on and no render could make again. */
  readonly holdSecrets?: "untilHealthy" | "always";
}

/** The parts of messages that only the caller can word, since they name its own concepts and settings. */
export interface Advice {
  ownedBy(key: string): string;
  unowned: string;
  contested: string;
}

export type WriteAction = "create" | "update" | "adopt" | "recreate";

export interface PlannedWrite {
  /**
   * `skip`: an optional object's kind is not served. `spare`: see `spareData`. `share`: someone else has it.
   * `blocked`: see `problem`.
   */
  readonly action: WriteAction | "none" | "skip" | "spare" | "share" | "contested" | "blocked";
  /** In the scope that the server gives its kind. */
  readonly desired: Desired;
  readonly ref: ObjectRef;
  /** Its inventory entry, if it has one. */
  readonly entry?: InventoryEntry;
  readonly live?: KubeObject;
  readonly cached?: CachedObject;
  /** The same content has been applied before. */
  readonly isRepair?: boolean;
  /** An earlier phase writes the definition of its kind, so it is read and decided again when its turn comes. */
  readonly deferred?: boolean;
  /** What must happen to a CRD's stored objects before it is written. */
  readonly migration?: Migration;
  /** It changes a CRD whose stored objects the owner may not look after. */
  readonly unchecked?: boolean;
  readonly problem?: Problem;
}

export interface ApplyPhase {
  readonly type: "apply";
  /** Only its repairs are written until the objects of all lower waves are healthy. */
  readonly wave: number;
  /** The CRDs that must be established before it starts. */
  readonly needsEstablished: readonly ObjectRef[];
  readonly writes: readonly PlannedWrite[];
}

/** Each object is read just before its turn, and `disposalOf` then says what happens to it. */
export interface RemovePhase {
  readonly type: "remove";
  /** The objects of earlier phases that must be gone before it starts. */
  readonly needsGone: readonly ObjectRef[];
  readonly removals: readonly PlannedRemoval[];
}

export interface PlannedRemoval {
  readonly entry: InventoryEntry;
  readonly hold?: PlanOptions["holdSecrets"];
}

export interface Plan {
  readonly options: PlanOptions;
  readonly phases: readonly (ApplyPhase | RemovePhase)[];
  /** Lists every object that the plan may write, so it must be stored before the plan runs. */
  readonly inventory: Inventory;
  /** The desired objects that will scale others. */
  readonly autoscalers: readonly KubeObject[];
  /** Something is installed already, so new content gets a dry run before any of it is written. */
  readonly needsDryRun: boolean;
  /** Why none of its new content can be written. What `restores` an object is written all the same. */
  readonly problem?: Problem;
}

export function writesOf({ phases }: Plan): PlannedWrite[] {
  return phases.flatMap((phase) => (phase.type === "apply" ? phase.writes : []));
}

export function removalsOf({ phases }: Plan): PlannedRemoval[] {
  return phases.flatMap((phase) => (phase.type === "remove" ? phase.removals : []));
}

export function isWrite(planned: PlannedWrite): planned is PlannedWrite & { action: WriteAction } {
  return ["create", "update", "adopt", "recreate"].includes(planned.action);
}

/** Whether it only puts back what has been applied before. Such a write depends on no other, and holds up no other. */
export function restores({ desired, entry }: Pick<PlannedWrite, "desired" | "entry">): boolean {
  return entry?.rendered === desired.hash;
}

/** The plan with each of its writes replaced. */
export function mapWrites(plan: Plan, replace: (planned: PlannedWrite) => PlannedWrite): Plan {
  const phases = plan.phases.map((phase) =>
    phase.type === "apply" ? { ...phase, writes: phase.writes.map(replace) } : phase,
  );
  const mapped = { ...plan, phases };
  return { ...mapped, problem: writesOf(mapped).find(({ action }) => action === "blocked")?.problem };
}
