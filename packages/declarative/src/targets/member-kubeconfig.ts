import { Problem, about } from "@chandler/apply";
import { KubeClient, connectInline, readInline } from "@chandler/kube";
import { decodeBytes, describeRef, messageOf } from "@chandler/object";
import type { AddonResource } from "../resource/resource.ts";

export interface KubeconfigRef {
  namespace: string;
  name: string;
  key: string;
}

/** Where the kubeconfig is, if the addon is for another cluster. It is always in the resource's own namespace. */
export function kubeconfigRefOf({ spec, metadata: { namespace } }: AddonResource): KubeconfigRef | undefined {
  return spec?.cluster && { namespace, ...spec.cluster.kubeconfigSecretRef };
}

/** A client of the cluster that `spec.cluster` names, for a command. */
export async function memberOf(resource: AddonResource, home: KubeClient): Promise<KubeClient | undefined> {
  const kubeconfig = kubeconfigRefOf(resource);
  return (
    kubeconfig && new KubeClient(await connectInline(() => readKubeconfig(home, kubeconfig)), home.transport.options)
  );
}

/** The kubeconfig's text. Throws if it is missing, or names a program or a file. */
export async function readKubeconfig(client: KubeClient, { namespace, name, key }: KubeconfigRef): Promise<string> {
  const ref = { apiVersion: "v1", kind: "Secret", namespace, name };
  const secret = await about(client, ref, () => client.get(ref));
  const say = (problem: string): string => `spec.cluster.kubeconfigSecretRef: ${describeRef(ref)}: ${problem}`;
  if (!secret) throw new Problem("KubeconfigNotFound", say("waiting until it exists"));
  const data = new Map(Object.entries((secret.data ?? {}) as Record<string, string>));
  try {
    if (!data.has(key)) throw new Error(`it has no key ${key}, only: ${[...data.keys()].join(", ")}`);
    const text = decodeBytes(Buffer.from(data.get(key) ?? "", "base64"));
    readInline(text);
    return text;
  } catch (error) {
    throw new Problem("InvalidKubeconfig", say(messageOf(error)), { stalled: true });
  }
}
