// An addon whose objects render as they did restarts no pod. This covers the versions that no fixture has installed.
import { expect, test } from "@jest/globals";
import { execa } from "execa";
import { LONG, ROOT } from "../support/cli.ts";
import { RELEASE, buildRelease } from "./released.ts";

const pinned = (kind, versions, spec = {}) => versions.map((version) => [kind, { ...spec, version }]);
const proxy = { clusterCidr: "10.244.0.0/16" };

/** A hosted control plane's render lacked these. */
function withoutCorrections(list) {
  const isAdded = (word) => /^--(endpoint-reconciler-type|quota-backend-bytes|auto-compaction-retention)=/.test(word);
  const items = list.items.filter(({ metadata }) => metadata.name !== "main-defrag");
  return JSON.parse(JSON.stringify({ ...list, items }), (key, value) =>
    key === "command" ? value.filter((word) => !isAdded(word)) : value,
  );
}

(LONG ? test : test.skip).each([
  ...pinned("CoreDNS", ["1.11.3", "1.12.1", "1.13.1"]),
  ...pinned("KubeProxy", ["1.31.4", "1.32.3", "1.33.4", "1.34.3", "1.35.0"], proxy),
  ...pinned("MetricsServer", ["0.8.1", "0.9.0"]),
  ...pinned("Dashboard", ["2.7.0"]),
  ...pinned("Memcached", ["1.6.45"], { images: [{ name: "memcached", newTag: "1.6.0" }] }),
  ...pinned("Submariner", ["0.22.0"], { action: "all", joinConfig: { clusterID: "east" } }),
  ...pinned("Addon", ["0.28.9"], { package: "flannel" }),
  ...pinned("Addon", ["5.1.1"], { package: "fluent-bit" }),
  ...pinned("Addon", ["0.45.0"], { package: "headlamp" }),
  ...pinned("Addon", ["3.14.0"], { package: "prometheus" }),
  ["KubernetesCluster", { provider: "Hosted", kubeVersion: "1.33.4" }],
])(
  `%s %j renders as in ${RELEASE.version}`,
  async (kind, spec) => {
    const metadata = { name: "main", namespace: "kube-system" };
    const input = JSON.stringify({ apiVersion: "addons.x-k8s.io/v1alpha1", kind, metadata, spec });
    const render = async (root) =>
      JSON.parse(
        (await execa(process.execPath, [`${root}/dist/chandler.js`, "render", "-f-", "-ojson"], { input })).stdout,
      );
    const [released, today] = await Promise.all([render(await buildRelease()), render(ROOT)]);
    expect(released.items).not.toEqual([]);
    expect(kind === "KubernetesCluster" ? withoutCorrections(today) : today).toEqual(released);
  },
  600_000,
);
