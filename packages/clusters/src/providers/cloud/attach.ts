import { badCredentials, endpointFor } from "@chandler/clouds";
import { DNS_NAME_PATTERN, asProblem, writeKubeconfig } from "@chandler/declarative/kit";
import type { Provision } from "../../core/provider.ts";
import { refIn } from "../../core/secrets.ts";
import type { Access, Cloud } from "./cloud.ts";
import { Session } from "./session.ts";
import { operationOf, startedIn, visit, type CloudContext } from "./visit.ts";

/** The fields that every cloud has. */
export const cloudSpec = {
  credentialsSecret: {
    type: "object",
    required: ["name"],
    description: "For Kops, EKS, GKE and AKS: a Secret in this namespace, with the cloud's credentials.",
    properties: {
      name: { type: "string", pattern: DNS_NAME_PATTERN, maxLength: 253, description: "The Secret's name." },
    },
  },
  nodePools: {
    type: "array",
    maxItems: 100,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["name"],
    description: "For EKS, GKE and AKS: pools that exist, and the sizes to keep them at. Others keep their size.",
    items: {
      type: "object",
      required: ["name", "size"],
      properties: {
        name: { type: "string", pattern: "^[0-9A-Za-z][-\\w]*$", maxLength: 63, description: "Its name in the cloud." },
        size: { type: "integer", minimum: 0, maximum: 5_000, description: "Its nodes; on GKE, in each of its zones." },
      },
    },
  },
} as const;

const AT_REST_MS = 300_000;
const AT_WORK_MS = 15_000;

export async function attach(
  context: CloudContext & { spec: { credentialsSecret: { name: string } } },
  maker: Parameters<typeof endpointFor>[0],
  open: (access: Access) => Promise<Cloud>,
): Promise<Provision<undefined>> {
  const { spec, resource, keepSecret } = context;
  const { name } = spec.credentialsSecret;
  const secret = await context.watch(refIn(context, "v1", "Secret", name));
  if (!secret) throw badCredentials(name, `it is not in the namespace ${resource.metadata.namespace}`);
  const data = (secret.data ?? {}) as Record<string, string>;
  const session = Session.of(context, data);
  const cloud = await open({
    keepSecret,
    credentials: { name, data },
    signal: context.signal,
    endpoint: endpointFor(maker),
    async token(purpose, mint) {
      const token = await session.token(purpose, mint);
      keepSecret(token);
      return token;
    },
  });

  const started = startedIn(context);
  const underWay = started && !started.error ? operationOf(started) : undefined;
  const atWork = Boolean(underWay ?? resource.status?.operation);
  // The version changes with no change of the resource when a held upgrade is let go.
  const inputs = [session.id, secret.metadata.resourceVersion, atWork, spec.kubeVersion];
  const operation = await context
    .atMostEvery(atWork ? AT_WORK_MS : AT_REST_MS, inputs, () =>
      visit(context, cloud, (apiAccess) => (session.apiAccess = apiAccess)),
    )
    .catch((error: unknown) => {
      if (!session.apiAccess) throw error;
      // The kubeconfig is still renewed, and the cluster's addons are still kept.
      context.defer(asProblem(error));
      return underWay;
    });
  const { apiAccess } = session;
  if (!apiAccess) return { operation };
  const user = apiAccess.user ?? { token: await cloud.token(apiAccess) };
  return { operation, kubeconfig: writeKubeconfig(resource.metadata.name, apiAccess, user) };
}
