import { CloudError } from "@chandler/clouds";
import { getField } from "@chandler/declarative";
import { readDocument } from "@chandler/declarative/kit";
import { pemIn, unlessMissing } from "../cloud/cloud.ts";
import type { Access, Change, Cloud, CloudCluster, ApiAccess, Part, Pool } from "../cloud/cloud.ts";
import { call, type Call } from "../cloud/http.ts";
import { signIn } from "./sign-in.ts";

interface State {
  provisioningState: string;
  status?: { provisioningError?: { code?: string; message?: string } };
  eTag?: string;
}

interface ClusterProperties extends State {
  currentKubernetesVersion: string;
  aadProfile?: object;
  agentPoolProfiles?: (State & {
    name: string;
    count?: number;
    currentOrchestratorVersion: string;
    enableAutoScaling?: boolean;
  })[];
}

const API_VERSION = "api-version=2025-10-01";
const MANAGEMENT = "https://management.azure.com";
/** The Entra ID application ID that all AKS API servers share. */
const API_SERVER = "6dae42f8-4368-4678-94ff-3960e28e3630";

export class Aks implements Cloud {
  private readonly url: string;

  constructor(
    private readonly access: Access,
    { subscription, resourceGroup, name }: { subscription: string; resourceGroup: string; name: string },
  ) {
    const group = `${MANAGEMENT}/subscriptions/${subscription}/resourceGroups/${resourceGroup}`;
    this.url = `${group}/providers/Microsoft.ContainerService/managedClusters/${name}`;
  }

  token(): Promise<string> {
    return this.tokenFor(API_SERVER);
  }

  async describe(): Promise<CloudCluster> {
    const { properties } = await this.call<{ properties: ClusterProperties }>({ url: this.url });
    const { provisioningState: state, agentPoolProfiles = [] } = properties;
    if (state === "Deleting") throw new CloudError(410, "AKS: the cluster is being deleted");
    const pools = agentPoolProfiles
      .filter((pool) => pool.provisioningState !== "Deleting")
      .map((pool): Pool => ({
        ...{ ...stateOf(pool), version: pool.currentOrchestratorVersion },
        ...{ name: pool.name, size: pool.count, autoscaled: pool.enableAutoScaling },
      }));
    return {
      ...{ ...stateOf(properties), version: properties.currentKubernetesVersion, pools: () => Promise.resolve(pools) },
      apiAccess: state === "Creating" ? undefined : await this.apiAccess(Boolean(properties.aadProfile)),
    };
  }

  /** Azure has no patch for these: the whole resource is read, changed, and put back unless it has changed meanwhile. */
  async start(change: Change): Promise<string> {
    const url = this.urlOf(change.pool);
    const live = await this.call<{ eTag?: string; properties: State }>({ url });
    const fields =
      "size" in change
        ? { count: change.size }
        : change.pool
          ? { orchestratorVersion: change.version }
          : // A read leaves out the principal's secret, and without the profile the old one stays.
            { kubernetesVersion: change.version, servicePrincipalProfile: undefined };
    const body = { ...live, properties: { ...live.properties, ...fields } };
    // Without this precondition, the PUT would recreate a resource that has just been deleted.
    await this.call({ method: "PUT", url, body, headers: { "If-Match": live.eTag ?? live.properties.eTag ?? "*" } });
    return change.pool ? `agentPools/${change.pool}` : "managedCluster";
  }

  async follow(_id: string, pool?: string): ReturnType<Cloud["follow"]> {
    const live = await this.call<{ properties: State }>({ url: this.urlOf(pool) }).catch(unlessMissing);
    if (!live) return "done";
    const { busy, mayBeUnfinished: failed } = stateOf(live.properties);
    if (!failed) return busy ? "running" : "done";
    const { code, message } = live.properties.status?.provisioningError ?? {};
    return { error: message ? `${code}: ${message}` : `its state is ${live.properties.provisioningState}` };
  }

  /** Takes only the address, the CA and static credentials from Azure's kubeconfig, which may name an exec plugin. */
  private async apiAccess(usesEntra: boolean): Promise<ApiAccess> {
    const answer = await this.call<object>({ method: "POST", url: `${this.url}/listClusterUserCredential` });
    const textIn = (value: unknown, path: string): string | undefined =>
      [getField(value, path)].find((found) => typeof found === "string");
    const { value: config } = readDocument(
      pemIn(textIn(answer, "kubeconfigs[0].value")) ?? "",
      "the kubeconfig from AKS",
    );
    const server = textIn(config, "clusters[0].cluster.server");
    const ca = pemIn(textIn(config, "clusters[0].cluster.certificate-authority-data"));
    const [token, cert, key] = ["token", "client-certificate-data", "client-key-data"].map((field) =>
      textIn(config, `users[0].user.${field}`),
    );
    if (server && usesEntra) return { server, ca };
    if (server && token) return { server, ca, user: { token } };
    if (server && cert && key) return { server, ca, user: { cert: pemIn(cert) ?? "", key: pemIn(key) ?? "" } };
    throw new CloudError(0, "AKS: the cluster's kubeconfig has no address, or no credentials");
  }

  private urlOf(pool: string | undefined): string {
    return pool ? `${this.url}/agentPools/${pool}` : this.url;
  }

  private tokenFor(audience: string): Promise<string> {
    return this.access.token(audience, () => signIn(this.access, `${audience}/.default`));
  }

  private async call<T>(request: Call): Promise<T> {
    const token = await this.tokenFor(MANAGEMENT);
    return call<T>(this.access, "AKS", token, { ...request, url: `${request.url}?${API_VERSION}` });
  }
}

function stateOf({ provisioningState: state }: State): Omit<Part, "version"> {
  const failed = state === "Failed" || state === "Canceled";
  return { mayBeUnfinished: failed, busy: failed || state === "Succeeded" ? undefined : state };
}
