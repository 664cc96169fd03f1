import { Command, Option } from "commander";
import { exampleSubject } from "../daily/subject.ts";
import type { Operator } from "../operator.ts";
import { withClusterOptions, withColorOption, withExamples } from "../program/flags.ts";
import { show } from "../status/show.ts";
import { viewOfAll, viewOfOne, type Flags } from "../status/views.ts";

export function statusCommand(operator: Operator): Command {
  const command = withClusterOptions(new Command("status"))
    .description(
      "Show addons as a tree, and sets by wave, with their versions, their health and the reason for each wait. " +
        "One that is named also gets its objects or clusters, its history, and the command to run next.",
    )
    .argument("[kind/name]", "one addon or set")
    .option("-n, --namespace <name>", "by default, the context's")
    .option("-A, --all-namespaces", "show every namespace")
    .option("-w, --watch", "show it again at each change")
    .option("--objects", "list each addon's objects too")
    .option("--all-clusters", "list every cluster of a set, however many")
    .addOption(new Option("-o, --output <format>", "in place of the tree").choices(["json", "yaml"]))
    .action(async (named: string | undefined, flags: Flags) =>
      show(await (named === undefined ? viewOfAll(operator, flags) : viewOfOne(operator, named, flags)), flags),
    );
  return withExamples(withColorOption(command), {
    "Follow a rollout": "chandler status -A --watch",
    "Why one waits, and what to do": `chandler status ${exampleSubject(operator)}`,
    "The addons that are not Ready": "chandler status -A -o json | jq '.items[] | select(.ready | not)'",
  });
}
