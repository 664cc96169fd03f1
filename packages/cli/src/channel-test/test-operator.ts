// The real operator, in this process, with a name, a shard and an account of its own.
import { randomUUID } from "node:crypto";
import type { Source } from "@chandler/channels";
import type { AddonKind, AddonResource } from "@chandler/declarative";
import { operate } from "@chandler/declarative/operator";
import { operatorRoles, type PackageRbac } from "@chandler/declarative/rbac";
import { asUser, KubeClient, hasCode, type Connection } from "@chandler/kube";
import { messageOf } from "@chandler/object";
import { pino } from "pino";
import type { Operator } from "../operator.ts";
import { targetOf, type Ledger, type Written } from "./ledger.ts";
import { waitWhile, type Patience } from "./wait.ts";

const RBAC = "rbac.authorization.k8s.io";

export class TestOperator {
  /** Also names its shard, its account and its roles. */
  readonly name: string;
  readonly namespace: string;
  /** Its writes, but for its own records, since it last started. */
  writes: Written[] = [];
  /** The resource as each pass began, since it last started. */
  passes: AddonResource[] = [];
  private readonly kinds: readonly AddonKind[];
  private stopping = new AbortController();
  private running: Promise<void> = Promise.resolve();

  constructor(
    operator: Operator,
    private readonly sources: readonly Source[],
    private readonly ledger: Ledger,
  ) {
    this.kinds = operator.kinds;
    this.name = `${operator.name.slice(0, 30)}-test-${randomUUID().slice(0, 6)}`;
    this.namespace = `${this.name}-system`;
  }

  /** Makes its namespace, and gives its account what `chandler rbac` prints for the packages, and no more. */
  async install(client: KubeClient, rbac: PackageRbac, patience: Patience): Promise<void> {
    const { name, namespace } = this;
    const home = await client.create({
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name: namespace },
    } as AddonResource);
    this.ledger.startedAt = home.metadata.creationTimestamp;
    // The ClusterRole comes last, so that all holds once it does.
    for (const { head, sections } of operatorRoles(this.kinds, rbac, name).reverse()) {
      if (head.aggregationRule) continue;
      await client.create({ ...head, rules: sections.flatMap(({ rules }) => rules) });
      const roleRef = { apiGroup: RBAC, kind: head.kind, name };
      await client.create({
        ...head,
        kind: `${head.kind}Binding`,
        roleRef,
        subjects: [{ kind: "ServiceAccount", namespace, name }],
      });
    }
    const own = new KubeClient(this.connection(), { signal: patience.signal });
    await waitWhile(async () => {
      try {
        await own.get({ apiVersion: "v1", kind: "Namespace", name: namespace });
      } catch (error) {
        if (hasCode(error, 403)) return new Error(`the test's operator cannot use its account: ${messageOf(error)}`);
        throw error;
      }
    }, patience);
  }

  start(): void {
    const { name, kinds, sources } = this;
    [this.writes, this.passes, this.stopping] = [[], [], new AbortController()];
    this.running = operate({
      ...{ name, kinds, sources, shard: name, connection: this.connection(), signal: this.stopping.signal },
      log: pino({ enabled: false }),
      onPass: (resource) => this.passes.push(resource),
    });
    // `stop` reports a failure.
    this.running.catch(() => undefined);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  /** Whether the object is one of the operator's own records, and no addon's. */
  keepsForItself({ resource, namespace, name }: Written): boolean {
    return resource === "events" || namespace === this.namespace || name.startsWith(this.name);
  }

  private connection(): Connection {
    const admin = this.ledger.connection;
    const user = `system:serviceaccount:${this.namespace}:${this.name}`;
    let last: Awaited<ReturnType<Connection["credentials"]>> | undefined;
    return {
      server: admin.server,
      credentials: async (refused) => {
        last = await admin.credentials(refused && last);
        return { ...last, headers: asUser(last.headers, user) };
      },
      beforeWrite: async (write) => {
        const target = targetOf(write);
        if (target && !this.keepsForItself(target)) this.writes.push(target);
        await admin.beforeWrite?.(write);
      },
    };
  }
}

/** Offers every version to a pin. The entries have chosen what is tested, and would refuse a withdrawn start. */
export function withoutEntries(source: Source): Source {
  return {
    location: source.location,
    readChannel: () => Promise.resolve(Buffer.from("manifests: []")),
    readPackage: (name, version) => source.readPackage(name, version),
    hasPackage: (name, version) => source.hasPackage(name, version),
    list: (what) => source.list(what),
    revision: () => Promise.resolve(""),
  };
}
