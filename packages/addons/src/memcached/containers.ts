import { edit, editPods, getField, set, setField, type CommonSpec, type Patch } from "@chandler/declarative";

export const METRICS_PORT = 9150;
const DEPLOYMENT = { kind: "Deployment" };
const IMAGE_NAME = /^(docker\.io\/)?(library\/)?memcached$/;
const container = (name: string): string => `spec.template.spec.containers[name=${name}]`;

interface CacheSpec extends CommonSpec {
  containerPort: number;
  memoryMB?: number;
  metrics?: boolean;
}

export function cacheContainer({ containerPort, memoryMB, images }: CacheSpec): Patch {
  return edit(DEPLOYMENT, (deployment) => {
    const put = (field: string, value: unknown): void =>
      setField(deployment, `${container("memcached")}.${field}`, value);
    const args = (getField(deployment, `${container("memcached")}.args`) ?? []) as string[];
    const sized = memoryMB
      ? [...args.filter((arg) => !arg.startsWith("--memory-limit=")), `--memory-limit=${memoryMB}`]
      : args;
    put("args", [...sized, `--port=${containerPort}`]);
    put("ports[name=memcached].containerPort", containerPort);
    if (memoryMB) {
      // Connections and the hash table take memory beside the items.
      put("resources.requests.memory", `${memoryMB + 32}Mi`);
      put("resources.limits.memory", `${Math.ceil(memoryMB * 1.25) + 48}Mi`);
    }
    const image = process.env.MEMCACHED_IMAGE;
    if (image && !images?.some(({ name }) => IMAGE_NAME.test(name))) put("image", image);
  });
}

export function exporter({ metrics, containerPort }: CacheSpec): Patch[] {
  if (metrics)
    return [set(DEPLOYMENT, { [`${container("exporter")}.args`]: [`--memcached.address=localhost:${containerPort}`] })];
  return [without("exporter"), set({ kind: "Service" }, { "spec.ports[name=metrics]": null })];
}

export function sidecar(image: string | undefined): Patch {
  return image ? set(DEPLOYMENT, { [`${container("sidecar")}.image`]: image }) : without("sidecar");
}

function without(unwanted: string): Patch {
  return editPods((pod) => (pod.containers = pod.containers.filter(({ name }) => name !== unwanted)));
}
