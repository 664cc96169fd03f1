// Each API server has a tunnel server in its pod, and reaches it by a socket. It is a patch, so it suits every version
// of the package.
import { edit, setField, type Patch } from "@chandler/declarative";
import { listAt, writeYaml } from "@chandler/declarative/kit";
import type { Settings } from "../spec.ts";
import { AGENT, PORTS, SERVER_USER, type Tunnel } from "./spec.ts";

const POD = "spec.template.spec";
const SOCKET = { name: "konnectivity-socket", mountPath: "/konnectivity" };
const EGRESS = { name: "egress", mountPath: "/egress", readOnly: true };
const PKI = { name: "konnectivity-pki", mountPath: "/pki", readOnly: true };
const UDS_NAME = `${SOCKET.mountPath}/socket`;

/** Holds the file, so that it comes and goes with the pods that need it. */
const EGRESS_ANNOTATION = "addons.x-k8s.io/egress";
const EGRESS_CONFIGURATION = {
  apiVersion: "apiserver.k8s.io/v1beta1",
  kind: "EgressSelectorConfiguration",
  egressSelections: [
    { name: "cluster", connection: { proxyProtocol: "GRPC", transport: { uds: { udsName: UDS_NAME } } } },
  ],
};

export function tunnelPatches(cluster: string, { konnectivity: tunnel, serviceType }: Settings): Patch[] {
  if (!tunnel) return [];
  const { port } = tunnel;
  return [
    edit({ kind: "Service", name: "apiserver" }, (service) => {
      const nodePort = serviceType === "NodePort" && { nodePort: port };
      // By number, since older clusters do not find a sidecar's port by its name.
      append(service, "spec.ports", { name: "konnectivity", port, targetPort: PORTS.agent, ...nodePort });
    }),
    edit({ kind: "Deployment", name: "apiserver" }, (object) => {
      setField(object, `spec.template.metadata.annotations[${EGRESS_ANNOTATION}]`, writeYaml(EGRESS_CONFIGURATION));
      append(object, `${POD}.containers[0].command`, `--egress-selector-config-file=${EGRESS.mountPath}/egress.yaml`);
      append(object, `${POD}.containers[0].volumeMounts`, SOCKET, EGRESS);
      append(object, `${POD}.initContainers`, sidecar(tunnel));
      append(object, `${POD}.volumes`, ...volumes(cluster));
    }),
  ];
}

function append(object: object, path: string, ...items: unknown[]): void {
  setField(object, path, [...listAt(object, path), ...structuredClone(items)]);
}

/**
 * It needs no count of servers, since the agents never stop looking for more. It has no readiness probe, since it is
 * ready only with an agent, and agents reach only pods that are ready.
 */
function sidecar({ version }: Tunnel): object {
  return {
    name: "konnectivity",
    image: `registry.k8s.io/kas-network-proxy/proxy-server:v${version.split("+")[0]}`,
    // As a sidecar, it outlasts the API server, which goes on serving for a while after its signal.
    restartPolicy: "Always",
    command: [
      "/proxy-server",
      "--mode=grpc",
      `--uds-name=${UDS_NAME}`,
      "--server-port=0",
      ...Object.entries(PORTS).map(([name, port]) => `--${name}-port=${port}`),
      `--cluster-cert=${PKI.mountPath}/apiserver.crt`,
      `--cluster-key=${PKI.mountPath}/apiserver.key`,
      `--kubeconfig=${PKI.mountPath}/konnectivity.conf`,
      // Each connection attempt of an agent costs a TokenReview.
      "--kubeconfig-qps=200",
      "--kubeconfig-burst=400",
      `--agent-namespace=${AGENT.namespace}`,
      `--agent-service-account=${AGENT.name}`,
      `--authentication-audience=${SERVER_USER}`,
      // A kubelet is reached through its own node's agent, and all else through any.
      "--proxy-strategies=destHost,default",
      // By default, a dead node's agent would be given calls for an hour.
      "--keepalive-time=15s",
    ],
    ports: [{ name: "konnectivity", containerPort: PORTS.agent }],
    livenessProbe: { httpGet: { path: "/healthz", port: PORTS.health }, timeoutSeconds: 15 },
    resources: { requests: { cpu: "25m", memory: "64Mi" } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } },
    volumeMounts: [SOCKET, PKI],
  };
}

function volumes(cluster: string): object[] {
  const items = ["apiserver.crt", "apiserver.key", "konnectivity.conf"].map((key) => ({ key, path: key }));
  const fieldRef = { fieldPath: `metadata.annotations['${EGRESS_ANNOTATION}']` };
  return [
    { name: SOCKET.name, emptyDir: {} },
    { name: EGRESS.name, downwardAPI: { items: [{ path: "egress.yaml", fieldRef }] } },
    {
      name: PKI.name,
      projected: { defaultMode: 0o440, sources: [{ secret: { name: `${cluster}-certificates`, items } }] },
    },
  ];
}
