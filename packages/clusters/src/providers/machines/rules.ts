// What admission refuses of a cluster on hosts.
import type { Transition } from "@chandler/declarative";
import { fieldError, parseDuration } from "@chandler/declarative/kit";
import { contains } from "../../core/networks.ts";
import { networksOf } from "../../core/own-networks.ts";
import type { Provider } from "../../core/provider.ts";
import { LISTS, hostsIn } from "./state/states.ts";
import { blockOf, type MachineSpec } from "./spec.ts";

type Rules = NonNullable<Provider<MachineSpec>["rules"]>;

export const LAST_MASTER = "the last master cannot be removed; add its successor first, or delete the cluster";

const some = (list: string): string => `(has(self.${list}) && size(self.${list}) > 0)`;

export const nodeRules: Rules = [
  {
    cel: `!${some("nodeList")} || has(self.ssh)`,
    holds: ({ nodeList, ssh }) => !nodeList?.length || ssh !== undefined,
    message: "nodeList needs ssh",
  },
];

const exactVersion = {
  // kubeadm's configuration has had its present form since 1.31.
  cel: String.raw`!has(self.kubeVersion) || self.kubeVersion.matches(r"^v?1\.(3[1-9]|[4-9][0-9])\.")`,
  holds: ({ kubeVersion = "" }: Pick<MachineSpec, "kubeVersion">) => /^v?1\.(3[1-9]|[4-9][0-9])\./.test(kubeVersion),
  message: 'kubeVersion must name a patch release of 1.31 or later, such as "1.34.3"',
};

export const machineRules: Rules = [
  exactVersion,
  {
    cel: some("masterList"),
    holds: ({ masterList }) => Boolean(masterList?.length),
    message: `masterList needs a host; ${LAST_MASTER}`,
  },
  {
    cel: "!has(self.masterList) || size(self.masterList) < 2 || has(self.controlPlaneEndpoint)",
    holds: ({ masterList = [], controlPlaneEndpoint }) => masterList.length < 2 || controlPlaneEndpoint !== undefined,
    message: "more than one master needs controlPlaneEndpoint, from the cluster's start",
  },
  {
    cel: `!${some("edgeList")} || has(self.kubeEdge)`,
    holds: ({ edgeList, kubeEdge }) => !edgeList?.length || kubeEdge !== undefined,
    message: "edgeList needs kubeEdge.version",
  },
  ...(["nodeList", "edgeList"] as const).map((list) => ({
    cel: `!has(self.masterList) || !has(self.${list}) || self.masterList.all(m, self.${list}.all(n, n.ip != m.ip))`,
    holds: (spec: MachineSpec) => !spec.masterList?.some(({ ip }) => spec[list]?.some((other) => other.ip === ip)),
    message: `a host cannot be in both masterList and ${list}`,
  })),
];

const HAD = "has(oldSelf.status) && has(oldSelf.status.machines)";
const MADE = 'm.role == "master" && has(m.version)';
const hubOf = (root: string): string =>
  `(has(${root}.spec.kubeEdge) && has(${root}.spec.kubeEdge.address) ? ${root}.spec.kubeEdge.address : ${root}.spec.masterList[0].ip)`;

/** These compare with the status, not the old spec, so that a mistyped address can be corrected. */
export const machineTransitions: Transition[] = [
  {
    cel:
      `!(${HAD}) || !oldSelf.status.machines.exists(m, ${MADE}) || !has(self.spec.masterList) || ` +
      `self.spec.masterList == oldSelf.spec.masterList || ` +
      `oldSelf.status.machines.exists(m, ${MADE} && self.spec.masterList.exists(h, h.ip == m.ip))`,
    message: `spec.masterList: ${LAST_MASTER}`,
  },
  {
    cel: `!(${HAD}) || has(self.spec.ssh) || !has(oldSelf.spec.ssh)`,
    message: "spec.ssh is needed until the last host has left",
  },
  {
    cel:
      `!(${HAD}) || !oldSelf.status.machines.exists(m, m.role == "edge" && has(m.version) && m.stage != "Joining") || ` +
      `!has(self.spec.masterList) || size(self.spec.masterList) == 0 || ${hubOf("self")} == ${hubOf("oldSelf")}`,
    message:
      "edge nodes know the cluster by kubeEdge.address, or else by the first master; it stays until they have left",
  },
];

/** Also checks for duplicates, since no API server validates a resource that is read from a file. */
export function checkHosts(spec: MachineSpec): void {
  const refuse = (field: string, problem: string): never => {
    throw fieldError("InvalidSpec", `spec.${field}`, problem);
  };
  const roles = new Map(hostsIn(spec).map(({ ip, role }) => [ip, role]));
  const networks = Object.entries(networksOf(spec));
  for (const [role, list] of Object.entries(LISTS))
    for (const [index, { ip }] of (spec[list] ?? []).entries()) {
      const [at, first] = [`${list}[${index}].ip`, roles.get(ip) ?? "etcd"];
      if (spec[list]?.findIndex((other) => other.ip === ip) !== index) refuse(at, `${ip} is in the list twice`);
      if (role === "etcd" ? first === "edge" : first !== role) refuse(at, `${ip} is in ${LISTS[first]} too`);
      const [field, cidr] = networks.find(([, cidr]) => contains(cidr, ip)) ?? [];
      if (field) refuse(at, `${ip} lies in the cluster's own ${field}, ${cidr}`);
    }
  if (roles.size > 0 && networksOf(spec).podCIDR.includes(":")) refuse("podCIDR", "a cluster on hosts needs IPv4");
  if (Number(spec.controlPlaneEndpoint?.split(":")[1]) > 65535)
    refuse("controlPlaneEndpoint", "its port is over 65535");
  const [care, healing, job] = [blockOf(spec, "nodeCare"), blockOf(spec, "selfHealing"), blockOf(spec, "job")];
  const shares = { "nodeCare.maxUnavailable": care.maxUnavailable, "selfHealing.maxUnhealthy": healing.maxUnhealthy };
  for (const [field, share] of Object.entries(shares))
    if (typeof share === "string" ? !/^([1-9][0-9]?|100)%$/.test(share) : Number(share) < 1)
      refuse(field, `must be a number from 1, or a percentage such as "25%"`);
  const waits = {
    "nodeCare.drainTimeout": care.drainTimeout,
    "nodeCare.readyTimeout": care.readyTimeout,
    "selfHealing.timeout": healing.timeout,
    "job.timeout": job.timeout,
  };
  for (const [field, wait] of Object.entries(waits))
    if (parseDuration(wait) < 1000 || parseDuration(wait) > parseDuration("168h"))
      refuse(field, "must be from 1s to 168h");
}
