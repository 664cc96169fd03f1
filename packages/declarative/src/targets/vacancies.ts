// A first install makes sure that its names are free. When many wait their turn, one list answers for all in a namespace.
import type { KubeClient } from "@chandler/kube";
import type { ObjectRef } from "@chandler/object";
import { LRUCache } from "lru-cache";

/** One kind in one namespace. */
interface Scope {
  /** When it was last asked about, the latest first. */
  askedAt: number[];
  /** `taken` is absent if there are too many to list, or the list has failed. */
  listing?: { beganAt: number; taken: Promise<Set<string> | undefined> };
}

const READS_BEFORE_LIST = 2;
const MOST_NAMES = 100;

export class Vacancies {
  private readonly scopes = new LRUCache<string, Scope>({ max: 500, ttl: 60_000, ttlAutopurge: true });

  constructor(private readonly client: KubeClient) {}

  /** Whether a list that began after `since` lacks the name. If not, the object must be read. */
  async isVacant({ name, apiVersion, kind, namespace }: ObjectRef, since: number): Promise<boolean> {
    const [key, now] = [`${apiVersion} ${kind} ${namespace}`, performance.now()];
    const scope = this.scopes.get(key) ?? { askedAt: [] };
    if (!this.scopes.has(key)) this.scopes.set(key, scope);
    const isBusy = (scope.askedAt[READS_BEFORE_LIST - 1] ?? 0) > since;
    scope.askedAt = [now, ...scope.askedAt].slice(0, READS_BEFORE_LIST);
    if (!scope.listing || scope.listing.beganAt < since) {
      if (!isBusy) return false;
      scope.listing = { beganAt: now, taken: this.list({ apiVersion, kind, namespace }).catch(() => undefined) };
    }
    const taken = await scope.listing.taken;
    if (!taken || taken.has(name)) return false;
    // It is about to be created. If someone else is faster, the next pass must see that.
    taken.add(name);
    return true;
  }

  private async list(scope: Omit<ObjectRef, "name">): Promise<Set<string> | undefined> {
    const names = new Set<string>();
    for await (const { items } of this.client.pages({ ...scope, metadataOnly: true }, MOST_NAMES)) {
      for (const { metadata } of items) names.add(metadata.name);
      if (names.size >= MOST_NAMES) return undefined;
    }
    return names;
  }
}
