// The gateways get a security group of their own, and the nodes' groups a rule that lets that group in.
import {
  AuthorizeSecurityGroupIngressCommand,
  CreateSecurityGroupCommand,
  DeleteSecurityGroupCommand,
  ModifyNetworkInterfaceAttributeCommand,
  RevokeSecurityGroupIngressCommand,
  paginateDescribeInstances,
  paginateDescribeNetworkInterfaces,
  paginateDescribeSecurityGroupRules,
  paginateDescribeSecurityGroups,
} from "@aws-sdk/client-ec2";
import type { EC2Client, Filter, GroupIdentifier, InstanceNetworkInterface, Tag } from "@aws-sdk/client-ec2";
import { cloudRefused } from "@chandler/clouds";
import { unless, withEc2 } from "./aws-client.ts";
import { NAT_DISCOVERY_PORT, VXLAN_PORT, nameTaken, nameUnfit, type Access, type Firewall } from "./firewall.ts";

/** Lets a protocol into a group, from another group or else from anywhere. */
interface Rule {
  group: string;
  protocol: string;
  port?: number;
  from?: string;
}

const OWNER_TAG = "addons.x-k8s.io/submariner";
const CLUSTER_TAG = /^(kubernetes\.io\/cluster\/|KubernetesCluster$)/;
const [ESP, AH] = ["50", "51"];
const VALUES_IN_FILTER = 200;

export const aws: Firewall = {
  open: (access, { gateways, nodes, nattPort }, beforeWrite) =>
    withEc2(access, async (ec2) => {
      if (access.place.prefix.startsWith("sg-")) throw nameUnfit("a security group's name cannot start with sg-");
      const interfaces = await primaryInterfaces(ec2, nodes);
      const doors = gateways.map((id) => interfaces.get(instanceOf(id)) ?? missing(id, access));
      const vpc = doors[0]?.VpcId ?? "";
      await checkRoomForGroup(ec2, doors);
      await beforeWrite();
      const group = await ensureGroup(ec2, access, vpc);
      const peers = nodeGroups(
        [...interfaces.values()].filter(({ VpcId }) => VpcId === vpc),
        group,
      );
      await setRules(ec2, access, [
        ...[...new Set([nattPort, NAT_DISCOVERY_PORT])].map((port) => ({ group, protocol: "udp", port })),
        ...[ESP, AH].map((protocol) => ({ group, protocol })),
        ...peers.flatMap((peer) => [
          { group, protocol: "udp", port: VXLAN_PORT, from: peer },
          { group: peer, protocol: "udp", port: VXLAN_PORT, from: group },
        ]),
      ]);
      for (const { NetworkInterfaceId, Groups } of doors) {
        if (!idsOf(Groups).includes(group)) await setGroups(ec2, NetworkInterfaceId, [...idsOf(Groups), group]);
      }
      await detach(ec2, group, gateways.map(instanceOf));
    }),

  close: (access) =>
    withEc2(access, async (ec2) => {
      await setRules(ec2, access, []);
      for (const { GroupId = "" } of await findGroups(ec2, [owned(access)])) {
        await detach(ec2, GroupId, []);
        await ec2.send(new DeleteSecurityGroupCommand({ GroupId })).catch(unless("InvalidGroup.NotFound"));
      }
    }),
};

async function primaryInterfaces(client: EC2Client, nodes: string[]): Promise<Map<string, InstanceNetworkInterface>> {
  const found = new Map<string, InstanceNetworkInterface>();
  for (let start = 0; start < nodes.length; start += VALUES_IN_FILTER) {
    // A filter skips an instance that no longer exists, whereas a list of IDs would fail.
    const Filters = [{ Name: "instance-id", Values: nodes.slice(start, start + VALUES_IN_FILTER).map(instanceOf) }];
    const reservations = await all(paginateDescribeInstances({ client }, { Filters }), (page) => page.Reservations);
    for (const { InstanceId = "", NetworkInterfaces } of reservations.flatMap(({ Instances = [] }) => Instances)) {
      const primary = NetworkInterfaces?.find(({ Attachment }) => Attachment?.DeviceIndex === 0);
      if (primary) found.set(InstanceId, primary);
    }
  }
  return found;
}

/** Kubernetes' cloud controller accepts an untagged group only as an instance's sole one, and else stops updating load balancers. */
async function checkRoomForGroup(ec2: EC2Client, doors: InstanceNetworkInterface[]): Promise<void> {
  const sole = doors.flatMap(({ Groups = [] }) => (Groups.length === 1 ? idsOf(Groups) : []));
  if (sole.length === 0) return;
  for (const { GroupId, Tags = [] } of await findGroups(ec2, [{ Name: "group-id", Values: sole }])) {
    if (Tags.some(({ Key = "" }) => CLUSTER_TAG.test(Key))) continue;
    const advice = "tag it kubernetes.io/cluster/CLUSTER, or a second group would break the load balancers";
    throw cloudRefused(`AWS: ${GroupId} is a gateway's only security group; ${advice}`);
  }
}

/** One group of each node, the most widely shared, so that few rules reach all. */
function nodeGroups(interfaces: InstanceNetworkInterface[], own: string): string[] {
  const lists = interfaces.map(({ Groups }) => idsOf(Groups).filter((id) => id !== own));
  const uses = new Map<string, number>();
  for (const id of lists.flat()) uses.set(id, (uses.get(id) ?? 0) + 1);
  const byUse = (a: string, b: string): number => (uses.get(b) ?? 0) - (uses.get(a) ?? 0) || (a < b ? -1 : 1);
  return [...new Set(lists.flatMap((ids) => ids.sort(byUse).slice(0, 1)))];
}

async function ensureGroup(ec2: EC2Client, access: Access, VpcId: string): Promise<string> {
  const GroupName = `${access.place.prefix}-gateway`;
  const [known] = await findGroups(ec2, [
    { Name: "vpc-id", Values: [VpcId] },
    { Name: "group-name", Values: [GroupName] },
  ]);
  if (known && !known.Tags?.some(({ Key, Value }) => Key === OWNER_TAG && Value === access.owner))
    throw nameTaken(`the security group ${GroupName}`);
  if (known) return known.GroupId ?? "";
  const TagSpecifications = [{ ResourceType: "security-group" as const, Tags: tagsOf(access) }];
  const request = { GroupName, VpcId, Description: "Submariner gateways", TagSpecifications };
  return (await ec2.send(new CreateSecurityGroupCommand(request))).GroupId ?? "";
}

/** Makes the tagged rules exactly these. An equal rule without the tag is the user's, and stays. */
async function setRules(client: EC2Client, access: Access, wanted: Rule[]): Promise<void> {
  const keyOf = ({ group, protocol, port, from }: Rule): string => [group, protocol, port ?? -1, from].join();
  const pages = paginateDescribeSecurityGroupRules({ client }, { Filters: [owned(access)] });
  const present = new Set<string>();
  for (const live of await all(pages, (page) => page.SecurityGroupRules)) {
    const { GroupId = "", IpProtocol = "", FromPort, ReferencedGroupInfo, SecurityGroupRuleId = "" } = live;
    const key = keyOf({ group: GroupId, protocol: IpProtocol, port: FromPort, from: ReferencedGroupInfo?.GroupId });
    present.add(key);
    if (wanted.some((rule) => keyOf(rule) === key)) continue;
    const revoke = new RevokeSecurityGroupIngressCommand({ GroupId, SecurityGroupRuleIds: [SecurityGroupRuleId] });
    await client.send(revoke).catch(unless("InvalidSecurityGroupRuleId.NotFound", "InvalidPermission.NotFound"));
  }
  for (const { group, protocol, port, from } of wanted.filter((rule) => !present.has(keyOf(rule)))) {
    const source = from ? { UserIdGroupPairs: [{ GroupId: from }] } : { IpRanges: [{ CidrIp: "0.0.0.0/0" }] };
    const authorize = new AuthorizeSecurityGroupIngressCommand({
      GroupId: group,
      IpPermissions: [{ IpProtocol: protocol, FromPort: port, ToPort: port, ...source }],
      TagSpecifications: [{ ResourceType: "security-group-rule", Tags: tagsOf(access) }],
    });
    await client.send(authorize).catch(unless("InvalidPermission.Duplicate"));
  }
}

/** Takes the group from all but these instances. A network plugin may have copied it to further interfaces. */
async function detach(client: EC2Client, group: string, keep: string[]): Promise<void> {
  const pages = paginateDescribeNetworkInterfaces({ client }, { Filters: [{ Name: "group-id", Values: [group] }] });
  for (const { NetworkInterfaceId, Attachment, Groups } of await all(pages, (page) => page.NetworkInterfaces)) {
    if (keep.includes(Attachment?.InstanceId ?? "")) continue;
    await setGroups(
      client,
      NetworkInterfaceId,
      idsOf(Groups).filter((id) => id !== group),
    );
  }
}

function setGroups(ec2: EC2Client, NetworkInterfaceId: string | undefined, Groups: string[]): Promise<unknown> {
  return ec2.send(new ModifyNetworkInterfaceAttributeCommand({ NetworkInterfaceId, Groups }));
}

function findGroups(client: EC2Client, Filters: Filter[]): Promise<{ GroupId?: string; Tags?: Tag[] }[]> {
  return all(paginateDescribeSecurityGroups({ client }, { Filters }), (page) => page.SecurityGroups);
}

async function all<Page, Item>(
  pages: AsyncIterable<Page>,
  itemsOf: (page: Page) => Item[] | undefined,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pages) items.push(...(itemsOf(page) ?? []));
  return items;
}

function missing(providerID: string, { place }: Access): never {
  throw cloudRefused(`AWS: these credentials see no instance ${instanceOf(providerID)} in ${place.location}`);
}

const tagsOf = (access: Access): Tag[] => [{ Key: OWNER_TAG, Value: access.owner }];
const owned = (access: Access): Filter => ({ Name: `tag:${OWNER_TAG}`, Values: [access.owner] });
const instanceOf = (providerID: string): string => providerID.slice(providerID.lastIndexOf("/") + 1);
const idsOf = (groups: GroupIdentifier[] = []): string[] => groups.flatMap(({ GroupId }) => GroupId ?? []);
