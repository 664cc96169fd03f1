// A change of settings on a running host: real Ansible over real sshd, with stand-ins for kubeadm, k3s and the kubelet.
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { k3s } from "../../packages/clusters/src/providers/machines/installers/k3s.ts";
import { LONG } from "../support/cli.ts";
import { canMakeHosts, startNetwork } from "../support/hosts.ts";
import { CLUSTER_ID, as, requestFor, runRequest } from "../support/jobs.ts";
import { actions, standIn } from "../support/stand-ins.ts";

const FILES = "/etc/chandler/apiserver";
const MANIFEST = "/etc/kubernetes/manifests/kube-apiserver.yaml";
const KEY = "a-key-that-nobody-may-see";

(LONG && canMakeHosts() ? describe : describe.skip)("the playbooks that change settings", () => {
  let network, host;
  beforeAll(async () => {
    network = await startNetwork();
    host = await network.addHost();
    host.write("/etc/chandler/cluster", `${CLUSTER_ID}\n`);
    host.write("/etc/chandler/version", "1.33.4\n");
    for (const unit of ["kubelet", "k3s"])
      for (const path of [`/etc/systemd/system/${unit}.service`, `/run/units/${unit}.active`]) host.write(path, "");
    for (const name of ["kubectl", "k3s"]) host.write(`/usr/local/bin/${name}`, standIn(), 0o755);
    const kubeadm = `[ "$3" != control-plane ] || echo "$(cat ${MANIFEST} 2>/dev/null)new" >${MANIFEST}`;
    host.write("/usr/local/bin/kubeadm", standIn(kubeadm), 0o755);
    host.write("/run/kubelet/healthz", "ok");
    const server = 'socketserver.TCPServer(("127.0.0.1", 10248), http.server.SimpleHTTPRequestHandler)';
    const serve = `import os, http.server, socketserver; s = ${server}; os.fork() or s.serve_forever()`;
    await host.run(`cd /run/kubelet && python3 -c '${serve}' >/dev/null 2>&1`);
  });
  afterAll(() => network?.stop());

  async function run(installer, role, changed, files = []) {
    const vars = { changed_settings: changed, uploads_settings: true, health_retries: 0, health_checks: 1 };
    const targets = [as(host, { installer, role, files })];
    const request = requestFor(network, "configure", [`${installer}-configure.yml`], targets, { vars });
    const { failures, log } = await runRequest(request);
    expect(log).not.toContain(KEY);
    const calls = actions(host.calls()).map((call) => call.replace(/ --.*/, ""));
    return { failed: failures.map(({ task }) => task), calls };
  }
  const files = [{ path: `${FILES}/keys.yaml`, content: KEY }];

  test("a master stores its settings in the cluster only once its new API server is ready", async () => {
    for (const path of [MANIFEST, `${FILES}/old.yaml`, "/etc/kubernetes/pki/apiserver.crt"]) host.write(path, "old");
    const restart = ["kubeadm init phase certs apiserver", "kubeadm init phase control-plane apiserver", "kubectl"];
    host.write("/run/failing", "readyz\n");
    expect(await run("kubeadm", "master", ["apiServer"], files)).toEqual({
      failed: [expect.stringContaining("Wait for the API server")],
      calls: ["kubeadm config validate", ...restart],
    });
    expect([host.read(MANIFEST), host.has("/etc/kubernetes/pki/apiserver.crt")]).toEqual(["new\n", false]);

    host.remove("/run/failing");
    expect(await run("kubeadm", "master", ["apiServer", "kubelet"], files)).toEqual({
      failed: [],
      calls: [
        ...["kubeadm config validate", "kubeadm init phase kubelet-start", ...restart],
        "kubeadm init phase upload-config kubeadm",
      ],
    });
    expect(await host.run(`stat -c '%a %n' ${FILES}/*`)).toBe(`600 ${FILES}/keys.yaml`);
  });

  test("a node fetches its settings, and fails if its kubelet is not healthy afterwards", async () => {
    host.remove("/run/kubelet/healthz");
    expect(await run("kubeadm", "node", ["kubelet"])).toEqual({
      failed: [expect.stringContaining("Wait for the kubelet")],
      calls: ["kubeadm upgrade node phase kubelet-config", "systemctl restart kubelet"],
    });
    host.write("/run/kubelet/healthz", "ok");
  });

  test("k3s restarts on its new settings, without those that have gone", async () => {
    const settingsOf = (spec) => k3s.settings({ spec }, { role: "master" });
    const all = settingsOf({ apiServer: { certSANs: ["api.example.com"] }, kubelet: { maxPods: 50 } });
    for (const { path } of all) host.write(path, "old");
    const some = settingsOf({ kubelet: { maxPods: 50 } });
    expect(await run("k3s", "master", ["apiServer"], some)).toEqual({
      failed: [],
      calls: ["systemctl restart k3s", "k3s kubectl get"],
    });
    expect([host.has(all[0].path), host.read(all[1].path)]).toEqual([false, some[0].content]);
    expect(host.has(`${FILES}/keys.yaml`)).toBe(false);
  });
});
