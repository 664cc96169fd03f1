import {
  DescribeClusterCommand,
  DescribeNodegroupCommand,
  DescribeUpdateCommand,
  EKSClient,
  ListNodegroupsCommand,
  UpdateClusterVersionCommand,
  UpdateNodegroupConfigCommand,
  UpdateNodegroupVersionCommand,
} from "@aws-sdk/client-eks";
import type { Nodegroup, Update } from "@aws-sdk/client-eks";
import { CloudError, awsSettings, cloudRefused } from "@chandler/clouds";
import { pemIn, unlessMissing } from "../cloud/cloud.ts";
import type { Access, ApiAccess, Change, Cloud, CloudCluster, Pool } from "../cloud/cloud.ts";
import { explain, signToken } from "./client.ts";

export class Eks implements Cloud {
  private readonly client: EKSClient;

  constructor(
    private readonly access: Access,
    private readonly place: { region: string; name: string },
  ) {
    this.client = new EKSClient(awsSettings(access, place.region));
  }

  token({ audience = this.place.name }: ApiAccess): Promise<string> {
    return this.access.token(audience, () => signToken(this.client, this.place.region, audience));
  }

  async describe(): Promise<CloudCluster> {
    const { cluster = {} } = await this.send(new DescribeClusterCommand({ name: this.place.name }));
    const { status, version = "", endpoint: server } = cluster;
    if (status === "FAILED" || status === "DELETING") throw new CloudError(410, `EKS: the cluster is ${status}`);
    if (cluster.connectorConfig)
      throw cloudRefused("EKS: the cluster is only registered there; use the provider Imported");
    // A local cluster on an Outpost knows itself by its ID.
    const audience = cluster.outpostConfig && cluster.id;
    const made = server && status !== "CREATING";
    return {
      ...{ version, busy: status === "ACTIVE" ? undefined : status, pools: () => this.pools(version) },
      apiAccess: made ? { server, ca: pemIn(cluster.certificateAuthority?.data), audience } : undefined,
    };
  }

  async start(change: Change): Promise<string> {
    return (await this.request(change)).update?.id ?? "";
  }

  async follow(updateId: string, nodegroupName?: string): ReturnType<Cloud["follow"]> {
    const command = new DescribeUpdateCommand({ name: this.place.name, updateId, nodegroupName });
    const { status = "Successful", errors = [] } = (await this.send(command).catch(unlessMissing))?.update ?? {};
    if (status === "InProgress" || status === "Successful") return status === "Successful" ? "done" : "running";
    return { error: errors.map(({ errorCode, errorMessage }) => `${errorCode}: ${errorMessage}`).join("; ") || status };
  }

  private async request(change: Change): Promise<{ update?: Update }> {
    const { name } = this.place;
    const group = { clusterName: name, nodegroupName: change.pool };
    if ("version" in change) {
      const { pool, version } = change;
      if (!pool) return this.send(new UpdateClusterVersionCommand({ name, version }));
      return this.send(new UpdateNodegroupVersionCommand({ ...group, version }));
    }
    // EKS refuses a size outside the group's limits.
    const { size } = change;
    const { minSize = size, maxSize = size } = (await this.group(change.pool)).scalingConfig ?? {};
    const scalingConfig = { desiredSize: size, minSize: Math.min(minSize, size), maxSize: Math.max(maxSize, size) };
    return this.send(new UpdateNodegroupConfigCommand({ ...group, scalingConfig }));
  }

  private async pools(planeVersion: string): Promise<Pool[]> {
    const pools: Pool[] = [];
    let nextToken: string | undefined;
    do {
      const page = await this.send(new ListNodegroupsCommand({ clusterName: this.place.name, nextToken }));
      for (const name of page.nodegroups ?? []) {
        const { status, version = "", scalingConfig, amiType } = (await this.group(name).catch(unlessMissing)) ?? {};
        if (!status || status === "DELETING" || status.endsWith("_FAILED")) continue;
        const busy = status === "CREATING" || status === "UPDATING" ? status : undefined;
        const upgradeError = (to: string): string | undefined => groupUpgradeError(amiType, planeVersion, to);
        pools.push({ name, version, busy, size: scalingConfig?.desiredSize, upgradeError });
      }
      nextToken = page.nextToken;
    } while (nextToken);
    return pools;
  }

  private async group(nodegroupName: string): Promise<Nodegroup> {
    const command = new DescribeNodegroupCommand({ clusterName: this.place.name, nodegroupName });
    return (await this.send(command)).nodegroup ?? {};
  }

  private readonly send = ((command: DescribeClusterCommand) =>
    this.client.send(command, { abortSignal: this.access.signal }).catch((error: unknown) => {
      // A bundler may have put a mark before the class's name, or a number after it.
      throw explain(command.constructor.name.replace(/^_|Command\d*$/g, ""), error);
    })) as EKSClient["send"];
}

function groupUpgradeError(amiType: string | undefined, planeVersion: string, to: string): string | undefined {
  if (amiType === "CUSTOM") return `it has a custom AMI; put one for ${to} into its launch template, and update it`;
  if (to === planeVersion) return undefined;
  return `EKS upgrades a node group only to the control plane's version; set kubeVersion to ${planeVersion}`;
}
