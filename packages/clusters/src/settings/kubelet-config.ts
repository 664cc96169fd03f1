// kubeadm gives a host its kubelet's settings from this ConfigMap, at a join and at each upgrade.
import { getField, type Client } from "@chandler/declarative";
import { hashOf, readDocument, writeYaml } from "@chandler/declarative/kit";
import type { SettingsSpec } from "./spec.ts";

const REF = { apiVersion: "v1", kind: "ConfigMap", namespace: "kube-system", name: "kubelet-config" };
/** Lists the fields that chandler has set. The others are kubeadm's, or the admin's. */
const OWN_FIELDS = "addons.x-k8s.io/fields";

export async function keepKubeletConfig({ kubelet = {} }: SettingsSpec, member: Client): Promise<void> {
  const live = await member.get(REF);
  const [had, has] = [live?.metadata.annotations?.[OWN_FIELDS] ?? "", Object.keys(kubelet).sort().join()];
  if (!live || !(had || has)) return;
  const text = (getField(live, "data.kubelet") ?? "{}") as string;
  const stored = readDocument(text, "the cluster's ConfigMap kubelet-config").value as object;
  const others = Object.entries(stored).filter(([field]) => !had.split(",").includes(field));
  const next = { ...Object.fromEntries(others), ...kubelet };
  if (had === has && hashOf(next) === hashOf(stored)) return;
  await member.patch(REF, {
    metadata: { annotations: { [OWN_FIELDS]: has || null } },
    data: { kubelet: writeYaml(next) },
  });
}
