// The command line of every operator, chandler's own included.
import { messageOf } from "@chandler/object";
import { addInstalledToPath } from "@chandler/testkit/places";
import { Command } from "commander";
import { versionOf, type Operator } from "../operator.ts";
import { withExamples } from "./flags.ts";

export type Commands = Record<string, (operator: Operator) => Promise<Command>>;

export const sharedCommands: Commands = {
  run: async (operator) => (await import("../commands/run.ts")).runCommand(operator),
  packages: async (operator) => (await import("../commands/packages.ts")).packagesCommand(operator),
  render: async (operator) => (await import("../commands/render.ts")).renderCommand(operator),
  images: async (operator) => (await import("../commands/images.ts")).imagesCommand(operator),
  diff: async (operator) => (await import("../commands/diff.ts")).diffCommand(operator),
  status: async (operator) => (await import("../commands/status.ts")).statusCommand(operator),
  approve: async (operator) => (await import("../commands/daily.ts")).approveCommand(operator),
  suspend: async (operator) => (await import("../commands/daily.ts")).suspendCommand(operator),
  resume: async (operator) => (await import("../commands/daily.ts")).resumeCommand(operator),
  retry: async (operator) => (await import("../commands/daily.ts")).retryCommand(operator),
  history: async (operator) => (await import("../commands/history.ts")).historyCommand(operator),
  rollback: async (operator) => (await import("../commands/daily.ts")).rollbackCommand(operator),
  ui: async (operator) => (await import("../commands/ui.ts")).uiCommand(operator),
  pin: async (operator) => (await import("../commands/pin.ts")).pinCommand(operator),
  outdated: async (operator) => (await import("../commands/outdated.ts")).outdatedCommand(operator),
  plan: async (operator) => (await import("../commands/plan.ts")).planCommand(operator),
  adopt: async (operator) => (await import("../commands/adopt.ts")).adoptCommand(operator),
  channel: async (operator) => (await import("../commands/channel.ts")).channelCommand(operator),
  rbac: async (operator) => (await import("../commands/rbac.ts")).rbacCommand(operator),
  manifests: async (operator) => (await import("../commands/manifests.ts")).manifestsCommand(operator),
  dev: async (operator) => (await import("../commands/dev.ts")).devCommand(operator),
  completion: async (operator) => (await import("../commands/completion.ts")).completionCommand(operator),
};

/**
 * Runs the operator's command line, with `run`, `render`, `dev`, `generate` and the other commands that every operator
 * has. It prints any error, and sets the exit code. `args` are by default those of the process.
 */
export function runOperator(operator: Operator, args: readonly string[] = process.argv.slice(2)): Promise<void> {
  const generate: Commands[string] = async () => (await import("../commands/generate.ts")).generateCommand(operator);
  const commands: Commands = { ...sharedCommands, generate };
  if (!operator.kinds.some((kind) => "liveSettings" in kind)) delete commands.adopt;
  return runCommands(operator, commands, args);
}

export async function runCommands(operator: Operator, commands: Commands, args: readonly string[]): Promise<void> {
  // Loading is most of a short command's time, so only the one that is named is loaded.
  const named = Object.entries(commands).filter(([name]) => name === args[0] && name !== "completion");
  const program = await programOf(operator, named.length > 0 ? Object.fromEntries(named) : commands);
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  addInstalledToPath();
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    const isBug = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
    console.error(isBug ? error : messageOf(error).replace(/^/gm, "error: "));
    process.exitCode = 1;
  }
}

export async function programOf(operator: Operator, commands: Commands): Promise<Command> {
  const program = new Command(operator.name)
    .description(operator.description)
    .version(versionOf(operator) ?? "unknown")
    .showHelpAfterError(`Addons are installed with kubectl apply. For all else, see: ${operator.name} --help`)
    // After a command, --version is that command's.
    .enablePositionalOptions();
  for (const load of Object.values(commands)) program.addCommand(await load(operator));
  program.commands.forEach(addHelp);
  return withExamples(program, {
    "Start a throwaway cluster with the operator, and paste the line that it prints into another terminal":
      "chandler dev --simulate-rollouts",
    "Install an addon, and see how it does": "kubectl apply -f addon.yaml && chandler status -A",
  });
}

/** A list of commands shows the first sentence of each, and a mistake shows how to name an addon. */
function addHelp(command: Command): void {
  command.commands.forEach(addHelp);
  command.summary(command.description().replace(/\. .*/, "."));
  // kubectl also takes these as two words.
  if (command.registeredArguments[0]?.name() === "kind/name")
    command.showHelpAfterError(`usage: ${command.createHelp().commandUsage(command)}`);
}
