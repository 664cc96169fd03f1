import type { Client, InferFields, Patch, Right, Schema, StepContext } from "@chandler/declarative";
import type { ClusterSpec, ClusterStatus } from "./spec.ts";

type Fields = Readonly<Record<string, Schema>>;

export type ProviderContext<Spec = ClusterSpec, Status = object> = Omit<
  StepContext<Spec, object, ClusterStatus & Status>,
  "found"
>;

/** What a provider has found the cluster to be. */
export interface Provision<Values = unknown> {
  /** An admin's kubeconfig, with no exec plugin and no file path. It is stored in `NAME-kubeconfig` when it changes. */
  kubeconfig?: string;
  /** What is under way. It gives the phase, and keeps the cluster from being Ready. */
  operation?: {
    phase: NonNullable<ClusterStatus["operation"]>;
    message: string;
    /** The API server is expected to answer meanwhile. */
    serving?: boolean;
  };
  /** The cluster has never had a control plane, so its addons are not created yet. */
  unmade?: boolean;
  /** Passed to `package.patches`. It must hold no secret. */
  values?: Values;
}

/** One way of making a cluster. Each method runs in every pass, so it must write only what differs. */
export interface Provider<Spec = ClusterSpec, Values = unknown, Status = object> {
  /** The value of `spec.provider`. */
  name: string;
  /** Its fields of the spec. Providers that share a field must give it one schema; the others refuse it. */
  spec?: Fields;
  /** The spec fields that it requires, whether its own or common ones. */
  required?: string[];
  /** Its fields that cannot be changed. */
  immutable?: string[];
  /**
   * Apply only to this provider's clusters. Only the API server checks a rule without `holds`, such as one that uses
   * `oldSelf`.
   */
  rules?: { cel: string; holds?(spec: Spec): boolean; message: string }[];
  /** Throws an `InputError` for what CEL cannot state. */
  validate?(spec: Spec): void;
  /** The fields of the status that it reports. */
  status?: Fields;
  /** The RBAC rules that it needs, besides reading and writing Secrets. */
  rbac?: Right[];
  /** Whether it needs the package `machines`, for `Jobs`. */
  runsJobs?(spec: Spec): boolean;
  /** Addons that the cluster has besides those of `spec.addons`. An entry there of the same name adds fields to one. */
  addons?(spec: Spec, values?: Values): NonNullable<ClusterSpec["addons"]>;
  /** What runs in the management cluster. `values` is absent in `chandler render`. */
  package?: {
    name: string;
    /** Exact, or a range. */
    version(spec: Spec): string | undefined;
    patches(context: { name: string; namespace: string; spec: Spec; version: string; values?: Values }): Patch[];
  };
  /** The version that all of the control plane has been brought to. Without it, a held cluster is asked for no version. */
  installedVersion?(status: ClusterStatus & Status): string | undefined;
  /** Lists everything that blocks provisioning. If the list is not empty, nothing is written. */
  precheck?(context: ProviderContext<Spec, Status>): Promise<string[]>;
  /** Moves the cluster towards its spec, and never waits for that. It throws a `Problem` if it cannot. */
  provision(context: ProviderContext<Spec, Status>): Promise<Provision<Values>>;
  /** Runs once the cluster answers, with an admin's client of it. */
  configure?(context: ProviderContext<Spec, Status>, member: Client, values: Values): Promise<void>;
  /** On deletion, once the cluster's addons and the package's objects are gone. */
  remove?(context: ProviderContext<Spec, Status>): Promise<void>;
}

/** Gives the provider's methods the type of its own fields. */
export function defineProvider<const F extends Fields, const Required extends string = never, Values = undefined>(
  provider: Provider<ClusterSpec & InferFields<F, Required>, Values> & { spec?: F; required?: Required[] },
): Provider {
  return provider;
}
