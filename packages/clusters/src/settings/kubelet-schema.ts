// The fields of KubeletConfiguration that a cluster may set. Those by which a kubelet finds its cluster, its runtime
// and its static pods, or is reached and trusted, are left out, and so are refused as unknown.
import type { Schema } from "@chandler/declarative";
import { DURATION_PATTERN } from "@chandler/declarative/kit";

const text = { type: "string", maxLength: 500 } as const;
const count = { type: "integer", minimum: 0 } as const;
const flag = { type: "boolean" } as const;
const duration = { type: "string", pattern: DURATION_PATTERN, maxLength: 20 } as const;
const texts = { type: "object", additionalProperties: text } as const;
const free = { type: "object", "x-kubernetes-preserve-unknown-fields": true } as const;

function fields(schema: Schema, names: string): Record<string, Schema> {
  const described = { ...schema, description: "As in KubeletConfiguration." };
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, described]));
}
const choice = (name: string, ...values: string[]): Record<string, Schema> =>
  fields({ type: "string", enum: values }, name);

const properties = {
  ...fields(
    flag,
    `cgroupsPerQOS cpuCFSQuota enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler
    enableDebuggingHandlers enableProfilingHandler enableSystemLogHandler enableSystemLogQuery failCgroupV1 failSwapOn
    kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains mergeDefaultEvictionSettings
    protectKernelDefaults seccompDefault serializeImagePulls serverTLSBootstrap singleProcessOOMKill`,
  ),
  ...fields(
    count,
    `containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS kubeAPIBurst kubeAPIQPS maxOpenFiles
    maxParallelImagePulls maxPods nodeLeaseDurationSeconds podsPerCore readOnlyPort registryBurst registryPullQPS`,
  ),
  ...fields({ type: "integer" }, "evictionMaxPodGracePeriod nodeStatusMaxImages oomScoreAdj podPidsLimit"),
  ...fields({ ...count, maximum: 100 }, "imageGCHighThresholdPercent imageGCLowThresholdPercent"),
  ...fields({ type: "number", minimum: 0, maximum: 1 }, "memoryThrottlingFactor"),
  ...fields(
    duration,
    `containerLogMonitorInterval cpuCFSQuotaPeriod cpuManagerReconcilePeriod evictionPressureTransitionPeriod
    fileCheckFrequency imageMaximumGCAge imageMinimumGCAge nodeStatusReportFrequency nodeStatusUpdateFrequency
    runtimeRequestTimeout shutdownGracePeriod shutdownGracePeriodCriticalPods streamingConnectionIdleTimeout
    syncFrequency volumeStatsAggPeriod`,
  ),
  ...fields(
    text,
    `cgroupRoot containerLogMaxSize imagePullCredentialsVerificationPolicy kubeReservedCgroup kubeletCgroups podLogsDir
    reservedSystemCPUs resolvConf systemCgroups systemReservedCgroup tlsMinVersion volumePluginDir`,
  ),
  ...fields(
    { type: "array", items: text },
    "allowedUnsafeSysctls enforceNodeAllocatable preloadedImagesVerificationAllowlist tlsCipherSuites",
  ),
  ...fields(
    texts,
    `cpuManagerPolicyOptions evictionHard evictionMinimumReclaim evictionSoft evictionSoftGracePeriod kubeReserved
    qosReserved systemReserved topologyManagerPolicyOptions`,
  ),
  ...fields({ type: "object", additionalProperties: flag }, "featureGates"),
  ...fields(free, "crashLoopBackOff logging memorySwap tracing userNamespaces"),
  ...fields({ type: "array", items: free }, "reservedMemory shutdownGracePeriodByPodPriority"),
  ...choice("configMapAndSecretChangeDetectionStrategy", "Get", "Cache", "Watch"),
  ...choice("cpuManagerPolicy", "none", "static"),
  ...choice("hairpinMode", "promiscuous-bridge", "hairpin-veth", "none"),
  ...choice("memoryManagerPolicy", "None", "Static"),
  ...choice("topologyManagerPolicy", "none", "best-effort", "restricted", "single-numa-node"),
  ...choice("topologyManagerScope", "container", "pod"),
};

export const kubeletSchema = {
  type: "object",
  description: "Fields of KubeletConfiguration, for every master and node.",
  properties,
} as const;

/** The minor version that brought each newer field. An older kubelet would ignore it. */
export const KUBELET_FIELD_SINCE = {
  crashLoopBackOff: 32,
  singleProcessOOMKill: 32,
  imagePullCredentialsVerificationPolicy: 33,
  mergeDefaultEvictionSettings: 33,
  preloadedImagesVerificationAllowlist: 33,
  userNamespaces: 33,
};

export const KUBELET_KIND = { apiVersion: "kubelet.config.k8s.io/v1beta1", kind: "KubeletConfiguration" };
