import { CloudError } from "@chandler/clouds";
import { pemIn, unlessMissing } from "../cloud/cloud.ts";
import type { Access, Change, Cloud, CloudCluster, ApiAccess, Pool } from "../cloud/cloud.ts";
import { call, type Call } from "../cloud/http.ts";
import { signIn } from "./sign-in.ts";

interface Cluster {
  status: string;
  currentMasterVersion: string;
  endpoint?: string;
  masterAuth?: { clusterCaCertificate?: string };
  controlPlaneEndpointsConfig?: {
    dnsEndpointConfig?: { endpoint?: string; allowExternalTraffic?: boolean };
  };
  autopilot?: { enabled?: boolean };
  nodePools?: NodePool[];
}

interface NodePool {
  name: string;
  status: string;
  version: string;
  config?: { imageType?: string };
  autoscaling?: { enabled?: boolean };
  autopilotConfig?: { enabled?: boolean };
  instanceGroupUrls?: string[];
  updateInfo?: { blueGreenInfo?: { greenInstanceGroupUrls?: string[] } };
}

interface Operation {
  name: string;
  status: string;
  error?: { message?: string };
  statusMessage?: string;
}

const GROUP = /\/projects\/[^/]+\/zones\/([^/]+)\/instanceGroupManagers\/[^/]+$/;

export class Gke implements Cloud {
  private readonly location: string;
  private readonly url: string;

  constructor(
    private readonly access: Access,
    { project, location, name }: { project: string; location: string; name: string },
  ) {
    this.location = `https://container.googleapis.com/v1/projects/${project}/locations/${location}`;
    this.url = `${this.location}/clusters/${name}`;
  }

  token(): Promise<string> {
    return this.access.token("google", () => signIn(this.access));
  }

  async describe(): Promise<CloudCluster> {
    const cluster = await this.call<Cluster>({ url: this.url });
    const { status, autopilot, nodePools = [] } = cluster;
    if (status === "STOPPING") throw new CloudError(410, "GKE: the cluster is being deleted");
    if (status === "ERROR") throw new CloudError(410, "GKE: the cluster is unusable, and Google will delete it");
    // Only Google may change Autopilot's pools, which a Standard cluster can have too.
    const own = nodePools.filter(
      (pool) => !autopilot?.enabled && !pool.autopilotConfig?.enabled && pool.status !== "STOPPING",
    );
    const apiAccess = status === "PROVISIONING" ? undefined : entranceOf(cluster);
    return {
      ...{ apiAccess, version: cluster.currentMasterVersion, busy: apiAccess ? busyOf(status) : status },
      pools: (sized) => Promise.all(own.map((pool) => this.pool(pool, sized.includes(pool.name)))),
    };
  }

  async start(change: Change): Promise<string> {
    return (await this.call<Operation>(await this.requestFor(change))).name;
  }

  async follow(id: string): ReturnType<Cloud["follow"]> {
    const url = `${this.location}/operations/${encodeURIComponent(id)}`;
    const { status = "DONE", error, statusMessage } = (await this.call<Operation>({ url }).catch(unlessMissing)) ?? {};
    if (status !== "DONE") return "running";
    return error ? { error: error.message || statusMessage || "GKE gives no cause" } : "done";
  }

  private async requestFor(change: Change): Promise<Call> {
    const pool = `${this.url}/nodePools/${change.pool}`;
    if ("size" in change) return { method: "POST", url: `${pool}:setSize`, body: { nodeCount: change.size } };
    if (!change.pool)
      return { method: "POST", url: `${this.url}:updateMaster`, body: { masterVersion: change.version } };
    const { config } = await this.call<NodePool>({ url: pool });
    return { method: "PUT", url: pool, body: { nodeVersion: change.version, imageType: config?.imageType } };
  }

  private async pool(pool: NodePool, sized: boolean): Promise<Pool> {
    const { name, version, status, autoscaling, instanceGroupUrls = [] } = pool;
    // A blue-green upgrade that is under way, or has stopped, has a second set of groups.
    const green = pool.updateInfo?.blueGreenInfo?.greenInstanceGroupUrls ?? [];
    const size = sized ? await this.sizeOf(instanceGroupUrls.filter((url) => !green.includes(url))) : undefined;
    // Nothing in a pool says whether all its nodes have reached its version and size.
    return { name, version, size, busy: busyOf(status), autoscaled: autoscaling?.enabled, mayBeUnfinished: true };
  }

  /** A pool reports only its initial size. Its instance groups have the current one. */
  private async sizeOf(groups: string[]): Promise<number | undefined> {
    const zones = new Map<string, number>();
    for (const [path, zone = ""] of groups.flatMap((url) => [GROUP.exec(url)].filter((match) => match !== null))) {
      const url = `https://compute.googleapis.com/compute/v1${path}`;
      const { targetSize = 0 } = await this.call<{ targetSize?: number }>({ url });
      zones.set(zone, (zones.get(zone) ?? 0) + targetSize);
    }
    const [size = 0, other] = new Set(zones.values());
    return other === undefined ? size : undefined;
  }

  private async call<T>(request: Call): Promise<T> {
    return call<T>(this.access, "GKE", await this.token(), request);
  }
}

function busyOf(status: string): string | undefined {
  return status === "PROVISIONING" || status === "RECONCILING" ? status : undefined;
}

function entranceOf({ endpoint, masterAuth, controlPlaneEndpointsConfig }: Cluster): ApiAccess | undefined {
  const dns = controlPlaneEndpointsConfig?.dnsEndpointConfig;
  const host = (dns?.allowExternalTraffic && dns.endpoint) || endpoint || dns?.endpoint;
  if (!host) return undefined;
  // The DNS endpoint has a certificate from a public CA, and the IP endpoint one from the cluster's CA.
  return {
    server: `https://${host}`,
    ca: host.endsWith(".gke.goog") ? undefined : pemIn(masterAuth?.clusterCaCertificate),
  };
}
