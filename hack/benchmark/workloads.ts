// What is installed, and the channels that it comes from.
import { cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeJson, writeYaml } from "@chandler/input";
import type { KubeObject } from "@chandler/object";
import { execa } from "execa";

export const CHANDLER = "dist/chandler.js";
export const NAMESPACES = Array.from({ length: 20 }, (_, index) => `bench-${index}`);
export const [OLD, NEW, NEWEST] = ["1.6.45", "1.6.46", "1.6.47"];

export const placeOf = (prefix: string, index: number): KubeObject["metadata"] => ({
  name: `${prefix}-${index}`,
  namespace: NAMESPACES[index % NAMESPACES.length],
});

export function caches(count: number): KubeObject[] {
  return Array.from({ length: count }, (_, index) => ({
    apiVersion: "addons.x-k8s.io/v1beta1",
    kind: "Memcached",
    metadata: placeOf("cache", index),
    spec: { size: 1 + (index % 5), containerPort: 11211 + index, memoryMB: 64 + (index % 512) },
  }));
}

export const addon = (metadata: KubeObject["metadata"], spec: object): KubeObject => ({
  ...{ apiVersion: "addons.x-k8s.io/v1alpha1", kind: "Addon" },
  ...{ metadata, spec },
});

/** Each has a strategic merge patch of its own. Those of one namespace need packages with different names in them. */
export function patchedAddons(count: number): KubeObject[] {
  return Array.from({ length: count }, (_, index) => {
    const name = `web${Math.floor(index / NAMESPACES.length)}`;
    const containers = [{ name: "web", env: [{ name: "TENANT", value: `tenant-${index}` }] }];
    const patch = {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name },
      spec: { template: { spec: { containers } } },
    };
    return addon(placeOf("web", index), { package: name, patches: [patch] });
  });
}

export function bigAddon(): KubeObject[] {
  return [addon(placeOf("big", 0), { package: "big" })];
}

export function webObjects(name: string): object[] {
  const labels = { app: name };
  const containers = [{ name: "web", image: "example.com/web:1", env: [{ name: "MODE", value: "plain" }] }];
  const template = { metadata: { labels }, spec: { containers } };
  return [
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name },
      spec: { selector: { matchLabels: labels }, template },
    },
    {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name },
      spec: { clusterIP: "None", selector: labels, ports: [{ port: 80 }] },
    },
  ];
}

export class BenchChannels {
  private readonly entries = [{ name: "memcached", version: OLD }];

  constructor(readonly path: string) {
    const folderOf = (name: string, version: string): string => join(path, "packages", name, version);
    for (const version of [OLD, NEW, NEWEST]) {
      const file = join(folderOf("memcached", version), "kustomization.yaml");
      cpSync(`channels/packages/memcached/${OLD}`, folderOf("memcached", version), { recursive: true });
      writeFileSync(file, readFileSync(file, "utf8").replace(OLD, version));
    }
    const packages = Array.from({ length: 10 }, (_, index): [string, object[]] => [
      `web${index}`,
      webObjects(`web${index}`),
    ]);
    packages.push(["big", Array.from({ length: 250 }, (_, index) => webObjects(`part${index}`)).flat()]);
    for (const [name, objects] of packages) this.add(name, { "manifest.yaml": writeYaml(...objects) });
  }

  /** Publishes a package as version 1.0.0, and sets memcached back to its oldest. */
  add(name: string, files: Record<string, string>): void {
    for (const [file, text] of Object.entries(files)) {
      const path = join(this.path, "packages", name, "1.0.0", file);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    if (!this.entries.some((entry) => entry.name === name)) this.entries.push({ name, version: "1.0.0" });
    this.offer(OLD);
  }

  /** Makes this the channel's version of memcached. */
  offer(version: string): void {
    const manifests = this.entries.map((entry) => (entry.name === "memcached" ? { ...entry, version } : entry));
    writeFileSync(join(this.path, ".next"), writeYaml({ manifests }));
    renameSync(join(this.path, ".next"), join(this.path, "stable"));
  }

  /** Each resource's objects, by `KIND/NAMESPACE/NAME`. */
  async render(resources: KubeObject[]): Promise<Map<string, KubeObject[]>> {
    const args = [CHANDLER, "render", "-f", "-", "-o", "json", "--channel", this.path];
    const { stdout } = await execa(process.execPath, args, { input: resources.map(writeJson).join("\n---\n") });
    const children = new Map<string, KubeObject[]>();
    for (const object of (JSON.parse(stdout) as { items: KubeObject[] }).items) {
      const owner = object.metadata.annotations?.["addons.x-k8s.io/owner"] ?? "";
      children.set(owner, [...(children.get(owner) ?? []), object]);
    }
    return children;
  }
}
