import { messageOf } from "@chandler/object";
import { Command, InvalidArgumentError, Option } from "commander";
import { namespaceOf, type Operator } from "../operator.ts";
import type { PlanFlags } from "../plan/flags.ts";
import { apiVersionsOption, kubeVersion, repeatable, withClusterOptions, withExamples } from "../program/flags.ts";
import { formatValue } from "../program/output.ts";
import { withSourceOptions } from "../program/source-flags.ts";

export function planCommand(operator: Operator): Command {
  const command = new Command("plan")
    .description(
      "Show which addons must move before and after an upgrade of Kubernetes, and what blocks it. Writes nothing. " +
        "Exits with 0 if nothing blocks it, 1 if anything does or cannot be judged, and 2 on an error.",
    )
    .requiredOption("--to <version>", "the Kubernetes to upgrade to, such as 1.36 or 1.36.2", target)
    .addOption(
      new Option("-f, --filename <file|dir|->", "addon resources, in place of a cluster's; repeatable")
        .argParser<string[]>(repeatable)
        .conflicts(["kubeconfig", "context"]),
    )
    .option("-R, --recursive", "with -f: look in the subfolders too")
    .option("--kube-version <version>", "with -f: the Kubernetes that runs now", kubeVersion)
    .addOption(apiVersionsOption())
    .option("--cluster <[namespace/]name>", "plan for a member: a KubernetesCluster, or the Secret in spec.cluster")
    .option("--operator-namespace <name>", "where stored content is read from", namespaceOf(operator))
    .addOption(new Option("-o, --output <format>").choices(["table", "json", "yaml"]).default("table"))
    // A mistyped flag must not read as "the upgrade is blocked".
    .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
    .action((flags: PlanFlags, command: Command) => plan(operator, flags, command));
  return withExamples(withSourceOptions(withClusterOptions(command)), {
    "For this cluster; give it the operator's sources": "chandler plan --to 1.36 --channel ./channels",
    "From files, in CI": "chandler plan --to 1.36 -f addons/ --kube-version 1.34.3 -o json",
    "For another cluster that this one manages": "chandler plan --to 1.36 --cluster clusters/edge",
  });
}

async function plan(operator: Operator, flags: PlanFlags, command: Command): Promise<void> {
  const [{ reportFor }, { drawPlan }] = await Promise.all([import("../plan/report.ts"), import("../plan/table.ts")]);
  try {
    const report = await reportFor(operator, flags);
    process.stdout.write(flags.output === "table" ? drawPlan(report) : formatValue(report, flags.output));
    if (report.blocked) process.exitCode = 1;
  } catch (error) {
    command.error(messageOf(error).replace(/^/gm, "error: "));
  }
}

/** A bare minor version such as 1.36 does not become 1.36.0, which would count as a downgrade from 1.36.2. */
function target(text: string): string {
  if (!/^v?1\.\d{1,2}(\.\d|$)/.test(text)) throw new InvalidArgumentError("Give a version such as 1.36 or 1.36.2.");
  const release = kubeVersion(text);
  return /\..*\./.test(text) ? release : release.replace(/\.0$/, "");
}
