import { LRUCache } from "lru-cache";

const MOST_WAITING = 10_000;
const PER_TURN = 50;

/** Events are sent when the work queue has room, since nothing depends on them. Each is logged at once. */
export class EventOutbox {
  private readonly waiting: (() => Promise<void>)[] = [];
  private readonly told = new LRUCache<string, true>({ max: MOST_WAITING });

  constructor(private readonly askForTurn: () => void) {}

  /** True only the first time that this process is asked about a key. */
  isNews(key: string): boolean {
    const isKnown = this.told.get(key);
    this.told.set(key, true);
    return !isKnown;
  }

  add(send: () => Promise<void>): void {
    if (this.waiting.push(send) > MOST_WAITING) void this.waiting.shift();
    this.askForTurn();
  }

  async sendSome(): Promise<void> {
    for (const send of this.waiting.splice(0, PER_TURN)) await send();
    if (this.waiting.length > 0) this.askForTurn();
  }
}
