// What the playbooks of kubeadm and etcd download, as programs that record their calls.
import { ARCH, archiveOf, sha256 } from "./mirror.ts";
import { standIn } from "./stand-ins.ts";

/** It leaves what the real one would, and like it refuses to join twice, or without its programs and a sound runtime. */
const kubeadm = `
case $1 in init | join) ;; *) exit 0 ;; esac
[ -e /etc/chandler/kubeadm.yaml ] && command -v kubelet || exit 1
for program in conntrack ip iptables mount nsenter losetup cp; do command -v $program || exit 1; done
[ -d /etc/cni/net.d ] || { echo "containerd has lost its folder of networks" >&2; exit 1; }
[ $1 = join -a -e /etc/kubernetes/kubelet.conf ] && exit 1
mkdir -p /etc/kubernetes/manifests
touch /etc/kubernetes/kubelet.conf /etc/kubernetes/manifests/kube-apiserver.yaml /run/units/kubelet.active
date +%s%N >/run/began; sleep 0.3; date +%s%N >/run/ended
[ ! -e /run/half-way ] || { rm /run/half-way; echo "error execution phase wait" >&2; exit 1; }`;
const kubectl = 'case "$*" in *"member list") cat /run/members; esac';

export const programAt = (version, name) => `dl.k8s.io/release/v${version}/bin/linux/${ARCH}/${name}`;

export function publishKubeadm({ files: served }) {
  for (const version of ["1.33.4", "1.34.3"]) {
    for (const [name, script] of Object.entries({ kubeadm, kubectl, kubelet: "" })) {
      const program = standIn(`# ${version}\n${script}`);
      served.set(programAt(version, name), program).set(`${programAt(version, name)}.sha256`, sha256(program));
    }
  }
  const [release, build] = ["github.com/etcd-io/etcd/releases/download/v3.5.25", `etcd-v3.5.25-linux-${ARCH}`];
  const archive = archiveOf({ [`${build}/etcd`]: standIn(), [`${build}/etcdctl`]: standIn() });
  served.set(`${release}/${build}.tar.gz`, archive);
  served.set(`${release}/SHA256SUMS`, `${sha256("")}  etcd-other.zip\n${sha256(archive)}  ${build}.tar.gz\n`);
}
