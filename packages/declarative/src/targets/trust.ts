import { Problem, about } from "@chandler/apply";
import type { KubeClient } from "@chandler/kube";
import { identityOf } from "@chandler/object";
import { takes } from "../kind/define.ts";
import { accountNamespaceOf, placeOf } from "../resource/resource.ts";
import { servedTopic } from "../watches/wakeups.ts";
import { POLL_MS } from "../reconcile/observe.ts";
import type { Pass, Services } from "../reconcile/pass.ts";
import type { Target } from "./cluster.ts";
import { kubeconfigRefOf } from "./member-kubeconfig.ts";
import { Namespaces, TRUSTED_LABEL, namespaceTopic } from "./namespaces.ts";

/** Other clusters are not watched for new kinds. */
const MEMBER_DISCOVERY_MS = 10_000;
/** Each takes a connection, so an addon's further objects that have lost their labels are polled. */
const MAX_OWN_WATCHES = 50;

/** The cluster that holds the addon's objects, with the permissions that the addon may use there. */
export async function targetOf(
  pass: Pick<Pass, "kind" | "resource" | "askedAt" | "wakeOn" | "wakeIn">,
  {
    home,
    members,
    namespaces,
    addons,
    watches,
  }: Pick<Services, "home" | "members" | "namespaces" | "addons" | "watches">,
): Promise<Target> {
  const { kind, resource, askedAt, wakeOn, wakeIn } = pass;
  const member = kubeconfigRefOf(resource);
  if (member) await requireTrust(pass, namespaces, "spec.cluster makes the operator dial another cluster");
  const { client: observer, objects, facts, repairs, vacancies } = member ? members.clusterOf(member, wakeOn) : home;
  const client = await clientFor(pass, namespaces, observer);
  const watched = new Set<string>();
  // With an account, each read also shows early whether the account has its permissions.
  const isPlainInstall = askedAt > 0 && !resource.status?.version && !resource.spec?.serviceAccountName;
  return {
    ...{ client, observer, cache: objects, repairs },
    // A new spec gets fresh facts, but only if its kind reaches the whole cluster: no other depends on the addresses.
    facts: await facts.get(kind.reach === "cluster" ? askedAt : 0),
    ownerExists: (key) => (wakeOn(key), addons.mayExist(key)),
    isVacant: async (ref) => isPlainInstall && objects.isWatched(ref) && vacancies.isVacant(ref, askedAt),
    watchObject: (ref) => wakeOn(identityOf(ref)),
    readWatched(ref) {
      if (watched.size < MAX_OWN_WATCHES) watched.add(identityOf(ref));
      if (watched.has(identityOf(ref))) return watches.watch(ref, { client, wakeOn, wakeIn });
      wakeIn(POLL_MS);
      return client.get(ref);
    },
    watchKind: (type) => (member ? wakeIn(MEMBER_DISCOVERY_MS) : wakeOn(servedTopic(type))),
  };
}

/** The client whose permissions the addon may use. */
export async function clientFor(
  pass: Pick<Pass, "kind" | "resource" | "wakeOn">,
  namespaces: Namespaces,
  client: KubeClient,
): Promise<KubeClient> {
  const { kind, resource } = pass;
  const namespace = accountNamespaceOf(resource);
  const account = resource.spec?.serviceAccountName;
  if (account) {
    const ref = { apiVersion: "v1", kind: "ServiceAccount", namespace, name: account };
    // Impersonation works without the account, and would pick up any binding that has outlived it.
    const exists = await about(client, ref, () => client.get(ref));
    if (exists) return client.with({ user: `system:serviceaccount:${namespace}:${account}` });
    const advice = `create it with: kubectl -n ${namespace} create serviceaccount ${account}`;
    const options = { stalled: true, retry: 10_000 };
    throw new Problem("AccountNotFound", `spec.serviceAccountName: there is no account ${account}; ${advice}`, options);
  }
  const advice = takes(kind, "serviceAccountName")
    ? "Set spec.serviceAccountName to use an account's permissions"
    : undefined;
  if (kind.reach === "cluster")
    await requireTrust(pass, namespaces, `${kind.kind} can reach the whole cluster`, advice);
  else if (placeOf(resource) !== namespace)
    await requireTrust(pass, namespaces, "spec.targetNamespace reaches another namespace", advice);
  // A tenant may be able to write the status, so nothing that it names may lead the operator's rights elsewhere.
  return kind.reach === "namespace" ? client.with({ confinedTo: placeOf(resource) }) : client;
}

/** Throws unless the namespace is trusted. `why` says what needs the trust, and `otherWay` how to do without it. */
export async function requireTrust(
  { resource, wakeOn }: Pick<Pass, "resource" | "wakeOn">,
  namespaces: Namespaces,
  why: string,
  otherWay?: string,
): Promise<void> {
  const { namespace } = resource.metadata;
  wakeOn(namespaceTopic(namespace));
  if (await namespaces.isTrusted(namespace)) return;
  const advice = `${otherWay ? `${otherWay}, or have` : "Have"} an admin run: kubectl label namespace ${namespace} ${TRUSTED_LABEL}=true`;
  throw new Problem("UntrustedNamespace", `${why}, and the namespace ${namespace} is not trusted. ${advice}`, {
    stalled: true,
    retry: "never",
  });
}
