// The first two are reserved for examples. All exist only in the run's own network namespace.
export const HOST_ADDRESS = "192.0.2.1";
export const NODE_ADDRESS = "192.0.2.2";
export const POD_RANGE = "10.244.0.0/16";
/** The tenth address of the control plane's Service range, which `CoreDNS` must work out by itself. */
export const DNS_ADDRESS = "10.96.0.10";
