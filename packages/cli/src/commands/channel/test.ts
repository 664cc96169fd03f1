import { Command, Option } from "commander";
import type { TestFlags } from "../../channel-test/test-folder.ts";
import { DEFAULT_FOLDER, withFolderOption } from "../../maintenance/arguments.ts";
import { withResourceOption } from "../../maintenance/samples.ts";
import type { Operator } from "../../operator.ts";
import { apiVersionsOption, dnsLabel, duration, kubeVersions, repeatable, withExamples } from "../../program/flags.ts";

export function testCommand(operator: Operator): Command {
  const command = withFolderOption(new Command("test"))
    .description(
      "Install, upgrade, roll back and delete each package on a throwaway control plane, under the least role. " +
        "No pod runs there. Exits with 1 on a finding.",
    )
    .argument("[dir]", "the same as --dir")
    .option("-p, --package <name[@version]>", "test only this; repeatable", repeatable)
    .option("--since <ref>", "test only the packages whose files or entries differ from this git ref's");
  withResourceOption(command)
    .option("--with <file|dir>", "objects or addons that must be there first, such as CRDs; repeatable", repeatable)
    .option("-n, --namespace <name>", "the namespace to install in, also for resources that state none", dnsLabel)
    .addOption(
      new Option("--kube-version <version>", "install and test on this Kubernetes; repeatable (default: as for dev)")
        .argParser(kubeVersions)
        .conflicts("context"),
    )
    .addOption(apiVersionsOption())
    .option("--timeout <duration>", "how long each wait may take (default: 2m, or 5m with --context)", (text) =>
      duration(text, 3_600_000),
    )
    .option("--context <name>", "test on this real cluster instead, with nothing simulated; it asks first")
    .option("--kubeconfig <file>", "for --context; by default $KUBECONFIG, or ~/.kube/config")
    .option("-y, --yes", "for --context: do not ask")
    .addOption(new Option("-o, --output <format>").choices(["table", "json", "junit"]).default("table"))
    .action(async (dir: string | undefined, flags: TestFlags) => {
      const { testFolder } = await import("../../channel-test/test-folder.ts");
      await testFolder(operator, dir ?? flags.dir ?? DEFAULT_FOLDER, flags);
    });
  return withExamples(command, {
    "Every package": "chandler channel test",
    "What a pull request changes": "chandler channel test --since origin/main -o junit > report.xml",
    "With your resources, on two versions of Kubernetes":
      "chandler channel test -f addons/ --kube-version 1.33.4 --kube-version 1.34.3",
    "On a cluster where pods run": "chandler channel test -p web@1.2.0 --context kind-kind",
  });
}
