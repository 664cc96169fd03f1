import { spawn, type ChildProcess } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { eventually } from "./wait.ts";

const START_TIMEOUT_MS = 120_000;

/** One listener ends them all: with one each, Node warns of a leak from the eleventh on. */
const children = new Set<ChildProcess>();
const killAll = (): void => children.forEach((child) => child.kill("SIGKILL"));

/** A server process that logs to a file, can be stopped and started again, and ends with this process. */
export class Daemon {
  private child: ChildProcess | undefined;
  private ended: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly program: string,
    private readonly args: string[],
    private readonly logFile: string,
    private readonly isReady: () => Promise<unknown> = () => Promise.resolve(true),
  ) {}

  async start(): Promise<void> {
    const log = openSync(this.logFile, "a");
    const child = (this.child = spawn(this.program, this.args, { stdio: ["ignore", log, log] }));
    closeSync(log);
    if (children.add(child).size === 1) process.on("exit", killAll);
    let running = true;
    this.ended = new Promise((resolve) => child.once("exit", resolve).once("error", resolve)).then(() => {
      running = false;
      if (children.delete(child) && children.size === 0) process.off("exit", killAll);
    });
    await eventually(() => !running || this.isReady(), START_TIMEOUT_MS).catch(() => this.stop());
    if (running) return;
    const tail = readFileSync(this.logFile, "utf8").trim().split("\n").slice(-5).join("\n");
    throw new Error(`${basename(this.program)} did not start:\n${tail}`);
  }

  /** Its data is thrown away or rebuilt, so there is nothing to wait for. */
  async stop(): Promise<void> {
    this.child?.kill("SIGKILL");
    await this.ended;
  }
}
