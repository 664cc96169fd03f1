// Two firewall rules, which find the gateways and the nodes by network tags.
import { cloudRefused } from "@chandler/clouds";
import { hashOf } from "@chandler/declarative/kit";
import { NAT_DISCOVERY_PORT, VXLAN_PORT, nameTaken, nameUnfit, type Access, type Firewall } from "./firewall.ts";
import { Compute } from "./gcp-client.ts";

interface Instance {
  /** `PROJECT/zones/ZONE/instances/NAME`. */
  path: string;
  tags?: { items?: string[]; fingerprint?: string };
  networkInterfaces?: { network?: string }[];
}

interface InstancePage {
  items?: Record<string, { instances?: (Instance & { name: string })[] }>;
  nextPageToken?: string;
}

type Rule = Record<string, unknown>;

/** All that decides what a rule lets in. */
const COMPARED = ["allowed", "sourceRanges", "sourceTags", "targetTags", "disabled"];

export const gcp: Firewall = {
  async open(access, { gateways, nodes, nattPort }, beforeWrite) {
    const { gateway, node } = namesOf(access);
    if (!/^[a-z].{0,62}$/.test(gateway))
      throw nameUnfit(`${gateway} must start with a letter, and have at most 63 characters`);
    const compute = new Compute(access);
    const instances = await listInstances(compute, access);
    const [doors, members] = [gateways.map(pathOf), new Set(nodes.map(pathOf))];
    const [network] = doors.map((door) => {
      const instance = instances.find(({ path }) => path === door);
      if (!instance) throw cloudRefused(`GCP: these credentials see no instance ${door}`);
      return instance.networkInterfaces?.[0]?.network;
    });
    const [, host] = /\/projects\/([^/]+)\/global\//.exec(network ?? "") ?? [];
    if (host && host !== projectOfRules(access))
      throw cloudRefused(
        `GCP: the network is in another project; set cloudPrepareConfig.gcp.networkProject to ${host}`,
      );
    await beforeWrite();
    const ports = [...new Set([nattPort, NAT_DISCOVERY_PORT])].map(String);
    const tunnels = [{ IPProtocol: "udp", ports }, { IPProtocol: "esp" }, { IPProtocol: "ah" }];
    const vxlan = [{ IPProtocol: "udp", ports: [String(VXLAN_PORT)] }];
    await setRule(compute, access, gateway, {
      network,
      allowed: tunnels,
      sourceRanges: ["0.0.0.0/0"],
      targetTags: [gateway],
    });
    await setRule(compute, access, node, { network, allowed: vxlan, sourceTags: [node], targetTags: [node] });
    for (const instance of instances) {
      const tags = [doors.includes(instance.path) ? [gateway] : [], members.has(instance.path) ? [node] : []];
      await setTags(compute, access, instance, tags.flat());
    }
  },

  async close(access) {
    const compute = new Compute(access);
    const rules = [];
    for (const name of Object.values(namesOf(access)))
      rules.push(await compute.get<Rule>(`${rulesOf(access)}/${name}`));
    // If a rule belongs to another cluster, so do the network tags with its name.
    if (rules.every((rule) => !rule || isOurs(access, rule))) {
      for (const instance of await listInstances(compute, access)) await setTags(compute, access, instance, []);
    }
    for (const rule of rules) {
      if (rule && isOurs(access, rule)) await compute.write("DELETE", `${rulesOf(access)}/${String(rule.name)}`);
    }
  },
};

async function listInstances(compute: Compute, { place: { location } }: Access): Promise<Instance[]> {
  const fields = "nextPageToken,items/*/instances(name,tags,networkInterfaces/network)";
  const instances: Instance[] = [];
  let page: InstancePage | undefined;
  do {
    const params = { fields, returnPartialSuccess: true, ...(page && { pageToken: page.nextPageToken }) };
    page = await compute.get<InstancePage>(`${location}/aggregated/instances`, params);
    for (const [zone, listed] of Object.entries(page?.items ?? {})) {
      for (const each of listed.instances ?? [])
        instances.push({ ...each, path: `${location}/${zone}/instances/${each.name}` });
    }
  } while (page?.nextPageToken);
  return instances;
}

async function setRule(compute: Compute, access: Access, name: string, settings: Rule): Promise<void> {
  const wanted: Rule = { name, description: markOf(access), direction: "INGRESS", disabled: false, ...settings };
  const live = await compute.get<Rule>(`${rulesOf(access)}/${name}`);
  if (!live) return compute.write("POST", rulesOf(access), wanted);
  if (!isOurs(access, live)) throw nameTaken(`the firewall rule ${name}`);
  const essence = (rule: Rule): string => hashOf(COMPARED.map((field) => rule[field] || null));
  if (essence(live) !== essence(wanted)) await compute.write("PUT", `${rulesOf(access)}/${name}`, wanted);
}

async function setTags(compute: Compute, access: Access, { path, tags }: Instance, wanted: string[]): Promise<void> {
  const [own, present] = [Object.values(namesOf(access)), tags?.items ?? []];
  if (own.every((tag) => present.includes(tag) === wanted.includes(tag))) return;
  const items = [...present.filter((tag) => !own.includes(tag)), ...wanted];
  await compute.write("POST", `${path}/setTags`, { items, fingerprint: tags?.fingerprint });
}

/** Each is the name of a rule, and of the tag that it looks for. */
function namesOf({ place: { prefix } }: Access): { gateway: string; node: string } {
  return { gateway: `${prefix}-gateway`, node: `${prefix}-node` };
}

/** A firewall rule has no labels. */
const markOf = ({ owner }: Access): string => `addons.x-k8s.io/submariner=${owner}`;
const isOurs = (access: Access, { description }: Rule): boolean => description === markOf(access);
const projectOfRules = ({ place }: Access): string => place.networkProject ?? place.location;
const rulesOf = (access: Access): string => `${projectOfRules(access)}/global/firewalls`;
const pathOf = (providerID: string): string => providerID.replace(/^gce:\/\/(.+)\/(.+)\//, "$1/zones/$2/instances/");
