import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect } from "@jest/globals";
import { execa } from "execa";
import { longTest } from "../support/long.ts";
import { follow, pathWithChandler, readPage } from "../support/pages.ts";
import { useWorkingFolder } from "../support/working-folder.ts";

const here = useWorkingFolder();

longTest(
  "the tour of docs/tutorials/fleets.md works as written",
  async () => {
    const page = readPage("docs/tutorials/fleets.md");
    const env = { PATH: pathWithChandler(join(here.path, "bin")), KUBECACHEDIR: join(here.path, "kubectl-cache") };
    const dev = execa("chandler", /`chandler (dev [^`]*)`/.exec(page)[1].split(" "), { env, reject: false });
    try {
      const { value: pasted } = await createInterface(dev.stdout)[Symbol.asyncIterator]().next();
      const generation =
        "kubectl --context edge-3 -n kube-system get deployment coredns -o jsonpath={.metadata.generation}";
      const block = (command) => `\n\`\`\`sh\n${command}\n\`\`\`\n`;
      const { stdout, stderr } = await follow(block(pasted) + page + block(generation), { cwd: here.path, env });

      expect(stdout).toMatch(
        /^coredns +2\/2[^]*^\+ +replicas: 3$[^]*^dns +3 +3 +3 +0[^]*RolledBack[^]*^coredns +3\/3/m,
      );
      expect(stdout).toContain("within 15s: Deployment kube-system/coredns: 0 of 3 pods are ready");
      expect(stdout).toMatch(/\n2$/);
      expect(stderr).not.toMatch(/^Warning:/m);
    } finally {
      dev.kill("SIGINT");
      await dev;
    }
    expect((await dev).stderr).toMatch(/^edge-3: starting etcd$/m);
  },
  300_000,
);
