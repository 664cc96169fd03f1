import { STATUS_CODES, type ServerResponse } from "node:http";
import { InputError } from "@chandler/declarative";
import { ApiError } from "@chandler/kube";

/** An answer other than success. The caller sees the message, and only the log sees the cause. */
export class HttpError extends Error {
  override name = "Refusal";

  constructor(
    readonly code: number,
    message: string,
    readonly options: { headers?: Record<string, string>; cause?: unknown } = {},
  ) {
    super(message);
  }
}

/** Kubernetes' clients repeat a request only if its answer has this. */
export const TRY_AGAIN = { "Retry-After": "1" };

export function asRefusal(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof InputError) return new HttpError(400, error.message);
  if (!(error instanceof ApiError)) return new HttpError(500, "the gateway's log has the cause", { cause: error });
  if (error.code === 401) return unauthorized("the management cluster does not accept this token");
  if (error.code === 429) return new HttpError(429, error.message, { headers: TRY_AGAIN });
  if (error.code >= 400) return new HttpError(error.code === 422 ? 400 : error.code, error.message);
  return new HttpError(503, "the management cluster cannot be reached", { cause: error });
}

export function unauthorized(message: string): HttpError {
  return new HttpError(401, message, { headers: { "WWW-Authenticate": "Bearer" } });
}

export function notAllowed(methods: string[]): HttpError {
  return new HttpError(405, `this route takes ${methods.join(", ")}`, { headers: { Allow: methods.join(", ") } });
}

export function success(fields: { message?: string; data?: unknown; warnings?: string[] }): object {
  return { code: STATUS_CODES[200], message: "success", ...fields };
}

export function failure({ code, message }: HttpError): object {
  return { code: STATUS_CODES[code], message };
}

/** The failure as an API server would word it, which kubectl can show. */
export function failureStatus({ code, message }: HttpError): object {
  const reason = REASONS[code] ?? STATUS_CODES[code]?.replaceAll(" ", "");
  return { apiVersion: "v1", kind: "Status", metadata: {}, status: "Failure", message, reason, code };
}

const REASONS: Record<number, string> = { 413: "RequestEntityTooLarge", 500: "InternalError", 504: "Timeout" };

export function send(response: ServerResponse, code: number, body: object, headers: object = {}): void {
  const content = Buffer.from(`${JSON.stringify(body)}\n`);
  const own = { "Content-Type": "application/json", "Content-Length": content.length, "Cache-Control": "no-store" };
  response.writeHead(code, { ...own, ...headers }).end(content);
}
