import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, readdirSync, rmSync } from "node:fs";

const TICKS_PER_SECOND = 100;

const folders: string[] = [];
process.on("exit", () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A contender's process, which logs to a file and ends with this one. Its memory can be read on Linux only. */
export class Process {
  private readonly child: ChildProcess;

  constructor(program: string, args: string[], logFile: string, env: NodeJS.ProcessEnv = {}) {
    const log = openSync(logFile, "a");
    this.child = spawn(program, args, { stdio: ["ignore", log, log], env: { ...process.env, ...env } });
    const kill = (): boolean => this.child.kill("SIGKILL");
    process.on("exit", kill);
    this.child.on("exit", (code) => {
      process.off("exit", kill);
      // What waits for its work would otherwise wait for half an hour.
      if (code && !this.child.killed)
        throw new Error(`${program} ended:\n${readFileSync(logFile, "utf8").slice(-2000)}`);
    });
  }

  peakMiB(): number {
    return mibIn(`/proc/${this.child.pid}/status`, "VmHWM");
  }

  cpuSeconds(): number {
    const [user, system] = textIn(`/proc/${this.child.pid}/stat`).replace(/.*\) /, "").split(" ").slice(11);
    return (Number(user) + Number(system)) / TICKS_PER_SECOND;
  }

  /** With the programs that it is running, and with what they share counted once. */
  treeMiB(): number {
    const tasks = `/proc/${this.child.pid}/task`;
    const children = readdirSync(tasks).flatMap((task) => textIn(`${tasks}/${task}/children`).match(/\d+/g) ?? []);
    return [this.child.pid, ...children].reduce<number>(
      (sum, pid) => sum + mibIn(`/proc/${pid}/smaps_rollup`, "Pss"),
      0,
    );
  }

  signal(name: NodeJS.Signals): void {
    process.kill(this.child.pid as number, name);
  }

  async stop(): Promise<void> {
    this.child.kill();
    await once(this.child, "exit");
  }
}

/** It is removed when this process ends. */
export function folderInMemory(): string {
  const folder = mkdtempSync("/dev/shm/chandler-bench-");
  folders.push(folder);
  return folder;
}

function mibIn(file: string, field: string): number {
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(textIn(file))?.[1] ?? 0) / 1024;
}

/** Empty if the process or thread has just ended. */
function textIn(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
