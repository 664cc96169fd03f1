import { CLUSTER_LABEL, KUBECONFIG_KEY, kubeconfigSecretOf } from "@chandler/clusters";
import type { AddonKind } from "@chandler/declarative";
import { TRUSTED_LABEL } from "@chandler/declarative/engine";
import { messageOf } from "@chandler/declarative/kit";
import { LOG_KEY, reportSecretOf } from "@chandler/job-runner/contract";
import { KubeClient, connectInline, hasCode, type Connection } from "@chandler/kube";
import { decodeBytes, textAt, type KubeObject, type ObjectRef } from "@chandler/object";
import { LRUCache } from "lru-cache";
import { whoIs, type Identity } from "../http/callers.ts";
import { HttpError } from "../http/replies.ts";
import type { Place } from "../http/route.ts";
import { asHeader } from "./identity.ts";

/** Connects to each member cluster, and reads its Job's log. Only this class uses the gateway's own permissions. */
export class Members {
  private readonly known = new LRUCache<string, { kubeconfig: string; connection: Connection }>({ max: 1_000 });

  constructor(
    readonly kind: AddonKind,
    private readonly own: KubeClient,
    private readonly operatorNamespace: string,
  ) {}

  /** The Secret is read for each request, so a rotation or a deletion counts at once. */
  async connect(place: Place, caller: Identity): Promise<Connection> {
    const [key, kubeconfig] = [`${place.region}/${place.name}`, await this.kubeconfigOf(place)];
    const known = this.known.get(key);
    if (known?.kubeconfig === kubeconfig) return known.connection;
    const connection = await connectInline(() => Promise.resolve(kubeconfig)).catch((error: unknown) => {
      throw new HttpError(
        503,
        `Secret ${kubeconfigSecretOf(place.name)} holds no usable kubeconfig: ${messageOf(error)}`,
      );
    });
    await this.requireImpersonation(place, connection, caller);
    this.known.set(key, { kubeconfig, connection });
    return connection;
  }

  /** The log of the latest Job, so far. */
  async logOf(place: Place): Promise<string> {
    const { region, name } = place;
    const [cluster, secret] = await this.readWithSecret(place, reportSecretOf(name));
    const log = secret?.metadata.labels?.[CLUSTER_LABEL] === name && textIn(secret, LOG_KEY);
    if (log) return log;
    const job = textAt(cluster, "status.job.name");
    if (job) throw new HttpError(404, `the Job ${job} has written no log yet`);
    throw new HttpError(404, `the cluster ${name} in the region ${region} has had no Job yet, so there is no log`);
  }

  private async kubeconfigOf(place: Place): Promise<string> {
    const { region, name } = place;
    const [[cluster, secret], namespace] = await Promise.all([
      this.readWithSecret(place, kubeconfigSecretOf(name)),
      this.read({ apiVersion: "v1", kind: "Namespace", name: region }, region),
    ]);
    // In an untrusted namespace, anyone who may write a Secret could make the gateway dial any address.
    const trusted = ["kube-system", this.operatorNamespace].includes(region);
    if (!trusted && namespace?.metadata.labels?.[TRUSTED_LABEL] !== "true")
      throw new HttpError(403, `the namespace ${region} is not trusted: it lacks the label ${TRUSTED_LABEL}=true`);
    // The operator reports an endpoint only after it has accepted the Secret as this cluster's.
    const kubeconfig = textIn(secret, KUBECONFIG_KEY);
    if (!kubeconfig || !textAt(cluster, "status.endpoint"))
      throw new HttpError(503, `the cluster ${name} has no kubeconfig yet; its status says why`);
    return kubeconfig;
  }

  private async readWithSecret({ region, name }: Place, secretName: string): Promise<[KubeObject, KubeObject?]> {
    const { apiVersion, kind } = this.kind;
    const [cluster, secret] = await Promise.all([
      this.read({ apiVersion, kind, namespace: region, name }, region),
      this.read({ apiVersion: "v1", kind: "Secret", namespace: region, name: secretName }, region),
    ]);
    if (!cluster) throw new HttpError(404, `there is no cluster ${name} in the region ${region}`);
    return [cluster, secret];
  }

  private read(ref: ObjectRef, region: string): Promise<KubeObject | undefined> {
    return this.own.get(ref).catch((cause: unknown) => {
      if (!hasCode(cause, 401, 403)) throw cause;
      if (cause.code === 401) throw new HttpError(503, "the management cluster refuses the gateway's own credentials");
      const advice =
        `kubectl -n ${region} create rolebinding chandler-gateway --clusterrole chandler-gateway ` +
        `--serviceaccount ${this.operatorNamespace}:chandler-gateway`;
      throw new HttpError(503, `the gateway has no permissions in this region; have an admin run: ${advice}`, {
        cause,
      });
    });
  }

  /** A proxy in front of a member may drop the impersonation headers, which would make every caller its admin. */
  private async requireImpersonation({ name }: Place, connection: Connection, { username }: Identity): Promise<void> {
    const options = { ...this.own.transport.options, user: asHeader(username), timeoutMs: 10_000 };
    const seen = await whoIs(new KubeClient(connection, options)).catch((error: unknown) => {
      const what = hasCode(error, 401, 403) ? "refuses its kubeconfig, or to let it impersonate" : "does not answer";
      throw new HttpError(502, `the cluster ${name} ${what}: ${messageOf(error)}`);
    });
    if (seen.username !== username) throw new HttpError(502, `the cluster ${name} ignores impersonation`);
  }
}

function textIn(secret: KubeObject | undefined, key: string): string {
  return decodeBytes(Buffer.from((secret?.data as Record<string, string> | undefined)?.[key] ?? "", "base64"));
}
