export { firstToExpire, type Validity } from "./helm/generated/expiry.ts";
export { asHashed, withoutGenerated } from "./helm/generated/fields.ts";
export { holdsGeneratedData } from "./helm/generated/lasting.ts";
export { settle, type Earlier } from "./helm/generated/settle.ts";
export { isChart, sensitiveValues } from "./helm/run.ts";
export type { ChartObject, ChartRender, ClusterView, HelmRelease } from "./helm/types.ts";
export type { Lookup, ServedResource } from "./helm/types.ts";
export { upgradedView } from "./helm/upgraded-view.ts";
export { podTemplateOf } from "./kinds.ts";
export { runKustomize } from "./kustomize/run.ts";
export { OutsideReference, kustomizationIn } from "./package/kustomization.ts";
export type { Placeholders } from "./package/load.ts";
export {
  SETTINGS_FILE,
  healthChecksSchema,
  readSettings,
  settingsSchema,
  type HealthRule,
} from "./package/settings.ts";
export { checkFilled } from "./package/unfilled.ts";
export { configHashes } from "./patches/config-hash.ts";
export { addCopy, edit, isTarget, matchesNothing, omit, postpone, set, targetSchema } from "./patches/draft.ts";
export type { Draft, Patch, Target } from "./patches/draft.ts";
export { formatImage, imageRegistry, images, parseImage, type Image, type ImageOverride } from "./patches/images.ts";
export { mirrored } from "./patches/images.ts";
export { listImages, type ImageList } from "./patches/list-images.ts";
export { apiServerEndpoint, editPods, nodeSelector, tolerateControlPlane } from "./patches/pods.ts";
export { setField } from "./patches/set-field.ts";
export { unreachedImages } from "./patches/unreached-images.ts";
export type { Container, PodSpec, PodTemplate } from "./pod.ts";
export { NAMESPACE_KINDS, checkPolicy, isWithinNamespace, needsClusterReach, type Reach } from "./policy.ts";
export { REMOVALS_KNOWN_TO, removalOf } from "./removed-apis.ts";
export { Renderer } from "./renderer.ts";
export type { Rendered, RenderedHook, RenderedObject } from "./request.ts";
export { resize } from "./resize.ts";
export { descriptionOf, listParameters, type Parameter } from "./values/list.ts";
export { ASSUMED_VERSION } from "./helm/built-in-apis.ts";
