// In a render without a cluster, `found` is empty: the Secrets have no data, and the package's placeholders stay.
import { omit, set, type Patch, type RenderContext } from "@chandler/declarative";
import { componentsOf, featuresOf, infoSecret, type Features } from "./broker/info.ts";
import type { Found } from "./found.ts";
import { imagePatches } from "./images.ts";
import { BROKER_INFO, BROKER_KEY, BROKER_NAMESPACE, LIGHTHOUSE, MEMBER_KEY, MEMBER_TOKEN, TUNNELS } from "./names.ts";
import { brokerIn, ledgerIn } from "./names.ts";
import { brokerConfigOf, isBroker, type JoinConfig, type Spec } from "./schema.ts";

type Rendering = RenderContext<Spec, Found>;

const PART = "addons.x-k8s.io/submariner-part";

export function patches(context: Rendering): (Patch | false)[] {
  const { spec, found } = context;
  return [
    ...(found.foreign ?? []).flatMap((name) =>
      ["CustomResourceDefinition", "Namespace"].map((kind) => omit({ kind, name })),
    ),
    ...(isBroker(spec) ? brokerPatches(context) : [omitPart("broker")]),
    ...(spec.joinConfig && found.membership !== false ? memberPatches(context, spec.joinConfig) : [omitPart("member")]),
  ];
}

function omitPart(part: string): Patch {
  return (drafts) => {
    for (const draft of drafts) if (draft.origin.metadata.annotations?.[PART] === part) draft.omitted = true;
  };
}

function brokerPatches({ spec, namespace, found: { psk, published } }: Rendering): (Patch | false)[] {
  const config = brokerConfigOf(spec);
  const { globalnetEnable, globalnetCIDRRange, defaultGlobalnetClusterSize, defaultCustomDomains } = config;
  const info = { kind: "Secret", name: BROKER_INFO };
  return [
    set(brokerIn(BROKER_NAMESPACE), {
      spec: {
        components: [...componentsOf(featuresOf(config)), ...(globalnetEnable ? ["globalnet"] : [])],
        globalnetEnabled: globalnetEnable,
        ...{ globalnetCIDRRange, defaultGlobalnetClusterSize, defaultCustomDomains },
      },
    }),
    globalnetEnable &&
      set(ledgerIn(BROKER_NAMESPACE), {
        data: {
          globalnetEnabled: "true",
          globalnetCidrRange: JSON.stringify(globalnetCIDRRange),
          globalnetClusterSize: String(defaultGlobalnetClusterSize),
        },
      }),
    set({ kind: "Secret", name: BROKER_KEY }, { "data.psk": psk }),
    psk && !published ? omit(info) : set(info, { data: published && infoSecret(published, namespace).data }),
  ];
}

function memberPatches({ spec, found }: Rendering, config: JoinConfig): (Patch | false)[] {
  const membership = found.membership || undefined;
  const features: Features = membership ?? featuresOf(brokerConfigOf(spec));
  const object = features.connectivity ? TUNNELS : LIGHTHOUSE;
  const domains = config.customDomains ?? features.customDomains;
  const [configMapName, namespace = "kube-system"] =
    (config.corednsCustomConfigMap ?? found.dnsConfigMap)?.split("/").reverse() ?? [];
  const psk = membership?.broker.psk;
  return [
    omit(features.connectivity ? LIGHTHOUSE : TUNNELS),
    set(MEMBER_TOKEN, { data: membership?.account }),
    features.connectivity ? set(MEMBER_KEY, { "data.psk": psk }) : omit(MEMBER_KEY),
    ...imagePatches(config, spec.imageRegistry, object),
    set(object, {
      "spec.clusterID": membership?.clusterID ?? config.clusterID,
      "spec.brokerK8sApiServer": membership?.broker.url.replace("https://", ""),
      "spec.brokerK8sRemoteNamespace": membership?.broker.namespace,
      "spec.debug": config.submarinerDebug,
      "spec.customDomains": domains.length > 0 ? domains : undefined,
      "spec.coreDNSCustomConfig": configMapName && { configMapName, namespace },
    }),
    features.connectivity &&
      set(TUNNELS, {
        "spec.clusterCIDR": (membership ?? config).clusterCIDR,
        "spec.serviceCIDR": (membership ?? config).serviceCIDR,
        "spec.globalCIDR": membership ? membership.globalCIDR : config.globalnetCIDR,
        "spec.serviceDiscoveryEnabled": features.serviceDiscovery,
        "spec.cableDriver": config.cableDriver,
        // WireGuard does not read the Secret.
        "spec.ceIPSecPSK": config.cableDriver === "wireguard" ? psk : undefined,
        "spec.ceIPSecNATTPort": config.nattPort,
        "spec.ceIPSecIKEPort": config.ikePort,
        "spec.ceIPSecDebug": config.ipsecDebug,
        "spec.ceIPSecPreferredServer": config.preferredServer,
        "spec.ceIPSecForceUDPEncaps": config.forceUDPEncaps,
        "spec.natEnabled": config.natTraversal,
        "spec.loadBalancerEnabled": config.loadBalancerEnabled,
        "spec.airGappedDeployment": config.airGappedDeployment,
        "spec.connectionHealthCheck": {
          enabled: config.healthCheckEnable,
          intervalSeconds: config.healthCheckInterval,
          maxPacketLossCount: config.healthCheckMaxPacketLossCount,
        },
      }),
  ];
}
