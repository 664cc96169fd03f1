// Real Ansible, sshd, etcd and certificates. kubeadm, kubectl, k3s and systemd are stand-ins.
import { X509Certificate, createHash } from "node:crypto";
import { eventually } from "@chandler/testkit";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { signedFiles } from "../../packages/clusters/src/providers/machines/care/renewal.ts";
import { etcdMemberFiles } from "../../packages/clusters/src/providers/machines/installers/etcd.ts";
import { LONG } from "../support/cli.ts";
import { canMakeHosts, startNetwork } from "../support/hosts.ts";
import { as, requestFor, runRequest } from "../support/jobs.ts";
import { newAuthorities, siteOf } from "../support/sites.ts";
import { actions, standIn } from "../support/stand-ins.ts";
import { DAY_MS, ETCD, installEtcd, markedHost, pairFor } from "../support/tended-hosts.ts";
import { serverCommand, spawnOn, stopOn, writePair } from "../support/tended-hosts.ts";

const FOLDER = "/var/backups/chandler/demo-1";
const nameOf = (day) => `2030010${day}T000000Z`;
const secondsOf = (pem) => String(Date.parse(new X509Certificate(pem).validTo) / 1000);

(LONG && canMakeHosts() ? describe : describe.skip)("the playbooks for certificates and snapshots", () => {
  let network, cas;
  beforeAll(async () => {
    [network, cas] = await Promise.all([startNetwork(), newAuthorities()]);
  });
  afterAll(() => network?.stop());

  const run = (operation, targets, vars) =>
    runRequest(requestFor(network, operation, [`${operation}.yml`], targets, { vars }));
  const renew = (host, vars) =>
    run("renew", [host], { valid_until: Math.ceil((Date.now() + 31 * DAY_MS) / 1000), await_health: true, ...vars });
  const snapshot = (hosts, day, vars) =>
    run("snapshot", hosts, { snapshot_folder: FOLDER, snapshot_name: nameOf(day), snapshot_keep: 2, ...vars });
  const stored = (host) => host.run(`ls ${FOLDER}/${host.ip}`);
  const did = (host) => actions(host.calls());

  test.concurrent("a separate etcd comes back from expired certificates, and then from a snapshot", async () => {
    const hosts = await Promise.all([1, 2].map(() => markedHost(network)));
    const [first, second] = hosts;
    const site = siteOf(cas, { etcdList: hosts.map(({ ip }) => ({ ip })) });
    const start = (host) => spawnOn(host, "etcd", `${ETCD}/etcd --config-file=/etc/chandler/etcd/config.yaml`);
    const login = "--cacert=ca.crt --cert=tls.crt --key=tls.key";
    const etcdctl = (host, args) =>
      host.run(`cd /etc/chandler/etcd && ${ETCD}/etcdctl --endpoints=https://${host.ip}:2379 ${login} ${args}`);
    const members = [];
    let restorer;
    for (const host of hosts) {
      restorer = await installEtcd(host);
      for (const { path, content } of await etcdMemberFiles(site, host.ip)) host.write(path, content);
      writePair(host, "/etc/chandler/etcd/tls", await pairFor(host, cas, -1, "etcd-ca"));
      await host.run("mkdir /var/cache/chandler");
      await start(host);
      const files = await signedFiles(site, { ip: host.ip, role: "etcd" }, "kubeadm");
      members.push(as(host, { role: "etcd", installer: "", is_etcd: true, files }));
    }
    const vars = { separate_etcd: true };
    await eventually(() => /expired|bad certificate/.test(first.read("/run/etcd.log")));
    expect((await renew(members[0], { ...vars, await_health: false })).failures).toEqual([]);
    const { failures, results } = await renew(members[1], vars);
    expect([failures, results[second.ip].expires]).toEqual([[], secondsOf(second.read("/etc/chandler/etcd/tls.crt"))]);
    expect(hosts.map((host) => host.read("/run/starts"))).toEqual(["etcd\n", "etcd\n"]);

    await eventually(() => etcdctl(first, "put color red"));
    for (const name of [`${nameOf(1)}.db`, `${nameOf(2)}.db`, "mine.db"])
      first.write(`${FOLDER}/${first.ip}/${name}`, "");
    expect(await snapshot(members, 3, vars)).toMatchObject({
      failures: [],
      results: {
        [first.ip]: { snapshots: `${nameOf(3)} ${nameOf(2)}`, same_disk: "true", folder: FOLDER },
        [second.ip]: { snapshots: nameOf(3) },
      },
    });
    const file = (host) => `${FOLDER}/${host.ip}/${nameOf(3)}.db`;
    expect(await second.run(`stat -c %a ${file(second)} ${FOLDER}`)).toBe("600\n700");
    await etcdctl(first, "put color blue");

    await stopOn(second, "etcd");
    expect((await snapshot([members[0]], 4, vars)).failures).toMatchObject([
      { task: "Check that the member has a quorum" },
    ]);
    expect(await stored(first)).toBe(`${nameOf(2)}.db\n${nameOf(3)}.db\nmine.db`);

    // The steps of the manual, with one member's file for all.
    await stopOn(first, "etcd");
    const bytes = Buffer.from(await second.run(`base64 ${file(second)}`), "base64");
    const cluster = hosts.map(({ ip }) => `${ip}=https://${ip}:2380`).join();
    const bump = restorer.endsWith("etcdutl") ? "--bump-revision 1000000000 --mark-compacted" : "";
    for (const host of hosts) {
      host.write("/root/snapshot.db", bytes);
      await host.run(`set -e; D=/var/lib/chandler-etcd
        ${restorer} snapshot restore /root/snapshot.db --data-dir $D/restored --name ${host.ip} ${bump} \
          --initial-cluster ${cluster} --initial-advertise-peer-urls https://${host.ip}:2380 \
          --initial-cluster-token restore-1
        mv $D/member $D/member.old; mv $D/restored/member $D/member`);
      await start(host);
    }
    expect(await eventually(() => etcdctl(first, "get color --print-value-only"))).toBe("red");
    await etcdctl(second, "put color green");
  });

  test.concurrent("a kubeadm master is due until its programs have restarted, and saves its stacked etcd", async () => {
    const [host, PKI] = [await markedHost(network), "/etc/kubernetes/pki"];
    const kubeconfig = ({ cert }) => `users:\n- user:\n    client-certificate-data: ${btoa(cert)}\n`;
    /** Returns when the first of them ends. */
    async function writeCertificates(root, days) {
      writePair(host, `${root}${PKI}/apiserver`, await pairFor(host, cas, days + 1));
      for (const name of ["server", "healthcheck-client"])
        writePair(host, `${root}${PKI}/etcd/${name}`, await pairFor(host, cas, days + 1, "etcd-ca"));
      const scheduler = await pairFor(host, cas, days);
      host.write(`${root}/etc/kubernetes/scheduler.conf`, kubeconfig(scheduler));
      return String(scheduler.end);
    }
    const [oldEnd, newEnd] = [await writeCertificates("", -3), await writeCertificates("/run/new", 300)];
    host.write(`${PKI}/ca.crt`, cas["ca.crt"]);
    host.write(`${PKI}/etcd/ca.crt`, cas["etcd-ca.crt"]);
    host.write("/etc/kubernetes/kubelet.conf", "client-certificate: /var/lib/kubelet/pki/kubelet-client-current.pem");
    host.write("/var/lib/kubelet/pki/kubelet-client-old.pem", (await pairFor(host, cas, -1)).cert);
    await host.run("cd /var/lib/kubelet/pki && ln -s kubelet-client-old.pem kubelet-client-current.pem");
    host.write("/etc/systemd/system/kubelet.service", "");
    host.write("/run/units/kubelet.active", "");
    host.write("/usr/local/bin/kubeadm", standIn("cp -r /run/new/etc /"), 0o755);
    const exec = `while [ $# -gt 0 ] && [ "$1" != -- ]; do shift; done; [ $# = 0 ] || { shift; PATH=${ETCD} exec "$@"; }`;
    host.write("/usr/local/bin/kubectl", standIn(exec), 0o755);

    await installEtcd(host);
    const [url, peer] = [`https://${host.ip}:2379`, `http://${host.ip}:2380`];
    const etcd = `${ETCD}/etcd --data-dir=/var/lib/etcd --listen-client-urls=${url} --advertise-client-urls=${url} \
      --listen-peer-urls=${peer} --initial-advertise-peer-urls=${peer} --initial-cluster=default=${peer} \
      --cert-file=${PKI}/etcd/server.crt --key-file=${PKI}/etcd/server.key \
      --client-cert-auth --trusted-ca-file=${PKI}/etcd/ca.crt`;
    const pods = { etcd };
    const ports = { "kube-apiserver": 6443, "kube-controller-manager": 10257, "kube-scheduler": 10259 };
    for (const [name, port] of Object.entries(ports))
      pods[name] = serverCommand(name, port === 6443 ? host.ip : "127.0.0.1", port, `${PKI}/apiserver`);
    for (const [name, command] of Object.entries(pods)) await spawnOn(host, name, command, { again: true });
    writePair(host, "/run/tenant", await pairFor(host, cas, 1));
    await spawnOn(host, "tenant", serverCommand("kube-apiserver", host.ip, 7443, "/run/tenant"), { again: true });
    await eventually(() => host.read("/run/starts").includes("tenant"));
    host.remove("/run/starts");

    const files = await signedFiles(siteOf(cas), { ip: host.ip, role: "master", node: host.name }, "kubeadm");
    const master = as(host, { role: "master", files });
    host.write("/run/failing", "^systemctl restart\n");
    expect((await renew(master)).failures).toMatchObject([{ task: "Restart the kubelet" }]);
    host.remove("/run/failing");
    const [dead, before] = [{ ip: await network.addAddress() }, await host.changes()];
    const read = await run("inspect", [master, dead]);
    expect(read.results).toEqual({ [host.ip]: { expires: oldEnd, authority_expires: secondsOf(cas["ca.crt"]) } });
    expect([read.failures, await host.changes()]).toMatchObject([[{ host: dead.ip }], before]);

    host.calls();
    expect(await renew(master)).toMatchObject({ failures: [], results: { [host.ip]: { expires: newEnd } } });
    expect(did(host)).toEqual([
      "kubeadm certs renew all",
      "systemctl restart kubelet",
      expect.stringMatching(`--server=https://${host.ip}:6443 .* --raw=/readyz$`),
    ]);
    expect(host.read("/run/starts").trim().split("\n")).toEqual(Object.keys(pods));
    const kubelet = new X509Certificate(await host.run("cat /var/lib/kubelet/pki/kubelet-client-current.pem"));
    expect(kubelet.subject).toBe(`O=system:nodes\nCN=system:node:${host.name}`);
    expect([await renew(master), did(host)]).toMatchObject([{ failures: [], changed: 0 }, []]);

    const taken = await snapshot([master], 1, { snapshot_folder: "/run/share" });
    expect(taken).toMatchObject({ failures: [], results: { [host.ip]: { snapshots: nameOf(1), same_disk: "false" } } });
    expect(await host.run("ls /var/lib/etcd")).toBe("member");
  });

  test.concurrent("k3s is checked by what it serves and saves, and not by its exit status", async () => {
    const [host, DATA] = [await markedHost(network), "/var/lib/rancher/k3s"];
    const server = as(host, { role: "master", installer: "k3s" });
    const [old, fresh] = [await pairFor(host, cas, 10), await pairFor(host, cas, 365)];
    const [PAIR, SAVED] = [`${DATA}/server/tls/serving-kube-apiserver`, `${DATA}/server/db/snapshots`];
    writePair(host, PAIR, old);
    // As in k3s, the CA follows in the same file.
    writePair(host, `/run/new${PAIR}`, { ...fresh, cert: fresh.cert + cas["ca.crt"] });
    host.write(`${DATA}/server/tls/server-ca.nochain.crt`, cas["ca.crt"]);
    host.write(`${SAVED}/etcd-snapshot-own`, "");
    host.write("/etc/systemd/system/k3s.service", "");
    host.write("/run/units/k3s.active", "");
    const program = `case $1 in
      certificate) cp -r /run/new/var / ;;
      etcd-snapshot) [ ! -e /run/snapshot ] || cp /run/snapshot "${SAVED}/\${3#--name=}-node-1" ;;
    esac`;
    host.write("/usr/local/bin/k3s", standIn(program), 0o755);
    const serve = (port, pair) => spawnOn(host, `k3s-${port}`, serverCommand("k3s", host.ip, port, pair));
    await serve(6443, PAIR);
    await serve(10250, `/run/new${PAIR}`);

    expect((await renew(server, { reach_timeout: 1 })).failures).toMatchObject([
      { message: "what port 6443 serves is still due for renewal." },
    ]);
    expect(did(host).slice(0, 3)).toEqual(["systemctl stop k3s", "k3s certificate rotate", "systemctl start k3s"]);
    await stopOn(host, "k3s-6443");
    await serve(6443, PAIR);
    expect(await renew(server)).toMatchObject({ failures: [], results: { [host.ip]: { expires: String(fresh.end) } } });

    for (const day of [1, 2]) host.write(`${FOLDER}/${host.ip}/${nameOf(day)}.db`, "");
    const whole = Buffer.concat([Buffer.from("data"), createHash("sha256").update("data").digest()]);
    expect((await snapshot([server], 3)).failures).toMatchObject([{ task: "Check that there is a new snapshot" }]);
    host.write("/run/snapshot", whole.subarray(1));
    expect((await snapshot([server], 3)).failures).toMatchObject([{ message: expect.stringContaining("checksum") }]);
    expect(await stored(host)).toBe(`${nameOf(1)}.db\n${nameOf(2)}.db`);
    host.write("/run/snapshot", whole);
    expect((await snapshot([server], 3)).failures).toEqual([]);
    expect(await stored(host)).toBe(`${nameOf(2)}.db\n${nameOf(3)}.db`);
    expect(await host.run(`ls ${SAVED}`)).toBe("etcd-snapshot-own");
  });
});
