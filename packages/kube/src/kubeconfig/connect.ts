import { isSameJson, messageOf } from "@chandler/object";
import type { Connection } from "../connection.ts";
import { ApiError } from "../errors.ts";
import { serverOf } from "./cluster.ts";
import { loadKubeconfig, type KubeconfigOptions, type Selected } from "./files.ts";
import { credentialIssuer, type Issued } from "./issuer.ts";
import { hasExpired } from "./login/login.ts";

const REFRESH_MS = 30_000;

/** A connection whose credentials follow their files and plugins as those rotate. */
export async function connect(options: KubeconfigOptions = {}): Promise<Connection> {
  let selected = loadKubeconfig(options);
  const { context, namespace } = selected;
  const server = serverOf(selected.cluster);
  const issue = credentialIssuer();
  let current = await issue(selected, false);
  let issuedAt = performance.now();
  let refreshing: Promise<Issued> | undefined;

  const reloaded = (): Selected => {
    try {
      const next = loadKubeconfig({ ...options, context });
      // Another cluster's credentials must never be sent to this one.
      return next.context === context && serverOf(next.cluster) === server ? next : selected;
    } catch {
      // The file may be half written, or have been a pipe.
      return selected;
    }
  };

  const refresh = async (refused: boolean): Promise<Issued> => {
    try {
      const next = await issue((selected = reloaded()), refused);
      // Requests under way hold `current`, and a 401 must still be traced to it.
      const isSame = next.agent === current.agent && isSameJson(next.headers, current.headers);
      current = isSame && !refused ? Object.assign(current, next) : next;
    } catch (error) {
      // A file may be missing during its rotation, so the last credentials are used while they may be good.
      if (refused || hasExpired(current)) throw new ApiError(0, { message: messageOf(error) });
    }
    issuedAt = performance.now();
    return current;
  };

  return {
    server,
    namespace,
    async credentials(refused) {
      if (refreshing) {
        const next = await refreshing;
        if (refused !== next) return next;
      }
      if (refused !== current && !hasExpired(current) && performance.now() - issuedAt < REFRESH_MS) return current;
      return (refreshing ??= refresh(refused === current).finally(() => (refreshing = undefined)));
    },
  };
}
