export interface StatusCause {
  reason?: string;
  message?: string;
  field?: string;
}

interface Status {
  code?: number;
  reason?: string;
  message?: string;
  metadata?: { continue?: string };
  details?: { causes?: StatusCause[] };
}

/** A request that failed. `code` is the HTTP status, or 0 if no answer came. */
export class ApiError extends Error {
  override name = "ApiError";
  readonly reason: string;
  readonly causes: StatusCause[];
  /** @internal Where a list whose token has expired can go on, at a later version. */
  readonly continueToken: string | undefined;

  constructor(
    readonly code: number,
    status: Status,
  ) {
    super(status.message ?? `the API server answered ${code}`);
    this.reason = status.reason ?? "";
    this.causes = status.details?.causes ?? [];
    this.continueToken = status.metadata?.continue;
  }

  /** @internal */
  static fromResponse(code: number, body: string): ApiError {
    try {
      return new ApiError(code, JSON.parse(body) as Status);
    } catch {
      return new ApiError(code, { message: `the API server answered ${code}: ${body.trim().slice(0, 200)}` });
    }
  }
}

/** Whether an error is an answer of the API server with one of these HTTP statuses. */
export function hasCode(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** For `catch`: turns the given answers into `undefined`, and passes any other error on. */
export function ignoring(...codes: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

/** A 404 that names no object means that the kind is not served. It may be served again soon, or in another version. */
export function isKindMissing(error: unknown): boolean {
  return hasCode(error, 404) && !error.message.includes('"');
}
