// Helpers for larger kinds. `chandler-operator/kit` is this file, so nothing here may be removed or changed.
export { cidrsOverlap, decodeText, isCidr, readDocument, validate, writeYaml, type Document } from "@chandler/input";
export { describeRef, errorAt, hashOf, isRecord, listAt, messageOf, refOf, textAt, type Path } from "@chandler/object";
export { fieldError, formatPath, quotePath } from "@chandler/object";
export { ApiError, hasCode, ignoring, proxiedAgent, proxiedFetch, within } from "@chandler/kube";
export type { KeyPair, Subject } from "@chandler/kube/certificates";
export {
  addCopy,
  formatImage,
  parseImage,
  podTemplateOf,
  postpone,
  type Image,
  type PodTemplate,
} from "@chandler/render";
export { renewCertificate, type CertificateRequest } from "./steps/certificates.ts";
export { DURATION_PATTERN, parseDuration } from "./kind/duration.ts";
export { addonResource } from "./resource/read.ts";
export { RETRY_ANNOTATION } from "./resource/request.ts";
export { keyOf } from "./resource/resource.ts";
export { DNS_LABEL_PATTERN, DNS_NAME_PATTERN } from "./kind/patterns.ts";
export { writeKubeconfig, type KubeconfigUser } from "./targets/kubeconfig.ts";
export { about, amountOf, healthOf, lastOwnerOf, ownerOf, wasScaledByProgram, type Health } from "@chandler/apply";
export { endpointOf, urlOf } from "./targets/cluster-facts.ts";
export { asProblem } from "./status/as-problem.ts";

export { askedSince, requestOf, type UserRequest } from "./resource/request.ts";
