export const KUBE_VERSION = "1.34.3";
const ETCD_VERSION = "3.5.21";
const KUSTOMIZE_VERSION = "5.8.1";
export const HELM_VERSIONS = { 3: "3.19.0", 4: "4.2.0" };
/** The newest that conda-forge has, so that both ways give the same. */
const COREDNS_VERSION = "1.8.4";
const PROMETHEUS_VERSION = "2.34.0";
const COSIGN_VERSION = "3.0.4";
const CRANE_VERSION = "0.21.6";
const FLUX_VERSION = "2.8.8";
/** Of the newest LTS line, which the images run on. */
export const NODE_VERSION = "26.10.0";

/** A maker's release: a program or an archive that holds it, and the file that lists its SHA-256. */
export interface Download {
  url: string;
  checksums: string;
  /** The program's path inside the archive, if it is one. */
  member?: string;
}

export interface ProgramSpec {
  name: string;
  /** As conda takes it, such as `kustomize=5.8.1`. */
  conda: string;
  download?: Download;
}

export type ProgramName =
  | "etcd"
  | "etcdctl"
  | "kube-apiserver"
  | "kube-controller-manager"
  | "kube-scheduler"
  | "kubectl"
  | "kubelet"
  | "kubeadm"
  | "kustomize"
  | "helm"
  | "kube-proxy"
  | "coredns"
  | "prometheus"
  | "cosign"
  | "crane"
  | "flux";

const os = process.platform;
const arch = process.arch === "x64" ? "amd64" : process.arch;

export function specOf(name: ProgramName, kubeVersion: string): ProgramSpec {
  if (name === "etcd" || name === "etcdctl") {
    const release = `https://github.com/etcd-io/etcd/releases/download/v${ETCD_VERSION}`;
    const folder = `etcd-v${ETCD_VERSION}-${os}-${arch}`;
    const download = {
      url: `${release}/${folder}.tar.gz`,
      checksums: `${release}/SHA256SUMS`,
      member: `${folder}/${name}`,
    };
    return { name, conda: "etcd>=3.4", ...(os === "linux" && { download }) };
  }
  if (name === "kustomize") {
    const release = `https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv${KUSTOMIZE_VERSION}`;
    const url = `${release}/kustomize_v${KUSTOMIZE_VERSION}_${os}_${arch}.tar.gz`;
    return {
      name,
      conda: `kustomize=${KUSTOMIZE_VERSION}`,
      download: { url, checksums: `${release}/checksums.txt`, member: name },
    };
  }
  if (name === "helm") return helmSpec(HELM_VERSIONS[4]);
  if (name === "coredns") {
    const url = `https://github.com/coredns/coredns/releases/download/v${COREDNS_VERSION}/coredns_${COREDNS_VERSION}_${os}_${arch}.tgz`;
    return { name, conda: `coredns=${COREDNS_VERSION}`, download: { url, checksums: `${url}.sha256`, member: name } };
  }
  if (name === "prometheus") {
    const release = `https://github.com/prometheus/prometheus/releases/download/v${PROMETHEUS_VERSION}`;
    const folder = `prometheus-${PROMETHEUS_VERSION}.${os}-${arch}`;
    const download = {
      url: `${release}/${folder}.tar.gz`,
      checksums: `${release}/sha256sums.txt`,
      member: `${folder}/${name}`,
    };
    return { name, conda: `prometheus=${PROMETHEUS_VERSION}`, download };
  }
  if (name === "cosign") {
    const release = `https://github.com/sigstore/cosign/releases/download/v${COSIGN_VERSION}`;
    const download = { url: `${release}/cosign-${os}-${arch}`, checksums: `${release}/cosign_checksums.txt` };
    return { name, conda: `cosign=${COSIGN_VERSION}`, download };
  }
  if (name === "crane") {
    const release = `https://github.com/google/go-containerregistry/releases/download/v${CRANE_VERSION}`;
    const platform = `${os === "darwin" ? "Darwin" : "Linux"}_${arch === "amd64" ? "x86_64" : arch}`;
    const url = `${release}/go-containerregistry_${platform}.tar.gz`;
    return {
      name,
      conda: `crane=${CRANE_VERSION}`,
      download: { url, checksums: `${release}/checksums.txt`, member: name },
    };
  }
  if (name === "flux") {
    const release = `https://github.com/fluxcd/flux2/releases/download/v${FLUX_VERSION}/flux_${FLUX_VERSION}`;
    const download = { url: `${release}_${os}_${arch}.tar.gz`, checksums: `${release}_checksums.txt`, member: name };
    return { name, conda: `flux=${FLUX_VERSION}`, download };
  }
  const url = `https://dl.k8s.io/release/v${kubeVersion}/bin/${os}/${arch}/${name}`;
  const conda = `kubernetes-${name === "kubectl" ? "client" : "server"}=${kubeVersion}`;
  // Kubernetes releases its servers for Linux only.
  return {
    name,
    conda,
    ...((os === "linux" || name === "kubectl") && { download: { url, checksums: `${url}.sha256` } }),
  };
}

export function helmSpec(version: string): ProgramSpec {
  const url = `https://get.helm.sh/helm-v${version}-${os}-${arch}.tar.gz`;
  const download = { url, checksums: `${url}.sha256sum`, member: `${os}-${arch}/helm` };
  return { name: "helm", conda: `kubernetes-helm=${version}`, download };
}

export function nodeSpec(): ProgramSpec {
  const release = `https://nodejs.org/dist/v${NODE_VERSION}`;
  const folder = `node-v${NODE_VERSION}-${os}-${process.arch}`;
  const download = {
    url: `${release}/${folder}.tar.gz`,
    checksums: `${release}/SHASUMS256.txt`,
    member: `${folder}/bin/node`,
  };
  return { name: "node", conda: `nodejs=${NODE_VERSION}`, download };
}
