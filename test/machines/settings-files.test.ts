// The settings as kubeadm and k3s are given them. Real kubeadm judges its own.
import { readDocument } from "@chandler/input";
import { expect, test } from "@jest/globals";
import { newToken } from "../../packages/clusters/src/pki/bootstrap-token.ts";
import { k3s } from "../../packages/clusters/src/providers/machines/installers/k3s.ts";
import { kubeadm } from "../../packages/clusters/src/providers/machines/installers/kubeadm.ts";
import { KUBELET_FIELD_SINCE, kubeletSchema } from "../../packages/clusters/src/settings/kubelet-schema.ts";
import { validated } from "../support/kubeadm.ts";
import { longTest } from "../support/long.ts";
import { newAuthorities, siteOf } from "../support/sites.ts";

const authorities = await newAuthorities();
const master = { ip: "192.0.2.1", role: "master", node: "one" };
const spec = {
  masterList: [{ ip: master.ip, taints: [{ key: "a", value: "1", effect: "NoExecute" }] }],
  apiServer: {
    extraArgs: [
      { name: "enable-admission-plugins", value: "AlwaysPullImages" },
      { name: "audit-log-path", value: "/var/log/apiserver/audit.log" },
      { name: "oidc-username-prefix", value: "$(HOME): #" },
    ],
    files: [{ name: "policy.yaml", configMapRef: { name: "audit" } }],
    certSANs: ["*.example.com", "2001:db8::1"],
  },
  kubelet: { maxPods: 50 },
};

function exampleOf({ type, enum: choices, pattern }) {
  return (
    choices?.[0] ??
    (pattern ? "1m" : { string: "x", integer: 1, number: 0.5, boolean: true, array: [], object: {} }[type])
  );
}

const TITLE = "kubeadm %s accepts the settings, with every field of the kubelet that it should know";
test.each(["1.34.3"])(TITLE, accepts);
longTest.each(["1.31.4", "1.32.3", "1.33.4"])(TITLE, accepts);

async function accepts(version) {
  const known = Object.entries(kubeletSchema.properties).filter(
    ([field]) => (KUBELET_FIELD_SINCE[field] ?? 0) <= Number(version.split(".")[1]),
  );
  const kubelet = Object.fromEntries(known.map(([field, schema]) => [field, exampleOf(schema)]));
  const site = siteOf(authorities, { ...spec, kubelet }, { version, token: newToken() });
  const [create, join, change] = await Promise.all(
    [
      kubeadm.files(site, master, "create"),
      kubeadm.files(site, master, "join"),
      kubeadm.settings({ ...site, token: undefined }, master),
    ].map(async (files) => validated((await files)[0].content, version)),
  );
  expect(create.KubeletConfiguration).toMatchObject({ ...kubelet, cgroupDriver: "systemd" });
  expect(create.ClusterConfiguration.apiServer).toMatchObject({
    certSANs: spec.apiServer.certSANs,
    extraArgs: [{ value: "NodeRestriction,AlwaysPullImages" }, {}, { value: "$$(HOME): #" }],
    extraVolumes: [
      { hostPath: "/etc/chandler/apiserver", readOnly: true },
      { hostPath: "/var/log/apiserver", readOnly: false },
    ],
  });
  expect(change.ClusterConfiguration).toEqual(create.ClusterConfiguration);
  for (const { nodeRegistration } of [create.InitConfiguration, join.JoinConfiguration])
    expect(nodeRegistration.kubeletExtraArgs).toContainEqual({ name: "register-with-taints", value: "a=1:NoExecute" });
}

test("kubeadm does refuse a field that a kubelet does not have", async () => {
  const [{ content }] = kubeadm.settings(siteOf(authorities, { kubelet: { maxPod: 1 } }), master);
  await expect(validated(content, "1.34.3")).rejects.toThrow("maxPod");
});

test("k3s gets its settings in files of their own, and an agent only the kubelet's", async () => {
  const site = siteOf(authorities, { ...spec, k3s: { disable: ["traefik", "servicelb"] } });
  const read = (files) => files.map(({ content }) => readDocument(content, "file").value);
  const [server, kubelet] = read(k3s.settings(site, master));
  expect(server).toEqual({
    "kube-apiserver-arg+": [
      "enable-admission-plugins=NodeRestriction,AlwaysPullImages",
      "audit-log-path=/var/log/apiserver/audit.log",
      "oidc-username-prefix=$(HOME): #",
    ],
    "tls-san+": spec.apiServer.certSANs,
    "disable+": ["servicelb", "traefik"],
  });
  expect(kubelet).toEqual({ apiVersion: "kubelet.config.k8s.io/v1beta1", kind: "KubeletConfiguration", maxPods: 50 });
  expect(read(k3s.settings(site, { role: "node" }))).toEqual([kubelet]);
  expect(read(await k3s.files(site, master, "join"))).toMatchObject([
    { "node-taint": ["a=1:NoExecute"] },
    server,
    kubelet,
  ]);
});
