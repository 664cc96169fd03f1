// Prints a view once, or with --watch again at each change.
import { once } from "node:events";
import type { AddonResource } from "@chandler/declarative";
import { Informer, KubeClient, type Selection } from "@chandler/kube";
import { messageOf } from "@chandler/object";
import { stopSignal } from "../program/stopping.ts";
import type { Flags, View } from "./views.ts";

const REDRAW_MS = 100;

export async function show({ client, lists, format }: View, flags: Flags): Promise<void> {
  if (!flags.watch) return void process.stdout.write(format(lists.flatMap(({ addons }) => addons)));

  const redrawing = process.stdout.isTTY && !flags.output;
  let shown: string | undefined;
  await watch(
    client,
    lists.map(({ selection }) => selection),
    (addons) => {
      const text = (flags.output === "yaml" ? "---\n" : "") + format(addons);
      if (text !== shown)
        process.stdout.write((redrawing ? "\x1b[H\x1b[2J" : shown === undefined || flags.output ? "" : "\n") + text);
      shown = text;
    },
  );
}

async function watch(
  client: KubeClient,
  selections: Selection[],
  show: (addons: AddonResource[]) => void,
): Promise<void> {
  const signal = stopSignal();
  let timer: NodeJS.Timeout | undefined;
  let lastError = "";
  const changed = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      if (informers.every(({ synced }) => synced)) show(informers.flatMap((informer) => [...informer.values()]));
    }, REDRAW_MS);
  };
  const onError = (error: unknown): void => {
    if (lastError !== (lastError = messageOf(error))) console.error(`warning: ${lastError}`);
  };
  const informers = selections.map(
    (selection) =>
      new Informer(client, {
        selection,
        signal,
        shrink: (addon) => addon as AddonResource,
        onChange: changed,
        onError,
      }),
  );
  await Promise.all(informers.map(({ started }) => started));
  changed();
  if (!signal.aborted) await once(signal, "abort");
  clearTimeout(timer);
}
