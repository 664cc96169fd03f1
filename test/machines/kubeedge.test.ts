// keadm is not to be had from Debian or conda-forge, so the playbooks run against programs that record their calls.
import { createHash } from "node:crypto";
import { readDocument } from "@chandler/input";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { kubeedge } from "../../packages/clusters/src/providers/machines/installers/kubeedge.ts";
import { LONG } from "../support/cli.ts";
import { canMakeHosts, startNetwork } from "../support/hosts.ts";
import { as } from "../support/jobs.ts";
import { ARCH, archiveOf } from "../support/mirror.ts";
import { runInstaller, siteOf } from "../support/sites.ts";
import { standIn } from "../support/stand-ins.ts";

const listOf = (...ips) => ips.map((ip) => ({ ip }));

test.each([
  [undefined, "192.0.2.1", "192.0.2.1"],
  ["192.0.2.2", "192.0.2.2", "192.0.2.2"],
  ["192.0.2.3", "192.0.2.3", "192.0.2.3"],
  ["203.0.113.9", "203.0.113.9", "192.0.2.1"],
])("with the address %s, cloudcore is reached at %s and runs on %s", (address, cloudcore_address, cloudcore_host) => {
  const hosts = { masterList: listOf("192.0.2.1", "192.0.2.2"), nodeList: listOf("192.0.2.3") };
  const site = siteOf({}, { ...hosts, kubeEdge: { version: "v1.23.1", address } });
  expect(kubeedge.vars(site)).toEqual({
    kubeedge_version: "1.23.1",
    cloudcore_address,
    cloudcore_host,
    taint_edge: true,
  });
});

test.each([
  ["10.244.0.0/16", "192.0.2.9", "10.88.0.0/24"],
  ["10.0.0.0/9", "192.0.2.9", "172.29.88.0/24"],
  ["10.0.0.0/9", "172.29.88.4", "192.168.88.0/24"],
])("beside pods in %s, the edge host %s gives its own %s", (podCIDR, ip, subnet) => {
  const site = siteOf({}, { masterList: listOf("192.0.2.1") }, { podCIDR });
  const files = kubeedge.files(site, { ip, role: "edge" }, "join");
  expect(files.map(({ content }) => JSON.parse(content).plugins[0].ipam.ranges)).toEqual([[[{ subnet }]]]);
});

(LONG && canMakeHosts() ? describe : describe.skip)("the playbooks of KubeEdge, in the order of a node's life", () => {
  const TOKEN = "0123abcd.header.claims.signature";
  /** Of the chart, only the annotations of its Deployment matter here. */
  const KEADM = `case "$1 $2" in
      init* | "upgrade cloud") python3 -c 'if 1:
        import json, yaml
        annotations = yaml.safe_load(open("/etc/chandler/cloudcore.yaml"))["cloudCore"]["annotations"]
        print(json.dumps({"metadata": {"annotations": annotations}}))' >/run/cloudcore ;;
      join*) mkdir /etc/kubeedge || exit 1; [ ! -e /run/refused ] || { echo "refused: $*" >&2; exit 1; } ;;
    esac`;
  const kubectlOf = ({ ip }) => `case "$*" in
      *"get nodes --selector"*) cat /run/node 2>/dev/null || true ;;
      *"get nodes"*) printf '%s\\n' "${ip}0 other" " pending" "${ip} first" ;;
      *"get deployment"*) cat /run/cloudcore 2>/dev/null || true ;;
      *"get secrets"*) [ ! -e /run/cloudcore ] || echo secret/release ;;
      *"get secret "*) printf %s ${btoa(TOKEN)} ;;
    esac`;
  const [KUBELET, RESOLVED] = ["--set=Modules.Edged.TailoredKubeletConfig", "/run/systemd/resolve/resolv.conf"];
  let network, master, edge;
  const callsOf = (host, program) => host.calls().filter((call) => call.startsWith(program));

  function run(operation, { version = "1.22.1", address, taint, installer = "kubeadm", ...spec } = {}) {
    const site = siteOf({}, { masterList: listOf(master.ip), kubeEdge: { version, address, taint }, ...spec });
    const control = operation === "delete" ? undefined : as(master, { role: "master", installer });
    return runInstaller(network, kubeedge, site, operation, [[edge, "edge"]], { control });
  }

  beforeAll(async () => {
    network = await startNetwork();
    [master, edge] = [await network.addHost(), await network.addHost("sensor")];
    for (const version of ["v1.22.1", "v1.23.1"]) {
      const [release, name] = [
        `github.com/kubeedge/kubeedge/releases/download/${version}`,
        `keadm-${version}-linux-${ARCH}`,
      ];
      const archive = archiveOf({ [`${name}/keadm/keadm`]: standIn(`# ${version}\n${KEADM}`) });
      const sum = `${createHash("sha512").update(archive).digest("hex")}\n`;
      network.mirror.files.set(`${release}/${name}.tar.gz`, archive).set(`${release}/checksum_${name}.tar.gz.txt`, sum);
    }
    for (const program of ["kubectl", "k3s"]) master.standIn(program, kubectlOf(master));
    edge.standIn("sudo");
    await master.run("mkdir /opt/packages && mv /usr/bin/tar /opt/packages");
    // In place of cloudcore. It ends with its host.
    const listen = `import signal, socket; held = [socket.create_server(("${master.ip}", port)) for port in (10000, 10002)]; signal.pause()`;
    await master.run(`setsid -f python3 -c '${listen}' >/dev/null 2>&1`);
  });
  afterAll(() => network?.stop());

  test("a version whose keadm takes other flags is refused", async () => {
    expect(await run("join", { version: "1.20.0" })).toMatchObject({
      failures: [{ task: "Check the version of KubeEdge" }],
      changed: 0,
    });
  });

  test("join puts cloudcore on the master, and a refusal is told without the token", async () => {
    edge.write("/run/refused", "");
    const { failures, log } = await run("join");
    const message = expect.stringMatching(/refused: join .* --token=\[token\] /);
    expect(failures).toEqual([{ host: edge.ip, task: "Check that keadm join succeeded", message }]);
    expect([TOKEN, btoa(TOKEN)].filter((secret) => log.includes(secret))).toEqual([]);
    expect(callsOf(master, "keadm")).toEqual([
      `keadm init --kubeedge-version=v1.22.1 --kube-config=/etc/kubernetes/admin.conf --advertise-address=${master.ip} ` +
        "--image-repository=docker.io/kubeedge --profile=/etc/chandler/cloudcore.yaml --force",
    ]);
    expect(readDocument(master.read("/etc/chandler/cloudcore.yaml"), "values").value).toMatchObject({
      cloudCore: {
        nodeSelector: { "kubernetes.io/hostname": "first" },
        tolerations: [{ key: "node-role.kubernetes.io/control-plane" }],
      },
      mosquitto: { tolerations: [{ key: "node-role.kubernetes.io/edge", operator: "Exists", effect: "NoSchedule" }] },
    });
    edge.remove("/run/refused");
    edge.calls();
  });

  test("the next join undoes that one first, and a third changes nothing", async () => {
    expect((await run("join")).failures).toEqual([]);
    expect(callsOf(edge, "keadm")).toEqual([
      "keadm reset edge --force",
      `keadm join --kubeedge-version=v1.22.1 --cloudcore-ipport=${master.ip}:10000 --token=${TOKEN} ` +
        "--image-repository=docker.io/kubeedge --remote-runtime-endpoint=unix:///run/containerd/containerd.sock " +
        "--cgroupdriver=systemd --set=modules.edgeStream.enable=true " +
        `--set=Modules.Edged.NodeIP=${edge.ip} ${KUBELET}.RegisterWithTaints[0].Key=node-role.kubernetes.io/edge ` +
        `${KUBELET}.RegisterWithTaints[0].Effect=NoSchedule --edgenode-name=sensor`,
    ]);
    expect(edge.read("/etc/chandler/version")).toBe("1.22.1\n");
    expect(await run("join")).toMatchObject({ failures: [], changed: 0 });
    expect([edge, master].flatMap((host) => callsOf(host, "keadm"))).toEqual([]);
  });

  test("rejoin resets the host, and takes up its Node again, here with systemd-resolved and no taint", async () => {
    edge.write(RESOLVED, "nameserver 192.0.2.53\n");
    master.write("/run/node", "node/sensor\n");
    expect((await run("rejoin", { taint: false })).failures).toEqual([]);
    expect(callsOf(edge, "keadm")).toEqual([
      "keadm reset edge --force",
      expect.stringMatching(
        `^keadm join .*NodeIP=${edge.ip} ${KUBELET}.ResolverConfig=${RESOLVED} --edgenode-name=rejoining.invalid ` +
          "--set=Modules.Edged.HostnameOverride=sensor$",
      ),
    ]);
    expect(callsOf(master, "kubectl").at(-1)).toContain(
      "--selector=node-role.kubernetes.io/edge --field-selector=metadata.name=sensor",
    );
  });

  test("cloudcore does not move to another address", async () => {
    const { failures, changed } = await run("join", { address: network.gateway });
    const message = `cloudcore cannot leave its address: set spec.kubeEdge.address to ${master.ip}.`;
    expect([failures, changed]).toMatchObject([[{ message }], 0]);
  });

  test("upgrade moves no edge node before cloudcore, here on k3s and from a mirror", async () => {
    const upgrade = () =>
      run("upgrade", { version: "1.23.1", installer: "k3s", imageRegistry: "mirror.example.com/a" });
    master.write("/run/failing", "rollout status\n");
    master.calls();
    expect((await upgrade()).failures).toMatchObject([{ host: master.ip, task: "Wait for cloudcore" }]);
    expect(master.calls().slice(-2)).toEqual([
      `keadm upgrade cloud --kubeedge-version=v1.23.1 --kube-config=/etc/rancher/k3s/k3s.yaml --advertise-address=${master.ip} ` +
        "--image-repository=mirror.example.com/a/kubeedge --profile=/etc/chandler/cloudcore.yaml --force",
      "k3s kubectl --kubeconfig=/etc/rancher/k3s/k3s.yaml --namespace=kubeedge rollout status deployment/cloudcore --timeout=10m",
    ]);
    expect(edge.calls()).toEqual([]);
    master.remove("/run/failing");
    const config = (file) => `modules:\n  edged:\n    tailoredKubeletConfig:\n      resolvConf: ${file}\n`;
    edge.write("/etc/kubeedge/config/edgecore.yaml", config("/etc/resolv.conf"));
    expect((await upgrade()).failures).toEqual([]);
    expect(edge.read("/etc/kubeedge/config/edgecore.yaml")).toBe(config(RESOLVED));
    expect(edge.calls()).toEqual([
      "keadm upgrade edge --toVersion=v1.23.1 --image=mirror.example.com/a/kubeedge/installation-package --force",
    ]);
    expect([edge.read("/usr/local/bin/keadm"), edge.read("/etc/chandler/version")]).toEqual([
      expect.stringContaining("v1.23.1"),
      "1.23.1\n",
    ]);
    expect(await upgrade()).toMatchObject({ failures: [], changed: 0 });
  });

  test("delete needs no master, and resets the host once", async () => {
    expect((await run("delete")).failures).toEqual([]);
    expect(callsOf(edge, "keadm")).toEqual(["keadm reset edge --force"]);
    expect(["/etc/chandler", "/etc/kubeedge", "/etc/cni/net.d/10-edge.conflist"].filter(edge.has)).toEqual([]);
    expect(await run("delete")).toMatchObject({ failures: [], changed: 0 });
  });
});
