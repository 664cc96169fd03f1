export {
  FIELD_MANAGER,
  KubeClient,
  nameSelector,
  type Client,
  type JsonPatch,
  type Selection,
  type WriteOptions,
} from "./client.ts";
export { asUser, keepAlive, type Connection, type Write } from "./connection.ts";
export { ApiError, hasCode, ignoring, isKindMissing } from "./errors.ts";
export { Informer, type InformerOptions } from "./runtime/informer.ts";
export { InlineKubeconfigError, connectInline, readInline } from "./kubeconfig/inline.ts";
export { connect } from "./kubeconfig/connect.ts";
export { withoutCertificate } from "./network/agent.ts";
export { proxiedAgent, proxiedFetch } from "./network/outbound.ts";
export { Lease } from "./runtime/lease.ts";

export { LONGEST_DELAY_MS, WorkQueue, type WorkResult } from "./runtime/queue.ts";
export { pause, within } from "./timing.ts";
export { createWebhookServer, type Reviewer } from "./runtime/webhook-server.ts";
