import { getField } from "@chandler/declarative";
import { validate } from "@chandler/declarative/kit";
import { memcached } from "../memcached/memcached.ts";
import type { Migration } from "./migration.ts";

const SHIPPED_IMAGE = "memcached:1.4.36-alpine";

const oldSpec = {
  type: "object",
  properties: {
    size: { type: "integer", default: 2 },
    containerPort: { type: "integer" },
    sidecarImage: { type: "string", default: "busybox" },
  },
} as const;

export const oldMemcached: Migration = {
  group: "cache.aman.com",
  kind: "Memcached",
  convert({ value: old, where }, { objects, metadata, memcachedImage, warn, supersede }) {
    const {
      size,
      containerPort = 11211,
      sidecarImage,
    } = validate(oldSpec, { value: old.spec ?? {}, where }, "InvalidSpec", ["spec"]);
    const { name, namespace } = metadata;
    const deployment = objects.find(
      ({ kind, metadata: its }) => kind === "Deployment" && its.name === name && its.namespace === namespace,
    );
    const selector =
      getField(deployment, "spec.selector.matchLabels") ?? selectorOf(name, memcachedImage ?? SHIPPED_IMAGE);

    if (deployment) supersede(deployment);
    if (!deployment && !memcachedImage) {
      warn(
        `the selector holds the old image's tag, taken to be that of ${SHIPPED_IMAGE}; if it was another, give --memcached-image, or add the Deployment to the input`,
      );
    }
    if (containerPort !== 11211) {
      warn(
        `containerPort had no effect, and memcached listened on 11211. It now moves to ${containerPort}; remove the field to keep clients on 11211`,
      );
    }
    if (size < 0) warn("a negative size becomes 1, as the old webhook made it");
    warn("the pods restart, and lose their cache, on the channel's image, with probes and a memory limit of 128Mi");
    warn(
      `a headless Service ${name} is added; if you have a Service of that name, it is taken over, and must be headless`,
    );
    warn("the condition Ready, which waits for the pods, takes the place of Available");
    const spec = { adopt: true, size: size < 0 ? 1 : size, containerPort, sidecarImage, selector };
    return { apiVersion: memcached.apiVersion, kind: memcached.kind, metadata, spec };
  },
};

function selectorOf(instance: string, image: string): Record<string, string> {
  // The old operator took whatever followed the first colon.
  const version = image.split(":")[1] ?? "latest";
  const labels = { name: "Memcached", instance, version, "part-of": "operator", "created-by": "controller-manager" };
  return Object.fromEntries(Object.entries(labels).map(([key, value]) => [`app.kubernetes.io/${key}`, value]));
}
