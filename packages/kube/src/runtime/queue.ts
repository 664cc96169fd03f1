import { backoff } from "../timing.ts";

export interface WorkResult {
  /** Run again after a delay that grows with each failure in a row. */
  failed?: boolean;
  /** Run again after this long; with `failed`, the most that the delay may grow to. */
  againInMs?: number;
}

export interface QueueOptions {
  /** Must not reject. */
  work: (key: string) => Promise<WorkResult>;
  concurrency: number;
  /** Told how long each key has waited. */
  onTurn?: (waitedMs: number) => void;
}

const FIRST_DELAY_MS = 100;
/** Work that takes longer than this frees its worker slot, so that stuck keys cannot starve the others. */
const SLOW_PROGRAM_MS = 2_000;
export const LONGEST_DELAY_MS = 30_000;
const STUCK_PER_WORKER = 16;
const MAX_URGENT = 32;
const BULK_SHARE = 7 / 8;

/** A key is queued only once, however often it is added, and never runs twice at the same time. */
export class WorkQueue {
  private readonly urgent = new Set<string>();
  private readonly background = new Set<string>();
  private readonly waitingSince = new Map<string, number>();
  private readonly running = new Map<string, Promise<void>>();
  private readonly addedWhileRunning = new Map<string, boolean>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly failures = new Map<string, number>();
  private placesTaken = 0;
  private started = 0;
  private open = false;

  constructor(private readonly options: QueueOptions) {}

  get depth(): number {
    return this.urgent.size + this.background.size;
  }

  get active(): number {
    return this.running.size;
  }

  /** `background` is for bulk work, which waits behind recent changes. */
  add(key: string, { background = false } = {}): void {
    if (this.running.has(key)) {
      this.addedWhileRunning.set(key, background && (this.addedWhileRunning.get(key) ?? true));
      return;
    }
    if (!this.waitingSince.has(key)) this.waitingSince.set(key, performance.now());
    if (!background) this.hurry(key);
    else if (!this.urgent.has(key)) this.background.add(key);
    // Callers add from inside cache updates, which must finish before any work reads the cache.
    queueMicrotask(() => this.dispatch());
  }

  start(): void {
    this.open = true;
    this.dispatch();
  }

  /** Starts nothing more, and settles when the work under way has ended. */
  async stop(): Promise<void> {
    this.open = false;
    for (const timer of this.timers.values()) clearTimeout(timer);
    await Promise.all(this.running.values());
  }

  /** In a flood of changes, only the latest few keep their priority, so that the next change does not wait for them all. */
  private hurry(key: string): void {
    this.background.delete(key);
    const [oldest = key] = this.urgent.add(key);
    if (this.urgent.size <= MAX_URGENT) return;
    this.urgent.delete(oldest);
    this.background.add(oldest);
  }

  private dispatch(): void {
    const { concurrency } = this.options;
    while (this.open && this.placesTaken < concurrency && this.running.size < concurrency * STUCK_PER_WORKER) {
      const key = this.next();
      if (key === undefined) return;
      this.urgent.delete(key);
      this.background.delete(key);
      this.options.onTurn?.(performance.now() - (this.waitingSince.get(key) ?? NaN));
      this.waitingSince.delete(key);
      this.placesTaken++;
      this.running.set(
        key,
        Promise.resolve(key).then((key) => this.run(key)),
      );
    }
  }

  private next(): string | undefined {
    const { concurrency } = this.options;
    const [[urgent], [background]] = [this.urgent, this.background];
    // Bulk work leaves some places free, so that a repair starts at once.
    if (urgent === undefined) return this.placesTaken < Math.ceil(concurrency * BULK_SHARE) ? background : undefined;
    // Every eighth key comes from the background queue, so that it advances however busy the cluster is.
    return ++this.started % 8 ? urgent : (background ?? urgent);
  }

  private async run(key: string): Promise<void> {
    clearTimeout(this.timers.get(key));
    this.timers.delete(key);
    let holdsPlace = true;
    const leavePlace = (): void => {
      if (holdsPlace) this.placesTaken--;
      holdsPlace = false;
      this.dispatch();
    };
    const patience = setTimeout(leavePlace, SLOW_PROGRAM_MS);
    const result = await this.options.work(key);
    clearTimeout(patience);
    this.running.delete(key);
    this.schedule(key, result);
    leavePlace();
  }

  private schedule(key: string, { failed, againInMs }: WorkResult): void {
    const failures = this.failures.get(key) ?? 0;
    if (failed) this.failures.set(key, failures + 1);
    else this.failures.delete(key);

    const background = this.addedWhileRunning.get(key);
    const delay = failed ? backoff(failures, FIRST_DELAY_MS, againInMs ?? LONGEST_DELAY_MS) : againInMs;
    if (this.addedWhileRunning.delete(key)) this.add(key, { background });
    else if (delay !== undefined && this.open) {
      this.timers.set(
        key,
        setTimeout(() => this.add(key, { background: true }), delay),
      );
    }
  }
}
