// Google's and Microsoft's full clients need Node.js 22. Their libraries sign in, and the few other calls are made here.
import { CloudError, REQUEST_MS } from "@chandler/clouds";
import { getField } from "@chandler/declarative";
import { messageOf, proxiedFetch, within } from "@chandler/declarative/kit";
import type { Access } from "./cloud.ts";

export interface Call {
  method?: "GET" | "POST" | "PUT";
  url: string;
  body?: object;
  headers?: Record<string, string>;
}

/** `fetch`, within a time, with no redirect, and at the operator's endpoint if it has one. */
export function send({ endpoint, signal }: Access, address: string | URL, options: RequestInit): Promise<Response> {
  const url = new URL(address);
  const target = endpoint ? new URL(url.pathname + url.search, endpoint) : url;
  return within(REQUEST_MS, signal, async (timely) => {
    const response = await proxiedFetch(target, { ...options, signal: timely, redirect: "error" });
    // The body must arrive in time too.
    await response.clone().arrayBuffer();
    return response;
  });
}

/** Both clouds answer a failure with `{error: {message}}`. */
export async function call<T>(access: Access, cloud: string, token: string, request: Call): Promise<T> {
  const { method = "GET", url, body } = request;
  const what = `${cloud}: ${method} ${new URL(url).pathname}`;
  const headers = { ...request.headers, Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const [response, text] = await send(access, url, { method, headers, body: body && JSON.stringify(body) })
    .then(async (answer) => [answer, await answer.text()] as const)
    .catch((error: unknown) => Promise.reject(new CloudError(0, `${what}: ${causeOf(error)}`)));
  const content = parse(text);
  if (response.ok && content) return content as T;
  // AKS leaves out the outer object in some.
  const message = getField(content, "error.message") ?? getField(content, "message");
  const problem = typeof message === "string" ? message : `the answer is ${response.status}, with no JSON to say more`;
  // GKE says "incompatible operation" while another operation runs on the cluster.
  throw new CloudError(response.status, `${what}: ${problem}`, problem.includes("incompatible operation"));
}

/** `fetch` itself says only "fetch failed". */
export function causeOf(error: unknown): string {
  const { cause } = error as Error;
  return (cause ? causeOf(cause) : "") || messageOf(error);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
