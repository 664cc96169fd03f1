// What chandler knows of the API server's arguments.

/** Where the API server finds `apiServer.files`, with every provider. */
export const FILES_FOLDER = "/etc/chandler/apiserver";
/** The one folder in which it can write. */
export const LOG_FOLDER = "/var/log/apiserver";

/** Nodes, probes or chandler itself depend on these. */
export const MANAGED_ARGUMENTS = `advertise-address anonymous-auth authorization-config authorization-mode
  bind-address cert-dir client-ca-file egress-selector-config-file enable-bootstrap-token-auth
  endpoint-reconciler-type etcd-cafile etcd-certfile etcd-keyfile etcd-prefix etcd-servers kubelet-client-certificate
  kubelet-client-key proxy-client-cert-file proxy-client-key-file requestheader-allowed-names
  requestheader-client-ca-file requestheader-extra-headers-prefix requestheader-group-headers
  requestheader-username-headers secure-port service-account-issuer service-account-key-file
  service-account-signing-endpoint service-account-signing-key-file service-cluster-ip-range storage-backend
  tls-cert-file tls-private-key-file`.split(/\s+/);

/** Each names one file to read. */
export const FILE_ARGUMENTS = `admission-control-config-file audit-policy-file audit-webhook-config-file
  authentication-config authentication-token-webhook-config-file encryption-provider-config
  kubelet-certificate-authority oidc-ca-file peer-ca-file token-auth-file tracing-config-file`.split(/\s+/);

export interface Argument {
  name: string;
  value: string;
}

/** A given argument replaces the provider's own of that name, so NodeRestriction is put back among the plugins. */
export function argumentsOf({ extraArgs = [] }: { extraArgs?: Argument[] } = {}): Argument[] {
  return extraArgs.map(({ name, value }) => {
    if (name !== "enable-admission-plugins") return { name, value };
    return { name, value: [...new Set(["NodeRestriction", ...value.split(",").filter(Boolean)])].join() };
  });
}

/** For a pod's command, in which a kubelet would expand `$(NAME)` and `$$`. */
export function podArgumentsOf(apiServer?: { extraArgs?: Argument[] }): Argument[] {
  return argumentsOf(apiServer).map(({ name, value }) => ({ name, value: value.replaceAll("$", () => "$$") }));
}

export const writesLog = (apiServer?: { extraArgs?: Argument[] }): boolean =>
  argumentsOf(apiServer).some(({ value }) => value.startsWith(`${LOG_FOLDER}/`));
