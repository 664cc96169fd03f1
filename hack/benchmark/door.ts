// Many clusters from few API servers: each has a port of its own, and one namespace behind it.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, createServer, request } from "node:https";
import type { AddressInfo } from "node:net";
import { createSecureContext } from "node:tls";
import { writeKubeconfig } from "@chandler/declarative/kit";
import type { Cluster } from "./cluster.ts";

/** A list or watch of these in all namespaces would show each cluster the objects of the others. */
const EVERYWHERE = /^(\/api\/v1|\/apis\/apps\/v1)\/(services|deployments)(?=\?|$)/;

/** The doors to one server share their connections to it, so that they add as little as possible to either time. */
const agents = new WeakMap<object, Agent>();

/** Gives the kubeconfig of a cluster whose objects are those of `namespace`. */
export async function openDoor({ plane, signal }: Cluster, namespace: string): Promise<string> {
  const ca = readFileSync(plane.certificateFile, "utf8");
  const agent = agents.get(plane) ?? new Agent({ keepAlive: true, secureContext: createSecureContext({ ca }) });
  agents.set(plane, agent);
  const keys = { cert: ca, key: readFileSync(plane.certificateFile.replace(/crt$/, "key")) };
  const door = createServer({ ...keys, keepAliveTimeout: 600_000 }, (asked, response) => {
    const { method, headers, url = "" } = asked;
    const path = url.replace(EVERYWHERE, `$1/namespaces/${namespace}/$2`);
    const onward = request(plane.server, { method, headers, path, agent }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on("error", () => response.destroy()).pipe(response);
    });
    response.on("close", () => response.writableFinished || onward.destroy());
    asked.pipe(onward.on("error", () => response.destroy()));
  });
  await once(door.listen(0, "127.0.0.1"), "listening");
  signal.addEventListener("abort", () => (door.close().closeAllConnections(), agent.destroy()));
  const server = `https://127.0.0.1:${(door.address() as AddressInfo).port}`;
  return writeKubeconfig(namespace, { server, ca }, { token: plane.token });
}
