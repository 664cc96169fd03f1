// A watch often reports a pass's write before the answer to that write arrives. That is no reason for another pass.
import { lastOwnerOf } from "@chandler/apply";
import type { KubeObject } from "@chandler/object";
import type { AddonKey } from "../resource/resource.ts";

export class Echoes {
  /** For each running pass: the versions of its objects that were reported, and that it has not written itself. */
  private readonly unexplained = new Map<AddonKey, Set<string>>();

  constructor(private readonly wake: (key: AddonKey) => void) {}

  async during<T>(key: AddonKey, pass: () => Promise<T>): Promise<T> {
    const reported = new Set<string>();
    this.unexplained.set(key, reported);
    try {
      return await pass();
    } finally {
      this.unexplained.delete(key);
      if (reported.size > 0) this.wake(key);
    }
  }

  /** Whether the owner's pass is running. If so, it is woken afterwards, unless it has made this change. */
  holdsBack(changed: KubeObject): boolean {
    return this.reportedTo(changed)?.add(versionOf(changed)) !== undefined;
  }

  written(answer: KubeObject): void {
    this.reportedTo(answer)?.delete(versionOf(answer));
  }

  private reportedTo(object: KubeObject): Set<string> | undefined {
    return this.unexplained.get(lastOwnerOf(object) ?? "");
  }
}

function versionOf({ metadata }: KubeObject): string {
  return `${metadata.uid} ${metadata.resourceVersion}`;
}
