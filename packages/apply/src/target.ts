import { KubeClient } from "@chandler/kube";
import type { KubeObject, ObjectRef, ObjectType } from "@chandler/object";
import type { CachedObject } from "./cached-object.ts";

/** The cluster that a plan is made for and run against. */
export interface ApplyTarget {
  /** Has the owner's permissions. All reads and writes of its objects go through it. */
  client: KubeClient;
  /** For discovery, and for finding autoscalers, which the owner need not be allowed to list. */
  observer: KubeClient;
  /** Without one, every object is read. */
  cache?: LiveCache;
  /** Without one, repairs are never slowed. */
  repairs?: { allows(ref: ObjectRef): boolean; spend(ref: ObjectRef): void };
  /** Whether another owner, whose marks are on a wanted object, may still exist. */
  ownerExists(key: string): Promise<boolean>;
  /** Whether an object is known not to exist, so that it need not be read. */
  isVacant?(ref: ObjectRef): Promise<boolean>;
  /** Called before an object is read, so that the caller can plan again when it changes. */
  watchObject?(ref: ObjectRef): void;
  /** Reads an object that the cache cannot watch, so that the caller can plan again when it changes. */
  readWatched?(ref: ObjectRef): Promise<KubeObject | undefined>;
  /** Called for a kind that is not served, so that the caller can plan again when it is. */
  watchKind?(type: ObjectType): void;
}

export interface LiveCache {
  /** `undefined` does not mean that there is no such object: only a request can tell that. */
  get(ref: ObjectRef): Promise<CachedObject | undefined>;
  /** Reads an object again, without waiting for the watch. */
  refresh?(known: CachedObject): Promise<void>;
  isWatched(type: ObjectType): boolean;
  /** Takes the answer to a write, so that the next plan sees no older state. */
  remember(answer: KubeObject): void;
  /** How a Job looked when it was deleted. */
  lastSeen(uid: string | undefined): CachedObject | undefined;
}
