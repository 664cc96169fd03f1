import type { JobReport, Vars } from "@chandler/job-runner/contract";
import type { HostFile, TargetCluster } from "../installers/installer.ts";
import type { Machine } from "../status.ts";
import type { MachineContext } from "./context.ts";

export type RollingOperation = NonNullable<Machine["rolling"]>;

interface RolloutWork {
  files?: HostFile[];
  vars?: Vars;
  secrets?: string[];
}

/** A change that reaches the member hosts one at a time, masters first. */
export interface Rollout {
  /** Its playbook is `INSTALLER-OPERATION.yml`, which must fail unless what it has restarted is healthy again. */
  operation: RollingOperation;
  /** Names it in messages, such as "a change of settings". */
  title: string;
  /** The first version of the package `machines` that has its playbooks. */
  since: string;
  /** One playbook for every installer, in place of theirs. */
  playbook?: string;
  isDue(context: MachineContext, machine: Machine): boolean;
  /** What the host's Job is given, besides what every Job has. `secrets` are kept out of its log. */
  work?(context: MachineContext, machine: Machine, target: TargetCluster): RolloutWork | Promise<RolloutWork>;
  /** Stored in the host's state together with its Job. */
  begun?(context: MachineContext, machine: Machine): Partial<Machine>;
  /** Stored once its Job has succeeded. The host must not be due afterwards. */
  done(context: MachineContext, machine: Machine, facts: JobReport["results"][string]): Partial<Machine>;
}
