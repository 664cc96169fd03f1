import type { ClusterCAs } from "../../../pki/ca.ts";
import type { Vars } from "@chandler/job-runner/contract";
import type { MachineSpec } from "../spec.ts";

/** A host that is in `etcdList` and in another list has that other list's role. */
export type Role = "master" | "node" | "edge" | "etcd";

export interface Host {
  ip: string;
  role: Role;
  /** Its Node's name. */
  node?: string;
}

/** The cluster that a Job's hosts create or join. */
export interface TargetCluster {
  name: string;
  spec: MachineSpec;
  /** Kubernetes' version for this Job, such as `1.34.3`. */
  version: string;
  /** The API server's URL. */
  server: string;
  podCIDR: string;
  serviceCIDR: string;
  cas: ClusterCAs;
  /** A bootstrap token, in a Job that joins hosts, if the installer asks for one. */
  token?: string;
}

/** A file that a playbook puts on a host, for root alone to read. */
export type HostFile = { path: string; content: string };

/** One tool that installs nodes. Its playbooks are `NAME-OPERATION.yml`, and act on the Ansible group `NAME`. */
export interface Installer {
  name: "kubeadm" | "k3s" | "kubeedge";
  /** Whether joining takes a bootstrap token, and for which group. */
  tokenGroup?: string;
  /** Why it cannot upgrade masters to this version, if it cannot. */
  upgradeError?(version: string): string | undefined;
  /** For all hosts of a Job. */
  vars?(target: TargetCluster): Vars;
  /** What a host needs in order to make the cluster, to join it or to be upgraded. */
  files(target: TargetCluster, host: Host, operation: "create" | "join" | "upgrade"): HostFile[] | Promise<HostFile[]>;
  /** What a running host needs in order to take a change of the settings, besides the API server's files. */
  settings?(target: TargetCluster, host: Host): HostFile[];
  /** Its own fields of the spec that a master takes along with `apiServer`. */
  serverSettings?(spec: MachineSpec): object;
  /** Derived values to redact from logs, besides the CAs' keys and the token. */
  secrets?(target: TargetCluster): string[];
}
