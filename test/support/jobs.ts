// Runs a Job's request through the runner and real Ansible, with no API server.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runJob } from "../../packages/job-runner/src/run.ts";
import { ROOT } from "./cli.ts";

export const PLAYBOOKS = `${ROOT}channels/packages/machines/1.1.0/playbooks`;
export const CLUSTER_ID = "default/demo";

/** A copy of the package's playbooks, with these files too. Remove it after use. */
export function playbooksWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "chandler-playbooks-"));
  cpSync(PLAYBOOKS, folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

/** Returns the report, with the `log` and the number of tasks that `changed` something. `files` are more playbooks. */
export async function runRequest(request, files = {}) {
  const playbooks = playbooksWith(files);
  const blank = { id: "test", groups: {}, vars: {}, hostVars: {}, secrets: [] };
  let delivered;
  const deliver = async (values) => void (delivered = values);
  const surroundings = { playbooks, deliver, print() {}, signal: new AbortController().signal };
  await runJob({ ...blank, ...request }, surroundings).finally(() => rmSync(playbooks, { recursive: true }));
  const { log } = delivered;
  return { ...JSON.parse(delivered["report.json"]), log, changed: log.match(/^changed: /gm)?.length ?? 0 };
}

/** As the operator would ask. `targets` and `control` are hosts of hosts.ts: kubeadm nodes, unless `as` says otherwise. */
export function requestFor(network, operation, playbooks, targets, { control, vars } = {}) {
  const varsOf = ({ name, vars }) => ({
    ...{ role: "node", installer: "kubeadm", node_name: name, is_etcd: false, files: [] },
    ...vars,
  });
  const where = (matches) => targets.filter((host) => matches(varsOf(host))).map(({ ip }) => ip);
  const byInstaller = ["kubeadm", "k3s", "kubeedge"].map((name) => [name, where((host) => host.installer === name)]);
  return {
    playbooks,
    login: network.login,
    groups: {
      targets: where(() => true),
      ...Object.fromEntries(byInstaller),
      etcd: where((host) => host.is_etcd && ["create", "delete"].includes(operation)),
      control: control ? [control.ip] : [],
    },
    hostVars: Object.fromEntries([...targets, ...(control ? [control] : [])].map((host) => [host.ip, varsOf(host)])),
    vars: {
      ...{ operation, cluster_name: "demo", cluster_id: CLUSTER_ID, kube_version: "1.33.4" },
      ...{ api_host: network.gateway, api_port: network.mirror.port, hosted: false, separate_etcd: false },
      ...{ image_registry: "", mirror: network.mirror.url, upgrade_leader: false },
      ...vars,
    },
  };
}

/** The host, with these host vars. */
export const as = (host, vars) => ({ ...host, vars });
