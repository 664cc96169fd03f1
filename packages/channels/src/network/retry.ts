// When a request that failed is made again.

/** The pauses between a request's attempts. Each list adds up to more than crane's retries do. */
export const READ_PAUSES_MS = [250, 1000, 3500];
export const PUSH_PAUSES_MS = [250, 500, 1000, 2000, 4000, 4000, 4000, 4000];

/** 499 is nginx's, and 522 is Cloudflare's. */
const TRANSIENT_STATUSES = [408, 429, 499, 500, 502, 503, 504, 522];
const BROKEN = /^(UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH|HPE_INVALID_EOF_STATE|ECONNRESET|EPIPE)$/;

export function isTransientStatus(status: number): boolean {
  return TRANSIENT_STATUSES.includes(status);
}

/** The connection ended before the answer did. */
export function isBroken(code = ""): boolean {
  return BROKEN.test(code);
}

export function isTransientCode(code: string): boolean {
  return isBroken(code) || code === "EAI_AGAIN" || code === "ETIMEDOUT";
}

/** `Retry-After` holds seconds, or a time by the server's own clock, which `Date` shows. */
export function retryAfterMs(retryAfter = "", date = ""): number | undefined {
  if (/^\d+(\.\d+)?$/.test(retryAfter)) return Number(retryAfter) * 1000;
  const time = retryAfter.endsWith("GMT") ? Date.parse(retryAfter) : NaN;
  return Number.isNaN(time) ? undefined : Math.max(0, time - (Date.parse(date) || Date.now()));
}

/** The pauses of one request. Together they take at most `leftMs`. */
export class Backoff {
  private attempts = 0;

  constructor(
    private readonly pauses: number[],
    private leftMs: number,
  ) {}

  /** `undefined` if it is time to give up. A pause is never shorter than the server has asked for. */
  next(askedMs = 0): number | undefined {
    const usual = this.pauses[this.attempts++];
    if (usual === undefined || askedMs > this.leftMs || this.leftMs <= 0) return undefined;
    // Jitter keeps the operators of a fleet from coming back together.
    const pause = Math.min(this.leftMs, Math.max(askedMs, usual) + (usual * Math.random()) / 10);
    this.leftMs -= pause;
    return pause;
  }
}
