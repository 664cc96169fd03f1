import { isIP } from "node:net";
import type { Infer } from "@chandler/declarative";
import { DURATION_PATTERN, fieldError, parseDuration, validate } from "@chandler/declarative/kit";
import { checkNetworks, defaultsApart, networksOf } from "../../core/own-networks.ts";
import type { Provider, ProviderContext } from "../../core/provider.ts";
import type { MachineSpec } from "../machines/spec.ts";
import { nodePortRange } from "./node-ports.ts";
import type { HostedStatus } from "./status.ts";
import { tunnelPortsApart, tunnelSchema } from "./tunnel/spec.ts";

const HOUR_MS = 3_600_000;

const host = { type: "string", maxLength: 253, pattern: "^[a-z0-9:]([-a-z0-9.:]*[a-z0-9:])?$" } as const;
const size = { type: "string", maxLength: 20, pattern: "^[1-9][0-9]*[MGT]i?$" } as const;
const storageClassName = { type: "string", maxLength: 253, description: "By default, the default class." } as const;

export const hostedSchema = {
  type: "object",
  description: "For Hosted: the control plane, which runs in this namespace.",
  properties: {
    replicas: { type: "integer", enum: [1, 3], default: 3, description: "The number of pods of each component." },
    serviceType: {
      type: "string",
      enum: ["ClusterIP", "NodePort", "LoadBalancer"],
      default: "ClusterIP",
      description: "How the API server is exposed.",
    },
    port: { type: "integer", minimum: 1024, maximum: 65535, default: 6443, description: "Its port, on a node too." },
    nodePortRange,
    address: { ...host, description: "The IP address at which nodes and pods reach it; by default, the Service's." },
    host: { ...host, description: "The name or address for kubeconfigs; by default, that address." },
    extraHosts: { type: "array", maxItems: 32, items: host, description: "More names for its certificate." },
    konnectivity: tunnelSchema,
    certificateValidity: {
      type: "string",
      pattern: DURATION_PATTERN,
      maxLength: 20,
      default: "8760h",
      description: "The life of each certificate. It is replaced when a third of that is left.",
    },
    etcd: {
      type: "object",
      default: {},
      description: "None of this can be changed.",
      properties: {
        members: { type: "integer", enum: [1, 3], description: "By default, as many as replicas." },
        size: { ...size, default: "8Gi", description: "The size of each member's volume." },
        storageClassName,
      },
    },
    snapshots: {
      type: "object",
      default: {},
      description: "Copies of etcd's data, on a volume of their own.",
      properties: {
        schedule: { type: "string", maxLength: 100, default: "0 */6 * * *", description: "When, in cron and UTC." },
        keep: { type: "integer", minimum: 2, maximum: 100, default: 8, description: "How many are kept." },
        size: { ...size, default: "20Gi", description: "The size of the volume." },
        storageClassName,
      },
    },
    restore: {
      type: "object",
      required: ["snapshot", "number"],
      description: "Stops the control plane, and starts it again on a snapshot's data.",
      properties: {
        snapshot: { type: "string", pattern: "^\\w[\\w.-]*$", maxLength: 100, description: "One of status.snapshots." },
        number: {
          type: "integer",
          minimum: 1,
          maximum: 9999,
          description: "It runs once, if this is higher than status.state.restored.",
        },
      },
    },
    deleteData: { type: "boolean", description: "Deletes volumes, snapshots and CAs with this resource." },
  },
} as const;

export type HostedSpec = MachineSpec & { hosted?: object };
export type HostedContext = ProviderContext<HostedSpec, HostedStatus>;
export type Settings = Infer<typeof hostedSchema> & { podCIDR: string; serviceCIDR: string; members: number };

/** With every default, also where `spec.hosted` is absent. */
export function settingsOf(spec: HostedSpec): Settings {
  const given = validate(hostedSchema, { value: spec.hosted ?? {} }, "InvalidSpec", ["spec", "hosted"]);
  const extraHosts = [...(given.extraHosts ?? []), ...(spec.apiServer?.certSANs ?? [])];
  return { ...given, extraHosts, ...networksOf(spec), members: given.etcd.members ?? given.replicas };
}

const membersIn = (spec: string): string =>
  `(!has(${spec}.hosted) ? 3 : has(${spec}.hosted.etcd.members) ? ${spec}.hosted.etcd.members : ${spec}.hosted.replicas)`;
const etcdField = (spec: string, field: string, value: string): string =>
  `(has(${spec}.hosted) && has(${spec}.hosted.etcd.${field}) ? ${spec}.hosted.etcd.${field} : "${value}")`;

export const hostedRules: NonNullable<Provider<HostedSpec>["rules"]> = [
  defaultsApart,
  tunnelPortsApart,
  {
    cel: '!has(self.hosted) || self.hosted.serviceType != "NodePort" || has(self.hosted.address)',
    holds: (spec) => settingsOf(spec).serviceType !== "NodePort" || settingsOf(spec).address !== undefined,
    message: "hosted.serviceType NodePort needs hosted.address, which leads to the nodes",
  },
  {
    cel: `${membersIn("self")} == ${membersIn("oldSelf")}`,
    message: "the number of etcd's members cannot be changed; to change replicas, state it in hosted.etcd.members",
  },
  ...Object.entries({ size: hostedSchema.properties.etcd.properties.size.default, storageClassName: "" }).map(
    ([field, value]) => ({
      cel: `${etcdField("self", field, value)} == ${etcdField("oldSelf", field, value)}`,
      message: `hosted.etcd.${field} cannot be changed; to grow a volume, edit its claim`,
    }),
  ),
];

export function checkSettings(spec: HostedSpec): void {
  const { serviceCIDR, address, host, extraHosts = [], certificateValidity } = settingsOf(spec);
  const refuse = (field: string, problem: string): never => {
    throw fieldError("InvalidSpec", `spec.${field}`, problem);
  };
  checkNetworks(spec);
  const six = serviceCIDR.includes(":");
  if (address && isIP(address) !== (six ? 6 : 4))
    refuse("hosted.address", `must be an IPv${six ? 6 : 4} address, like serviceCIDR; a name goes in hosted.host`);
  const odd = [host, ...extraHosts].find((name) => name?.includes(":") && !isIP(name));
  if (odd) refuse("hosted", `${odd} is neither a name nor an address; a port goes in hosted.port`);
  const hours = parseDuration(certificateValidity) / HOUR_MS;
  if (hours < 1 || hours > 43_800) refuse("hosted.certificateValidity", "must be from 1h to 43800h");
}
