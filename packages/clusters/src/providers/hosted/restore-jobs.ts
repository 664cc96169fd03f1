// What the restore's Jobs run, whichever package they come from.
import { edit, getField, type Patch, type Target } from "@chandler/declarative";
import { formatImage, listAt, parseImage } from "@chandler/declarative/kit";
import { readBeside } from "../../core/secrets.ts";
import { restoreJob } from "./names.ts";
import { bumpFor, withBump } from "./revisions.ts";
import { snapshotsIn } from "./snapshots.ts";
import type { HostedContext, Settings } from "./spec.ts";
import type { State } from "./status.ts";

const BUMP = "--bump-revision=";
const CONTAINER = "spec.template.spec.containers[0]";

/**
 * The revision bump for a restore. Once a member's Job exists, its value is reused: all members need the same, and a
 * Job that changed would run again.
 */
export async function readBump(context: HostedContext, settings: Settings, state: State): Promise<string> {
  for (let member = 0; member < settings.members; member++) {
    const name = `${context.resource.metadata.name}-${restoreJob(settings.restore?.number ?? 0, member)}`;
    const command = listAt(await readBeside(context, "batch/v1", "Job", name), `${CONTAINER}.command`) as string[];
    const word = command.find((each) => each.startsWith(BUMP));
    if (word) return word.slice(BUMP.length);
  }
  return bumpFor(state, revisionOf(state, settings));
}

export function afterRestore(state: State, settings: Settings, bump: string): State {
  const restored = String(settings.restore?.number);
  return { ...withBump(state, bump.replace("$(RESTORED)", restored), revisionOf(state, settings)), restored };
}

function revisionOf(state: State, { restore }: Settings): string | undefined {
  return snapshotsIn(state).find(({ name }) => name === restore?.snapshot.replace(/\.db$/, ""))?.minRevision;
}

/** `heldTag` is that of the etcd which will read the data, while an upgrade has not moved it yet. */
export function restoreCommand(job: Target, bump: string | undefined, heldTag: string | undefined): Patch {
  return edit(job, (object) => {
    const container = getField(object, CONTAINER) as { image: string; command: string[] };
    if (heldTag) container.image = formatImage({ ...parseImage(container.image), tag: heldTag, digest: undefined });
    const [program = "", ...words] = container.command;
    const minor = /^v?3\.(\d+)\./.exec(parseImage(container.image).tag ?? "")?.[1];
    container.command = [
      // etcdctl cannot restore from 3.6 on, and Kubernetes' image of 3.5.21 has no etcdutl.
      minor ? program.replace(/etcd[cu]tl$/, Number(minor) < 6 ? "etcdctl" : "etcdutl") : program,
      ...words.map((word) => (bump && word.startsWith(BUMP) ? BUMP + bump : word)),
    ];
  });
}
