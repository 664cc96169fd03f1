import type { Agent } from "node:http";

export type Headers = Record<string, string | string[]>;

export interface Credentials {
  /** Holds the TLS settings, and the sockets that are kept alive. */
  agent: Agent;
  headers: Headers;
}

export interface Connection {
  server: string;
  /** The namespace that the kubeconfig's context, or the pod, is in. */
  namespace?: string;
  /** `refused` are credentials that just got a 401, so that they are not returned again. */
  credentials(refused?: Credentials): Promise<Credentials>;
  /** Sees each write that is no dry run before it is sent, and may reject to refuse it. */
  beforeWrite?(write: Write): Promise<void>;
}

export interface Write {
  method: string;
  path: string;
  body?: unknown;
}

/** A socket that idles longer than this may have been dropped on the way without notice. */
export const keepAlive = { keepAlive: true, timeout: 30_000 };

/** Acts as `user` alone. Groups that the kubeconfig impersonates would otherwise lend that user their permissions. */
export function asUser(headers: Headers, user: string): Headers {
  const others = Object.entries(headers).filter(([name]) => !name.startsWith("Impersonate-"));
  return { ...Object.fromEntries(others), "Impersonate-User": user };
}
