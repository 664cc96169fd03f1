import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { MiB, limits } from "@chandler/input";
import pLimit from "p-limit";
import { watchMemory } from "./memory.ts";

export interface ProgramOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Added to this process's own. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string;
  /** `latin1` keeps every byte. */
  encoding?: "utf8" | "latin1";
  maxBytes?: number;
  /** The memory that all programs with this option may take together. Beyond it, the largest is stopped. */
  memoryBytes?: number;
}

/** The most programs that run at once, of all kinds together. The wait for a turn does not count towards a timeout. */
export const MAX_PROGRAMS = 8;
const inTurn = pLimit(MAX_PROGRAMS);

/** The program is not installed, or did not finish. That is no fault of the input. */
export class ProgramError extends Error {
  override name = "ProgramError";
}

export interface ProgramOutput {
  missing?: false;
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs a program with no shell and no terminal. If it is stopped, so is every process that it has started. */
export function runProgram(
  file: string,
  args: string[],
  cwd: string,
  options: ProgramOptions,
): Promise<ProgramOutput | { missing: true }> {
  return inTurn(() => run(file, args, cwd, options));
}

async function run(
  file: string,
  args: string[],
  cwd: string,
  options: ProgramOptions,
): Promise<ProgramOutput | { missing: true }> {
  const { memoryBytes } = options;
  const { timeoutMs = 60_000, signal, env, input, encoding = "utf8", maxBytes = 2 * limits.bytes } = options;
  // Most renders run no program, and should not pay for loading execa.
  const { execa } = await import("execa");
  signal?.throwIfAborted();
  let outgrown = false;
  const result = await supervise(file, () => {
    const child = execa(file, args, {
      cwd,
      // Go then collects garbage before two programs reach the limit, and not only when a heap has doubled.
      env: { ...(memoryBytes && { GOMEMLIMIT: String(Math.floor(memoryBytes * 0.4)) }), ...env },
      ...(input === undefined ? { stdin: "ignore" } : { input }),
      timeout: timeoutMs,
      cancelSignal: signal,
      maxBuffer: maxBytes,
      encoding: "buffer",
      stripFinalNewline: false,
      detached: true,
      reject: false,
    });
    if (memoryBytes && child.pid)
      child.once(
        "exit",
        watchMemory(child.pid, memoryBytes, () => (outgrown = child.kill())),
      );
    return child;
  });

  if (result.code === "ENOENT") return { missing: true };
  if (outgrown && memoryBytes) {
    const limit = `the ${memoryBytes / MiB} MiB that programs share (--render-memory)`;
    throw new ProgramError(`${file} needed more than was left of ${limit}, and was stopped`);
  }
  if (result.isCanceled) throw new ProgramError(`${file} was stopped`);
  if (result.timedOut) throw new ProgramError(`${file} did not finish within ${timeoutMs / 1000} s, and was stopped`);
  if (result.isMaxBuffer) return { ok: false, stdout: "", stderr: "its output is over the limit of size" };
  if (result.exitCode === undefined) throw new ProgramError(`${file} failed: ${result.code ?? result.signal}`);
  const text = ({ buffer, byteOffset, length }: Uint8Array): string =>
    Buffer.from(buffer, byteOffset, length).toString(encoding);
  return { ok: result.exitCode === 0, stdout: text(result.stdout), stderr: text(result.stderr) };
}

/** Adds what execa 9 lacks: it kills only the program itself, and it crashes when no file descriptor is left. */
function supervise<T>(file: string, start: () => Promise<T>): Promise<T> {
  let spawned: ChildProcess | undefined;
  const remember = (message: unknown): void => void (spawned = (message as { process: ChildProcess }).process);
  subscribe("child_process", remember);
  try {
    const running = start();
    if (spawned?.pid) killAsGroup(spawned, spawned.pid);
    return running;
  } catch (error) {
    if (!spawned) throw error;
    // The child has no streams, so execa threw before it listened for the error that says why.
    return new Promise((_, reject) =>
      spawned?.once("error", ({ code }: NodeJS.ErrnoException) => reject(new ProgramError(`${file} failed: ${code}`))),
    );
  } finally {
    unsubscribe("child_process", remember);
  }
}

/** execa calls `kill` on a timeout or an abort, and closes a stream early when it is over the limit. */
function killAsGroup(child: ChildProcess, group: number): void {
  const streams = [child.stdout, child.stderr];
  const killOne = child.kill.bind(child);
  child.kill = () => {
    try {
      process.kill(-group, "SIGKILL");
    } catch {
      killOne("SIGKILL");
    }
    // A process that has left the group may still hold the pipes.
    for (const stream of streams) stream?.destroy();
    return true;
  };
  for (const stream of streams) stream?.once("close", () => stream.readableEnded || child.kill());
}
