// Runs one case in a cluster that is lent for it, with an operator of its own.
import type { Source } from "@chandler/channels";
import { KubeClient } from "@chandler/kube";
import type { Operator } from "../operator.ts";
import { CaseRun, type Case } from "./case-run.ts";
import type { Cluster } from "./clusters/cluster.ts";
import { Ledger } from "./ledger.ts";
import { Finding, Skip, endedBy, type CaseResult, type CheckName, type CheckResult } from "./result.ts";
import { TestOperator } from "./test-operator.ts";
import type { Patience } from "./wait.ts";

export interface CaseOptions extends Patience {
  operator: Operator;
  sources: readonly Source[];
  cluster: Cluster;
  onCheck: (check: CheckResult) => void;
}

export async function runCase(test: Case, options: CaseOptions): Promise<Pick<CaseResult, "checks" | "notes">> {
  const { cluster, signal, timeoutMs } = options;
  const admin = await cluster.lend(test.to.addon.resource.metadata.namespace);
  const ledger = new Ledger(admin, !cluster.simulated);
  const operator = new TestOperator(options.operator, options.sources, ledger);
  const client = new KubeClient(ledger.connection, { signal });
  const run = new CaseRun(
    test,
    { client, signal, timeoutMs, simulated: cluster.simulated, notes: new Set() },
    operator,
    ledger,
  );
  const checks: CheckResult[] = [];
  try {
    for (const [name, check] of run.checks()) {
      const result = await timed(name, () => check().catch((error) => run.blameForeign(error)));
      // The test's operator has a name of its own. Messages show the name that the user knows.
      result.message &&= result.message.replaceAll(operator.name, options.operator.name);
      checks.push(result);
      options.onCheck(result);
      if (result.result !== "passed") break;
    }
  } finally {
    await cluster.reclaim({ ledger, operator, isDeleted: run.isDeleted, claims: run.claims });
  }
  return { checks, notes: [...run.around.notes] };
}

async function timed(name: CheckName, check: () => Promise<void>): Promise<CheckResult> {
  const start = performance.now();
  const seconds = (): number => Math.round(performance.now() - start) / 1000;
  try {
    await check();
    return { name, result: "passed", seconds: seconds() };
  } catch (error) {
    if (error instanceof Finding || error instanceof Skip) return endedBy(name, error, seconds());
    throw error;
  }
}
